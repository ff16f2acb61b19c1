"""C#'s local variables, parameters and local functions, and every name that one of them could be."""

import re

import numpy as np

from namewright.languages.bindings import BindingKind, Bindings
from namewright.languages.csharp.queries import Queries
from namewright.languages.csharp.reading import spell
from namewright.languages.lexical import Sight, bind_lexically, declare
from namewright.languages.lookups import children, kind_of, matches, tokens_around
from namewright.syntax.tree import COMMENTS, Indices, Mask, Tree, where

TYPES = (
    *("class_declaration", "struct_declaration", "record_declaration", "interface_declaration"),
    *("union_declaration", "extension_declaration"),
)
LAMBDAS = ("lambda_expression", "anonymous_method_expression")
MEMBERS = (
    *("method_declaration", "constructor_declaration", "destructor_declaration", "operator_declaration"),
    *("conversion_operator_declaration", "indexer_declaration", "property_declaration", "event_declaration"),
    *("field_declaration", "event_field_declaration", "delegate_declaration"),
)
_WITH_PARAMETERS = (*TYPES, *LAMBDAS, *MEMBERS, "local_function_statement")
_CLOSED_STATEMENTS = (  # what their heads declare is theirs. That of `if`, `switch` and `lock` is the block's
    *("for_statement", "foreach_statement", "while_statement", "do_statement", "using_statement"),
    "fixed_statement",
)
_SCOPES = (
    *_WITH_PARAMETERS,
    *_CLOSED_STATEMENTS,
    *(
        "block",
        "switch_body",
        "switch_expression_arm",
        "catch_clause",
        "arrow_expression_clause",
        "base_list",
    ),
)
_DECLARING_VARIABLES = (
    *("variable_declarator", "declaration_expression", "parenthesized_variable_designation"),
    *("declaration_pattern", "var_pattern", "recursive_pattern", "list_pattern"),
)
_NAMING_NO_VARIABLE = ("labeled_statement", "alias_qualified_name", "member_binding_expression")
_DISCARD = re.compile(b"@?_")  # or a variable, by rules that it is safer to leave alone


def bind(tree: Tree) -> Bindings:
    names = tree.find("identifier", "implicit_parameter")
    names = names[~matches(tree, names, _DISCARD)]
    holder = tree.parent[names]
    is_name = tree.in_field("name", at=names)

    def declared_by(*kinds: str) -> Indices:
        return names[is_name & tree.is_kind(*kinds, at=holder)]

    queries = Queries(tree)
    is_scope = _is_scope(tree)
    is_scope[queries.lambdas] = True
    scope = tree.nearest(is_scope)

    variable = declared_by(*_DECLARING_VARIABLES)
    variable = variable[~_is_field(tree, tree.parent[variable])]
    element = names[tree.in_field("left", at=names) & tree.is_kind("foreach_statement", at=holder)]
    variable = np.append(variable, element)
    home, sights = _narrowed(tree, variable, scope[variable])

    parameter = declared_by("parameter", "parameter_list", "bracketed_parameter_list", "receiver_parameter")
    parameter = np.append(parameter, names[tree.is_kind("implicit_parameter", at=names)])
    owner = tree.nearest(tree.is_kind(*_WITH_PARAMETERS))[parameter]
    listing = np.where(
        tree.is_kind("parameter", at=tree.parent[parameter]), tree.parent[parameter], parameter
    )
    listing = np.where(tree.parent[listing] == owner, listing, tree.parent[listing])
    caught, function = declared_by("catch_declaration"), declared_by("local_function_statement")
    function_home = scope[tree.parent[tree.parent[function]]]
    ranging = np.intersect1d(names, np.array([sight.node for sight in queries.sights], np.int32))
    query = tree.nearest(tree.is_kind("query_expression"))[ranging]

    # What top-level statements declare is not seen in the types below them.
    last = int(tree.stop[tree.find("global_statement")].max(initial=0))
    sights += [Sight(name, 0, last) for name in (*variable[home == 0], *function[function_home == 0])]

    declarations = declare(
        (variable, BindingKind.VAR, home, home),
        (parameter, BindingKind.PARAMETER, owner, tree.stop[listing]),
        (caught, BindingKind.CATCH, scope[caught], caught),
        (function, BindingKind.FUNCTION, function_home, function_home),
        (ranging, BindingKind.VAR, query, ranging),
    )
    uses = names[~is_name & ~_names_no_variable(tree, names)]
    return bind_lexically(tree, where(is_scope), uses, declarations, spell, sights + queries.sights)


