"""When a name is bad enough, and another sure enough, to say so. The bounds were chosen on `valid`."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import prod
from typing import NamedTuple

from namewright.checking import wording
from namewright.checking.findings import Rule
from namewright.checking.subjects import Subject
from namewright.checking.wording import key_of, words_of

SUMMARIES = {
    Rule.VAGUE: "A name says nothing, and the code calls for a particular one.",
    Rule.MISLEADING: "A name contradicts the code, or has nothing in common with the one that it calls for.",
    Rule.SWAPPED: "Two names of one scope fit far better the other way round.",
}
# A function has many good names, so the chance of any one is low even when its meaning is clear.
_LEAST_CONFIDENCES = {
    "variable": {Rule.VAGUE: 0.4, Rule.MISLEADING: 0.6, Rule.SWAPPED: 0.7},
    "function": {Rule.VAGUE: 0.15, Rule.MISLEADING: 0.3, Rule.SWAPPED: 0.7},
}

_PLAUSIBLE = 0.15  # of the best name's chance: a name that the model would consider is not wrong
_WORTH_RANKING = 0.2  # the best name's least chance
_BACKING = 0.3  # of a suggestion's confidence, that the model must give by itself
_SURE_NAME = 0.5  # from here on it is applied without asking
# Letters are how people write formulas, and callbacks such as `x => x.id`.
_OVER_A_LETTER = {"variable": 0.7, "parameter": 0.95, "function": 0.0}
_UNRELATED = {"variable": 0.9, "function": 0.4}  # with only a strange name to go by, it takes more

_UNLISTED = 0.01  # the chance that is granted to any name
_FITS_WELL = 0.5  # such a name looks for no partner
_EXACT_SHARE = {"variable": 0.45, "function": 0.7}
_PARTNERS = 16  # on each side, for each word
_ODDS_AGAINST_SWAP = {"variable": 7.0, "function": 19.0}
_LETTERS_FIT_ANYTHING = 2  # a factor on those odds
_CAUTION_IN = {"python": 1.5}  # another: with no types to go by, more pairs look swapped
_CLEAR_GAIN, _CLEAR_SWAP = 3.0, 0.95  # for each name, and for both


class Verdict(NamedTuple):
    subject: Subject
    rule: Rule
    suggestion: str
    confidence: float
    partner: Subject | None = None
    doubt: str | None = None  # why a person should decide

    @property
    def subjects(self) -> list[Subject]:
        return [self.subject, self.partner] if self.partner else [self.subject]

    @property
    def message(self) -> str:
        name = self.subject.name
        if self.rule is Rule.SWAPPED:
            return f"`{name}` and `{self.suggestion}` seem to have each other's names"
        fault = "says nothing" if self.rule is Rule.VAGUE else "may mislead"
        return f"`{name}` {fault}; the code suggests `{self.suggestion}`"


def least_confidence(verdict: Verdict) -> float:
    return _LEAST_CONFIDENCES[verdict.subject.family][verdict.rule]


def is_suspect(subject: Subject) -> bool:
    """Whether its suggestions could lead to a verdict."""
    is_marked_unused = subject.family == "variable" and subject.name.startswith("_")
    if subject.is_keyed or is_marked_unused or wording.is_conventional(subject.name):
        return False
    best = max(subject.chances.values(), default=0)
    is_unlikely = best >= _WORTH_RANKING and subject.chance_of(subject.name) < _PLAUSIBLE * best
    return is_unlikely or wording.says_nothing(subject.name)


def judge_name(subject: Subject) -> Verdict | None:
    telling = (one for one in subject.suggestions if len(one[0]) > 2 and not wording.says_little(one[0]))
    if not is_suspect(subject) or not (best := next(telling, None)):
        return None
    better, confidence = best
    own = sum(chance for name, chance in subject.suggestions if key_of(name) == key_of(subject.name))
    if own >= _PLAUSIBLE * confidence or not (rule := _broken_rule(subject, better, confidence)):
        return None
    doubt = "the better name is a guess" if confidence < _SURE_NAME else None
    if rule is Rule.MISLEADING and subject.kind == "parameter":
        doubt = "its author may know more of what it is given"
    return Verdict(subject, rule, better, confidence, doubt=doubt)


def _broken_rule(subject: Subject, better: str, confidence: float) -> Rule | None:
    name = subject.name
    if wording.is_placeholder(name):
        return Rule.VAGUE
    # A variable's suggestion also draws on its peers in the file, which must not be all that speaks for it.
    if subject.chance_of(better) < _BACKING * confidence:
        return None
    if wording.says_nothing(name):
        return Rule.VAGUE if confidence >= _OVER_A_LETTER[subject.kind] else None
    if wording.contradicts(name, better):
        return Rule.MISLEADING
    if min(confidence, subject.chance_of(better)) < _UNRELATED[subject.family] or subject.chance_of(name):
        return None
    if any(wording.are_related(name, one) for one, _ in subject.suggestions):
        return None
    if subject.is_echoed or (
        subject.family == "function" and len(words_of(name)) == 1
    ):  # verbs have synonyms
        return None
    if wording.says_little(name):  # of a parameter, `callback` or `data` may be all that is known
        return None if subject.kind == "parameter" else Rule.VAGUE
    return Rule.MISLEADING


def judge_pairs(subjects: Sequence[Subject], language: str) -> Iterator[Verdict]:
    """The likeliest swaps first. No name is in two."""
    holders, caution = defaultdict(list), _CAUTION_IN.get(language, 1)
    for subject in subjects:
        for word in set(words_of(subject.name)):
            holders[subject.scope, word].append(subject)
    verdicts: list[Verdict] = []
    for subject in subjects:
        if _fit(subject, subject.name) < _FITS_WELL:
            words = {word for name, chance in subject.chances.items() if chance > _UNLISTED for word in name}
            sharing = (holders.get((subject.scope, word), []) for word in words)
            partners = {one.start: one for some in sharing for one in _nearest(some, subject)}
            verdicts += (
                _as_swapped(subject, one, caution) for one in partners.values() if one is not subject
            )
    settled: set[int] = set()
    for verdict in sorted(verdicts, key=lambda one: (-one.confidence, [each.start for each in one.subjects])):
        if settled.isdisjoint(starts := [one.start for one in verdict.subjects]):
            settled.update(starts)
            yield verdict


def _nearest(subjects: list[Subject], to: Subject) -> list[Subject]:
    """So that a scope of thousands of names with one word takes no quadratic time."""
    middle = bisect_left(subjects, to.start, key=lambda one: one.start)
    return subjects[max(middle - _PARTNERS, 0) : middle + _PARTNERS]


def _fit(subject: Subject, name: str) -> float:
    """`rowIndex` gets a part of the chances of `row` and `index`."""
    words = words_of(name)
    return _UNLISTED + sum(chance * wording.likeness(one, words) for one, chance in subject.chances.items())


def _as_swapped(one: Subject, other: Subject, caution: float) -> Verdict:
    """It is reported at the name that gains more."""
    pairs = ((one, other), (other, one))
    by_words = [_fit(own, mate.name) / _fit(own, own.name) for own, mate in pairs]
    # Words blur the difference between names that share some, as `getWidth` and `getHeight` do.
    exactly = [
        _EXACT_SHARE[own.family]
        * (own.chance_of(mate.name) + _UNLISTED)
        / (own.chance_of(own.name) + _UNLISTED)
        for own, mate in pairs
    ]
    gains = max(by_words, exactly, key=prod)
    subject, partner = (one, other) if (gains[0], other.start) > (gains[1], one.start) else (other, one)
    against = (
        caution
        * _ODDS_AGAINST_SWAP[one.family]
        * (_LETTERS_FIT_ANYTHING if min(len(one.name), len(other.name)) == 1 else 1)
    )
    confidence = round(prod(gains) / (prod(gains) + against), 4)
    is_clear = min(gains) >= _CLEAR_GAIN and confidence >= _CLEAR_SWAP
    doubt = None if is_clear else "the swap is likely, but not clear from both names"
    return Verdict(subject, Rule.SWAPPED, partner.name, confidence, partner, doubt)
