"""Times the whole `namewright recover` command beside webcrack and prettier, on published bundles.

Needs `npm install` first, and Linux or macOS. The tools take turns, and each figure is a median.
"""

import argparse
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from packages import download
from timing import NAMEWRIGHT, NPM_TOOLS, in_turns

BUNDLES = {
    "jquery@3.7.1": "dist/jquery.min.js",
    "react-dom@18.3.1": "umd/react-dom.production.min.js",
    "echarts@5.5.1": "dist/echarts.min.js",
}
TOOLS = {
    "namewright": [NAMEWRIGHT, "recover"],
    "webcrack": [NPM_TOOLS / "webcrack"],
    "prettier": [NPM_TOOLS / "prettier"],
}


def report(bundle: Path, tools: list[str], runs: int) -> None:
    medians = in_turns({tool: [*TOOLS[tool], bundle.name] for tool in tools}, bundle.parent, runs)
    for tool, (seconds, _, megabytes) in medians.items():
        ratio = medians["namewright"].seconds / seconds
        print(f"| {bundle.name} | {tool} | {seconds:.2f} | {megabytes:.0f} | {ratio:.2f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="time these in place of the published bundles")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--tenfold", action="store_true", help="also time ten copies of the last file in one")
    arguments = parser.parse_args()
    with TemporaryDirectory() as scratch:
        bundles = [Path(shutil.copy(file, scratch)) for file in arguments.files] or [
            download(package, [member], Path(scratch))[0] for package, member in BUNDLES.items()
        ]
        print("| Input | Tool | Seconds | Peak MB | namewright's time over it |\n|---|---|---|---|---|")
        for bundle in bundles:
            report(bundle, list(TOOLS), arguments.runs)
        if arguments.tenfold:
            tenfold = Path(scratch, f"10x-{bundles[-1].name}")
            tenfold.write_bytes(b"\n;".join([bundles[-1].read_bytes()] * 10))
            report(tenfold, ["namewright"], 1)


if __name__ == "__main__":
    main()
