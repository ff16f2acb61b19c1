"""The model learns every language's names in camel case. Python and C mostly write them with underscores."""

import re
from collections.abc import Iterable
from functools import lru_cache

from namewright.languages.bindings import Candidate

_SNAKE = re.compile(r"_*[a-z][a-z0-9]*(?:_[a-z][a-z0-9]*)+")
_CAMEL = re.compile(r"_*[a-z][a-z0-9]*(?:[A-Z][a-z0-9]*)+")
_JOINT = re.compile(r"(?<=[a-z0-9])_([a-z])")
_HUMP = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")

_LEAD_OF_SNAKE = {"python": 4, "c": 1}  # in votes; each label has one
_VOTES_OF_A_NAME = 10


@lru_cache(1 << 16)
def as_learned(name: str, grammar: str) -> str:
    if grammar in _LEAD_OF_SNAKE and _SNAKE.fullmatch(name):
        return _JOINT.sub(lambda joint: joint[1].upper(), name)
    return name


@lru_cache(1 << 16)
def in_snake_case(name: str) -> str:
    return _HUMP.sub("_", name).lower() if _CAMEL.fullmatch(name) else name


class Convention:
    """Of one file, judged by the names that the model may see."""

    def __init__(self, grammar: str, labels: list[str]) -> None:
        self._grammar = grammar
        self._lead = _LEAD_OF_SNAKE[grammar] + _lead_of_snake(labels) if grammar in _LEAD_OF_SNAKE else None
        self.is_snake = False
        self.follow(())

    def follow(self, names: Iterable[str]) -> bool:
        """Whether these names change the verdict."""
        was_snake = self.is_snake
        self.is_snake = self._lead is not None and self._lead + _VOTES_OF_A_NAME * _lead_of_snake(names) > 0
        return self.is_snake != was_snake

    def as_learned(self, name: str) -> str:
        return as_learned(name, self._grammar)

    def as_written(self, candidates: list[Candidate]) -> list[Candidate]:
        if not self.is_snake:
            return candidates
        distinct: dict[str, float] = {}
        for name, share in candidates:
            distinct.setdefault(in_snake_case(name), share)
        return [*distinct.items()]


def _lead_of_snake(names: Iterable[str]) -> int:
    return sum(bool(_SNAKE.fullmatch(name)) - bool(_CAMEL.fullmatch(name)) for name in set(names))
