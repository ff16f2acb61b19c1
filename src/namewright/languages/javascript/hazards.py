"""Every way in which a program can notice what its variables are called."""

from collections.abc import Iterator

import numpy as np

from namewright.languages.bindings import BindingKind, Bindings
from namewright.languages.hazards import Hazards, KeptBecause
from namewright.languages.intervals import Nest, enclosing
from namewright.languages.javascript import jsx
from namewright.languages.javascript.occurrences import CLASSES, WRAPPERS, has_child
from namewright.languages.javascript.source_type import SourceType
from namewright.languages.javascript.typescript import member_names, moved_uses, typescript_hazards
from namewright.syntax.tree import Indices, Mask, Tree, where

COMMONJS_NAMES = frozenset({"exports", "require", "module", "__filename", "__dirname"})
# `{__proto__}` makes an own property, whereas its expansion would set the prototype.
SPECIAL_NAMES = frozenset({"arguments", "eval", "undefined", "__proto__"})


def find_hazards(tree: Tree, source_type: SourceType, bindings: Bindings) -> Hazards:
    from namewright.languages.javascript.flow import find_reflection  # large, and often only a fork needs it

    exported = _exported(tree, bindings)
    members = member_names(tree, bindings, exported)
    factories = {path[0] for path in jsx.factories(tree)}
    reflection = find_reflection(tree, source_type, bindings, exported)
    is_top_level = bindings.scope == 0

    def reasons() -> Iterator[tuple[KeptBecause, Mask]]:
        if source_type == "script":
            yield KeptBecause.GLOBAL, is_top_level
        if source_type == "commonjs":
            yield KeptBecause.COMMONJS, is_top_level & bindings.named(COMMONJS_NAMES)
        yield KeptBecause.EXPORTED, exported
        yield KeptBecause.SPECIAL_NAME, bindings.named(SPECIAL_NAMES)
        # A hidden variable counts too: under another name it would come into view.
        yield KeptBecause.EVAL, bindings.visible_from(_direct_evals(tree, bindings))
        yield KeptBecause.WITH, _looked_up_through_with(tree, bindings)
        if factories:
            yield KeptBecause.JSX_FACTORY, jsx.configured_factories(bindings) | bindings.named(factories)
        yield from typescript_hazards(tree, bindings, members)
        yield KeptBecause.DECORATED, _seen_by_decorators(tree, bindings)
        yield KeptBecause.NAME_IS_READ, _names_of(tree, bindings, reflection.name_is_read)
        yield (
            KeptBecause.TEXT_IS_READ,
            bindings.reached_by(tree.within(reflection.text_is_read)[bindings.use_node]),
        )

    kept: dict[int, KeptBecause] = {}
    for reason, marked in reasons():
        for binding in where(marked).tolist():
            kept.setdefault(binding, reason)
    texts = reflection.text_is_read
    implicit = factories | {bindings.names[index] for index in kept if kept[index] is KeptBecause.JSX_FACTORY}
    return Hazards(
        kept,
        texts[Nest(texts, tree.stop[texts]).parents() < 0],
        frozenset(members | implicit),
        moved_uses(tree, bindings),
    )


def _exported(tree: Tree, bindings: Bindings) -> Mask:
    """What `export` declares, in a module or a namespace. A default export's own name is not public."""
    exports = tree.find("export_statement")
    exports = exports[~has_child(tree, exports, tree.is_kind("'default'"))]
    uses = bindings.use_declares.copy()
    export = enclosing(tree, exports, bindings.use_node[uses])
    scope = bindings.scope[bindings.use_binding[uses]]
    uses[uses] = (export >= 0) & (tree.parent[export] == bindings.scope_node[scope])
    return bindings.reached_by(uses)


def _unwrapped_from_outside(tree: Tree, nodes: Indices) -> Indices:
    """Each node with the parentheses and type assertions around it."""
    nodes = nodes.copy()
    wrapped = np.arange(len(nodes))
    while len(wrapped := wrapped[tree.is_kind(*WRAPPERS, at=tree.parent[nodes[wrapped]])]):
        nodes[wrapped] = tree.parent[nodes[wrapped]]
    return nodes


def _direct_evals(tree: Tree, bindings: Bindings) -> Indices:
    """The uses that call `eval`. A variable of that name counts, since it may hold the real one."""
    uses = where(bindings.uses_named("eval"))
    return uses[tree.in_field("function", at=_unwrapped_from_outside(tree, bindings.use_node[uses]))]


def _looked_up_through_with(tree: Tree, bindings: Bindings) -> Mask:
    statements = tree.find("with_statement")
    if not len(statements):
        return np.zeros(len(bindings), bool)
    body = enclosing(tree, tree.child_by_field("body")[statements], bindings.use_node)
    return bindings.reached_by(bindings.declared_before(body))


def _seen_by_decorators(tree: Tree, bindings: Bindings) -> Mask:
    """Decorated classes, and the classes that their type annotations hand to decorators as metadata."""
    decorators = tree.find("decorator")
    holders = tree.parent[decorators]
    exported = holders[tree.is_kind("export_statement", at=holders)]
    if len(exported):  # `@decorator export class`
        decorators = np.append(decorators, tree.child_by_field("declaration")[exported])
    classes = enclosing(tree, tree.find(*CLASSES), decorators)
    classes = classes[classes >= 0]
    nodes = bindings.use_node
    annotates = tree.is_kind("type_identifier", at=nodes) & tree.within(classes)[nodes]
    is_metadata: Mask = bindings.reached_by(annotates) & (bindings.kind == BindingKind.CLASS)
    return is_metadata | _names_of(tree, bindings, classes)


def _names_of(tree: Tree, bindings: Bindings, functions: Indices) -> Mask:
    """The bindings that give these functions and classes their `name`.

    An anonymous one takes the name of the variable that it is directly assigned to, or is the default of.
    """
    named = np.zeros(len(bindings) + 1, bool)
    if len(functions):
        name = tree.child_by_field("name")
        named[bindings.binding_at(name[functions])] = True
        values = _unwrapped_from_outside(tree, functions[name[functions] < 0])
        holders = tree.parent[values[tree.in_field("value", "right", at=values)]]
        holders = holders[~tree.is_kind("binary_expression", at=holders)]
        target = np.maximum.reduce(
            [name[holders], *(tree.child_by_field(f)[holders] for f in ("left", "pattern"))]
        )
        # In `(f) = () => {}` the language lends no name, but compilers drop the parentheses.
        first_use = np.append(bindings.use_node, -1)[np.searchsorted(bindings.use_node, target)]
        target = np.where(tree.is_kind(*WRAPPERS, at=target), first_use, target)
        named[bindings.binding_at(target)] = True
    return named[:-1]
