"""Repairs for the places where the parser got stuck."""

import re

from namewright.syntax.attempt import Attempt
from namewright.syntax.patch import Insert, Misread, Overwrite, Patch, Repair, as_plain_word
from namewright.syntax.text_repairs import ODD_SPACE, RESERVED_WORDS, WORD

_SOFT_KEYWORDS = frozenset(
    b"abstract accessor any as asserts async await boolean declare from get global infer interface is keyof "
    b"let module namespace never number object of override private protected public readonly satisfies set "
    b"static string symbol type undefined unique unknown yield".split()
)
_LINE_END = re.compile(rb"\n|\xe2\x80[\xa8\xa9]")
_SPACE = re.compile(rb"(?:\s|%s|%s)*+" % (ODD_SPACE, _LINE_END.pattern))
_TOKEN = re.compile(WORD + rb"+|=[=>]|.?", re.DOTALL)
_ENDS_STATEMENT = re.compile(WORD + rb"""+|[\])}"'`/>!]|\+\+|--|[\d.#].*""")
_STARTS_STATEMENT = re.compile(WORD + rb"""|[\[({"'`/*<+\-!~#@]|\.\d""")
_SIGNATURE = re.compile(rb"<\s*[\w$]+(?:\s*(?:[,=]|>\()|\s+[\w$]+\s|\s+[\w$]+[,>])")
_LONGEST_TYPE_PARAMETERS = 50  # tokens
_MOST_FAILURES_IN_A_ROW = 100


def repair_failures(attempt: Attempt, patch: Patch) -> None:
    """Repairs the first failure and all others of its sort, or raises `Misread`.

    The rest wait for another round. Many are only echoes of a failure before, and a repair would harm them.
    """
    repairs: list[Repair] = []
    unexplained: list[int] = []

    def sort_of(repair: Repair) -> tuple[bytes, bytes]:
        hidden = attempt.text[repair.offset : _match_end(_TOKEN, attempt.text, repair.offset)]
        return repair.text, hidden if isinstance(repair, Overwrite) else b""

    def visit(offset: int) -> bool:
        found = patch.untried(_Failure(attempt, offset).repairs())
        if found and (not repairs or sort_of(found[0]) == sort_of(repairs[0])):
            repairs.extend(found)
            unexplained.clear()
        else:
            unexplained.append(offset)
        return bool(repairs) and len(unexplained) < _MOST_FAILURES_IN_A_ROW

    attempt.visit_failures(visit)
    if not patch.apply(repairs):
        raise _Failure(attempt, unexplained[0] if unexplained else len(attempt.text)).error()


