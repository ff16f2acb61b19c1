"""A program of any language, parsed and bound. Its hazards take longer, and wait until they are asked for."""

from collections.abc import Callable
from functools import partial
from pathlib import Path, PurePath
from typing import Literal, NamedTuple, TypeGuard, get_args

from namewright.languages.bindings import Bindings
from namewright.languages.hazards import Hazards
from namewright.languages.javascript.binder import bind
from namewright.languages.javascript.hazards import find_hazards
from namewright.languages.javascript.machine_made import looks_machine_made
from namewright.languages.javascript.program import Program
from namewright.languages.javascript.source_type import MODULE_SUFFIXES, SourceType, detect_source_type
from namewright.languages.language import Language
from namewright.languages.registry import LANGUAGES, language_of
from namewright.languages.renamable import Renamable
from namewright.languages.scoping import ScopedProgram, scoping_of
from namewright.syntax.grammar import Dialect
from namewright.syntax.parse import parse
from namewright.syntax.tree import Mask, Tree

AnyDialect = Literal["javascript", "typescript", "tsx", "python", "java", "csharp", "c"]


class Reading(NamedTuple):
    tree: Tree
    bindings: Bindings
    find_machine_made: Callable[[], Mask]
    find_hazards: Callable[[], Hazards]
    with_hazards: Callable[[Hazards], Renamable]


def is_script(dialect: str) -> TypeGuard[Dialect]:
    """Only JavaScript and its kin are laid out, and have source maps and references."""
    return dialect in get_args(Dialect)


def dialect_of(path: str | PurePath) -> str | None:
    return dialect_in(language, str(path)) if (language := language_of(path)) else None


def dialect_in(language: Language, path: str) -> str:
    grammar = language.grammar_for(path)
    return grammar if is_script(grammar) else language.name


def read_program(
    code: bytes, dialect: str, name: str, path: Path | None = None, source_type: SourceType | None = None
) -> Reading:
    """`path` is given only if the files beside it may be read. Raises `SourceSyntaxError`."""
    if not is_script(dialect):
        scoping = scoping_of(LANGUAGES[dialect])
        tree = scoping.parse(code, name)
        bindings = scoping.bind(tree)
        return Reading(
            tree,
            bindings,
            partial(scoping.looks_machine_made, tree, bindings),
            partial(scoping.find_hazards, tree, bindings, path),
            partial(ScopedProgram, scoping, tree, bindings),
        )
    suffix = PurePath(name).suffix.lower()
    is_module = source_type == "module" if source_type else suffix in MODULE_SUFFIXES or None
    tree = parse(code, dialect, path=name, module=is_module)
    source_type = source_type or detect_source_type(tree, suffix)
    bindings = bind(tree, source_type)
    return Reading(
        tree,
        bindings,
        partial(looks_machine_made, tree, bindings),
        partial(find_hazards, tree, source_type, bindings),
        partial(Program, tree, dialect, source_type, bindings),
    )
