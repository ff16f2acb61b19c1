"""All that must be known about a file before any of its names may change."""

from dataclasses import dataclass
from functools import cached_property

from namewright.languages.bindings import Bindings
from namewright.languages.hazards import Hazards
from namewright.languages.javascript.binder import bind
from namewright.languages.javascript.hazards import find_hazards
from namewright.languages.javascript.naming import JavaScriptRules
from namewright.languages.javascript.source_type import SourceType, has_module_syntax
from namewright.syntax.parse import Dialect, parse
from namewright.syntax.tree import Tree


@dataclass(frozen=True)
class Program:
    tree: Tree
    dialect: Dialect
    source_type: SourceType
    bindings: Bindings
    hazards: Hazards

    @cached_property
    def rules(self) -> JavaScriptRules:
        return JavaScriptRules(self.tree, self.bindings, self.hazards.reserved, self.dialect != "javascript")

    def reread(self, text: bytes) -> tuple[Tree, Bindings]:
        is_module = self.source_type == "module" or has_module_syntax(self.tree)
        tree = parse(text, self.dialect, path="output", module=is_module)
        return tree, bind(tree, self.source_type)


def analyse(tree: Tree, dialect: Dialect, source_type: SourceType) -> Program:
    """`dialect` is the one that `tree` was parsed in."""
    bindings = bind(tree, source_type)
    return Program(tree, dialect, source_type, bindings, find_hazards(tree, source_type, bindings))
