"""New names to verified text."""

from collections.abc import Sequence

from namewright.errors import VerificationError
from namewright.languages.renamable import Renamable
from namewright.rewrite.edits import plan_edits
from namewright.rewrite.verify import verify
from namewright.syntax.render import Rendered, render


def rewrite(program: Renamable, names: Sequence[str], *, layout: bool) -> Rendered:
    """The program with these names, one per binding. Raises VerificationError if it would not be the same."""
    require_legal(program, names)
    edits = plan_edits(program, names, layout=layout)
    rendered = render(program.tree, edits.replacements, layout=layout, verbatim=program.hazards.verbatim)
    verify(program, names, edits, rendered)
    return rendered


def require_legal(program: Renamable, names: Sequence[str]) -> None:
    rules = program.rules
    for binding, (old, new) in enumerate(zip(program.bindings.names, names, strict=True)):
        if new != old and binding in program.hazards.kept:
            raise VerificationError(f"{old} must keep its name: {program.hazards.kept[binding]}")
        if not rules.allows(binding, new):
            raise VerificationError(f"{old} may not be named {new}")
