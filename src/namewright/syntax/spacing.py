"""Which tokens have a space between them when they share a line."""

import numpy as np

from namewright.syntax.gaps import Gaps
from namewright.syntax.tree import Mask

_ANNOTATIONS = (
    "type_annotation",
    "type_predicate_annotation",
    "asserts_annotation",
    "adding_type_annotation",
    "omitting_type_annotation",
    "opting_type_annotation",
)
_TIGHT_OWNERS = (
    "update_expression",
    "subscript_expression",
    "call_expression",
    "member_expression",
    "non_null_expression",
    "array_type",
    "lookup_type",
    "type_assertion",
    "flow_maybe_type",
    "template_substitution",
    "template_type",
    "jsx_attribute",
    "jsx_expression",
    "jsx_namespace_name",
    "jsx_closing_element",
)


def spaces(gaps: Gaps) -> Mask:
    tight = _punctuation(gaps) | _signatures(gaps) | _angle_brackets(gaps)
    space = ~tight | _would_fuse(gaps)
    space[0] = False
    return space


def _punctuation(gaps: Gaps) -> Mask:
    before, after, owner = gaps.before, gaps.after, gaps.owner
    tight = owner.are(*_TIGHT_OWNERS)
    tight |= before.are("'('", "'['", "'.'", "'...'", "'@'")
    tight |= after.are("')'", "']'", "'.'", "','", "';'")
    tight |= before.are("'{'") & after.are("'}'")
    tight |= gaps.right.are("':'", "'?'", "'!'") & ~owner.are("ternary_expression", "conditional_type")
    signed = owner.are("unary_expression", "index_signature")
    return tight | (signed & gaps.left.are("'!'", "'~'", "'+'", "'-'"))


def _signatures(gaps: Gaps) -> Mask:
    before, right, owner = gaps.before, gaps.right, gaps.owner
    tight = right.are("arguments", "type_arguments", *_ANNOTATIONS)
    is_anonymous = before.are("'function'", "'*'", "'async'", "'new'")
    tight |= right.are("formal_parameters", "type_parameters") & ~is_anonymous
    tight |= right.are("'*'") & before.are("'function'", "'yield'")
    tight |= gaps.left.are("'*'") & owner.are("method_definition", "method_signature")
    return tight | (right.are("'('") & owner.are("import_require_clause"))


def _angle_brackets(gaps: Gaps) -> Mask:
    owner = gaps.owner.are(
        "type_arguments", "type_parameters", "jsx_opening_element", "jsx_self_closing_element"
    )
    return owner & (gaps.left.are("'<'") | gaps.right.are("'>'"))


def _would_fuse(gaps: Gaps) -> Mask:
    """`- -a`, `1 .x` and `f< <T>() => T>` read differently without their spaces."""
    data = np.frombuffer(gaps.tree.source, np.uint8)
    fuses = gaps.start < gaps.end
    apart = np.flatnonzero(fuses)
    last, first = data[gaps.start[apart] - 1], data[gaps.end[apart]]
    doubled = (last == first) & np.isin(first, list(b"+-<"))
    fuses[apart] = doubled | (gaps.before.are("number")[apart] & (first == ord(".")))
    return fuses
