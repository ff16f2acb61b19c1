"""Names that a comprehension must not share, although the language allows it.

Since 3.12 CPython compiles a comprehension into the function around it. If that function also takes a
variable of the same name from further out, the two get mixed up. Early releases of 3.12 do the same
with globals.
"""

from collections import defaultdict

import numpy as np

from namewright.languages.bindings import FREE, Bindings
from namewright.languages.python.scopes import INLINED
from namewright.languages.spans import spans
from namewright.syntax.tree import Mask, Tree, chain_ends, where


def separate_comprehensions(tree: Tree, bindings: Bindings) -> tuple[list[tuple[int, int]], Mask]:
    """Moved uses that keep such names apart, and the bindings that already share one."""
    is_inlined = tree.is_kind(*INLINED, at=bindings.scope_node)
    host = chain_ends(np.where(is_inlined, bindings.scope_parent, np.arange(len(is_inlined)))).tolist()
    homes, names = bindings.scope.tolist(), bindings.names
    guests = defaultdict[int, list[int]](list)
    for binding in where(is_inlined[bindings.scope]).tolist():
        guests[host[homes[binding]]].append(binding)

    bound, free = spans(bindings)
    declaring = np.searchsorted(bindings.use_node, bindings.declaration).tolist()
    free_use = {
        bindings.spellings[bindings.use_name[use]]: use
        for use in where(bindings.use_binding == FREE).tolist()
    }
    # Each name with one of its uses, and the scopes that take it from further out.
    from_outside = [
        *((names[outer], declaring[outer], span - {homes[outer]}) for outer, span in enumerate(bound)),
        *((name, free_use[name], span - {0}) for name, span in free.items()),
    ]

    moved, is_shared = [], np.zeros(len(bindings) + 1, bool)  # the spare last entry takes the free names
    for name, use, scopes in from_outside:
        for guest in (guest for scope in scopes for guest in guests.get(scope, ())):
            moved.append((use, homes[guest]))
            if names[guest] == name:
                is_shared[[guest, bindings.use_binding[use]]] = True
    return moved, is_shared[:-1]
