"""Short ways to analyse and rename a program in a test, and predictors that do their worst."""

import random
from collections.abc import Callable

from namewright.languages.hazards import KeptBecause
from namewright.languages.javascript.program import Program, analyse
from namewright.languages.javascript.source_type import MODULE_SUFFIXES, detect_source_type
from namewright.rewrite import choose_names, rewrite
from namewright.sources import DIALECTS
from namewright.syntax.parse import parse

Candidates = dict[int, list[tuple[str, float]]]

_ILLEGAL = ("class", "let", "await", "yield", "eval", "arguments", "undefined", "__proto__", "", "a b", "1st")


def program_of(source: str | bytes, suffix: str = ".js") -> Program:
    dialect = DIALECTS[suffix]
    is_module = suffix in MODULE_SUFFIXES or None
    tree = parse(source.encode() if isinstance(source, str) else source, dialect, module=is_module)
    return analyse(tree, dialect, detect_source_type(tree, suffix))


def kept(source: str, suffix: str = ".mjs") -> dict[str, KeptBecause]:
    program = program_of(source, suffix)
    return {program.bindings.names[binding]: reason for binding, reason in program.hazards.kept.items()}


def rename(program: Program, candidates: Candidates, *, layout: bool = False) -> bytes:
    return rewrite(program, [choice.name for choice in choose_names(program, candidates)], layout=layout).text


def one_name_for_all(program: Program) -> Candidates:
    """Changes every name that may change, and shadows wherever that is allowed."""
    return {binding: [("value", 0.9)] for binding in range(len(program.bindings))}


def worst_names(program: Program) -> Candidates:
    """Illegal names first, then those of the file's globals and other variables."""
    generator = random.Random(len(program.tree))
    candidates = {}
    for binding, own in enumerate(program.bindings.names):
        others = [name for name in (*program.bindings.spellings, "React", "exports", "h") if name != own]
        names = [*generator.sample(_ILLEGAL, 3), *generator.sample(others, min(len(others), 5)), "value"]
        candidates[binding] = list(
            zip(names, sorted((generator.uniform(0.1, 1) for _ in names), reverse=True), strict=True)
        )
    return candidates


# A predictor, and whether to lay the output out.
ATTACKS: tuple[tuple[Callable[[Program], Candidates], bool], ...] = (
    (one_name_for_all, True),
    (worst_names, False),
    (worst_names, True),
)


def variants(source: bytes, suffix: str) -> list[tuple[str, bytes]]:
    """The program, then what each attack makes of it, ready to be run."""
    program = program_of(source, suffix)
    renamed = [rename(program, predict(program), layout=layout) for predict, layout in ATTACKS]
    return [(suffix, text) for text in (source, *renamed)]
