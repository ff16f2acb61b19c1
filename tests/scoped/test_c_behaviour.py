"""C programs that set traps for a renamer, compiled and run before and after.

In each of them, the variables whose names start with `plain` are safe and must be renamed.
"""

import random
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from renaming import one_name_for_all, rename, worst_names
from tools import _missing

from namewright.languages.c.scoping import SCOPING
from namewright.languages.scoping import analyse

TRAPS = Path(__file__).parent / "traps" / "c"


def words_of_the_text(program):
    """Those in macros, pragmas and comments too, which no binding shows. One of them is always legal."""
    words = sorted(set(re.findall(r"\b(?!plain)[A-Za-z_]\w*", program.tree.source.decode())))
    words += [f"spare{number}" for number in range(3)]
    generator = random.Random(0)
    return {
        binding: [(word, 0.5) for word in generator.sample(words, len(words))]
        for binding in range(len(program.bindings))
    }


def output_of(source, folder):
    gcc, binary = shutil.which("gcc") or _missing("gcc on PATH"), folder / "program"
    includes = [f"-I{TRAPS / name}" for name in (".", "include", "elsewhere")]
    options = ["-fopenmp"] if b"omp parallel" in source else []
    command = [gcc, "-std=gnu11", "-w", "-pipe", *options, *includes, "-xc", "-", "-o", binary]
    compiled = subprocess.run(command, input=source, capture_output=True, timeout=60)
    assert compiled.returncode == 0, f"{compiled.stderr.decode()}\n{source.decode()}"
    return subprocess.run([binary], capture_output=True, timeout=60, check=True).stdout


@pytest.mark.parametrize("path", sorted(TRAPS.glob("*.c")), ids=lambda path: path.stem)
def test_a_renamed_trap_prints_the_same(path, tmp_path):
    source = path.read_bytes()
    expected = output_of(source, tmp_path)
    program = analyse(SCOPING, source, path.name, path)
    kept = [program.bindings.names[binding] for binding in program.hazards.kept]
    assert expected
    assert [name for name in kept if name.startswith("plain")] == []
    for predict in (one_name_for_all, worst_names, words_of_the_text):
        renamed = rename(program, predict(program))
        assert output_of(renamed, tmp_path) == expected, renamed.decode()
    assert not re.search(rb"\bplain_", renamed)
