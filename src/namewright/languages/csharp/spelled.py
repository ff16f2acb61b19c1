"""Where the compiler turns a variable's name into a string, or into the name of a member."""

import re

import numpy as np

from namewright.languages.lookups import matches, tokens_around
from namewright.syntax.tree import Indices, Tree, where

# Libraries' methods with a `[CallerArgumentExpression]`, or that find the argument's text in some other way.
_QUOTING = (
    rb"nameof|Throw(?!n)\w*|\w*Assert\w*|Assume|Guard\w*|Ensure(?!Capacity|Success)\w*|Requires?|Check|Verify"
    rb"|Contract|Argument|Preconditions?|(?:Is|Check|Require)?NotNull\w*|Should\w*|Must\w*|ZLog\w+|Dump"
)
_QUOTES_ARGUMENT = re.compile(rb"CallerArgumentExpression(?:Attribute)?")
_EXPRESSION_TREE = re.compile(rb"\bExpression\s*<|Queryable\b")
_LINKS = (
    *("member_access_expression", "member_binding_expression", "conditional_access_expression"),
    *("generic_name", "invocation_expression", "postfix_unary_expression"),
)


def quoted_code(tree: Tree, hidden_words: frozenset[str]) -> Indices:
    """The nodes whose text, or the names in which, the program may get as a string."""
    names = tree.find("identifier")
    attributes = names[matches(tree, names, _QUOTES_ARGUMENT)]
    attributes = attributes[tree.within(tree.find("attribute"))[attributes]]
    owners = tree.parent[tree.nearest(tree.is_kind("parameter_list", "bracketed_parameter_list"))[attributes]]
    is_called_by_name = tree.is_kind("method_declaration", "local_function_statement", at=owners)
    own = tree.texts(tree.child_by_field("name")[owners[is_called_by_name]])
    quoting = names[matches(tree, names, re.compile(b"|".join([_QUOTING, *map(re.escape, own)])))]
    # With the whole chain of calls, as an extension method quotes what stands before it.
    found = [tree.nearest(~tree.is_kind(*_LINKS)[tree.parent])[quoting], _expression_trees(tree)]
    found[0] = found[0][found[0] != quoting]
    if not is_called_by_name.all() or any(_QUOTES_ARGUMENT.match(word.encode()) for word in hidden_words):
        found.append(tree.find("invocation_expression", "argument_list", "bracketed_argument_list"))
    return np.concatenate(found)


def _expression_trees(tree: Tree) -> Indices:
    """The lambdas that may become data, with the names of their parameters and of what they capture."""
    lambdas = tree.find("lambda_expression")
    body = tree.child_by_field("body")[lambdas]
    if _EXPRESSION_TREE.search(tree.source):
        return np.append(lambdas[~tree.is_kind("block", at=body)], tree.find("query_expression"))
    # `NotNull(() => name)` is how a name was had before there was `nameof`.
    parameters = tree.child_by_field("parameters")[lambdas]
    is_bare = tree.is_kind("identifier", at=body) & (tree.stop[parameters] == parameters + 3)
    return body[where(is_bare & tree.is_kind("argument", at=tree.parent[lambdas]))]


def inferring_members(tree: Tree) -> Indices:
    """The names that a member takes for its own, as in `new { x }` and `(x, y)`."""
    names = tree.find("identifier")
    is_wrapped = tree.is_kind("postfix_unary_expression", "declaration_expression")[tree.parent]
    whole = tree.nearest(~is_wrapped)[names]
    holder, (before, _) = tree.parent[whole], tokens_around(tree, whole)
    is_nameless = ~tree.is_kind("'='", "':'", at=before)
    in_tuple = tree.is_kind("argument", at=holder) & tree.is_kind("tuple_expression", at=tree.parent[holder])
    in_tuple &= ~np.isin(tree.parent[holder], _tuples_taken_apart(tree))
    return names[is_nameless & (in_tuple | tree.is_kind("anonymous_object_creation_expression", at=holder))]


def _tuples_taken_apart(tree: Tree) -> Indices:
    """No value of their types is left to look at, as after `(a, b) = (b, a);`."""
    left = where(tree.in_field("left") & tree.is_kind("tuple_expression", "declaration_expression"))
    holder = tree.parent[left]
    is_statement = tree.is_kind("expression_statement", at=tree.parent[holder])
    is_statement &= tree.is_kind("assignment_expression", at=holder)
    is_target = tree.within(left[is_statement | tree.is_kind("foreach_statement", at=holder)])
    tuples = tree.find("tuple_expression")
    is_element = tree.is_kind("tuple_expression", "argument")
    outermost = tree.nearest(~is_element | tree.in_field("left"))[tuples]
    targets = tuples[is_target[tuples] & tree.in_field("left", at=outermost)]
    return np.append(targets, tree.child_by_field("right")[holder[is_statement]])
