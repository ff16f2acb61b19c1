"""What a renamer must leave alone."""

from dataclasses import dataclass
from enum import StrEnum

from namewright.syntax.tree import Indices


class KeptBecause(StrEnum):
    """Why a binding keeps its name, in words for the user."""

    GLOBAL = "it is a global of a script"
    EXPORTED = "it is exported under this name"
    WITH = "a with statement may find it as a property"
    EVAL = "a direct eval can see it"
    COMMONJS = "the CommonJS wrapper gives it its value"
    SPECIAL_NAME = "the language gives this name a meaning"
    NAME_IS_READ = "the program may read it as a function's or class's name"
    TEXT_IS_READ = "it is in the text of a function that the program may convert to a string"
    JSX_FACTORY = "JSX refers to it implicitly"
    DECORATED = "a decorator can read it"
    PARAMETER_PROPERTY = "it also names a property"
    AMBIENT = "it describes code outside this file"
    NAMESPACE = "it may name a namespace, or a member of a namespace or enum"
    KEYWORD = "a caller may pass it by name"
    ATTRIBUTE = "it is an attribute of a class"
    DEFINITION = "a function or class carries it as its own name"
    IMPORTED = "it also names what is imported"
    FRAME = "the program may look at its local variables by name"
    SPELLED_OUT = "the program turns its name into text"
    MEMBER = "it also names a member"
    REFLECTION = "a framework may read its name by reflection"
    MACRO = "a macro may use this name"
    DOCUMENTED = "a comment that tools check documents it by this name"
    UNREAD = "code near it could not be read for certain"
    # The last two are the renamer's own.
    NO_CANDIDATE = "no usable name was proposed"
    UNSURE = "no legal name was confident enough"


@dataclass(frozen=True)
class Hazards:
    kept: dict[int, KeptBecause]  # the bindings whose renaming the program could notice
    verbatim: Indices  # nodes, none inside another, whose text must stay as it is, whitespace included
    reserved: frozenset[str]  # names that this file uses implicitly, so that no binding may take one
    moved_uses: list[tuple[int, int]]  # a use, and a scope that a compiler may move it into
