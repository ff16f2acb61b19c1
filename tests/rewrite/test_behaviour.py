"""Every trap program prints the same after the worst renaming that a predictor could ask for."""

from pathlib import Path

import pytest
from engine import run_programs
from renaming import ATTACKS, one_name_for_all, program_of, rename, variants

from namewright.sources import DIALECTS

# Python's traps are run by tests/scoped/test_python_behaviour.py.
CASES = sorted(path for path in (Path(__file__).parents[1] / "cases").iterdir() if path.suffix in DIALECTS)
each_case = pytest.mark.parametrize("case", CASES, ids=lambda path: path.name)


@pytest.fixture(scope="module")
def outputs() -> dict[Path, list[str]]:
    printed = iter(run_programs([run for case in CASES for run in variants(case.read_bytes(), case.suffix)]))
    return {case: [next(printed) for _ in range(1 + len(ATTACKS))] for case in CASES}


@each_case
def test_prints_the_same(case: Path, outputs: dict[Path, list[str]]) -> None:
    original, *renamed = outputs[case]
    assert original and "uncaught" not in original
    assert renamed == [original] * len(ATTACKS)


@each_case
def test_gets_new_names(case: Path) -> None:
    program = program_of(case.read_bytes(), case.suffix)
    renamed = program_of(rename(program, one_name_for_all(program)), case.suffix)
    assert renamed.bindings.names != program.bindings.names
