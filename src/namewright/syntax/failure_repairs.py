"""Repairs for the places where the parser got stuck."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise, takewhile
from typing import NamedTuple

from namewright.syntax.attempt import Attempt
from namewright.syntax.patch import Insert, Misread, Overwrite, Patch, Repair, as_plain_word
from namewright.syntax.text_repairs import LINE_END, ODD_SPACE, RESERVED_WORDS, WORD, joined_lines

_SOFT_KEYWORDS = frozenset(
    b"abstract accessor any as asserts async await boolean declare from get global infer interface is keyof "
    b"let module namespace never number object of override private protected public readonly satisfies set "
    b"static string symbol type undefined unique unknown yield".split()
)
_SPACE = re.compile(rb"(?:\s|%s|%s)*+" % (ODD_SPACE, LINE_END.pattern))
_TOKEN = re.compile(WORD + rb"+|=[=>]|.?", re.DOTALL)
_ENDS_STATEMENT = re.compile(WORD + rb"""+|[\])}"'`/>!]|\+\+|--|[\d.#].*""")
_STARTS_STATEMENT = re.compile(WORD + rb"""|[\[({"'`/*<+\-!~#@]|\.\d""")
_GOES_ON = re.compile(rb"[=,.:?)\]]")
_ENTITY = re.compile(rb"&(?:#[xX][\da-fA-F]{1,6}|#\d{1,5}|[A-Za-z]{1,30});")
_AMPERSANDS = re.compile(rb"&+")
_SIGNATURE = re.compile(rb"<\s*[\w$]+(?:\s*(?:[,=]|>\()|\s+[\w$]+\s|\s+[\w$]+[,>])")
_IN_TAG = re.compile(rb"""\w+\s*(?:=\s*["'{]|/?>|\s[\w{])""")
_ATTRIBUTE = re.compile(rb"""\w+\s*=\s*["'{]""")
_NEW = re.compile(rb"\bnew\s+[\w$.]+\Z")
_TAGS = ("jsx_opening_element", "jsx_closing_element", "jsx_self_closing_element")
_BEFORE_JSX_TEXT = {"jsx_text", "jsx_expression", "html_character_reference", *_TAGS}
_FIELDS = {"field_definition", "public_field_definition"}
_ARROW_BLOCK = {"arrow_function", "statement_block"}
_FURTHEST_CAUSE = 50  # tokens before the failure
_MOST_FAILURES_IN_A_ROW = 100


def repair_failures(attempt: Attempt, patch: Patch, earlier: Misread | None) -> Misread:
    """Repairs the first failure and all others of its sort, or raises `Misread`.

    The rest wait for another round. Many are only echoes of a failure before, and a repair would harm them.
    Returns the error to raise, as `earlier`, should the repair prove a wrong guess that gets no further.
    """
    repairs: list[Repair] = []
    offsets: list[int] = []
    unexplained = 0

    def sort_of(repair: Repair) -> tuple[bytes, bytes]:
        hidden = attempt.text[repair.offset : _match_end(_TOKEN, attempt.text, repair.offset)]
        return repair.text, hidden if isinstance(repair, Overwrite) else b""

    def visit(offset: int) -> bool:
        nonlocal unexplained
        offsets.append(offset)
        found = patch.untried(_Failure(attempt, offset).repairs())
        if found and (not repairs or sort_of(found[0]) == sort_of(repairs[0])):
            repairs.extend(found)
            unexplained = 0
        else:
            unexplained += 1
        return bool(repairs) and unexplained < _MOST_FAILURES_IN_A_ROW

    attempt.visit_failures(visit)
    first = _Failure(attempt, offsets[0] if offsets else len(attempt.text))
    error = first.error()
    error = Misread(patch.original_offset(error.offset), error.cause)
    if earlier and patch.original_offset(first.previous_start) <= earlier.offset:
        error = earlier
    if not patch.apply(repairs):
        raise error
    return error


