"""Names for a file's variables, with its other names as context. No variable's own name sways its answer."""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable
from functools import cached_property

from namewright.features.words import name_forms
from namewright.languages.bindings import Candidate
from namewright.variables.file import Variables

# Weights beside the model's chances, chosen on the corpus's `valid` projects.
_OF_TYPE = 0.2  # `UserAccount` speaks for `userAccount` and `account`
_OF_SAME_TYPE = 1.0  # the names of the other variables of that type share this
_OF_TWINS = 0.3  # and those of variables for which the model, shown no name, has the same two favourites
_IN_USE = 4.0  # a factor for a name that another variable has
_NAMES, _PEERS_NAMES = 8, 8


class Ranking:
    def __init__(self, variables: Variables) -> None:
        self._variables, self._declared = variables, variables.declared
        self.nameable = [
            number for number, one in enumerate(self._declared) if one.kind in ("variable", "parameter")
        ]
        self._best: dict[int, list[Candidate]] = {}
        self._in_use = Counter(one.name for one in self._declared)

    def best_names(self, chosen: Collection[int]) -> dict[int, list[Candidate]]:
        """Each is vacant or the variable's own, with the chance that it is the author's."""
        missing = set(chosen) - self._best.keys()
        for variable, candidates in self._variables.rank(missing).items():
            self._best[variable] = self._in_context(variable, candidates)
        return {variable: self._best[variable] for variable in chosen}

    def with_scope_hidden(self) -> dict[int, list[Candidate]]:
        """The model's names for each variable when it sees none of that scope's, which may be mixed up.

        Half of each chance comes from seeing no name at all. The two err differently; a name may repeat.
        """
        return {
            variable: [(name, chance / 2) for name, chance in candidates + self._variables.unaided[variable]]
            for variable, candidates in self._variables.rank(self.nameable, hiding_scope=True).items()
        }

    def _names_by(self, keys: dict[int, Hashable]) -> dict[int, Counter[str]]:
        """For each variable, the names of all that have its key."""
        groups: defaultdict[Hashable, Counter[str]] = defaultdict(Counter)
        for variable, key in keys.items():
            groups[key][self._declared[variable].name] += 1
        return {variable: groups[key] for variable, key in keys.items()}

    @cached_property
    def _peers(self) -> list[tuple[float, dict[int, Counter[str]]]]:
        unaided = self._variables.unaided
        twins = self._names_by({one: tuple(name for name, _ in unaided[one][:2]) for one in self.nameable})
        same_type = self._names_by(
            {number: one.type for number, one in enumerate(self._declared) if one.type}
        )
        return [(_OF_TWINS, twins), (_OF_SAME_TYPE, same_type)]

    def _in_context(self, variable: int, candidates: list[Candidate]) -> list[Candidate]:
        own = self._declared[variable]
        weights = defaultdict(float, candidates)
        unlisted = max(1 - sum(weights.values()), 0)
        for name in _named_after(own.type):
            weights[name] = 2 * weights[name] + _OF_TYPE
        for share, peers in self._peers:
            others = peers.get(variable, Counter()) - Counter([own.name])
            for name, count in sorted(others.items(), key=_best_first)[:_PEERS_NAMES]:
                weights[name] += share * count / (others.total() + 1)
        vacant = {
            name: weight * (_IN_USE if self._in_use[name] > (name == own.name) else 1)
            for name, weight in weights.items()
            if self._variables.is_vacant(variable, name)
        }
        best, total = sorted(vacant.items(), key=_best_first)[:_NAMES], sum(vacant.values()) + unlisted
        return [(name, round(weight / total, 4)) for name, weight in best]


def _best_first(pair: tuple[str, float]) -> tuple[float, str]:
    return -pair[1], pair[0]


def _named_after(type_name: str) -> set[str]:
    forms = name_forms(type_name.removesuffix("[]"))[1:3]
    return {form + "s" * type_name.endswith("[]") for form in forms if form}
