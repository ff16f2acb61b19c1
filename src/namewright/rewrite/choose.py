"""From ranked candidates to one legal name per binding."""

import heapq
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from namewright.languages.bindings import FREE, Bindings, Candidate
from namewright.languages.hazards import KeptBecause
from namewright.languages.renamable import NamingRules, Renamable
from namewright.languages.spans import spans

_GOOD_SHARE = 0.02  # below this share of the best candidate's probability, a number reads better
_NUMBERED_SHARE = 0.05  # the share of its probability that a candidate keeps when it has to be numbered


class Choice(NamedTuple):
    """A binding's name in the output. If `kept` gives a reason, that is its old name, with no confidence."""

    name: str
    confidence: float = 0.0
    kept: KeptBecause | None = None


def choose_names(
    program: Renamable,
    candidates: Mapping[int, Sequence[Candidate]],
    min_confidence: float = 0.0,
    settled: Sequence[int] = (),
) -> list[Choice]:
    """Gives each binding its best candidate that is legal; where two want one name, the more confident wins.

    `candidates` holds names with their probabilities, best first. They may be any strings. The `settled`
    bindings choose before all others, in that order, and their first candidate is taken as it is spelled.
    """
    bindings, rules = program.bindings, program.rules
    claims = Claims(bindings, program.hazards.moved_uses)
    chosen: dict[int, Choice] = {}
    options: dict[int, list[Candidate]] = {}  # the best, and once that is taken the other good ones
    rankings: dict[int, Sequence[Candidate]] = {}
    turn = {binding: place - len(settled) - 1 for place, binding in enumerate(settled)}
    for binding, name in enumerate(bindings.names):
        reason = program.hazards.kept.get(binding)
        if reason is None:
            ranked = candidates.get(binding, ())
            ranked = ranked if binding in turn else rules.conventional(binding, ranked)
            best = _first_allowed(rules, binding, ranked)
            if best is not None and best[1] >= min_confidence:
                options[binding], rankings[binding] = [best], ranked
                continue
            reason = KeptBecause.NO_CANDIDATE if best is None else KeptBecause.UNSURE
        chosen[binding] = Choice(name, kept=reason)
        claims.take(binding, name)

    queue = [(turn.get(binding, -ranked[0][1]), binding, 0) for binding, ranked in options.items()]
    heapq.heapify(queue)
    outbid = []
    while queue:
        _, binding, rank = heapq.heappop(queue)
        name, probability = option = options[binding][rank]
        if claims.is_open(binding, name) and (rank == 0 or rules.allows(binding, name)):
            chosen[binding] = Choice(name, probability)
            claims.take(binding, name)
            continue
        if rank == 0:
            floor = max(min_confidence, probability * _GOOD_SHARE)
            options[binding] += [o for o in rankings[binding] if o[1] >= floor and o is not option]
        if rank + 1 < len(options[binding]):
            heapq.heappush(queue, (-options[binding][rank + 1][1], binding, rank + 1))
        else:
            outbid.append(binding)

    unsure = []
    last_number: dict[tuple[int, str], int] = {}  # spares a crowded scope from counting up again and again
    for binding in sorted(outbid):
        stem, probability = options[binding][0]
        confidence = probability * _NUMBERED_SHARE
        if confidence < min_confidence or not rules.allows(binding, _numbered(stem, 0)):
            unsure.append(binding)
            continue
        key = (int(bindings.scope[binding]), stem)
        number = last_number.get(key, 1) + 1
        while not (claims.is_open(binding, name := _numbered(stem, number)) and rules.allows(binding, name)):
            number += 1
        last_number[key] = number
        chosen[binding] = Choice(name, confidence)
        claims.take(binding, name)

    # These fall back on their old names, and whichever binding has taken one must do the same.
    while unsure:
        binding = unsure.pop()
        name = bindings.names[binding]
        chosen[binding] = Choice(name, kept=KeptBecause.UNSURE)
        unsure += [
            rival
            for rival in claims.holders(binding, name) - {FREE}
            if chosen[rival].name == name != bindings.names[rival]
        ]
    return [chosen[binding] for binding in range(len(bindings))]


def _first_allowed(rules: NamingRules, binding: int, ranked: Sequence[Candidate]) -> Candidate | None:
    for option in ranked:
        if rules.allows(binding, option[0]):
            return option
    return None


def _numbered(stem: str, number: int) -> str:
    return f"{stem}_{number}" if stem[-1].isdigit() else f"{stem}{number}"


class Claims:
    """Who has each name where."""

    def __init__(self, bindings: Bindings, moved_uses: list[tuple[int, int]]) -> None:
        self._spans, free = spans(bindings, moved_uses)
        self._holders: defaultdict[str, dict[int, int]] = defaultdict(dict)
        self._holders.update((name, dict.fromkeys(span, FREE)) for name, span in free.items())

    def is_open(self, binding: int, name: str) -> bool:
        return self._holders[name].keys().isdisjoint(self._spans[binding])

    def take(self, binding: int, name: str) -> None:
        holders = self._holders[name]
        for scope in self._spans[binding]:
            holders[scope] = binding

    def holders(self, binding: int, name: str) -> set[int]:
        """Those that have the name within the binding's span. FREE stands for a global."""
        holders = self._holders[name]
        return {holders[scope] for scope in self._spans[binding] if scope in holders}
