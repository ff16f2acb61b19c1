"""The variables that JSX uses."""

import re

from namewright.languages.bindings import Bindings
from namewright.languages.javascript.occurrences import JSX_TAGS, decode_name
from namewright.syntax.tree import Mask, Tree

# A compiler's settings, which the file does not show, commonly name one of these.
_CONFIGURED_FACTORIES = ("h", "jsx", "createElement", "Fragment")

_PRAGMA = re.compile(rb"@jsx(?:Frag)?\s+([^\s*]+)")


def factories(tree: Tree) -> list[list[str]]:
    """The dotted paths that the file's elements compile to. Empty if it has no JSX."""
    if not tree.is_kind(*JSX_TAGS).any():
        return []
    pragmas = [path for comment in tree.texts(tree.find("comment")) for path in _PRAGMA.findall(comment)]
    return [decode_name(path).split(".") for path in (b"React.createElement", *pragmas)]


def configured_factories(bindings: Bindings) -> Mask:
    is_top_level: Mask = bindings.scope == 0
    return is_top_level & bindings.named(_CONFIGURED_FACTORIES)


def components(tree: Tree, bindings: Bindings) -> Mask:
    """The bindings used as a whole tag, which a lower-case name would turn into a plain element."""
    return bindings.reached_by(tree.is_kind(*JSX_TAGS, at=tree.parent[bindings.use_node]))
