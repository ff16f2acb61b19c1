"""From each name to the variable that it means. Globals and the attributes of classes are free names."""

import unicodedata

import numpy as np

from namewright.languages.bindings import FREE, BindingKind, Bindings
from namewright.languages.intervals import enclosing
from namewright.languages.python.occurrences import READ, find_occurrences
from namewright.languages.python.scopes import Scopes, find_scopes
from namewright.syntax.tree import Indices, Tree, where

_Place = tuple[int, int]  # a scope, and an index into the spellings


def bind(tree: Tree) -> Bindings:
    uses, kind = find_occurrences(tree)
    scopes = find_scopes(tree, uses[kind == BindingKind.PARAMETER])
    numbers: dict[str, int] = {}
    name = np.array([numbers.setdefault(text, len(numbers)) for text in _spell(tree, uses)], np.int32)
    spellings = list(numbers)

    scope, parent = scopes.at[uses], tree.parent[uses]
    is_walrus = tree.is_kind("named_expression", at=parent) & (kind != READ)
    home = np.where(is_walrus, scopes.frame[scope], scope)

    def places(chosen: Indices) -> list[_Place]:
        return list(zip(home[chosen].tolist(), name[chosen].tolist(), strict=True))

    meaning = dict.fromkeys(places(where(tree.is_kind("global_statement", at=parent))), FREE)
    nonlocals = set(places(where(tree.is_kind("nonlocal_statement", at=parent))))
    is_class = scopes.is_class.tolist()
    declaring = where((kind != READ) & (home > 0))
    leaders: list[int] = []
    for use, place in zip(declaring.tolist(), places(declaring), strict=True):
        if place in meaning or place in nonlocals:
            continue
        if is_class[place[0]]:
            meaning[place] = FREE
        else:
            meaning[place] = len(leaders)
            leaders.append(use)

    binding = _resolve(scopes, meaning, places(np.arange(len(uses), dtype=np.int32)))
    return Bindings(
        names=[spellings[number] for number in name[leaders].tolist()],
        kind=kind[leaders].astype(np.uint8),
        scope=home[leaders],
        declaration=uses[leaders],
        use_node=uses,
        use_binding=binding,
        use_scope=scope,
        use_declares=(kind != READ) & (np.append(home[leaders], -1)[binding] == home),
        use_name=name,
        spellings=spellings,
        scope_node=scopes.node,
        scope_parent=scopes.parent,
    )


def normalised(text: bytes) -> str:
    """Python takes `ﬁle` and `file` for one name."""
    return unicodedata.normalize("NFKC", text.decode(errors="replace"))


def _spell(tree: Tree, uses: Indices) -> list[str]:
    """As the compiler does, for which `__a` in the class `Box` is `_Box__a`."""
    texts = tree.texts(uses)
    spelling = {text: normalised(text) for text in set(texts)}
    names = [spelling[text] for text in texts]
    private = [use for use, name in enumerate(names) if name.startswith("__") and not name.endswith("__")]
    if private:
        bodies = tree.child_by_field("body")[tree.find("class_definition")]
        title = tree.child_by_field("name")
        for use, body in zip(private, enclosing(tree, bodies, uses[private]).tolist(), strict=True):
            if body >= 0 and (owner := normalised(tree.text(title[tree.parent[body]])).lstrip("_")):
                names[use] = f"_{owner}{names[use]}"
    return names


def _resolve(scopes: Scopes, meaning: dict[_Place, int], places: list[_Place]) -> Indices:
    parent, is_class, is_generic = (
        scopes.parent.tolist(),
        scopes.is_class.tolist(),
        scopes.is_generic.tolist(),
    )
    outer = list(parent)  # the next scope to search: that of a class is hidden from all within it
    for scope, above in enumerate(parent):
        if is_class[above]:
            outer[scope] = outer[above]

    found = dict(meaning)
    for scope, name in dict.fromkeys(places):
        passed = []
        while scope and (scope, name) not in found:
            passed.append((scope, name))
            scope = outer[scope]
        found.update(dict.fromkeys(passed, found.get((scope, name), FREE)))

    def look_up(scope: int, name: int) -> int:
        """Only the signature of a generic definition sees into the class around it."""
        if is_generic[scope] and (scope, name) not in meaning and (parent[scope], name) in meaning:
            return meaning[parent[scope], name]
        return found.get((scope, name), FREE)

    return np.array([look_up(*place) for place in places], np.int32)
