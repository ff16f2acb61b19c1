"""One run of tree-sitter, and the places where it met something that it could not read."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

import tree_sitter

from namewright.syntax.grammar import Grammar

_CHUNK = 4096
_LARGE = 1_500_000  # bytes from which it pays to try the opening first
_OPENING = 2 * _CHUNK
_POSITION = re.compile(r"row:(\d+), col:(\d+)")


@dataclass
class _Reader:
    """Apart from `Attempt`, because a tree holds on to its reader and the collector cannot see that."""

    text: bytes
    length: int

    def __call__(self, offset: int, _: tree_sitter.Point) -> bytes:
        return self.text[offset : min(offset + _CHUNK, self.length)]


class Attempt:
    """Error recovery can take minutes on garbage, so only the first `length` bytes of it are read.

    `patience` is the number of the parser's progress reports, each about a hundred steps, that may find it
    recovering. A large text that fails in its opening gets as many chunks.
    """

    def __init__(self, text: bytes, grammar: Grammar, patience: int) -> None:
        self.text = text
        self._read = _Reader(text, len(text))
        self._language = grammar.language
        if len(text) > _LARGE and self._listen(lambda _: False, until=_OPENING):
            self._read.length = min(patience * _CHUNK, len(text))

        def watch(offset: int, is_recovering: bool) -> bool:
            nonlocal patience
            if is_recovering:
                patience -= 1
                if patience == 0:
                    self._read.length = min(offset + _CHUNK, self.length)
            return False

        self.tree = tree_sitter.Parser(self._language).parse(self._read, progress_callback=watch)

    @property
    def length(self) -> int:
        return self._read.length

    @property
    def is_whole(self) -> bool:
        return self.length == len(self.text)

    @property
    def failed(self) -> bool:
        return self.tree.root_node.has_error or not self.is_whole

    def visit_failures(self, visit: Callable[[int], bool]) -> None:
        """Passes the offset that the parser had reached each time it was stuck, while `visit` says to go on.

        Error nodes only show what recovery discarded, which can be the whole file. The parser's log has the
        exact places, and a second run that reuses the tree logs little else.
        """
        if not self._listen(visit, self._with_errors_marked_as_edited(), until=self.length):
            self._listen(visit, until=self.length)  # the reused parts hid the failure

    def _listen(
        self, visit: Callable[[int], bool], reusable: tree_sitter.Tree | None = None, *, until: int
    ) -> bool:
        """Parses with the log on, and says whether the parser was stuck."""
        line_starts = [0]
        latest, stuck, was_stuck, goes_on = "", 0, False, True

        def offset_of(row: int, column: int) -> int:
            while len(line_starts) <= row:
                line_starts.append(self.text.index(b"\n", line_starts[-1]) + 1)
            return line_starts[row] + column

        def log(_: tree_sitter.LogType, message: str) -> None:
            nonlocal latest, stuck, was_stuck, goes_on
            if message.startswith("process"):
                latest = message
            elif message.startswith("detect_error") and (position := _POSITION.search(latest)):
                stuck = max(stuck, offset_of(int(position[1]), int(position[2])))
            elif message.startswith("resume") and goes_on:  # no reading of the text is left
                was_stuck, goes_on = True, visit(stuck)

        parser = tree_sitter.Parser(self._language, logger=log)
        parse = partial(parser.parse, self._read, progress_callback=lambda at, _: not goes_on or at > until)
        with suppress(ValueError):  # how a cancelled parse ends
            parse(reusable) if reusable else parse()
        return was_stuck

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
