"""All that must be known about a file before any of its names may change."""

from dataclasses import dataclass

from namewright.languages.bindings import Bindings
from namewright.languages.hazards import Hazards
from namewright.languages.javascript.binder import bind
from namewright.languages.javascript.hazards import find_hazards
from namewright.languages.javascript.source_type import SourceType
from namewright.syntax.parse import Dialect
from namewright.syntax.tree import Tree


@dataclass(frozen=True)
class Program:
    tree: Tree
    dialect: Dialect
    source_type: SourceType
    bindings: Bindings
    hazards: Hazards


def analyse(tree: Tree, dialect: Dialect, source_type: SourceType) -> Program:
    """`dialect` is the one that `tree` was parsed in."""
    bindings = bind(tree, source_type)
    return Program(tree, dialect, source_type, bindings, find_hazards(tree, source_type, bindings))