class _Token(NamedTuple):
    text: bytes
    start: int
    end: int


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
        if self._is_in_string() and LINE_END.match(self.text[self.previous_end :][:3].lstrip(b"\r") or b"\n"):
            return Misread(self.previous_end, "the string is not closed on its line")
        if self.previous == b"`" and b"`" not in self.text[self.start :]:
            return Misread(self.previous_start, "the template is never closed")
        comment = self.text.find(b"/*", max(self.previous_start - 1, 0), self.start + 2)
        if comment >= 0 and self.text.find(b"*/", comment + 2) < 0:
            return Misread(comment, "the comment is never closed")
        return Misread(self.start)

    def repairs(self) -> list[Repair]:
        if self._is_in_string() and self.token != b"&":
            return self._earlier_cause()
        return (
            self._odd_space()
            or self._html_comment()
            or self._markup()
            or self._typed_template()
            or self._false_semicolon()
            or self._missing_semicolon()
            or self._parenthesized_target()
            or self._word_as_name()
            or self._misplaced_dot()
            or self._earlier_cause()
            or self._tag_word()
        )

    def _earlier_cause(self) -> list[Repair]:
        return self._misread_line_start() or self._operator_as_name() or self._compared_instance()

    def _is_in_string(self) -> bool:
        node = self.attempt.tree.root_node.descendant_for_byte_range(self.previous_start, self.previous_end)
        return node is not None and node.type.endswith("string_fragment")

    def _odd_space(self) -> list[Repair]:
        """The scanner knows only ASCII spaces."""
        space = self.text[self.space_start : self.start]
        if space.isascii():
            return []
        return [Overwrite(self.space_start, (b"\n" if LINE_END.search(space) else b"").ljust(len(space)))]

    def _html_comment(self) -> list[Repair]:
        """The parser gets stuck at any of the tokens that it makes of `<!--` or `-->`."""
        for start in (self.start, *range(max(self.previous_start - 2, 0), self.previous_start + 1)):
            if self.text.startswith(b"<!--", start):
                return [Overwrite(start, b"//")]
            if self.text.startswith(b"-->", start):
                _, previous_end = self.attempt.token_before(start)
                if not previous_end or LINE_END.search(self.text, previous_end, start):
                    return [Overwrite(start, b"//")]
        return []

    def _markup(self) -> list[Repair]:
        """JSX allows a bare ampersand in text and attributes. Compilers let `>` and `}` pass in text too."""
        if self.token == b"&" and not _ENTITY.match(self.text, self.start):
            # Bars still parse, should this be code after all.
            start = self.start - (self.text[self.start - 1 : self.start] == b"&")
            run = range(start, _match_end(_AMPERSANDS, self.text, self.start))
            return [Overwrite(at, b"|", only_in=("jsx_text", "string_fragment")) for at in run]
        if self.token in (b">", b"}") and _BEFORE_JSX_TEXT & self.attempt.kinds_ending_at(self.previous_end):
            return [Overwrite(self.start, b"_", only_in=("jsx_text",))]
        return []

    def _tag_word(self) -> list[Repair]:
        """Any word can name an element or an attribute."""
        if self.token in RESERVED_WORDS and _IN_TAG.match(self.text, self.start):
            return [Overwrite(self.start, b"_", only_in=("jsx_attribute", "member_expression", *_TAGS))]
        return []

    def _false_semicolon(self) -> list[Repair]:
        """The scanner ends a statement at a newline before a method's `(` or an export's `from`.

        It does so before any token, if the newline is in a comment.
        """
        follows_comment = b"/" in self.text[self.previous_end : self.start]
        if (follows_comment and _GOES_ON.match(self.token)) or (
            self.token == b"(" and _FIELDS & self.attempt.kinds_ending_at(self.previous_end)
        ):
            return joined_lines(self.text, self.previous_end, self.start)
        if self.previous == b"from":
            _, end = self.attempt.token_before(self.previous_start)
            if "export_clause" in self.attempt.kinds_ending_at(end):
                return joined_lines(self.text, end, self.previous_start)
        return []

    def _typed_template(self) -> list[Repair]:
        """The grammar gives type arguments to a call, but not to a template's tag."""
        return [Insert(self.start, b"()")] if self.previous.endswith(b">") and self.token == b"`" else []

    def _missing_semicolon(self) -> list[Repair]:
        """The language's own rule: a token that cannot go on with the line before starts a statement."""
        start, end = self.previous_start, self.previous_end
        if self.previous in (b"++", b"--") and not LINE_END.search(self.text, end, self.start):
            following = start
            start, end = self.attempt.token_before(start)
        elif _STARTS_STATEMENT.match(self.text, self.start) and not self._is_attribute():
            following = self.start
        else:
            return []
        if _ENDS_STATEMENT.fullmatch(self.text, start, end) and LINE_END.search(self.text, end, following):
            return [Insert(end, b";")]
        return []

    def _is_attribute(self) -> bool:
        """Whether a keyword is followed by a value, as in `class="a"`, or follows another attribute."""
        return self.token in RESERVED_WORDS and bool(
            _ATTRIBUTE.match(self.text, self.start)
            or self.text.endswith(b"<", 0, self.previous_start)
            or {"jsx_attribute", "jsx_expression"} & self.attempt.kinds_ending_at(self.previous_end)
        )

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
        has_cast = False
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
            has_cast |= token in (b"as", b"satisfies", b"<")
            following = token
        # No pattern takes a cast, as in `[a as T] = b`. An array or object holds the same references.
        return [Insert(self.previous_end, b"._ ")] if has_cast and not repairs else repairs

    def _misplaced_dot(self) -> list[Repair]:
        """`a?.5:1` is a conditional, and `01.a` a member of an octal number."""
        if (self.previous == b"?." and self.token[:1].isdigit()) or re.fullmatch(
            rb"0[0-7]+\.", self.previous
        ):
            return [Insert(self.previous_end - 1, b" ")]
        return []

    @cached_property
    def _recent(self) -> list[_Token]:
        """The tokens that led to the failure, latest first."""
        tokens = [_Token(self.token, self.start, self.start + len(self.token))]
        while len(tokens) < _FURTHEST_CAUSE and tokens[-1].start:
            start, end = self.attempt.token_before(tokens[-1].start)
            tokens.append(_Token(self.text[start:end], start, end))
        return tokens

    def _statement(self) -> Iterator[_Token]:
        """Those of them since the last semicolon."""
        yield self._recent[0]
        yield from takewhile(lambda token: token.text != b";", self._recent[1:])

    def _misread_line_start(self) -> list[Repair]:
        """The scanner wrongly ended, or went on with, the line before."""
        for token, before in pairwise(self._recent):
            if not LINE_END.search(self.text, before.end, token.start):
                continue
            # After a comment it inserts a semicolon, though one follows.
            if token.text == b";" and b"/" in self.text[before.end : token.start]:
                return joined_lines(self.text, before.end, token.start)
            # In an interface, `<T>(` starts a member. It gives no arguments to the type above.
            is_signature = _SIGNATURE.match(self.text, token.start) and _ENDS_STATEMENT.fullmatch(before.text)
            # Nothing divides `() => {}`, so a slash starts a regular expression.
            is_regex = (
                token.text.startswith(b"/") and self.attempt.kinds_ending_at(before.end) >= _ARROW_BLOCK
            )
            if is_signature or is_regex:
                return [Insert(before.end, b";")]
        return []

    def _operator_as_name(self) -> list[Repair]:
        """What follows a variable called `await` or `yield` was taken for its operand."""
        return [
            as_plain_word(word.start)
            for following, word in pairwise(self._statement())
            if word.text in (b"await", b"yield") and following.text[:1] in b"([/<*+-"
        ]

    def _compared_instance(self) -> list[Repair]:
        """TypeScript's grammar takes the `<` of `new Date < a` for the start of type arguments."""
        for token, before in pairwise(self._statement()):
            if token.text == b"<" and _NEW.search(self.text, max(before.start - 100, 0), before.end):
                return [Insert(before.end, b"()")]
        return []


def _match_end(pattern: re.Pattern[bytes], text: bytes, offset: int) -> int:
    match = pattern.match(text, offset)
    return match.end() if match else offset
