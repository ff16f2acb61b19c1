"""Who can see the names of parameters: callers, who may pass them by name, and frameworks."""

import re
from collections import defaultdict

import numpy as np

from namewright.languages.bindings import BindingKind, Bindings
from namewright.languages.csharp.binder import LAMBDAS, TYPES
from namewright.languages.csharp.reading import spell
from namewright.languages.lookups import matches, tokens_around
from namewright.syntax.tree import Indices, Mask, Tree, where

_PLACEHOLDER = re.compile(r"[AP]_\d+|_param\d+")
_COUNTED = re.compile(r"param\d+")  # people count from 1, so these are placeholders only beside a `param0`
_OPENING = re.compile(rb"public|internal|protected|partial|extern")
_PARTIAL = re.compile(rb"partial")
_CALLED_BY_CONVENTION = frozenset(["Main", "Prefix", "Postfix", "Transpiler", "Finalizer"])  # Harmony's
_READING_DELEGATES = re.compile(
    rb"Map(?:Get|Post|Put|Delete|Patch|Methods|Fallback)|AddCommand|CommandHandler|AIFunctionFactory"
    rb"|CreateFromMethod|CreateFunctionFromMethod|ConsoleApp|CoconaApp|McpServerTool"
)
_ONLY_CALLING = re.compile(
    rb"""Select(?:Many)?|Where|Any|All|Count|Sum|Min(?:By)?|Max(?:By)?|Average|Aggregate|Zip|Join|GroupBy
    |(?:Order|Then)By(?:Descending)?|(?:First|Last|Single)(?:OrDefault)?|(?:Take|Skip)While|To(?:Dictionary|Lookup)
    |Find(?:All|Index|Last)?|Exists|RemoveAll|ForEach|Sort|ConvertAll|GetOrAdd|ContinueWith""",
    re.VERBOSE,
)
_STRINGS = ("string_literal", "verbatim_string_literal")


