"""C#."""

from namewright.languages.language import Functions, Language, declared_functions
from namewright.syntax.tree import Tree


def _find_functions(tree: Tree) -> Functions:
    return declared_functions(
        tree,
        ("method_declaration", "local_function_statement"),
        ("constructor_declaration", "destructor_declaration"),
    )


def _has_conditions(path: str, text: bytes) -> bool:
    return b"#if" in text


CSHARP = Language(
    name="csharp",
    title="C#",
    grammars={".cs": "c_sharp"},
    find_functions=_find_functions,
    casing="pascal",
    reserved=frozenset(),  # no keyword has a capital
    strings=(
        *("string_literal", "verbatim_string_literal", "raw_string_literal"),
        *("interpolated_string_expression", "character_literal"),
    ),
    containers=("declaration_list",),
    annotations=("attribute",),
    ordered=(
        *("assignment_expression", "element_access_expression"),
        *("member_access_expression", "invocation_expression"),
    ),
    has_overloads=True,
    may_use_macros=_has_conditions,
)
