"""One version of one file: its findings, and the renames that it allows."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cached_property
from itertools import chain
from pathlib import Path

from namewright.checking import rules
from namewright.checking.findings import Edit, Finding, Rename, Rule
from namewright.checking.rules import Verdict
from namewright.checking.settings import Settings
from namewright.checking.subjects import Subject, function_subjects, judged_functions, variable_subjects
from namewright.checking.suppression import Suppressions
from namewright.checking.wording import is_conventional, says_nothing
from namewright.errors import self_checking
from namewright.languages.bindings import Candidate
from namewright.languages.forest import Problems, read_forest
from namewright.languages.registry import language_named
from namewright.rewrite.in_place import Replacement
from namewright.syntax.positions import places_in
from namewright.targets import Place
from namewright.variables import Ranking, Variables
from namewright.walk import single_file

_OFFERED, _LEAST_OFFERED = 5, 0.02


class Review:
    """Work is done when it is first asked for, and kept. One thread may use it at a time.

    `code` is read in place of the file. Lines and columns count from 1, and columns in characters, without a
    byte order mark. Raises `SourceSyntaxError` if the code does not parse.
    """

    def __init__(
        self,
        path: str | Path,
        code: str | bytes | None = None,
        *,
        language: str | None = None,
        settings: Settings | None = None,
    ) -> None:
        content = code.encode(errors="replace") if isinstance(code, str) else code
        self._file = single_file(Path(path), language_named(language) if language else None, content)
        self._settings = settings or Settings.nearest(Path(path).parent)
        self._forest = read_forest(self._file, Problems())
        self._variables = Variables(self._file)
        self._ranking = Ranking(self._variables)
        self._suppressions = Suppressions(self._forest)
        self.mistakes = self._suppressions.mistakes  # in comments that suppress

    @cached_property
    def findings(self) -> list[Finding]:
        return [*self._new_names]

    @cached_property
    def _functions(self) -> list[Subject]:
        subjects = [*function_subjects(self._forest, judged_functions(self._forest))]
        declared = {one.start: number for number, one in enumerate(self._variables.declared)}
        for subject in subjects:
            subject.variable = declared.get(subject.start)
        return subjects

    def _subjects(self, wanted: Collection[Rule]) -> list[Subject]:
        kinds = set(self._settings.kinds)
        subjects = [*self._functions] if "function" in kinds else []
        if kinds - {"function"}:
            variables = [*variable_subjects(self._variables, self._ranking)]
            if set(wanted) != {Rule.SWAPPED}:
                suspects = {
                    one.variable: one
                    for one in variables
                    if one.variable is not None and rules.is_suspect(one)
                }
                for number, names in self._ranking.best_names(suspects).items():
                    suspects[number].suggestions = names
            subjects += variables
        return [one for one in subjects if one.kind in kinds and not self._settings.allows(one.name)]

    def _verdicts(self) -> list[Verdict]:
        wanted = self._settings.rules_for(self._file.path) - self._suppressions.in_file()
        subjects = self._subjects(wanted) if wanted else []

        def counts(verdict: Verdict) -> bool:
            least = self._settings.min_confidence
            least = rules.least_confidence(verdict) if least is None else least
            return verdict.rule in wanted and verdict.confidence >= least

        swaps = [*filter(counts, rules.judge_pairs(subjects, self._file.language.name))]
        swapped = {one.start for verdict in swaps for one in verdict.subjects}
        singles = filter(None, (rules.judge_name(one) for one in subjects if one.start not in swapped))
        return sorted([*swaps, *filter(counts, singles)], key=lambda verdict: verdict.subject.start)

    @cached_property
    def _new_names(self) -> dict[Finding, dict[int, str]]:
        """For each finding, what mends it, or nothing if the renamer would refuse."""
        verdicts, path, found = self._verdicts(), self._file.path, {}
        offsets = [at for verdict in verdicts for one in verdict.subjects for at in (one.head, one.start)]
        places = dict(zip(offsets, places_in(self._file.text, offsets), strict=True))
        for verdict in verdicts:
            subject, rule, suggestion, confidence, partner, doubt = verdict
            lines = ((places[one.head][0], places[one.start][0]) for one in verdict.subjects)
            if any(self._suppressions.covers(rule, *span) for span in lines):
                continue
            names = dict(
                zip((one.variable for one in verdict.subjects), (suggestion, subject.name), strict=False)
            )
            local = {number: name for number, name in names.items() if number is not None}
            obstacle = (
                self._variables.obstacle(local)
                if None not in names
                else "it is no local that the renamer can change"
            )
            line, column = places[subject.start]
            finding = Finding(
                path, line, column, subject.kind, subject.name, column + len(subject.name),
                rule, verdict.message, suggestion, confidence,
                Place(path, *places[partner.start], partner.kind, partner.name) if partner else None,
                obstacle or doubt or self._caution(local),
            )  # fmt: skip
            found[finding] = {} if obstacle else local
        return found

    def _caution(self, variables: Iterable[int]) -> str | None:
        declared = self._variables.declared
        return next(filter(None, (declared[number].caution for number in variables)), None)

    def renames_at(self, line: int, column: int) -> list[Rename]:
        """For the local whose name is at that place or ends there, best first. What mends a finding leads."""
        if (variable := self._variable_at(line, column)) is None:
            return []
        old = self._variables.declared[variable].name
        renames = {
            names[variable]: Rename(old, names[variable], finding.confidence, names, finding)
            for finding, names in self._new_names.items()
            if variable in names
        }
        for name, confidence in self._suggestions(variable)[:_OFFERED]:
            is_worth_it = confidence >= _LEAST_OFFERED and (is_conventional(name) or not says_nothing(name))
            if name != old and is_worth_it and not self._variables.obstacle({variable: name}):
                renames.setdefault(name, Rename(old, name, confidence, {variable: name}))
        return [*renames.values()]

    @cached_property
    def _uses_by_line(self) -> dict[int, list[tuple[int, int, int]]]:
        uses, by_line = self._variables.uses, dict[int, list[tuple[int, int, int]]]()
        for use, (line, column, end) in zip(uses, self._extents(uses), strict=True):
            by_line.setdefault(line, []).append((column, end, use.variable))
        return by_line

    def _variable_at(self, line: int, column: int) -> int | None:
        return next(
            (one for start, end, one in self._uses_by_line.get(line, ()) if start <= column <= end), None
        )

    def _suggestions(self, variable: int) -> list[Candidate]:
        if variable in self._ranking.nameable:
            return self._ranking.best_names([variable])[variable]
        return next((one.suggestions for one in self._functions if one.variable == variable), [])

    def _extents(self, spans: Iterable[tuple[int, int, object]]) -> Iterator[tuple[int, int, int]]:
        places = places_in(self._file.text, chain.from_iterable(span[:2] for span in spans))
        return ((*start, end[1]) for start, end in zip(places[::2], places[1::2], strict=True))

    def edits(self, *renames: Rename) -> list[Edit]:
        """Checked by the renamer. Where two want one name, the earlier has it."""
        _, replacements = self._renamed(rename.names for rename in renames)
        extents = self._extents(replacements)
        return [Edit(*extent, one.text.decode()) for extent, one in zip(extents, replacements, strict=True)]

    def fixes(self) -> list[Rename]:
        """What `--fix` would do, the surest first."""
        return [
            Rename(finding.name, finding.suggestion, finding.confidence, self._new_names[finding], finding)
            for finding in sorted(self.findings, key=lambda one: -one.confidence)
            if not finding.kept
        ]

    def apply(self, *renames: Rename) -> tuple[bytes, list[Rename]]:
        """The code with those edits, without a byte order mark, and the renames that it holds."""
        granted, replacements = self._renamed(rename.names for rename in renames)
        text, pieces, done = self._file.text, list[bytes](), 0
        for start, end, new in replacements:
            pieces += text[done:start], new
            done = end
        return b"".join([*pieces, text[done:]]), [
            one for one in renames if one.names.items() <= granted.items()
        ]

    def _renamed(self, wishes: Iterable[Mapping[int, str]]) -> tuple[dict[int, str], list[Replacement]]:
        names = {variable: name for wish in wishes for variable, name in wish.items()}
        if not names:
            return {}, []
        with self_checking(self._file.path):
            return self._variables.rename(names)
