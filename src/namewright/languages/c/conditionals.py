"""Which branches of each `#if` can be read as one program."""

from dataclasses import dataclass, field
from typing import NamedTuple

from namewright.languages.c.tokens import Tokens, unmatched

_NEVER = ("if 0", "ifdef __cplusplus", "if defined ( __cplusplus )", "if defined __cplusplus")
_ENDINGS = frozenset(";{}:,")

# How many directives may have changed a macro so far, and the tests up to the branch's own.
Condition = tuple[int, tuple[str, ...]]


class Branch(NamedTuple):
    span: range  # of tokens
    condition: Condition


class Conditional(NamedTuple):
    span: range
    branches: list[Branch]  # those that a C compiler may take
    is_exhaustive: bool
    moves_scopes: bool  # where the blocks after it end depends on the branch


@dataclass
class _Open:
    changes: int
    directives: list[range] = field(default_factory=list)
    marks: list[int] = field(default_factory=list)  # how many tokens were shown before each directive


def choose_branches(tokens: Tokens) -> tuple[list[int], list[Conditional]]:
    """The tokens to parse. Branches follow each other if they are whole statements, else the first stands."""
    shown: list[int] = []
    conditionals, stack, position, changes = [], list[_Open](), 0, 0
    for directive in tokens.directives:
        shown += range(position, directive.start)
        position, command = directive.stop, tokens.command(directive)
        changes += command in ("define", "undef", "include")
        if command in ("if", "ifdef", "ifndef"):
            stack.append(_Open(changes))
        elif not stack or command not in ("elif", "elifdef", "elifndef", "else", "endif"):
            continue
        stack[-1].directives.append(directive)
        stack[-1].marks.append(len(shown))
        if command == "endif":
            conditionals.append(_close(tokens, stack.pop(), shown))
    shown += range(position, len(tokens.text))
    return shown, conditionals


def _close(tokens: Tokens, opened: _Open, shown: list[int]) -> Conditional:
    directives, marks, text = opened.directives, opened.marks, tokens.text
    tests = [" ".join(tokens.words(directive)[1:]) for directive in directives[:-1]]
    live = [number for number, test in enumerate(tests) if test not in _NEVER]
    bodies = [shown[marks[number] : marks[number + 1]] for number in live]
    del shown[marks[0] :]

    is_exhaustive = tests[-1] == "else"
    brackets = [unmatched([text[token] for token in body]) for body in bodies]
    braces = {"".join(filter("{}".__contains__, left)) for left in brackets}
    endings = {text[body[-1]] for body in bodies if body}
    is_loop_body = bool(shown) and text[shown[-1]] == ")" and ";" in endings
    are_whole = not any(brackets) and endings <= _ENDINGS and not is_loop_body
    for body in bodies if are_whole else bodies[:1]:
        shown += body
    return Conditional(
        range(directives[0].start, directives[-1].stop),
        [
            Branch(
                range(directives[n].stop, directives[n + 1].start), (opened.changes, tuple(tests[: n + 1]))
            )
            for n in live
        ],
        is_exhaustive,
        len(braces) > 1 or (not is_exhaustive and (any(braces) or is_loop_body)),
    )
