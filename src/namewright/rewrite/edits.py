"""The text that replaces each renamed leaf."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from namewright.languages.javascript.occurrences import SHORTHANDS, has_child
from namewright.languages.renamable import Renamable
from namewright.syntax.tree import Indices


@dataclass(frozen=True)
class Edits:
    """`replacements` covers every renamed use. The other fields list, by use, the shorthands among them.

    A shorthand is both a public name and a variable, so it is expanded and its public name stays.
    """

    replacements: dict[int, bytes]
    properties: Indices  # `{a}` becomes `{a: name}`
    imports: Indices  # `import {a}` becomes `import {a as name}`
    exports: Indices  # `export {a}` becomes `export {name as a}`


def plan_edits(program: Renamable, names: Sequence[str], *, layout: bool) -> Edits:
    tree, bindings = program.tree, program.bindings
    is_renamed = np.array([new != old for new, old in zip(names, bindings.names, strict=True)] + [False])
    uses = np.flatnonzero(is_renamed[bindings.use_binding]).astype(np.int32)
    nodes = bindings.use_node[uses]
    leaves = tree.stop[nodes] - 1  # in TypeScript's `object is T` the name holds a keyword token
    encoded = [name.encode(errors="surrogateescape") for name in names]
    replacements = dict(
        zip(leaves.tolist(), map(encoded.__getitem__, bindings.use_binding[uses].tolist()), strict=True)
    )

    def expand(at: Indices, template: bytes) -> Indices:
        for node in bindings.use_node[at].tolist():
            replacements[node] = template % {b"old": tree.text(node), b"new": replacements[node]}
        return at

    def specifiers_without_alias(kind: str) -> Indices:
        at = uses[tree.is_kind(kind, at=tree.parent[nodes])]
        return at[~has_child(tree, tree.parent[bindings.use_node[at]], tree.in_field("alias"))]

    is_property = tree.is_kind(*SHORTHANDS, at=nodes)
    return Edits(
        replacements,
        expand(uses[is_property], b"%(old)s: %(new)s" if layout else b"%(old)s:%(new)s"),
        expand(specifiers_without_alias("import_specifier"), b"%(old)s as %(new)s"),
        expand(specifiers_without_alias("export_specifier"), b"%(new)s as %(old)s"),
    )
