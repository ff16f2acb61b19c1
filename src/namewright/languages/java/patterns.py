"""Where a pattern's variables can be seen: wherever the match is certain (JLS 6.3.1 and 6.3.2)."""

import numpy as np

from namewright.languages.intervals import enclosing
from namewright.languages.lexical import Sight
from namewright.languages.lookups import children, kind_of
from namewright.syntax.tree import Tree

_CASES = ("switch_rule", "switch_block_statement_group")
_SEQUENCES = ("block", "constructor_body", "switch_block_statement_group")
_LOOPS = ("while_statement", "for_statement", "do_statement")
_JUMPS = ("return_statement", "throw_statement", "break_statement", "continue_statement", "yield_statement")
_GO_ON = ("expression_statement", "local_variable_declaration", "enhanced_for_statement", "'{'", "';'")
_HOLDERS = (
    *("lambda_expression", "switch_expression", "local_variable_declaration", "field_declaration"),
    *("constant_declaration", "enum_constant", "explicit_constructor_invocation", "program", *_CASES),
)


class PatternVariables:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self.sights: list[Sight] = []
        self.doubtful: list[Sight] = []  # among the sights: they hang on whether a statement can end normally
        names = tree.find("identifier")
        holder = tree.parent[names]
        self.node = names[
            tree.is_kind("type_pattern", "record_pattern_component", at=holder)
            | (tree.is_kind("instanceof_expression", at=holder) & tree.in_field("name", at=names))
        ]
        self.home = self.node.copy()
        if not len(self.node):
            return
        self._field = {name: tree.child_by_field(name) for name in ("consequence", "alternative")}
        self._breaks = tree.find("break_statement")
        statements = [kind for kind in tree.kind_names if kind.endswith("_statement")]
        self.home = enclosing(tree, tree.find(*statements, *_HOLDERS), self.node)
        tests = enclosing(tree, tree.find("instanceof_expression", "switch_label"), self.node)
        for index, (name, test) in enumerate(zip(self.node.tolist(), tests.tolist(), strict=True)):
            self.sights.append(Sight(name, name, name + 1))
            if (sequence := self._follow(name, test)) is not None:
                self.home[index] = sequence

    def _follow(self, name: int, test: int) -> int | None:
        """Adds the variable's sights. If it outlives its statement, gives the block in which it does."""
        tree = self._tree
        if kind_of(tree, test) == "switch_label":
            self._see(name, name + 1, tree.parent[test])
            return None
        test, when = self._through_operators(name, test)
        holder = int(tree.parent[test])
        kind = kind_of(tree, holder)
        if kind == "guard" and when:
            self._see(name, tree.stop[test], tree.parent[tree.parent[holder]])
        elif tree.field_names[tree.field[test]] != "condition":
            pass
        elif kind in ("if_statement", "ternary_expression"):
            own, other = (int(self._field[part][holder]) for part in ("consequence", "alternative"))
            if not when:
                own, other = other, own
            if own >= 0:
                self._see(name, own, own)
            if kind == "if_statement" and other >= 0 and (jumps := self._always_jumps(other)) is not False:
                return self._see_after(name, holder, is_certain=bool(jumps))
        elif kind in _LOOPS and when:
            self._see(name, tree.stop[test], holder)
        elif kind in _LOOPS:
            first, stop = np.searchsorted(self._breaks, [holder, tree.stop[holder]])
            return self._see_after(name, holder, is_certain=first == stop)
        return None

    def _through_operators(self, name: int, test: int) -> tuple[int, bool]:
        """The largest expression whose value tells that the pattern matched, and that value."""
        tree, when = self._tree, True
        while True:
            holder = int(tree.parent[test])
            kind = kind_of(tree, holder)
            if kind == "unary_expression":
                when = not when
            elif kind == "binary_expression":
                _, operator, right = children(tree, holder)
                if kind_of(tree, operator) != ("'&&'" if when else "'||'"):
                    return test, when
                if test != right:
                    self._see(name, right, right)
            elif kind != "parenthesized_expression":
                return test, when
            test = holder

    def _see(self, name: int, first: int, to_end_of: int) -> None:
        self.sights.append(Sight(name, int(first), int(self._tree.stop[to_end_of])))

    def _see_after(self, name: int, statement: int, *, is_certain: bool) -> int | None:
        tree, sequence = self._tree, int(self._tree.parent[statement])
        while kind_of(tree, sequence) == "labeled_statement":
            sequence, is_certain = int(tree.parent[sequence]), False
        if kind_of(tree, sequence) not in _SEQUENCES:
            return None
        self._see(name, tree.stop[statement], sequence)
        if not is_certain:
            self.doubtful.append(self.sights[-1])
        return sequence

    def _always_jumps(self, statement: int) -> bool | None:
        """Whether it cannot complete normally. None where that takes constants or the targets of breaks."""
        tree, ends = self._tree, [statement]
        answer: bool | None = True
        while ends:
            kind = kind_of(tree, end := ends.pop())
            if kind == "block":
                ends.append(children(tree, end)[-2])
            elif kind == "if_statement" and self._field["alternative"][end] >= 0:
                ends += [int(self._field[part][end]) for part in ("consequence", "alternative")]
            elif kind == "if_statement" or kind in _GO_ON:
                return False
            elif kind not in _JUMPS:
                answer = None
        return answer
