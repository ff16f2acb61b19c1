"""One run of tree-sitter, and the places where it met something that it could not read."""

import re
from collections.abc import Callable
from contextlib import suppress

import tree_sitter

from namewright.syntax.grammar import Grammar

_CHUNK = 4096
_POSITION = re.compile(r"row:(\d+), col:(\d+)")


class Attempt:
    """Error recovery can take minutes on garbage, so the text is cut short once `patience` is spent on it.

    Patience is counted in the parser's progress reports, each about a hundred steps.
    """

    def __init__(self, text: bytes, grammar: Grammar, patience: int) -> None:
        self.text = text
        self._language = grammar.language
        self._length = len(text)

        def watch(offset: int, is_recovering: bool) -> bool:
            nonlocal patience
            if is_recovering:
                patience -= 1
                if patience == 0:
                    self._length = min(offset + _CHUNK, len(text))
            return False

        self.tree = tree_sitter.Parser(self._language).parse(self._read, progress_callback=watch)

    def _read(self, offset: int, _: tree_sitter.Point) -> bytes:
        return self.text[offset : min(offset + _CHUNK, self._length)]

    @property
    def failed(self) -> bool:
        return self.tree.root_node.has_error or self._length < len(self.text)

    def visit_failures(self, visit: Callable[[int], bool]) -> None:
        """Passes the offset up to which the parser had read each time it was stuck, while `visit` says to go on.

        Error nodes only show what recovery discarded, which can be the whole file. The parser's log has the
        exact places, and a second run that reuses the tree logs little else.
        """
        line_starts = [0, *(match.end() for match in re.finditer(b"\n", self.text))]
        latest, stuck, was_stuck, goes_on = "", 0, False, True

        def listen(_: tree_sitter.LogType, message: str) -> None:
            nonlocal latest, stuck, was_stuck, goes_on
            if message.startswith("process"):
                latest = message
            elif message.startswith("detect_error") and (position := _POSITION.search(latest)):
                stuck = max(stuck, line_starts[int(position[1])] + int(position[2]))
            elif message.startswith("resume") and goes_on:  # no reading of the text is left
                was_stuck, goes_on = True, visit(stuck)

        # Reuse can hide a failure, in which case nothing is heard and the whole run has to be logged.
        for reusable in ([self._with_errors_marked_as_edited()], []):
            parser = tree_sitter.Parser(self._language, logger=listen)
            with suppress(ValueError):  # how a cancelled parse ends
                parser.parse(self._read, *reusable, progress_callback=lambda *_: not goes_on)
            if was_stuck:
                return

    def _with_errors_marked_as_edited(self) -> tree_sitter.Tree:
        edited = self.tree.copy()
        pending = [self.tree.root_node]
        while pending:
            node = pending.pop()
            faulty = [child for child in node.children if child.has_error or child.is_error]
            pending += faulty
            row, column = node.end_point
            if column and (node.is_error or not faulty):
                end = node.end_byte
                edited.edit(end - 1, end, end, (row, column - 1), (row, column), (row, column))
        return edited

    def token_before(self, offset: int) -> tuple[int, int]:
        """The span of the last token that ends by `offset`, comments aside."""
        root = self.tree.root_node
        while offset > 0:
            node = root.descendant_for_byte_range(offset - 1, offset)
            if node is None or node.child_count:
                offset -= 1
            elif node.type in ("comment", "html_comment"):
                offset = node.start_byte
            else:
                return node.start_byte, offset
        return 0, 0
