"""Naming a split's bundles as `recover` would, beside the names that their authors chose."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from namewright.corpus.bundles import Bundle, Files
from namewright.corpus.shards import Split
from namewright.features.translation import is_nameable
from namewright.languages.javascript.program import analyse
from namewright.languages.reading import read_program
from namewright.languages.renamable import Renamable
from namewright.naming import propose_names
from namewright.rewrite import choose_names
from namewright.syntax.parse import parse
from namewright.variable_models import VariableModel
from namewright.workers import Progress, no_progress


class Outcome(NamedTuple):
    project: str
    truth: str
    ranked: list[str]  # the model's first three candidates, legal or not
    given: str  # the name in the output, or "" where the renamer kept the old one
    confidence: float


def name_split(split: Split, model: VariableModel, progress: Progress = no_progress) -> list[Outcome]:
    """One outcome for every binding that is no import, with all names hidden at once."""
    outcomes = []
    for number, (project, bundle) in enumerate(zip(split.projects, split.bundles(), strict=True)):
        progress(f"naming {project}", number / len(split.projects))
        for program, truths, scored in _programs(bundle):
            hidden = np.ones(len(truths), bool) if isinstance(bundle, Bundle) else np.array(scored)
            candidates = propose_names(program.tree, program.bindings, model, hidden)
            for binding, choice in enumerate(choose_names(program, candidates)):
                if scored[binding]:
                    ranked = [name for name, _ in candidates[binding][:3]]
                    given = "" if choice.kept else choice.name
                    outcomes.append(Outcome(project, truths[binding], ranked, given, choice.confidence))
    return outcomes


def _programs(bundle: Bundle | Files) -> Iterator[tuple[Renamable, list[str], list[bool]]]:
    """Each with its bindings' true names, and whether they are scored."""
    if isinstance(bundle, Bundle):
        program = analyse(parse(bundle.code.encode()), "javascript", "script")
        yield program, *bundle.answers(program.bindings)
        return
    for path, text in bundle.texts.items():
        reading = read_program(text.encode(), bundle.language, path)
        scored = is_nameable(reading.tree, reading.bindings).tolist()
        yield reading.with_hazards(reading.find_hazards()), reading.bindings.names, scored
