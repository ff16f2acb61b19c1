"""What the grammar is shown of a file: every name as `x`, and nothing that it is known to trip over.

The outline does not depend on how variables are spelled, so neither does the parser's error recovery.
"""

from namewright.languages.c.keywords import (
    ANNOTATIONS,
    ASSEMBLY,
    BASIC_TYPES,
    SPECIFIERS,
    STAND_INS,
    TYPE_OPERATORS,
    is_name,
    looks_like_macro,
)
from namewright.languages.c.tokens import CLOSING, OPENING, is_word, partners

_BEFORE_STATEMENT = frozenset([";", "{", "}", ":", ")", "else", "do"])
_LOOKAHEAD = 3


def outline(words: list[str], starts_line: list[bool]) -> list[str]:
    """For each token what stands in its place: perhaps nothing, perhaps with a semicolon added."""
    return _Outliner(words, starts_line).run()


def _stand_in(word: str) -> str:
    if word in STAND_INS:
        return STAND_INS[word]
    if is_word(word):
        return "x"
    if quote := next((character for character in word[:4] if character in "\"'"), None):
        return "0" if word[0].isdigit() else '""' if quote == '"' else "'c'"
    return "0" if word.lstrip(".")[:1].isdigit() else word


class _Outliner:
    def __init__(self, words: list[str], starts_line: list[bool]) -> None:
        self._words = words + [""] * _LOOKAHEAD  # which also serves as what is before the first
        self._starts_line = [*starts_line, True]
        stand_ins = {word: _stand_in(word) for word in set(self._words)}
        self._shown = [stand_ins[word] for word in self._words]
        self._closing = partners(words)

    def run(self) -> list[str]:
        words, shown = self._words, self._shown
        depth, in_function, before = 0, False, ""
        for at, word in enumerate(words):
            if word == "__spoils" or word == "@":
                self._hide_registers(at)
            if not shown[at]:
                continue
            if word == "{":
                in_function = in_function if depth else before in (")", ";")
                depth += 1
            elif word == "}":
                depth = max(depth - 1, 0)
                in_function &= depth > 0
            elif word in ANNOTATIONS or word in TYPE_OPERATORS:
                self._replace(at, self._closing.get(at + 1, at), "int" if word in TYPE_OPERATORS else "")
            elif word == "[" == words[at + 1]:
                self._replace(at, self._closing.get(at, at), "")
            elif word in ASSEMBLY:
                self._hide_assembly(at)
            elif word == "goto" and words[at + 1] == "*":
                shown[at] = "return"
            elif word == "..." and before not in (",", "("):  # a range of cases or of elements
                shown[at] = "-"
            elif shown[at] == "x":
                self._repair_macro(at, before, in_function)
            before = word if shown[at] else before
        return shown[:-_LOOKAHEAD]

    def _replace(self, first: int, last: int, stand_in: str) -> None:
        self._shown[first : last + 1] = [stand_in] + [""] * (last - first)

    def _hide_registers(self, at: int) -> None:
        """`a1@<ecx>`, `arg1 @ rax` and `__spoils<eax, ecx>`."""
        ahead = self._words[at : at + 64]
        self._replace(at, at + (ahead.index(">") if ahead[1] == "<" and ">" in ahead else 1), "")

    def _hide_assembly(self, at: int) -> None:
        last = at + 1
        while self._words[last] in ("volatile", "__volatile", "__volatile__", "goto", "inline"):
            last += 1
        if last in self._closing:
            self._replace(at, self._closing[last], ";" if self._words[last] == "{" else "")

    def _repair_macro(self, at: int, before: str, in_function: bool) -> None:
        words, shown = self._words, self._shown
        is_statement = in_function and before in _BEFORE_STATEMENT
        if words[at + 1] == "(" and at + 1 in self._closing:
            last = self._closing[at + 1]
            if is_statement and (words[last + 1] == "{" or is_word(words[last + 1])):
                shown[last] = ") ;"  # a loop, or a statement that brings its own semicolon
            if in_function and not (is_name(before) or before in BASIC_TYPES):
                self._hide_odd_arguments(at + 1, last)
        elif looks_like_macro(words[at]):
            following = words[at + 1]
            if is_statement and (following == "{" or (self._starts_line[at + 1] and is_word(following))):
                shown[at] = "x ;"
            elif self._decorates_declaration(at, before):
                shown[at] = ""

    def _decorates_declaration(self, at: int, before: str) -> bool:
        """As in `API int CALL f(char *RESTRICT text, int size UNUSED)`."""
        words = self._words
        following, after = words[at + 1], words[at + 2]
        if following in SPECIFIERS:
            return following not in ("const", "volatile")
        if is_name(following):
            return before in BASIC_TYPES or before == "*" or is_name(after) or after == "*"
        is_declared = is_name(before) and (
            words[at - 2] in BASIC_TYPES or words[at - 2] == "*" or is_name(words[at - 2])
        )
        return following in (",", ")", ";", "=") and is_declared and self._shown[at - 2] != ""

    def _hide_odd_arguments(self, opening: int, closing: int) -> None:
        """Types, operators and gaps, which only a macro takes."""
        words, first, at = self._words, opening + 1, opening + 1
        while at <= closing:
            if words[at] in OPENING:
                at = self._closing[at]
            elif words[at] == "," or at == closing:
                if first == at:
                    self._shown[at] = "" if words[at] == "," else self._shown[at]
                    self._shown[at - 1] = "" if at == closing and at > opening + 1 else self._shown[at - 1]
                elif words[first] in SPECIFIERS or not self._ends_expression(at - 1):
                    self._replace(first, at - 1, "0")
                first = at + 1
            at += 1

    def _ends_expression(self, at: int) -> bool:
        word = self._words[at]
        return (
            word in CLOSING or word in ("++", "--") or self._shown[at] in ("0", '""', "'c'") or is_word(word)
        )
