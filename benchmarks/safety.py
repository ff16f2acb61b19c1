"""Looks for a rename that changes a program, and for a reader that crashes. Exits with 1 if it finds one.

Needs the `test` extra and `npm install`. The generators and checks are the test suite's, run for longer.
"""

import argparse
import hashlib
import re
import shutil
import subprocess
import sys
from collections import Counter
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from packages import unpack
from timing import NPM_TOOLS

from namewright import recover, recover_folder

sys.path.append(str(Path(__file__).resolve().parent.parent / "tests"))
from fuzzing import READERS, fuzz
from generated import attack, valid_programs
from same_program import compare_files

_BATCH = 500
_SUFFIXES = (".js", ".mjs", ".cjs")


class Library(NamedTuple):
    package: str
    code: str  # a pattern for the files that its tests load
    needs: str  # to run them
    runner: str
    passed: str  # a pattern for their number in the runner's output


LIBRARIES = (
    Library(
        "lunr@2.3.9",
        "lunr.js",
        "mocha@10.8.2 chai@3.5.0",
        "mocha test/*.js -u tdd -r test/test_helper.js -R dot -C --timeout 60000",
        r"(\d+) passing",
    ),
    Library(
        "qs@6.13.0",
        "lib/*.js",
        "tape@5.9.0 side-channel@1.0.6 es-value-fixtures@1.5.0 for-each@0.3.3 has-override-mistake@1.0.1 "
        "has-property-descriptors@1.0.2 has-symbols@1.0.3 iconv-lite@0.5.2 mock-property@1.1.0 "
        "object-inspect@1.13.2 safer-buffer@2.1.2",
        "tape test/*.js",
        r"# pass +(\d+)",
    ),
)


def generated(arguments: argparse.Namespace, folder: Path) -> list[str]:
    """Rename random programs with the worst names, and compare them in Deno and acorn."""
    samples = islice(valid_programs(arguments.seed, _BATCH), arguments.count)
    variables, renamed, faults = 0, 0, []
    while batch := list(islice(samples, _BATCH)):
        trial = attack(batch, folder)
        variables, renamed, faults = (
            variables + trial.variables,
            renamed + trial.renamed,
            faults + trial.faults,
        )
    print(f"{arguments.count:,} programs: renamed {renamed:,} of {variables:,} variables")
    return faults


def real(arguments: argparse.Namespace, folder: Path) -> list[str]:
    """Run `recover --all` over each distinct JavaScript file below a folder, and compare them in acorn."""
    found = sorted(path for path in arguments.below.rglob("*") if path.suffix in _SUFFIXES and path.is_file())
    distinct = {(hashlib.sha256(path.read_bytes()).digest(), path.suffix): path for path in found}
    pairs = []
    for path in distinct.values():
        # A folder of this name would not be entered.
        place = Path(
            *(part.replace("node_modules", "modules") for part in path.relative_to(arguments.below).parts)
        )
        (before := folder / "before" / place).parent.mkdir(parents=True, exist_ok=True)
        pairs.append((Path(shutil.copy(path, before)), folder / "after" / place))
    totals, errors = Counter[str](), {}
    for report in recover_folder(folder / "before", folder / "after", rename_all=True, jobs=arguments.jobs):
        totals.update(variables=report.variables, renamed=report.renamed, kept=report.kept_for_safety)
        errors[report.path] = report.error
    verdicts = compare_files(pairs)
    valid = [before for (before, _), verdict in zip(pairs, verdicts, strict=True) if verdict.valid]
    print(
        f"{len(found):,} files, {len(pairs):,} distinct, {len(valid):,} valid in acorn, with "
        f"{sum(path.stat().st_size for path in valid) / 1e6:.1f} MB: "
        f"{sum(bool(errors[str(path)]) for path in valid)} refused, renamed {totals['renamed']:,} of "
        f"{totals['variables']:,} variables, {totals['kept']:,} kept for safety"
    )
    return [
        errors[str(before)] or f"{before}: {verdict.difference}"
        for (before, _), verdict in zip(pairs, verdicts, strict=True)
        if verdict.difference
    ]


def suites(arguments: argparse.Namespace, folder: Path) -> list[str]:
    """Run libraries' own tests on their published, minified and recovered code. This runs code from npm."""
    faults = []
    print("| Library | Tests passed | Minified | Recovered | Variables renamed |\n|---|---|---|---|---|")
    for library in LIBRARIES:
        home = unpack(library.package, folder)
        install = ["npm", "install", "--silent", "--no-audit", "--ignore-scripts", "--prefix", home.parent]
        subprocess.run([*install, *library.needs.split()], check=True)
        files, passed = sorted(home.glob(library.code)), [_passed(library, home)]
        for file in files:
            minify = [NPM_TOOLS / "terser", file, "--compress", "--mangle", "--toplevel", "-o", file]
            subprocess.run(minify, check=True)
        passed.append(_passed(library, home))
        recoveries = [recover(file, rename_all=True, source_type="commonjs") for file in files]
        for file, recovery in zip(files, recoveries, strict=True):
            file.write_bytes(recovery.code.encode())
        passed.append(_passed(library, home))
        renamed, variables = sum(one.renamed for one in recoveries), sum(one.variables for one in recoveries)
        print(f"| {library.package} | {' | '.join(map(str, passed))} | {renamed} of {variables} |")
        if len(set(passed)) > 1 or not passed[0] or not renamed:
            faults.append(f"{library.package}: its tests fail, or nothing was renamed")
    return faults


def _passed(library: Library, home: Path) -> int | None:
    """None if any test fails."""
    run = subprocess.run(f"../node_modules/.bin/{library.runner}", shell=True, cwd=home, capture_output=True)
    if run.returncode:
        print((run.stdout + run.stderr).decode()[-2000:], file=sys.stderr)
        return None
    return int(re.findall(library.passed, run.stdout.decode())[-1])


def readers(arguments: argparse.Namespace, folder: Path) -> list[str]:
    """Feed damaged files to each reader."""
    faults = []
    print("| Reader | Accepted | Refused | Faults |\n|---|---|---|---|")
    for name, (_, tries) in READERS.items():
        (folder / name).mkdir(exist_ok=True)
        tally = fuzz(name, range(arguments.seed, arguments.seed + arguments.times * tries), folder / name)
        print(f"| {name} | {tally.accepted} | {tally.refused} | {len(tally.faults)} |", flush=True)
        faults += [f"{name}, {fault}" for fault in tally.faults]
    return faults


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands, options = parser.add_subparsers(required=True), {}
    for job in (generated, real, suites, readers):
        options[job] = commands.add_parser(job.__name__, help=job.__doc__)
        options[job].add_argument("--keep", type=Path, help="leave the inputs and outputs in this new folder")
        options[job].set_defaults(job=job)
    for job in (generated, readers):
        options[job].add_argument("--seed", type=int, default=0, help="the first")
    options[generated].add_argument("--count", type=int, default=10_000)
    options[readers].add_argument(
        "--times", type=int, default=5, help="as many tries as the test suite makes"
    )
    options[real].add_argument("below", nargs="?", type=Path, default=NPM_TOOLS.parent)
    options[real].add_argument("--jobs", type=int)
    arguments = parser.parse_args()
    if arguments.keep:
        arguments.keep.mkdir(parents=True)
    with TemporaryDirectory() as scratch:
        faults = arguments.job(arguments, (arguments.keep or Path(scratch)).absolute())
    print(*faults, f"faults: {len(faults)}", sep="\n")
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
