"""Renaming a few variables of hand-written code. No byte changes but those of their names."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

import numpy as np

from namewright.languages.renamable import Renamable
from namewright.rewrite.apply import require_legal
from namewright.rewrite.choose import Claims, choose_names
from namewright.rewrite.edits import plan_edits
from namewright.rewrite.verify import verify
from namewright.syntax.render import render


class Replacement(NamedTuple):
    start: int  # in bytes
    end: int
    text: bytes


class Vacancies:
    """Which names a binding could take while the others keep theirs."""

    def __init__(self, program: Renamable) -> None:
        self._rules = program.rules
        self._claims = Claims(program.bindings, program.hazards.moved_uses)
        for binding, name in enumerate(program.bindings.names):
            self._claims.take(binding, name)

    def fits(self, binding: int, name: str, leaving: Collection[int] = ()) -> bool:
        """Those that are `leaving` give up their names."""
        return self._rules.allows(binding, name) and self._claims.holders(binding, name) <= {
            binding,
            *leaving,
        }


def rename_in_place(
    program: Renamable, wishes: Mapping[int, str]
) -> tuple[dict[int, str], list[Replacement]]:
    """The wishes that are legal, where the earlier wins, and their replacements, verified and in order."""
    tree, old = program.tree, program.bindings.names
    candidates = {binding: [(name, 1.0)] for binding, name in wishes.items()}
    names = [choice.name for choice in choose_names(program, candidates, 1.0, [*wishes])]
    require_legal(program, names)
    edits = plan_edits(program, names, layout=True)  # people write `{a: name}` with its space
    whole = np.zeros(1, np.int32)
    verify(program, names, edits, render(tree, edits.replacements, layout=False, verbatim=whole))
    return {binding: names[binding] for binding in wishes if names[binding] != old[binding]}, [
        Replacement(int(tree.start[node]), int(tree.end[node]), text)
        for node, text in sorted(edits.replacements.items())
    ]
