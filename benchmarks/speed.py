"""Times the whole `namewright recover` command beside other tools, on published bundles.

Needs `npm install` first, and Linux or macOS. The tools take turns, and each figure is a median, but for the
memory of all of a tool's processes together, which is sampled in a run of its own.
"""

import argparse
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from packages import download
from timing import NAMEWRIGHT, NPM_TOOLS, Command, in_turns, megabytes_with_forks

BUNDLES = {
    "jquery@3.7.1": "dist/jquery.min.js",
    "react-dom@18.3.1": "umd/react-dom.production.min.js",
    "echarts@5.5.1": "dist/echarts.min.js",
}
TOOLS: dict[str, Command] = {
    "namewright": [NAMEWRIGHT, "recover"],
    "webcrack": [NPM_TOOLS / "webcrack"],
    "prettier": [NPM_TOOLS / "prettier"],
}


def report(bundle: Path, tools: dict[str, Command], runs: int) -> None:
    commands: dict[str, Command] = {tool: [*command, bundle.name] for tool, command in tools.items()}
    medians = in_turns(commands, bundle.parent, runs)
    for tool, (seconds, _, megabytes) in medians.items():
        ratio = medians["namewright"].seconds / seconds
        together = max(megabytes, megabytes_with_forks(commands[tool], bundle.parent))
        figures = f"{seconds:.2f} | {megabytes:.0f} | {together:.0f} | {ratio:.2f}"
        print(f"| {bundle.name} | {tool} | {figures} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="time these in place of the published bundles")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--tenfold", action="store_true", help="also time ten copies of the last file in one")
    parser.add_argument("--wakaru", type=Path, help="also time this `wakaru`, from npm's @wakaru/cli")
    arguments = parser.parse_args()
    tools = TOOLS | ({"wakaru": [arguments.wakaru.absolute()]} if arguments.wakaru else {})
    with TemporaryDirectory() as scratch:
        bundles = [Path(shutil.copy(file, scratch)) for file in arguments.files] or [
            download(package, [member], Path(scratch))[0] for package, member in BUNDLES.items()
        ]
        print("| Input | Tool | Seconds | Peak MB | With all its processes | namewright's time over it |")
        print("|---|---|---|---|---|---|")
        for bundle in bundles:
            report(bundle, tools, arguments.runs)
        if arguments.tenfold:
            tenfold = Path(scratch, f"10x-{bundles[-1].name}")
            tenfold.write_bytes(b"\n;".join([bundles[-1].read_bytes()] * 10))
            report(tenfold, {"namewright": TOOLS["namewright"]}, 1)


if __name__ == "__main__":
    main()
