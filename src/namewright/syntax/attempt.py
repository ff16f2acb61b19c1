"""One run of tree-sitter, and the places where it met something that it could not read."""

import mmap
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

import tree_sitter

from namewright.syntax.grammar import Grammar

_CHUNK = 4096
_LARGE = 1_500_000  # bytes from which it pays to try the opening first
_OPENING = _CHUNK
_LONG_TOKEN = 16 * _CHUNK
_ROOM = 16 * 2**20  # several times what the nodes of a chunk take
_POSITION = re.compile(r"row:(\d+), col:(\d+)")
_TROUBLES = ("detect_error", "skip_unrecognized")


@dataclass
class _Reader:
    """Apart from `Attempt`, because a tree holds on to its reader and the collector cannot see that."""

    text: bytes
    length: int

    def __call__(self, offset: int, _: tree_sitter.Point) -> bytes:
        if offset >= _CHUNK:
            _require_room()
        return self.text[offset : min(offset + _CHUNK, self.length)]


def _require_room() -> None:
    """Tree-sitter crashes the process if it is refused memory, so this asks first."""
    try:
        mmap.mmap(-1, _ROOM, access=mmap.ACCESS_COPY).close()
    except OSError as error:
        raise MemoryError from error


@contextmanager
def _calling_back() -> Iterator[None]:
    """After Ctrl-C or another exception in one callback, tree-sitter calls the next, which wraps it."""
    try:
        yield
    except SystemError as error:
        cause: BaseException = error
        while isinstance(cause, SystemError) and cause.__cause__:
            cause = cause.__cause__
        raise cause from None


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

        with _calling_back():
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
        ranges = self._without_long_tokens()
        if not self._listen(visit, self._with_errors_marked_as_edited(), ranges, until=self.length):
            self._listen(visit, None, ranges, until=self.length)  # the reused parts hid the failure

    def _listen(
        self,
        visit: Callable[[int], bool],
        reusable: tree_sitter.Tree | None = None,
        ranges: list[tree_sitter.Range] | None = None,
        *,
        until: int,
    ) -> bool:
        """Parses with the log on, and says whether the parser was stuck before it had read past `until`."""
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
            elif message.startswith(_TROUBLES) and (position := _POSITION.search(latest)):
                stuck = max(stuck, offset_of(int(position[1]), int(position[2])))
            # No reading of the text is left. The lexer says so first, before it skips any amount of garbage.
            if goes_on and (
                message.startswith("resume")
                or (message.startswith("skip_unrecognized") and "version_count:1," in latest)
            ):
                was_stuck, goes_on = True, visit(stuck)

        def read(offset: int, point: tree_sitter.Point) -> bytes:
            nonlocal goes_on
            goes_on &= offset <= until
            return self._read(offset, point) if goes_on else b""

        parser = tree_sitter.Parser(self._language, included_ranges=ranges or [], logger=log)
        parse = partial(parser.parse, read, progress_callback=lambda *_: not goes_on)
        with suppress(ValueError), _calling_back():  # how a cancelled parse ends
            parse(reusable) if reusable else parse()
        return was_stuck

    def _without_long_tokens(self) -> list[tree_sitter.Range]:
        """The log has a line for every character, so a long string is cut down to its last."""
        root, text = self.tree.root_node, self.text
        edges = [0]
        for offset in range(_LONG_TOKEN, self.length - _CHUNK, _LONG_TOKEN):
            node = root.descendant_for_byte_range(offset - _CHUNK, offset + _CHUNK)
            if offset > edges[-1] and node and node.type == "string_fragment":
                last = node.end_byte - 1
                while text[last] & 0xC0 == 0x80:
                    last -= 1
                edges += [node.start_byte, last]
        edges.append(len(text))
        points, row = [], 0
        for before, edge in pairwise([0, *edges]):
            row += text.count(b"\n", before, edge)
            points.append((row, edge - text.rfind(b"\n", 0, edge) - 1))
        ranges = map(tree_sitter.Range, points[::2], points[1::2], edges[::2], edges[1::2])
        return list(ranges) if len(edges) > 2 else []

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

    def kind_starting_at(self, offset: int) -> str:
        """The kind of the token that starts there, or "" if none does."""
        node = self.tree.root_node.descendant_for_byte_range(offset, offset + 1)
        return node.type if node and node.start_byte == offset else ""

    def kinds_ending_at(self, offset: int) -> set[str]:
        """The kinds of the token that ends there, and of all that it completes."""
        kinds = set()
        cursor = self.tree.walk()
        while cursor.goto_first_child_for_byte(offset - 1) is not None and cursor.node:
            if cursor.node.end_byte == offset:
                kinds.add(cursor.node.type)
        return kinds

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
