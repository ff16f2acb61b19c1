"""Trap programs and generated ones print the same after the worst renaming that a predictor could ask for."""

import json
import random
import subprocess
import sys
from pathlib import Path

import pytest
from renaming import one_name_for_all, rename, worst_names

from namewright.languages.python.compiler import refusal
from namewright.languages.python.scoping import SCOPING
from namewright.languages.scoping import analyse

CASES = sorted((Path(__file__).parents[1] / "cases").glob("*.py"))
each_case = pytest.mark.parametrize("case", CASES, ids=lambda path: path.name)

RUNNER = """
import contextlib, io, json, sys
outputs = []
for source in json.load(sys.stdin):
    with contextlib.redirect_stdout(io.StringIO()) as output:
        try:
            exec(compile(source.encode(), "case.py", "exec"), {"__name__": "__main__"})
        except Exception as error:
            print("uncaught", repr(error))
    outputs.append(output.getvalue())
print(json.dumps(outputs))
"""


def variants(source: bytes) -> list[bytes]:
    program = analyse(SCOPING, source)
    return [source, rename(program, one_name_for_all(program)), rename(program, worst_names(program))]


def run(groups: list[list[bytes]]) -> list[list[str]]:
    sources = json.dumps([source.decode() for group in groups for source in group])
    done = subprocess.run(
        [sys.executable, "-I", "-c", RUNNER], input=sources, capture_output=True, text=True, check=True
    )
    printed = iter(json.loads(done.stdout))
    return [[next(printed) for _ in group] for group in groups]


@pytest.fixture(scope="module")
def texts() -> dict[Path, list[bytes]]:
    return {case: variants(case.read_bytes()) for case in CASES}


@pytest.fixture(scope="module")
def outputs(texts) -> dict[Path, list[str]]:
    return dict(zip(texts, run(list(texts.values())), strict=True))


@each_case
def test_prints_the_same(case, outputs):
    original, *renamed = outputs[case]
    assert original and "uncaught" not in original
    assert renamed == [original] * 2


@each_case
def test_gets_new_names_unless_it_says_otherwise(case, texts):
    original, renamed, _ = texts[case]
    assert (renamed == original) == (b"no name in the file can change" in original)


def test_most_cases_have_a_name_to_replace_by_default():
    programs = [analyse(SCOPING, case.read_bytes()) for case in CASES]
    replaceable = [
        set(SCOPING.looks_machine_made(program.tree, program.bindings).nonzero()[0])
        - program.hazards.kept.keys()
        for program in programs
    ]
    assert sum(map(bool, replaceable)) >= 0.8 * len(CASES)


NAMES = ("a", "b", "c", "d", "value", "__p", "_K__p")
# {x}, {y} and {k} are names, {e} and {f} are expressions, {n} is a new number, and {body} is a block.
EXPRESSIONS = (
    *("{x}", "{x}", "{n}", "({e}, {f})", "({x} := {e})", "dict({x}={e})", "f'{{show({x})}}'"),
    *("[{e} for {x} in [{y}]]", "[{e} for {x} in [{f}] for {y} in [{x}]]", "list({e} for {x} in [{n}])"),
    *("(lambda {x}: {e})({f})", "(lambda {x}={y}: {e})()", "(lambda {k}: {e})({k}={n})"),
)
STATEMENTS = (
    *("{x} = {e}", "{x} = {n}", "{x}, *{y} = {e}, {n}", "print(show({e}))", "print(show({e}))", "del {x}"),
    *("import sys as {x}", "match {e}:\n case [{x}, *_] | {x}: pass", "print(f'{{show({x})=}}')"),
    *("print(show(eval('{x}')))", "print(sorted(locals()))", "print(show({x}), show({y}))"),
)
BLOCKS = (
    "def g{n}({x}={e}):\n{body}\ng{n}()",
    "def g{n}({x}, /):\n{body}\ng{n}({e})",
    "def g{n}({k}):\n{body}\ng{n}({k}={n})",
    "def g{n}():\n global {x}\n{body}\ng{n}()",
    "def g{n}():\n nonlocal {x}\n{body}\ng{n}()",
    "class K:\n{body}\nprint(sorted(vars(K)))",
    "for {x} in [{e}]:\n{body}",
    "try: 1 / 0\nexcept ZeroDivisionError as {x}:\n{body}",
)
PRELUDE = f"""{" = ".join(NAMES)} = 0
def show(thing):
    if isinstance(thing, dict): return sorted(thing), show([*thing.values()])
    return [*map(show, thing)] if isinstance(thing, (list, tuple)) else str(thing)
def main():
 a, b, c = -1, -2, -3
"""


class Generator(random.Random):
    def fill(self, templates: tuple[str, ...], depth: int, body: str = "") -> str:
        template = self.choice(templates)
        e, f = (
            self.fill(EXPRESSIONS if depth else ("{x}",), depth - 1) if key in template else ""
            for key in ("{e}", "{f}")
        )
        x, y = self.sample(NAMES, 2)
        k = self.choice(NAMES[:-2])  # a private parameter is mangled, and its keyword is not
        return template.format(x=x, y=y, k=k, e=e, f=f, n=self.randrange(1000), body=body)

    def block(self, depth: int) -> str:
        statements = [
            self.fill(BLOCKS, 1, self.block(depth - 1))
            if depth and self.random() < 0.6
            else self.fill(STATEMENTS, 2)
            for _ in range(3)
        ]
        guarded = (f"try:\n{indented(text)}\nexcept NameError: print('unbound')" for text in statements)
        return indented("\n".join(guarded))


def indented(text: str) -> str:
    return " " + text.replace("\n", "\n ")


def test_generated_programs_print_the_same():
    sources = (f"{PRELUDE}{Generator(seed).block(2)}\nmain()\n".encode() for seed in range(160))
    groups = [variants(source) for source in sources if not refusal(source, "case.py")]
    assert sum(original != renamed for original, renamed, _ in groups) >= 50
    for group, (original, *renamed) in zip(groups, run(groups), strict=True):
        assert "uncaught" not in original
        assert renamed == [original] * 2, group[0].decode()
