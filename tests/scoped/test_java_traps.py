"""Java programs that a careless rename would break, compiled and run before and after."""

import shutil
import subprocess

import pytest
from managed import TRAPS, differing_runs, header, kept_in, trap_program, trap_variants
from tools import _missing

PATHS = sorted((TRAPS / "java").glob("*.java"))


@pytest.mark.parametrize("path", PATHS, ids=lambda path: path.stem)
def test_only_the_listed_names_are_kept(path):
    assert set(kept_in(trap_program(path))) == set(header(path, "kept"))
    original, *renamed = trap_variants(path)
    assert renamed[0] != original != renamed[1]


def test_renamed_traps_print_the_same(tmp_path):
    if not shutil.which("javac"):
        _missing("javac on PATH")
    calls = []
    for path in PATHS:
        for number, text in enumerate(trap_variants(path)):
            (tmp_path / f"v{number}").mkdir(exist_ok=True)
            (tmp_path / f"v{number}" / path.name).write_bytes(b"package v%d; %s" % (number, text))
            calls.append(f'System.out.println("== {path.stem} {number}"); v{number}.{path.stem}.main(a);')
    main = f"class Main {{ public static void main(String[] a) throws Exception {{ {' '.join(calls)} }} }}"
    (tmp_path / "Main.java").write_text(main)
    compiler = ["javac", "-J-XX:TieredStopAtLevel=1", "-encoding", "UTF-8", "-parameters", "Main.java"]
    for command in (compiler, ["java", "-cp", ".", "Main"]):
        run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120)
        assert run.returncode == 0, run.stderr
    assert differing_runs(run.stdout) == []
