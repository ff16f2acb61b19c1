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
_BEFORE_TYPE = SPECIFIERS | {";", "{", "}"}
_LOOKAHEAD = 4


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
            elif word[0] == "." and shown[at] == "0" and is_name(before):  # radare2's `fcn.00401000`
                shown[at] = ""
            elif shown[at] == "x":
                (self._repair_in_function if in_function else self._repair_at_top)(at, before)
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
        else:
            self._shown[at] = "@"  # Microsoft's `__asm push x` must not pass for a declaration

    def _repair_in_function(self, at: int, before: str) -> None:
        words, shown, following = self._words, self._shown, self._words[at + 1]
        is_statement = before in _BEFORE_STATEMENT
        if following == "(" and at + 1 in self._closing:
            last = self._closing[at + 1]
            if before.endswith('"') or words[last + 1].startswith('"'):
                self._replace(at, last, '""')
                return
            if is_statement and (words[last + 1] == "{" or is_word(words[last + 1])):
                shown[last] = ") ;"  # a loop, or a statement that brings its own semicolon
            returns_pointer = before == "*" and (words[at - 2] in SPECIFIERS or words[at - 3] in _BEFORE_TYPE)
            if not (is_name(before) or before in BASIC_TYPES or returns_pointer):
                self._hide_odd_arguments(at + 1, last)
        elif looks_like_macro(words[at]):
            is_operand = before in (",", "=", "return") or (before == "(" and words[at - 2] != "for")
            if is_statement and (following == "{" or (self._starts_line[at + 1] and is_word(following))):
                shown[at] = "x ;"
            elif (is_operand and is_name(following)) or self._decorates_declaration(at, before):
                shown[at] = ""

    def _repair_at_top(self, at: int, before: str) -> None:
        words, following = self._words, self._words[at + 1]
        if following == "(" and at + 1 in self._closing:
            is_trailing = looks_like_macro(words[at]) and (before == ")" or self._follows_declarator(at))
            if is_trailing or (before in SPECIFIERS and words[at + 2].isdigit()):
                self._replace(at, self._closing[at + 1], "")
        elif following == "." and (is_word(before) or before == "*"):  # radare2's `int sym.main()`
            self._replace(at, at + 2, "x")
        elif following == "[" and words[at + 2].isdigit() and is_name(words[at + 4]):
            self._replace(at + 1, at + 3, "")  # Ghidra's `undefined [16] f()`
        elif following in BASIC_TYPES or (
            looks_like_macro(words[at]) and self._decorates_declaration(at, before)
        ):
            self._shown[at] = ""

    def _decorates_declaration(self, at: int, before: str) -> bool:
        """As in `API int CALL f(char *RESTRICT text, int size UNUSED, int (CALL *g)(void))`."""
        following, second, third = self._words[at + 1 : at + 4]
        if following in ("const", "volatile"):
            return second in SPECIFIERS or (is_name(second) and (third == "*" or is_name(third)))
        if is_name(following):
            return before in BASIC_TYPES or before == "*" or is_name(second) or second == "*"
        if following == "*":
            return before == "(" and self._words[at + 3 : at + 5] == [")", "("] and is_name(second)
        return following in SPECIFIERS or (following in (",", ")", ";", "=") and self._follows_declarator(at))

    def _follows_declarator(self, at: int) -> bool:
        kind, name = self._shown[at - 2], self._shown[at - 1]
        return name == "x" and (kind in BASIC_TYPES or kind in ("*", "x", "const"))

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
