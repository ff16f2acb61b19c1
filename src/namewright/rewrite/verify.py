"""The self-check: the output, parsed and bound again, must be the input but for names and whitespace."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from namewright.errors import SourceSyntaxError, VerificationError
from namewright.languages.bindings import FREE, Bindings
from namewright.languages.renamable import Renamable
from namewright.rewrite.edits import Edits
from namewright.syntax.positions import line_and_column
from namewright.syntax.render import Rendered
from namewright.syntax.tree import COMMENTS, Indices, Mask, Tree, count_before, where


def verify(program: Renamable, names: Sequence[str], edits: Edits, rendered: Rendered) -> None:
    """Raises VerificationError unless tokens and structure are the same and each use reaches what it did."""
    old, old_bindings = program.tree, program.bindings
    try:
        new, new_bindings = program.reread(rendered.text)
    except SourceSyntaxError as error:
        raise VerificationError(f"the renamed program does not parse: {error}") from error

    def require_equal(before: Indices, after: Indices, nodes: Indices, fault: str) -> None:
        if not np.array_equal(before, after):
            shared = min(len(before), len(after))
            first = np.append(where(before[:shared] != after[:shared]), shared)[0]
            raise _error_at(old, np.append(nodes, len(old) - 1)[first], fault)

    uses = old_bindings.use_node
    require_equal(
        old_bindings.use_binding, new_bindings.use_binding, uses, "a name would mean another variable"
    )
    require_equal(
        _expected_names(old_bindings, names, new_bindings), new_bindings.use_name, uses, "a name is wrong"
    )

    added, keys, expanded = _expansions(new, new_bindings, edits)
    is_old, is_new = _is_code(old), _is_code(new) & ~added
    old_nodes, new_nodes = where(is_old), where(is_new)
    for before, after in zip(
        _shape(old, is_old, uses), _shape(new, is_new, new_bindings.use_node), strict=True
    ):
        require_equal(before, after, old_nodes, "the structure would change")

    # Now that nodes correspond, so do the tokens that are not renamed, and each shorthand with its new key.
    is_fixed = old.stop[old_nodes] == old_nodes + 1
    is_fixed &= (old_nodes > 0) & ~np.isin(old_nodes, np.fromiter(edits.replacements, np.int32))
    verbatim = np.searchsorted(old_nodes, program.hazards.verbatim)
    before = np.concatenate([old_nodes[is_fixed], uses[expanded], old_nodes[verbatim]])
    after = np.concatenate([new_nodes[is_fixed], keys, new_nodes[verbatim]])
    length = old.end[before] - old.start[before]
    require_equal(length, new.end[after] - new.start[after], before, "a token would change")
    differs = where(_bytes_of(old, before, length) != _bytes_of(new, after, length))
    if len(differs):
        raise _error_at(
            old, before[np.searchsorted(np.cumsum(length), differs[0], "right")], "a token would change"
        )

    comments = rendered.node[old.is_kind(*COMMENTS, at=rendered.node)]
    if list(map(bytes.strip, old.texts(comments))) != list(map(bytes.strip, new.texts(new.find(*COMMENTS)))):
        raise VerificationError("a comment would change")


def _is_code(tree: Tree) -> Mask:
    """Leaves out comments, and two nodes that TypeScript's grammar makes or not by name and layout.

    They are a keyword token inside the name in `object is T`, and a statement around a namespace.
    """
    is_code = ~tree.is_kind(*COMMENTS) & ~tree.is_kind("identifier")[tree.parent]
    holders = tree.parent[tree.find("internal_module")]
    is_code[holders[tree.is_kind("expression_statement", at=holders)]] = False
    return is_code


def _error_at(tree: Tree, node: int, fault: str) -> VerificationError:
    line, column = line_and_column(tree.source, tree.start[[node]], "character")
    return VerificationError(f"{fault} at line {line[0] + 1}, column {column[0] + 1} of the input")


def _expected_names(old: Bindings, names: Sequence[str], new: Bindings) -> Indices:
    """What each use should spell, as an index into the output's spellings."""
    number = {spelling: index for index, spelling in enumerate(new.spellings)}
    numbers = np.array([number.get(name, -1) for name in (*names, *old.spellings)], np.int32)
    return numbers[np.where(old.use_binding == FREE, len(names) + old.use_name, old.use_binding)]


def _expansions(tree: Tree, bindings: Bindings, edits: Edits) -> tuple[Mask, Indices, Indices]:
    """The nodes that expanding the shorthands should have added, the keys among them, and their uses."""
    value = bindings.use_node[edits.properties]
    value -= tree.is_kind("assignment_pattern", at=value - 1)  # `{key: name = 1}`
    imported, exported = bindings.use_node[edits.imports], bindings.use_node[edits.exports]
    keys = np.concatenate([value - 2, imported - 2, exported + 2])
    added = np.zeros(len(tree), bool)
    added.put(np.concatenate([keys, value - 3, value - 1, imported - 1, exported + 1]), True, mode="clip")
    return added, keys, np.concatenate([edits.properties, edits.imports, edits.exports])


def _shape(tree: Tree, counted: Mask, uses: Indices) -> tuple[Indices, Indices]:
    """The kind and the extent of each counted node. A shorthand is of one kind with its expansion."""
    kind = tree.kind.astype(np.int32)
    kind[uses] = -1
    kind[tree.is_kind("assignment_pattern", "object_assignment_pattern")] = -2
    return kind[counted], count_before(counted)[tree.stop[counted]]


def _bytes_of(tree: Tree, nodes: Indices, length: Indices) -> NDArray[np.uint8]:
    offsets = count_before(length)
    index = np.repeat(tree.start[nodes] - offsets[:-1], length) + np.arange(offsets[-1], dtype=np.int32)
    return np.frombuffer(tree.source, np.uint8).take(index.astype(np.intp))