class Parameters:
    """Each mask has an entry for every binding."""

    def __init__(self, tree: Tree, bindings: Bindings, hidden_words: frozenset[str]) -> None:
        self._tree, self._bindings, self._hidden_words = tree, bindings, hidden_words
        self._owner = owner = bindings.scope_node[bindings.scope]
        is_parameter = bindings.kind == BindingKind.PARAMETER
        self.of_lambda = is_parameter & tree.is_kind(*LAMBDAS, at=owner)
        self.of_type = is_parameter & tree.is_kind(*TYPES, at=owner)
        self.of_function = is_parameter & ~self.of_lambda & ~self.of_type
        name = tree.child_by_field("name")[owner]
        self._function_names = [
            spell(text) for text in tree.texts(np.where(name < 0, bindings.declaration, name))
        ]

        first = owner[is_parameter & bindings.named(("param0",))]
        self.had_no_name = is_parameter & (
            bindings.named(set(filter(_PLACEHOLDER.fullmatch, bindings.names)))
            | (bindings.named(set(filter(_COUNTED.fullmatch, bindings.names))) & np.isin(owner, first))
        )
        labels = tree.find("identifier")
        labels = labels[tree.in_field("name", at=labels)]
        labels = labels[tree.is_kind("argument", "attribute_argument", at=tree.parent[labels])]
        labels = labels[~tree.is_kind("tuple_expression", at=tree.parent[tree.parent[labels]])]
        self.argument_names = frozenset(map(spell, tree.texts(labels)))

    def passed_by_name(self) -> Mask:
        is_named_here = self._bindings.named(self.argument_names) | self._function_among(self._hidden_words)
        found: Mask = self.of_function & (is_named_here | ~(self._is_private() | self.had_no_name))
        return found

    def _is_private(self) -> Mask:
        """Whether all callers are in this file. Serialisers call private constructors, by their names."""
        tree, owner = self._tree, self._owner
        modifiers = tree.find("modifier")
        opened = tree.parent[modifiers[matches(tree, modifiers, _OPENING)]]
        partial = tree.parent[modifiers[matches(tree, modifiers, _PARTIAL)]]
        container = tree.parent[tree.parent[owner]]
        is_private = tree.is_kind("method_declaration", at=owner) & ("partial" not in self._hidden_words)
        is_private &= tree.is_kind(
            "class_declaration", "struct_declaration", "record_declaration", at=container
        )
        is_private &= ~np.isin(container, partial)
        is_private &= ~np.isin(owner, tree.parent[tree.find("explicit_interface_specifier")])
        found: Mask = (is_private | tree.is_kind("local_function_statement", at=owner)) & ~np.isin(
            owner, opened
        )
        return found

    def reflected(self) -> Mask:
        tree, owner = self._tree, self._owner
        is_part = tree.is_kind("attribute_list", "parameter", "parameter_list", "bracketed_parameter_list")
        is_seen = np.isin(owner, tree.nearest(~is_part)[tree.find("attribute_list")])
        is_seen |= b"GetParameters" in tree.source
        is_seen |= self.of_function & self._function_among(self._handed_on() | _CALLED_BY_CONVENTION)
        is_seen |= self.of_lambda & np.isin(owner, self._inspected_lambdas())
        found: Mask = is_seen & (self.of_function | self.of_lambda) & ~self.had_no_name
        return found

    def _handed_on(self) -> frozenset[str]:
        """The names that are there for something other than a call: a delegate, or `GetMethod("Name")`."""
        tree = self._tree
        names = tree.find("identifier")
        whole = np.where(tree.is_kind("generic_name", at=tree.parent[names]), tree.parent[names], names)
        _, after = tokens_around(tree, whole)
        is_call_or_declaration = tree.is_kind("'('", at=after)
        is_call_or_declaration |= tree.is_kind("type_parameter_list", at=tree.parent[after])
        texts = tree.texts(names[~is_call_or_declaration])
        texts += [text.strip(b'@"') for text in tree.texts(tree.find(*_STRINGS)) if b"\\" not in text]
        return frozenset(map(spell, set(texts)))

    def _inspected_lambdas(self) -> Indices:
        """A lambda must give its parameters' types to be taken as any `Delegate`, and so to be looked at."""
        tree = self._tree
        lambdas = tree.find(*LAMBDAS)
        if matches(tree, tree.find("identifier"), _READING_DELEGATES).any():
            is_suspect = np.ones(len(lambdas), bool)
        else:
            typed = tree.parent[where(tree.in_field("type") & tree.is_kind("parameter")[tree.parent])]
            is_suspect = np.isin(lambdas, tree.parent[tree.parent[typed]])
            is_suspect &= tree.is_kind("lambda_expression", at=lambdas)
        arguments = tree.parent[tree.parent[lambdas]]
        callee, _ = tokens_around(tree, arguments)
        is_called = tree.is_kind("argument_list", at=arguments) & matches(tree, callee, _ONLY_CALLING)
        is_called |= tree.is_kind("'+='", at=tokens_around(tree, lambdas)[0])
        return lambdas[is_suspect & ~is_called]

    def _function_among(self, names: frozenset[str]) -> Mask:
        return np.array([name in names for name in self._function_names], bool)

    def barring_overloads(self) -> list[tuple[int, int]]:
        """Moved uses that keep a placeholder from the names by which callers choose another overload."""
        bindings, overloads = self._bindings, defaultdict[str, set[int]](set)
        for binding in where(self.of_function & self.had_no_name).tolist():
            overloads[self._function_names[binding]].add(int(bindings.scope[binding]))
        declaring = np.searchsorted(bindings.use_node, bindings.declaration)
        return [
            (int(declaring[binding]), scope)
            for binding in where((self.of_function | self.of_type) & ~self.had_no_name).tolist()
            for scope in overloads.get(self._function_names[binding], ())
        ]
