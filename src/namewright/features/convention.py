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
        self._grammar, self._has_a_choice = grammar, grammar in _LEAD_OF_SNAKE
        self._of_labels = _LEAD_OF_SNAKE[grammar] + sum(map(_vote, labels)) if self._has_a_choice else 0
        self._lead = self._of_labels

    def follow(self, names: Iterable[str]) -> bool:
        """Whether these names change the verdict."""
        was_snake = self._lead > 0
        if self._has_a_choice:
            self._lead = self._of_labels + _VOTES_OF_A_NAME * sum(map(_vote, names))
        return (self._lead > 0) != was_snake

    def as_learned(self, name: str) -> str:
        return as_learned(name, self._grammar)

    def as_written(self, candidates: list[Candidate], own_name: str) -> list[Candidate]:
        """A variable's own name has no vote."""
        if not self._has_a_choice or self._lead <= _VOTES_OF_A_NAME * _vote(own_name):
            return candidates
        distinct: dict[str, float] = {}
        for name, share in candidates:
            distinct.setdefault(in_snake_case(name), share)
        return [*distinct.items()]


def _vote(name: str) -> int:
    return bool(_SNAKE.fullmatch(name)) - bool(_CAMEL.fullmatch(name))
