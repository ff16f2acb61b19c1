"""The named functions of JavaScript and TypeScript."""

from dataclasses import replace

import numpy as np

from namewright.languages.language import Functions, Language, declared_functions, word_set
from namewright.syntax.tree import Indices, Mask, Tree, where

KEYWORDS = word_set(
    """break case catch class const continue debugger default delete do else enum export extends false
    finally for function if import in instanceof new null return super switch this throw true try typeof var
    void while with implements interface let package private protected public static yield await"""
)
_DECLARATIONS = (
    *("function_declaration", "generator_function_declaration", "method_definition"),
    *("method_signature", "abstract_method_signature"),
)
_EXPRESSIONS = ("function_expression", "generator_function", "arrow_function")
_TRANSPARENT = ("parenthesized_expression", "as_expression", "satisfies_expression")
_HOLDERS = {
    "variable_declarator": "name",
    "assignment_expression": "left",
    "pair": "key",
    "field_definition": "property",
    "public_field_definition": "name",
}
_PROPERTIES = ("property_identifier", "private_property_identifier")
_FIXED = (b"constructor",)
_NO_NAMES = (b"exports", b"default", b"prototype")


def _find_functions(tree: Tree) -> Functions:
    """A function expression goes by the variable or property that holds it, or else by its own name."""
    declared, expressed = declared_functions(tree, _DECLARATIONS), _expressed(tree)
    both = Functions(
        *map(np.concatenate, zip(vars(declared).values(), vars(expressed).values(), strict=True))
    )
    both = both.select(where(_is_name(tree, both.name)))
    both = replace(both, is_fixed=np.array([text in _FIXED for text in tree.texts(both.name)], bool))
    return both.select(np.argsort(both.node).astype(np.int32))


def _expressed(tree: Tree) -> Functions:
    node = tree.find(*_EXPRESSIONS)
    holder = tree.nearest(~tree.is_kind(*_TRANSPARENT))[tree.parent[node]]
    fields = {field: tree.child_by_field(field) for field in {*_HOLDERS.values(), "body"}}
    key = np.full_like(node, -1)
    for kind, field in _HOLDERS.items():
        key = np.where(tree.is_kind(kind, at=holder), fields[field][holder], key)
    key = np.where(tree.is_kind("member_expression", at=key) & (key >= 0), fields["property"][key], key)
    is_held = _is_name(tree, key) & np.array([text not in _NO_NAMES for text in tree.texts(key)], bool)
    own = fields["name"][node]
    return Functions(
        np.where(is_held, holder, node),
        np.where(is_held, key, own),
        np.where(is_held, own, -1),
        fields["body"][node],
        np.zeros(len(node), bool),
    )


def _is_name(tree: Tree, nodes: Indices) -> Mask:
    return tree.is_kind("identifier", *_PROPERTIES, at=nodes.clip(0))


def _is_property(tree: Tree, functions: Functions) -> Mask:
    return tree.is_kind(*_PROPERTIES, at=functions.name)


def _wants_capital(tree: Tree, functions: Functions) -> Mask:
    """Constructors and components."""
    uses = tree.find("identifier")
    above = tree.parent[uses]
    has_prototype = [tree.source.startswith(b".prototype", end) for end in tree.end[uses].tolist()]
    is_tag = tree.is_kind("jsx_opening_element", "jsx_self_closing_element", at=above)
    as_types = tree.texts(uses[tree.in_field("constructor", at=uses) | np.array(has_prototype, bool)])
    capitalised = {*as_types, *(text for text in tree.texts(uses[is_tag]) if not text[:1].islower())}
    called = set(tree.texts(uses[tree.in_field("function", at=uses)]))

    # A component that only other files use: it is in no other function, has JSX and is never called.
    elements = tree.find("jsx_element", "jsx_self_closing_element")
    has_jsx = np.searchsorted(elements, functions.node) < np.searchsorted(elements, tree.stop[functions.node])
    is_outermost = ~tree.within(tree.find(*_DECLARATIONS, *_EXPRESSIONS))[tree.parent[functions.node]]
    wanted = [
        name in capitalised or (may_be_component and name not in called)
        for name, may_be_component in zip(tree.texts(functions.name), has_jsx & is_outermost, strict=True)
    ]
    return np.where(wanted, tree.is_kind("identifier", at=functions.name), False)


JAVASCRIPT = Language(
    name="javascript",
    title="JavaScript",
    grammars=dict.fromkeys((".js", ".mjs", ".cjs", ".jsx"), "javascript"),
    find_functions=_find_functions,
    casing="camel",
    reserved=KEYWORDS | {"arguments", "eval"},
    strings=("string", "template_string", "regex", "jsx_text"),
    containers=("class_body", "object"),
    annotations=("decorator",),
    ordered=(
        *("assignment_expression", "augmented_assignment_expression"),
        *("subscript_expression", "member_expression", "call_expression"),
    ),
    wrappers=("export_statement", "lexical_declaration", "variable_declaration", "expression_statement"),
    wants_capital=_wants_capital,
    allows_reserved=_is_property,
)
TYPESCRIPT = replace(
    JAVASCRIPT,
    name="typescript",
    title="TypeScript",
    grammars={".ts": "typescript", ".mts": "typescript", ".cts": "typescript", ".tsx": "tsx"},
)
