"""Where the range variables of a query can be seen."""

from collections.abc import Iterator

from namewright.languages.lexical import Sight
from namewright.languages.lookups import children, kind_of
from namewright.syntax.tree import Tree


class Queries:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self.sights: list[Sight] = []
        self.lambdas: list[int] = []  # the expressions that the compiler makes into the bodies of lambdas
        for query in tree.find("query_expression").tolist():
            self._read(query)

    def _read(self, query: int) -> None:
        tree = self._tree
        visible: list[int] = []
        for clause in children(tree, query):
            if kind_of(tree, clause) == "identifier":  # after `into`, the query starts afresh
                visible = []
            declared = clause if kind_of(tree, clause) == "identifier" else None
            for keyword, part in self._parts(clause):
                if tree.field_names[tree.field[part]] == "name":
                    declared = part
                    self.sights.append(Sight(part, part, part + 1))
                elif kind_of(tree, part) == "join_into_clause":
                    declared = children(tree, part)[-1]
                elif keyword == "'equals'" and declared is not None:
                    self._see([declared], part)
                elif visible and (keyword, kind_of(tree, clause)) != ("'in'", "join_clause"):
                    self._see(visible, part)
            if declared is not None:
                visible.append(declared)
                self.sights.append(Sight(declared, declared, declared + 1))

    def _parts(self, clause: int) -> Iterator[tuple[str, int]]:
        """Each named child, with the last token before it."""
        keyword = ""
        for child in children(self._tree, clause):
            if self._tree.is_named[child]:
                yield keyword, child
            else:
                keyword = kind_of(self._tree, child)

    def _see(self, variables: list[int], expression: int) -> None:
        self.lambdas.append(expression)
        self.sights += [Sight(name, expression, int(self._tree.stop[expression])) for name in variables]
