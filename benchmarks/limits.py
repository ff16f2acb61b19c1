"""Tries extreme input and mishaps on the command, under caps on memory and time. Exits with 1 on a fault.

Needs Linux, two cores, the `test` extra and `npm install`. The bundle needs 8 GB of memory.
"""

import argparse
import os
import resource
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from timing import NPM_TOOLS

from namewright import recover
from namewright.sources import MAX_INPUT_BYTES

sys.path.append(str(Path(__file__).resolve().parent.parent / "tests"))
from capped import Ending, killing_a_worker, killing_the_parent, pressing_ctrl_c, run_capped
from clients import wrong_answers
from large_inputs import SHAPES, bindings_in_one_scope, nested_closures, string_literal
from same_program import compare_files
from servers import serving

Row = tuple[str, str, bool]  # what was tried, what came of it, and whether that is right

_MINIFIED = NPM_TOOLS.parent / "@babel" / "standalone" / "babel.min.js"
_SMALL = NPM_TOOLS.parent / "prettier" / "plugins" / "babel.js"
_MOMENTS = (0, 0.1, 0.2, 0.4, 0.7)  # seconds after the first worker starts


def _row(case: str, ending: Ending, is_right: bool) -> Row:
    said = ending.message.strip().rpartition("\n")[2].rpartition("/")[2]
    result = f"exit {ending.code}, {ending.cpu_seconds:.1f} CPU s, {ending.megabytes:.0f} MB: {said}"
    return case, result, is_right and "Traceback" not in ending.message and not ending.left_running


def _refusal(case: str, ending: Ending, cause: str) -> Row:
    return _row(case, ending, ending.code == 1 and cause in ending.message)


def _written(path: Path, text: str) -> Path:
    path.write_text(text)
    return path


def shapes(folder: Path) -> Iterator[Row]:
    for shape, size in SHAPES.items():
        source, output = _written(folder / "in.js", shape(size)), folder / f"{shape.__name__}.js"
        ending = run_capped("recover", source, "-o", output)
        is_same = compare_files([(source, output)]) == [(True, None)]
        yield _row(f"{shape.__name__}, {size:,}", ending, ending.code == 0 and is_same)


def bundle(folder: Path) -> Iterator[Row]:
    source = _written(folder / "bundle.js", "\n;".join([_MINIFIED.read_text()] * 7))
    ending = run_capped("recover", source, "-o", folder / "out.js", megabytes=8000, cpu_seconds=300)
    yield _row(f"a bundle of {source.stat().st_size / 1e6:.1f} MB", ending, ending.code == 0)


def edges(folder: Path) -> Iterator[Row]:
    huge = _written(folder / "huge.js", string_literal(MAX_INPUT_BYTES - 100).ljust(MAX_INPUT_BYTES))
    ending = run_capped("recover", huge)
    yield _row("a literal at the limit", ending, ending.code == 0)
    os.truncate(huge, MAX_INPUT_BYTES + 1)
    yield _refusal("one byte too many", run_capped("recover", huge), "larger than the limit")
    with Path("/dev/zero").open("rb") as zeros:
        yield _refusal("endless stdin", run_capped("recover", "-", stdin=zeros), "larger than the limit")
    deep = _written(folder / "deep.js", nested_closures(10_000))
    yield _refusal("nested_closures, 10,000", run_capped("recover", deep), "nested too deeply")
    for megabytes in (100, 115, 130, 300):
        ending = run_capped("recover", _SMALL if megabytes < 200 else _MINIFIED, megabytes=megabytes)
        yield _refusal(f"{megabytes} MB of memory", ending, "out of memory")


def outputs(folder: Path) -> Iterator[Row]:
    source = _written(folder / "in.js", code := bindings_in_one_scope(1000))
    yield _refusal("-o /dev/full", run_capped("recover", source, "-o", "/dev/full"), "No space left")
    ending = run_capped("recover", source, "--in-place", file_bytes=1000)
    is_whole = source.read_text() == code and [*folder.iterdir()] == [source]
    yield _row("no room for --in-place", ending, ending.code == 1 and is_whole)
    reading, writing = os.pipe()
    os.close(reading)
    ending = run_capped("recover", source, stdout=writing)
    os.close(writing)
    yield _row("a closed pipe", ending, (ending.code, ending.message) == (1, ""))


def signals(folder: Path) -> Iterator[Row]:
    """Each file must be the old one or the new one. After exit 0, the job was over, or done again."""
    old = bindings_in_one_scope(3000)
    new = recover(old).code
    for meddling, code in ((pressing_ctrl_c, 130), (killing_a_worker, 1), (killing_the_parent, -9)):
        for moment in _MOMENTS if meddling is pressing_ctrl_c else _MOMENTS[2:3]:
            for kind, count in (("a file", 1), ("a folder", 4)):
                (home := folder / f"{meddling.__name__} {moment} {count}").mkdir()
                files = [_written(home / f"{number}.js", old) for number in range(count)]
                target = home if count > 1 else files[0]
                ending = run_capped("recover", target, "--in-place", meddle=meddling(moment))
                texts = {file.read_text() for file in files}
                is_right = texts <= {old, new} and ending.code == code if ending.code else texts == {new}
                yield _row(f"{meddling.__name__} after {moment} s, {kind}", ending, is_right)


def clients(folder: Path) -> Iterator[Row]:
    cap = f"import resource; resource.setrlimit({resource.RLIMIT_DATA}, (2 * 10**9,) * 2)"
    with serving(launcher=("-c", f"{cap}; from namewright.cli import main; main()")) as server:
        started = time.perf_counter()
        wrong = wrong_answers(
            server, 50, (NPM_TOOLS.parents[1] / "examples" / "search.min.js").read_text() * 5
        )
    yield (
        "50 clients, 200 requests",
        f"{len(wrong)} wrong in {time.perf_counter() - started:.0f} s",
        not wrong,
    )


def main() -> None:
    groups = {group.__name__: group for group in (shapes, bundle, edges, outputs, signals, clients)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", action="append", choices=groups)
    faults = 0
    print("| Case | Result | |\n|---|---|---|")
    for name in parser.parse_args().only or groups:
        with TemporaryDirectory() as scratch:
            for case, result, is_right in groups[name](Path(scratch)):
                faults += not is_right
                print(f"| {case} | {result} | {'ok' if is_right else 'FAULT'} |", flush=True)
    print(f"faults: {faults}")
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
