"""Measures `suggest` on variables, and `check`, on one split of what `namewright corpus` wrote.

Each file is checked as it is, with the default settings, and then once for each kind of seeded fault. A fault
is found if a finding that the file did not have before points at one of its names.
"""

import argparse
import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from namewright import Finding, Review, Rule, Settings, SourceSyntaxError, suggest
from namewright.corpus import store
from namewright.corpus.feed import sample
from namewright.languages.forest import Problems, SourceFile, read_forest
from namewright.languages.reading import is_script
from namewright.languages.registry import language_of
from namewright.syntax.positions import places_in
from namewright.variables import Ranking, Variables

FAULTS = ("variables swapped", "functions swapped", "variable named tmp", "function named foo")
SURE = 0.8

Seeded = tuple[str, bytes, set[tuple[int, str]]]  # the fault, the code, and each wrong name with its line


def sampled_files(corpus: Path, split: str, megabytes: float) -> Iterator[SourceFile]:
    for project in store.read_index(corpus, "corpus")["projects"]:
        if project["split"] == split:
            texts = store.read_json(corpus / project["file"])["files"]
            for path in sample(texts, megabytes):
                yield SourceFile(f"{project['name']}/{path}", texts[path].encode(), language_of(path))


def pair_from_one_scope(scopes: dict[int, int], chance: random.Random) -> list[int]:
    members = defaultdict(list)
    for member, scope in scopes.items():
        members[scope].append(member)
    crowded = [group for group in members.values() if len(group) > 1]
    return chance.sample(chance.choice(crowded), 2) if crowded else []


def with_variables_renamed(file: SourceFile, chance: random.Random) -> Iterator[Seeded]:
    """In JavaScript by the renamer, which keeps keys and refuses globals. Elsewhere at every use."""
    variables = Variables(file)
    if not (nameable := Ranking(variables).nameable):
        return
    declared = variables.declared
    lines = [line for line, _ in places_in(file.text, (one.start for one in declared))]
    pair = pair_from_one_scope({number: declared[number].scope for number in nameable}, chance)
    swap = dict(zip(pair, (declared[number].name for number in reversed(pair)), strict=True))
    for fault, names in ((FAULTS[0], swap), (FAULTS[2], {chance.choice(nameable): "tmp"})):
        if is_script(file.language.grammar_for(file.path)):
            granted, replacements = variables.rename(names)
        else:
            granted = {
                one: new for one, new in names.items() if names is swap or variables.is_vacant(one, new)
            }
            replacements = [
                (start, end, names[one].encode()) for start, end, one in variables.uses if one in names
            ]
        if names and granted == names:
            text = bytearray(file.text)
            for start, end, new in reversed(replacements):
                text[start:end] = new
            yield fault, bytes(text), {(lines[number], name) for number, name in names.items()}


def with_functions_renamed(file: SourceFile, chance: random.Random) -> Iterator[Seeded]:
    """Wherever either name stands as a word, in comments too."""
    forest = read_forest(file, Problems())
    scopes = {number: int(forest.containers[number]) for number in forest.is_scored.nonzero()[0].tolist()}
    pair = pair_from_one_scope(scopes, chance)
    swap = dict(zip(pair, (forest.names[number] for number in reversed(pair)), strict=True))
    vague = {chance.choice([*scopes]): "foo"} if scopes else {}
    for fault, names in ((FAULTS[1], swap), (FAULTS[3], vague)):
        new = {forest.names[number]: name for number, name in names.items()}
        if names and len(new) == len(names):
            old = re.compile(rf"(?<![\w$])({'|'.join(map(re.escape, new))})(?![\w$])")
            text = old.sub(lambda found, new=new: new[found[0]], file.text.decode())
            lines = forest.place(forest.tree.start[forest.functions.name[[*names]]])[0].tolist()
            yield fault, text.encode(), set(zip(lines, names.values(), strict=True))


def findings_in(file: SourceFile, text: bytes) -> list[Finding]:
    return Review(file.path, text, settings=Settings()).findings


def flagged(findings: list[Finding]) -> set[tuple[int, str]]:
    return {(place.line, place.name) for finding in findings for place in finding.places}


def measure(file: SourceFile) -> Counter[str]:
    findings = findings_in(file, file.text)
    counts = Counter(finding.rule for finding in findings)
    counts.update(files=1, lines=file.text.count(b"\n"), findings=len(findings))
    if (variables := Variables(file)).declared:
        named = suggest(file.path, code=file.text, kind="variable", top=1)
        for number, one in zip(Ranking(variables).nameable, named, strict=True):
            is_exact = [best.name for best in one.suggestions] == [one.name]
            is_sure = any(best.confidence >= SURE for best in one.suggestions)
            groups = {"variables": True, "keyless": not variables.declared[number].is_keyed, "sure": is_sure}
            for group in filter(groups.get, groups):
                counts.update({group: 1, f"{group} right": is_exact})
    chance, before = random.Random(file.path), {line for line, _ in flagged(findings)}
    for fault, text, wrong in (*with_variables_renamed(file, chance), *with_functions_renamed(file, chance)):
        try:
            found = flagged(findings_in(file, text)) & wrong
        except SourceSyntaxError:  # a method's name may be a keyword elsewhere
            continue
        counts.update({fault: 1, f"{fault} right": any(line not in before for line, _ in found)})
    return counts


def report(by_language: dict[str, Counter[str]]) -> None:
    def row(title: str, cell) -> None:
        print(f"| {title} | {' | '.join(map(cell, by_language.values()))} |")

    def share(title: str, group: str) -> None:
        row(title, lambda n: f"{n[f'{group} right'] / n[group]:.1%} of {n[group]:,}" if n[group] else "")

    print(f"| | {' | '.join(by_language)} |\n|{'---|' * (len(by_language) + 1)}")
    row("Files / lines", lambda n: f"{n['files']:,} / {n['lines']:,}")
    share("Variables, exact top 1", "variables")
    share("Without those that destructure an object", "keyless")
    share(f"With a confidence of {SURE} or more", "sure")
    for counted in ("findings", *Rule):
        row(f"{counted} per 1,000 lines", lambda n, key=counted: f"{1000 * n[key] / n['lines']:.2f}")
    for fault in FAULTS:
        share(f"Found: {fault}", fault)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="+", type=Path)
    parser.add_argument("--split", default="valid")
    parser.add_argument("--project-mb", type=float, default=0.4, help="the sample; with 0, every file")
    arguments = parser.parse_args()
    by_language, unread = defaultdict(Counter), 0
    for corpus in arguments.corpora:
        for file in sampled_files(corpus, arguments.split, arguments.project_mb):
            try:
                by_language[file.language.title].update(measure(file))
            except SourceSyntaxError:
                unread += 1
    report(by_language)
    print(f"\nLeft out: {unread} files that do not parse.")


if __name__ == "__main__":
    main()
