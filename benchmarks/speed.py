"""Times the whole `namewright recover` command beside webcrack and prettier, on published bundles.

Needs `npm install` first, and Linux or macOS. The tools take turns, and each figure is a median.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from packages import download

BUNDLES = {
    "jquery@3.7.1": "dist/jquery.min.js",
    "react-dom@18.3.1": "umd/react-dom.production.min.js",
    "echarts@5.5.1": "dist/echarts.min.js",
}
NPM_TOOLS = Path(__file__).resolve().parent.parent / "node_modules" / ".bin"
TOOLS = {
    "namewright": [Path(sys.executable).with_name("namewright"), "recover"],
    "webcrack": [NPM_TOOLS / "webcrack"],
    "prettier": [NPM_TOOLS / "prettier"],
}


def measure(command: list[Path | str], bundle: Path) -> tuple[float, float]:
    """Wall seconds and peak megabytes."""
    started = time.perf_counter()
    process = subprocess.Popen(
        [*command, bundle.name], cwd=bundle.parent, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command[0]} failed on {bundle.name}")
    return time.perf_counter() - started, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)


def report(bundle: Path, tools: list[str], runs: int) -> None:
    rounds = [{tool: measure(TOOLS[tool], bundle) for tool in tools} for _ in range(runs)]
    medians = {
        tool: [*map(statistics.median, zip(*(one[tool] for one in rounds), strict=True))] for tool in tools
    }
    for tool, (seconds, megabytes) in medians.items():
        ratio = medians["namewright"][0] / seconds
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
