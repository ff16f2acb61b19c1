"""Whether a file's top-level names are globals or its own."""

from typing import Literal

from namewright.syntax.tree import Tree

SourceType = Literal["script", "module", "commonjs"]

MODULE_SUFFIXES = (".mjs", ".mts")


def detect_source_type(tree: Tree, suffix: str) -> SourceType:
    """`suffix` is the file's, with its dot. A file that nothing marks as a module is a script."""
    if suffix.lower() in (".cjs", ".cts"):
        return "commonjs"
    return "module" if suffix.lower() in MODULE_SUFFIXES or has_module_syntax(tree) else "script"


def has_module_syntax(tree: Tree) -> bool:
    if (tree.parent[tree.find("import_statement", "export_statement")] == 0).any():
        return True
    return any(text.startswith(b"import") for text in tree.texts(tree.find("meta_property")))
