"""The class bodies that may inherit a field which the file does not show."""

import numpy as np

from namewright.languages.java.binder import FIELDS, TYPE_BODIES
from namewright.languages.language import word_set
from namewright.languages.lookups import children, kind_of
from namewright.syntax.tree import Indices, Tree, where

_FUNCTIONS = (
    "BiConsumer BiFunction BinaryOperator BiPredicate Consumer Function Predicate Supplier UnaryOperator"
)
_FIELDLESS_BY_PACKAGE = {
    "java.lang": "AutoCloseable CharSequence Cloneable Comparable Iterable Object Runnable",
    "java.io": "Closeable FileFilter FilenameFilter Serializable",
    "java.util": "Comparator Enumeration Iterator ListIterator Map.Entry",
    "java.util.concurrent": "Callable Executor ThreadFactory",
    "java.util.function": _FUNCTIONS,
    "java.security": "PrivilegedAction PrivilegedExceptionAction",
    "java.awt.event": "ActionListener",
    "android.view": "View.OnClickListener View.OnLongClickListener View.OnTouchListener",
    "android.content": "DialogInterface.OnClickListener",
}
_FIELDLESS = frozenset(
    f"{package}.{name}" for package, names in _FIELDLESS_BY_PACKAGE.items() for name in word_set(names)
)
_CLAUSES = ("superclass", "super_interfaces", "extends_interfaces")
_DECLARATIONS = (
    *("class_declaration", "interface_declaration", "enum_declaration", "record_declaration"),
    "annotation_type_declaration",
)


def bodies_that_may_inherit(tree: Tree) -> Indices:
    """Of the classes inside code, since no others can see a local variable."""
    bodies = tree.find(*TYPE_BODIES)
    bodies = bodies[tree.within(tree.find("block", "constructor_body", "object_creation_expression"))[bodies]]
    if not len(bodies):
        return bodies
    types = _Types(tree)
    owners = tree.parent[bodies].tolist()
    is_closed = [all(map(types.is_fieldless, _supertypes(tree, owner))) for owner in owners]
    return bodies[where(~np.array(is_closed))]


def _supertypes(tree: Tree, owner: int) -> list[int]:
    found = []
    for child in children(tree, owner):
        if tree.field_names[tree.field[child]] == "type":
            found.append(child)
        elif kind_of(tree, child) in _CLAUSES:
            last = children(tree, child)[-1]
            found += children(tree, last)[::2] if kind_of(tree, last) == "type_list" else [last]
    return found


class _Types:
    def __init__(self, tree: Tree) -> None:
        self._tree, self._fields = tree, tree.find(*FIELDS)
        declarations = tree.find(*_DECLARATIONS)
        self._declared: dict[str, list[int]] = {}
        for node, name in zip(declarations, tree.child_by_field("name")[declarations], strict=True):
            self._declared.setdefault(self._text(name), []).append(int(node))
        self._imported: dict[str, str] = {}  # the package of each simple name
        self._packages = ["java.lang"]
        for node in tree.find("import_declaration").tolist():
            package, _, name = self._text(node).removeprefix("import").strip("; ").rpartition(".")
            if name == "*":
                self._packages.append(package)
            else:
                self._imported[name] = package

    def is_fieldless(self, node: int) -> bool:
        tree = self._tree
        name = self._text(node + 1 if kind_of(tree, node) == "generic_type" else node)
        head = name.partition(".")[0]
        if head in self._declared:
            declaration, *rivals = self._declared[head]
            holder = tree.parent[declaration]
            first, stop = np.searchsorted(self._fields, [declaration, tree.stop[declaration]])
            is_meant = name == head and not rivals and head not in self._imported
            is_seen = holder < node < tree.stop[holder] and kind_of(tree, holder) != "block"
            return bool(is_meant and is_seen and first == stop and not _supertypes(tree, declaration))
        packages = [self._imported[head]] if head in self._imported else self._packages
        return name in _FIELDLESS or any(f"{package}.{name}" in _FIELDLESS for package in packages)

    def _text(self, node: int) -> str:
        return self._tree.text(node).decode(errors="replace")
