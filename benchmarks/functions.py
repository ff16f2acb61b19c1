"""Times `suggest` beside prettier, and mining, `suggest`, `embed` and `similar` on a folder of Java.

Needs `npm install` first. The commands take turns, and each figure is a median.
"""

import argparse
import shlex
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from packages import download
from timing import NAMEWRIGHT, NPM_TOOLS, Command, in_turns

# Published, hand-written files of about 500 lines, and one of twenty times that.
FILES = {
    "ws@8.18.0": "lib/permessage-deflate.js",
    "express@4.21.0": "lib/request.js",
    "jquery@3.7.1": "dist/jquery.js",
}
FROM_PYTHON = "import sys, namewright; namewright.suggest(sys.argv[1])"


def time_files(scratch: Path, runs: int) -> None:
    print("| File | Lines | Tool | Seconds | Peak MB | Over prettier |\n|---|---|---|---|---|---|")
    for package, member in FILES.items():
        (file,) = download(package, [member], scratch)
        commands: dict[str, Command] = {
            "namewright suggest": [NAMEWRIGHT, "suggest", file.name],
            "namewright.suggest()": [sys.executable, "-c", FROM_PYTHON, file.name],
            "prettier": [NPM_TOOLS / "prettier", file.name],
        }
        costs, lines = in_turns(commands, file.parent, runs), file.read_bytes().count(b"\n")
        for tool, cost in costs.items():
            ratio = cost.seconds / costs["prettier"].seconds
            cells = f"{file.name} | {lines:,} | {tool} | {cost.seconds:.2f} | {cost.megabytes:.0f}"
            print(f"| {cells} | {ratio:.2f} |", flush=True)


def time_folder(folder: Path, scratch: Path, peer: str | None) -> None:
    size = sum(file.stat().st_size for file in folder.rglob("*.java")) / 1e6
    commands: dict[str, Command] = {
        f"extract --format {name} -j 1": [
            NAMEWRIGHT,
            "extract",
            folder,
            "--format",
            name,
            "-o",
            name,
            "-j",
            "1",
        ]
        for name in ("c2s", "code2seq", "c2v", "json-ast", "functions")
    }
    commands["suggest"] = [NAMEWRIGHT, "suggest", folder]
    commands["embed"] = [NAMEWRIGHT, "embed", folder, "-o", "vectors.npy"]
    commands["similar"] = [NAMEWRIGHT, "similar", folder]
    if peer:
        commands["peer"] = [part.replace("{}", str(folder)) for part in shlex.split(peer)]
    for name, cost in in_turns(commands, scratch, 1).items():
        rate = size / cost.cpu_seconds
        print(f"| {size:.1f} | {name} | {cost.seconds:.1f} | {rate:.2f} | {cost.megabytes:.0f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path, help="of Java; without one, single files are timed")
    parser.add_argument("--peer", help="another miner's command line, with {} for the folder")
    parser.add_argument("--runs", type=int, default=7)
    arguments = parser.parse_args()
    with TemporaryDirectory() as scratch:
        if not arguments.folders:
            time_files(Path(scratch), arguments.runs)
            return
        print("| MB of Java | Command | Seconds | MB a CPU second | Peak MB |\n|---|---|---|---|---|")
        for folder in arguments.folders:
            time_folder(folder.resolve(), Path(scratch), arguments.peer)


if __name__ == "__main__":
    main()
