"""The variables of a C file that must keep their names."""

from collections import defaultdict
from pathlib import Path

import numpy as np

from namewright.languages.bindings import Bindings
from namewright.languages.c.binder import find_declared
from namewright.languages.c.doubts import conditionally_declared, misread_names
from namewright.languages.c.expansions import BEFORE_OTHER_NAME, Roles, roles_in
from namewright.languages.c.headers import surroundings_of
from namewright.languages.c.keywords import KEYWORDS, is_name, looks_like_macro
from namewright.languages.c.library import FUNCTIONS, is_standard
from namewright.languages.c.machine_made import is_decompilers
from namewright.languages.c.macros import FROM_MACRO, Token, definitions, expand
from namewright.languages.c.reading import faults, preprocess
from namewright.languages.c.tokens import CLOSING, OPENING, spell
from namewright.languages.hazards import Hazards, KeptBecause
from namewright.syntax.tree import Indices, Mask, Tree, count_before, where


def find_hazards(tree: Tree, bindings: Bindings, path: Path | None) -> Hazards:
    return _Finder(tree, bindings, path).run()


class _Finder:
    def __init__(self, tree: Tree, bindings: Bindings, path: Path | None) -> None:
        self._tree, self._bindings = tree, bindings
        self._file = preprocess(tree.source)
        self._around = surroundings_of(self._file, path)
        self._kept: dict[int, KeptBecause] = {}
        known = self._around.declared  # a type's name cannot stand in an old-style list of parameters
        self._reserved = {*self._around.macros, *known.types, *known.function_types}

        definition = tree.find("function_definition")
        is_outermost = np.zeros(len(tree), bool)
        is_outermost[definition[~tree.within(definition)[tree.parent[definition]]]] = True
        self._function_of = tree.nearest(is_outermost)
        self._variables = defaultdict[int, dict[str, list[int]]](lambda: defaultdict(list))
        for binding, function in enumerate(self._function_of[bindings.declaration].tolist()):
            self._variables[function][bindings.names[binding]].append(binding)

        self._token_at: Indices = np.searchsorted(self._file.tokens.start, tree.start).astype(np.int32)
        self._use_token = self._token_at[bindings.use_node]
        self._binding_of = dict(zip(self._use_token.tolist(), bindings.use_binding.tolist(), strict=True))
        self._others = set(self._token_at[tree.find("field_identifier", "statement_identifier")].tolist())
        self._is_decompilers = is_decompilers(tree, bindings)

    def run(self) -> Hazards:
        tree, bindings, tokens = self._tree, self._bindings, self._file.tokens
        functions = np.array(sorted(self._variables), np.int32)
        first = self._token_at[functions]
        stop = np.searchsorted(tokens.start, tree.end[functions]).astype(np.int32)
        is_code = np.ones(len(tokens.text), bool)
        for directive in tokens.directives:  # a pragma can name variables, and use macros to do so
            is_code[directive.start : directive.stop] = False
            is_code[directive.start + 2 : directive.stop] = tokens.command(directive) == "pragma"

        declared = find_declared(tree)
        self._local_names = defaultdict[int, set[str]](set)
        for node in declared.node.tolist():
            self._local_names[int(self._function_of[node])].add(spell(tree.text(node)))
        for at, is_read in enumerate(self._are_read(functions, first, stop).tolist()):
            if is_read:
                self._check_function(
                    int(functions[at]), (where(is_code[first[at] : stop[at]]) + first[at]).tolist()
                )
            else:
                self._keep_all(int(functions[at]), KeptBecause.UNREAD)

        is_doubtful = conditionally_declared(bindings, self._use_token, self._file.conditionals)
        doubtful = misread_names(tree, bindings, declared, self._function_of, self._around)
        for node in [*doubtful, *bindings.use_node[is_doubtful].tolist(), *self._label_addresses()]:
            self._keep_named(int(self._function_of[node]), {spell(tree.text(node))}, KeptBecause.UNREAD)
        self._check_spellings()
        for _, macro in definitions(tokens):
            words = roles_in([Token(word) for word in macro.body]).implied
            self._reserved |= words.difference(macro.parameters or ())
        if (bindings.binding_at(tree.find("call_expression") + 1) >= 0).any():
            self._reserved |= FUNCTIONS  # a pointer that is called by such a name would run the macro
        return Hazards(self._kept, np.empty(0, np.int32), frozenset(self._reserved), [])

    def _are_read(self, functions: Indices, first: Indices, stop: Indices) -> Mask:
        """Whether each is free of errors, outside all brackets, and of one shape under every `#if`."""
        tokens, wrong = self._file.tokens, faults(self._tree)
        step = np.zeros(len(tokens.text), np.int32)
        shown = self._file.shown
        step[shown] = [(tokens.text[at] in OPENING) - (tokens.text[at] in CLOSING) for at in shown]
        is_read: Mask = (functions > 0) & (count_before(step)[first] == 0)
        is_read &= np.searchsorted(wrong, functions) == np.searchsorted(wrong, self._tree.stop[functions])

        spoiling = [d.start for d in tokens.directives if tokens.command(d) in ("include", "embed")]
        for conditional in self._file.conditionals:
            start, last = conditional.span.start, conditional.span[-1]
            before = np.searchsorted(first, start, "right") - 1
            if conditional.moves_scopes or (before >= 0 and last >= stop[before]):
                spoiling += [start, last] if conditional.moves_scopes else [start]
        spoiling.sort()
        is_read &= np.searchsorted(spoiling, first) == np.searchsorted(spoiling, stop)
        return is_read

    def _check_function(self, function: int, code: list[int]) -> None:
        text = self._file.tokens.text
        expansion = expand([Token(text[at], at) for at in code], self._around.macros)
        if not expansion.is_certain:
            self._keep_all(function, KeptBecause.MACRO)
            return
        roles = roles_in(expansion.tokens)
        self._keep_at(expansion.spelled_out, KeptBecause.SPELLED_OUT)
        self._keep_at(roles.as_members, KeptBecause.MEMBER)
        self._keep_named(function, roles.implied, KeptBecause.MACRO)
        unread = {
            text[at]
            for at in code
            if at not in self._binding_of and at not in self._others and text[at - 1] not in BEFORE_OTHER_NAME
        }
        self._keep_named(function, set(filter(is_name, unread)), KeptBecause.UNREAD)
        if self._may_use_unseen_macro(function, roles):
            for same_named in self._variables[function].values():
                self._keep([b for b in same_named if not self._is_decompilers[b]], KeptBecause.MACRO)

    def _may_use_unseen_macro(self, function: int, roles: Roles) -> bool:
        around = self._around
        names = {t.text for t in roles.ordinary if t.origin == FROM_MACRO or t.origin not in self._others}
        unknown = [
            name
            for name in names - self._local_names[function]
            if name not in around.declared.names and name not in around.macros and not is_standard(name)
        ]
        if around.is_complete:  # the compiler's options can still bring in a header
            return any(looks_like_macro(name) and name in roles.called for name in unknown)
        return bool(unknown)

    def _label_addresses(self) -> list[int]:
        """The uses that may be the `label` of `&&label`."""
        tree, text, uses = self._tree, self._file.tokens.text, self._bindings.use_node
        labels = tree.find("labeled_statement") + 1
        defined = set(zip(self._function_of[labels].tolist(), tree.texts(labels), strict=True))
        return [
            node
            for node, at in zip(uses.tolist(), self._use_token.tolist(), strict=True)
            if text[at - 1] == "&&" and (self._function_of[node], tree.text(node)) in defined
        ]

    def _check_spellings(self) -> None:
        tree, bindings = self._tree, self._bindings
        for binding, name in enumerate(bindings.names):
            if name in self._around.macros or looks_like_macro(name):
                self._keep([binding], KeptBecause.MACRO)
            elif name in KEYWORDS:
                self._keep([binding], KeptBecause.SPECIAL_NAME)
        is_spliced = np.array([b"\\" in text for text in tree.texts(bindings.use_node)], bool)
        self._keep(
            where(bindings.reached_by(is_spliced)).tolist(), KeptBecause.UNREAD
        )  # `__LINE__` counts on

    def _keep(self, bindings: list[int], reason: KeptBecause) -> None:
        for binding in bindings:
            self._kept.setdefault(binding, reason)

    def _keep_at(self, tokens: set[int], reason: KeptBecause) -> None:
        self._keep([b for token in tokens if (b := self._binding_of.get(token, -1)) >= 0], reason)

    def _keep_named(self, function: int, names: set[str], reason: KeptBecause) -> None:
        """Such a name is used where the bindings do not show it, so no other variable may take it either."""
        self._reserved |= names
        for name in names & self._variables[function].keys():
            self._keep(self._variables[function][name], reason)

    def _keep_all(self, function: int, reason: KeptBecause) -> None:
        for same_named in self._variables[function].values():
            self._keep(same_named, reason)