def _is_field(tree: Tree, declarators: Indices) -> Mask:
    return tree.is_kind("variable_declarator", at=declarators) & tree.is_kind(
        "field_declaration", "event_field_declaration", at=tree.parent[tree.parent[declarators]]
    )


def _is_scope(tree: Tree) -> Mask:
    is_scope = tree.is_kind(*_SCOPES)
    statements = tree.find(*(kind for kind in tree.kind_names if kind.endswith("_statement")))
    heads = tree.parent[statements]
    is_scope[statements[tree.is_kind("if_statement", "lock_statement", *_CLOSED_STATEMENTS, at=heads)]] = True
    declarators = tree.find("variable_declarator")
    is_scope[declarators[_is_field(tree, declarators)]] = True
    is_scope |= tree.in_field("value") & tree.is_kind("property_declaration")[tree.parent]
    return is_scope


def _narrowed(tree: Tree, variables: Indices, homes: Indices) -> tuple[Indices, list[Sight]]:
    """The homes, and the sights of those variables that cannot be seen in the whole of theirs."""
    sights = []
    for index in where(tree.is_kind("foreach_statement", "for_statement", "switch_body", at=homes)).tolist():
        name, home = int(variables[index]), int(homes[index])
        part = name
        while tree.parent[part] != home and kind_of(tree, tree.parent[part]) != "switch_section":
            part = int(tree.parent[part])
        field = tree.field_names[tree.field[part]]
        if field == "left":
            sights.append(Sight(name, children(tree, home)[-1], int(tree.stop[home])))
        elif field == "condition":
            sights.append(Sight(name, part, int(tree.stop[home])))
        elif field == "update":
            parts = children(tree, home)
            first = next(child for child in parts if tree.field[child] == tree.field[part])
            sights.append(Sight(name, first, parts[-1]))
        elif tree.parent[part] != home and not kind_of(tree, part).endswith("_statement"):
            first, last = _sections_sharing_statements(tree, int(tree.parent[part]))
            sights.append(Sight(name, first, int(tree.stop[last])))
            homes[index] = first if first == last else home
    return homes, sights


def _sections_sharing_statements(tree: Tree, section: int) -> tuple[int, int]:
    """The first and the last. The grammar gives each label a section of its own."""
    first = last = section
    while True:
        before = first - 1
        while kind_of(tree, before) in COMMENTS:
            before -= 1
        if kind_of(tree, before) != "':'" or kind_of(tree, tree.parent[before]) != "switch_section":
            break
        first = int(tree.parent[before])
    while kind_of(tree, children(tree, last)[-1]) == "':'":
        after = int(tree.stop[last])
        while after < len(tree) and kind_of(tree, after) in COMMENTS:
            after += 1
        if after == len(tree) or kind_of(tree, after) != "switch_section":
            break
        last = after
    return first, last


def _names_no_variable(tree: Tree, names: Indices) -> Mask:
    """Labels, and members that stand with no dot before them."""
    holder = tree.parent[names]
    above = tree.parent[holder]
    preceding, following = tokens_around(tree, names)

    is_none = tree.is_kind(*_NAMING_NO_VARIABLE, at=holder) | tree.is_kind("'goto'", at=preceding)
    is_none |= tree.is_kind("generic_name", at=holder) & tree.in_field("name", at=holder)
    is_none |= tree.is_kind("'='", at=following) & (
        tree.is_kind("anonymous_object_creation_expression", "with_initializer", at=holder)
        | (tree.is_kind("assignment_expression", at=holder) & _initialises_object(tree, above))
    )
    colons = tree.find("':'")
    keys = tree.parent[colons[tree.is_kind("subpattern", at=tree.parent[colons])]] + 1
    directives = tree.find(*(kind for kind in tree.kind_names if kind.startswith("preproc_")))
    is_none |= tree.within(np.concatenate([keys, directives, tree.find("using_directive")]))[names]
    return is_none


def _initialises_object(tree: Tree, nodes: Indices) -> Mask:
    return tree.is_kind("initializer_expression", at=nodes) & tree.is_kind(
        "object_creation_expression",
        "implicit_object_creation_expression",
        "assignment_expression",
        at=tree.parent[nodes],
    )