class _Failure:
    """The token that the parser could not take, and the one before it."""

    def __init__(self, attempt: Attempt, offset: int) -> None:
        self.attempt = attempt
        self.text = text = attempt.text
        self.space_start = offset
        self.start = _match_end(_SPACE, text, offset)
        self.token = text[self.start : _match_end(_TOKEN, text, self.start)]
        self.previous_start, self.previous_end = attempt.token_before(offset)
        self.previous = text[self.previous_start : self.previous_end]

    def error(self) -> Misread:
        if self._is_in_string() and _LINE_END.match(
            self.text[self.previous_end :][:3].lstrip(b"\r") or b"\n"
        ):
            return Misread(self.previous_end, "the string is not closed on its line")
        if self.previous == b"`" and b"`" not in self.text[self.start :]:
            return Misread(self.previous_start, "the template is never closed")
        comment = self.text.find(b"/*", max(self.previous_start - 1, 0), self.start + 2)
        if comment >= 0 and self.text.find(b"*/", comment + 2) < 0:
            return Misread(comment, "the comment is never closed")
        return Misread(self.start)

    def repairs(self) -> list[Repair]:
        if self._is_in_string() and self.token != b"&":
            return []
        return (
            self._odd_space()
            or self._html_comment()
            or self._markup()
            or self._typed_template()
            or self._missing_semicolon()
            or self._word_as_name()
            or self._parenthesized_target()
            or self._misplaced_dot()
            or self._generic_signature()
        )

    def _is_in_string(self) -> bool:
        node = self.attempt.tree.root_node.descendant_for_byte_range(self.previous_start, self.previous_end)
        return node is not None and node.type.endswith("string_fragment")

    def _odd_space(self) -> list[Repair]:
        """The scanner knows only ASCII spaces."""
        space = self.text[self.space_start : self.start]
        if space.isascii():
            return []
        return [Overwrite(self.space_start, (b"\n" if _LINE_END.search(space) else b"").ljust(len(space)))]

    def _html_comment(self) -> list[Repair]:
        """The parser gets stuck at any of the tokens that it makes of `<!--` or `-->`."""
        for start in (self.start, *range(max(self.previous_start - 2, 0), self.previous_start + 1)):
            if self.text.startswith(b"<!--", start):
                return [Overwrite(start, b"//")]
            if self.text.startswith(b"-->", start):
                _, previous_end = self.attempt.token_before(start)
                if not previous_end or _LINE_END.search(self.text, previous_end, start):
                    return [Overwrite(start, b"//")]
        return []

    def _markup(self) -> list[Repair]:
        """JSX allows a bare ampersand in text, and any word as an attribute."""
        if self.token == b"&":
            return [Overwrite(self.start, b"_", only_in=("jsx_text", "string_fragment"))]
        if self.token in RESERVED_WORDS and re.match(
            rb"""\w+=["'{]""", self.text[self.start : self.start + 16]
        ):
            return [Overwrite(self.start, b"_", only_in=("jsx_attribute",))]
        return []

    def _typed_template(self) -> list[Repair]:
        """The grammar gives type arguments to a call, but not to a template's tag."""
        return [Insert(self.start, b"()")] if self.previous.endswith(b">") and self.token == b"`" else []

    def _missing_semicolon(self) -> list[Repair]:
        """The language's own rule: a token that cannot go on with the line before starts a statement."""
        start, end = self.previous_start, self.previous_end
        if self.previous in (b"++", b"--") and not _LINE_END.search(self.text, end, self.start):
            following = start
            start, end = self.attempt.token_before(start)
        elif _STARTS_STATEMENT.match(self.text, self.start):
            following = self.start
        else:
            return []
        if _ENDS_STATEMENT.fullmatch(self.text, start, end) and _LINE_END.search(self.text, end, following):
            return [Insert(end, b";")]
        return []

    def _word_as_name(self) -> list[Repair]:
        if self.previous in _SOFT_KEYWORDS and self.token not in _SOFT_KEYWORDS:
            return [as_plain_word(self.previous_start)]
        return [as_plain_word(self.start)] if self.token in _SOFT_KEYWORDS else []

    def _parenthesized_target(self) -> list[Repair]:
        """The grammar takes `[(a)._] = b`, though not `[(a)] = b`."""
        if self.previous == b")" and self.token in (b"=", b"in", b"of", b",", b"]", b"}"):
            return [Insert(self.previous_end, b"._ ")]
        if self.previous not in (b"]", b"}") or self.token not in (b"=", b"in", b"of"):
            return []
        repairs: list[Repair] = []
        following, start, open_brackets = self.previous, self.previous_start, [self.previous]
        while open_brackets and start:
            start, end = self.attempt.token_before(start)
            token = self.text[start:end]
            if token == b")" and following in (b"=", b",", b"]", b"}") and b")" not in open_brackets:
                repairs.append(Insert(end, b"._ "))
            if token in (b")", b"]", b"}"):
                open_brackets.append(token)
            elif token in (b"(", b"[", b"{", b"${"):
                open_brackets.pop()
            following = token
        return repairs

    def _misplaced_dot(self) -> list[Repair]:
        """`a?.5:1` is a conditional, and `01.a` a member of an octal number."""
        if (self.previous == b"?." and self.token[:1].isdigit()) or re.fullmatch(
            rb"0[0-7]+\.", self.previous
        ):
            return [Insert(self.previous_end - 1, b" ")]
        return []

    def _generic_signature(self) -> list[Repair]:
        """In an interface, `<T>(` on a new line starts a member. It gives no arguments to the type above."""
        start = self.start
        for _ in range(_LONGEST_TYPE_PARAMETERS):
            following = start
            start, end = self.attempt.token_before(following)
            if self.text[start:end] in (b";", b""):
                break
            starts_line = _LINE_END.search(self.text, end, following)
            if (
                starts_line
                and _SIGNATURE.match(self.text, following)
                and _ENDS_STATEMENT.fullmatch(self.text, start, end)
            ):
                return [Insert(end, b";")]
        return []


def _match_end(pattern: re.Pattern[bytes], text: bytes, offset: int) -> int:
    match = pattern.match(text, offset)
    return match.end() if match else offset
