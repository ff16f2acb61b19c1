"""What a function's macros do with names, found by expanding a copy under every definition at once."""

from collections.abc import Generator, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from namewright.languages.c.tokens import Tokens, is_word, partners, unmatched

FROM_MACRO = -1
FORK = "?:"  # no real token; it stands around and between the expansions of a macro with several definitions
_MOST_STEPS = 300_000


class Macro(NamedTuple):
    parameters: tuple[str, ...] | None
    is_variadic: bool
    body: tuple[str, ...]


Macros = Mapping[str, Sequence[Macro]]


class Token(NamedTuple):
    text: str
    origin: int = FROM_MACRO  # or its number among the file's tokens
    barred: frozenset[str] = frozenset()  # the macros that made it, and so may not expand it


@dataclass
class Expansion:
    tokens: list[Token] = field(default_factory=list)
    spelled_out: set[int] = field(default_factory=set)  # the origins of what `#` or `##` took
    is_certain: bool = True


def definitions(tokens: Tokens) -> Iterable[tuple[str, Macro]]:
    for directive in tokens.directives:
        if tokens.command(directive) != "define" or len(directive) < 3:
            continue
        name, *rest = tokens.words(directive[2:])
        if rest[:1] != ["("] or tokens.is_spaced[directive[3]] or ")" not in rest:
            yield name, Macro(None, False, tuple(rest))
            continue
        head, body = rest[1 : rest.index(")")], rest[rest.index(")") + 1 :]
        parameters = [word for word in head if is_word(word)]
        if head[-2:] in (["..."], [",", "..."]):
            parameters.append("__VA_ARGS__")
        yield name, Macro(tuple(parameters), "..." in head, tuple(body))


def expand(tokens: list[Token], macros: Macros) -> Expansion:
    expander = _Expander(macros)
    # A scan asks for each argument to be expanded by yielding it, so that nesting costs no recursion.
    scans = [expander.scan(tokens)]
    answer: list[Token] | None = None
    while scans:
        try:
            request = next(scans[-1]) if answer is None else scans[-1].send(answer)
        except StopIteration as finished:
            scans.pop()
            answer = finished.value
        else:
            scans.append(expander.scan(request))
            answer = None
    expander.found.tokens = answer or []
    return expander.found


_Scan = Generator[list[Token], list[Token], list[Token]]


class _Expander:
    def __init__(self, macros: Macros) -> None:
        self._macros, self._steps = macros, 0
        self.found = Expansion()

    def scan(self, tokens: list[Token]) -> _Scan:
        pending, done = tokens[::-1], list[Token]()
        while pending and self.found.is_certain:
            token = pending.pop()
            macros = self._macros.get(token.text)
            if not macros or token.text in token.barred:
                done.append(token)
                continue
            following = pending[-1].text if pending else ""
            takes_arguments = any(macro.parameters is not None for macro in macros)
            if takes_arguments and following == FORK:  # they may come after the last alternative
                self.found.is_certain = False
            call = self._take_call(pending) if following == "(" and (takes_arguments or macros[1:]) else []
            barred, expanded = token.barred | {token.text}, dict[range, list[Token]]()
            alternatives = []
            for macro in macros:
                if macro.parameters is None:
                    alternatives.append((yield from self._substitute(macro, [], barred, expanded)) + call)
                elif call:
                    alternatives.append((yield from self._substitute(macro, call, barred, expanded)))
            if not alternatives:
                done.append(token)
                continue
            is_member = bool(done) and done[-1].text in (".", "->")
            pending += reversed(_one_after_another(alternatives, is_member))
            self._spend(len(call) + sum(map(len, alternatives)) + len(barred))
        return done

    def _spend(self, steps: int) -> None:
        self._steps += steps
        self.found.is_certain &= self._steps < _MOST_STEPS

    def _take_call(self, pending: list[Token]) -> list[Token]:
        call, depth = [], 0
        while pending:
            call.append(pending.pop())
            depth += (call[-1].text == "(") - (call[-1].text == ")")
            if not depth:
                self._spend(len(call))
                return call
        self.found.is_certain = False
        return []

    def _substitute(
        self, macro: Macro, call: list[Token], barred: frozenset[str], expanded: dict[range, list[Token]]
    ) -> _Scan:
        """`expanded` spares the other definitions from expanding an argument again."""
        arguments = _arguments(macro, call)
        if not {"{", "}"}.isdisjoint(unmatched(macro.body)):  # blocks are not where they seem to be
            self.found.is_certain = False
        is_given = macro.is_variadic and macro.parameters and arguments[macro.parameters[-1]]
        body = [*_resolve_optional(macro.body, bool(is_given)), ""]
        result: list[Token] = []
        left_is_empty = False
        for at, word in enumerate(body[:-1]):
            if word == "##" or (word == "#" and body[at + 1] in arguments):
                continue
            span, before = arguments.get(word), body[at - 1]
            piece = [Token(word, FROM_MACRO, barred)] if span is None else call[span.start : span.stop]
            if span is not None and before == "#":
                self.found.spelled_out.update(token.origin for token in piece)
                piece = [Token('""')]
            elif span is not None and "##" not in (before, body[at + 1]):
                if span not in expanded:
                    expanded[span] = yield piece
                piece = expanded[span]
            if before == "##" and piece and result and not left_is_empty and result[-1].text != ",":
                piece = [self._paste(result.pop(), piece[0], barred), *piece[1:]]
            left_is_empty = not piece and (left_is_empty or before != "##")
            result += piece
            self._spend(len(piece))
            if not self.found.is_certain:
                break
        return result

    def _paste(self, left: Token, right: Token, barred: frozenset[str]) -> Token:
        self.found.spelled_out.update((left.origin, right.origin))
        self.found.is_certain &= FORK not in (left.text, right.text)
        self._spend(len(left.text) + len(right.text))
        return Token(left.text + right.text, FROM_MACRO, barred)


def _one_after_another(alternatives: list[list[Token]], is_member: bool) -> list[Token]:
    if len(alternatives) == 1:
        return alternatives[0]
    between = Token("." if is_member else FORK)
    return [token for alternative in alternatives for token in (between, *alternative)] + [Token(FORK)]


def _arguments(macro: Macro, call: list[Token]) -> dict[str, range]:
    """Where in the call, which includes its parentheses, each parameter's argument is."""
    parameters, depth, cuts = macro.parameters or (), 0, [0]
    for at, token in enumerate(call):
        depth += (token.text == "(") - (token.text == ")")
        if token.text == "," and depth == 1 and len(cuts) < len(parameters):
            cuts.append(at)
    cuts += [len(call) - 1] * len(parameters)
    return {name: range(cuts[number] + 1, cuts[number + 1]) for number, name in enumerate(parameters)}


def _resolve_optional(body: Sequence[str], is_given: bool) -> Sequence[str]:
    if "__VA_OPT__" not in body:
        return body
    dropped = set[int]()
    for opening, closing in partners(body).items():
        if body[opening - 1] == "__VA_OPT__":
            dropped.update((opening - 1, opening, closing) if is_given else range(opening - 1, closing + 1))
    return [word for at, word in enumerate(body) if at not in dropped]
