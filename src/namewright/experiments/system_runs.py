"""Training and measuring a recipe's systems. Whatever an earlier run made from the same inputs is reused."""

from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from namewright.corpus import store
from namewright.corpus.extract import Extraction, Selection, extract_dataset
from namewright.corpus.manifest import SplitBy
from namewright.evaluation.graphs import answers, score_answers
from namewright.experiments.folder import Folder
from namewright.features.arrays import Integers
from namewright.features.graph import EXTRACTOR_VERSION
from namewright.systems.assembly import Assembly
from namewright.systems.recipes import RecipeFile
from namewright.systems.specs import Recipe, needed
from namewright.training.material import Material
from namewright.training.workshop import Workshop
from namewright.workers import Progress


class Measurement(NamedTuple):
    """On the test split. Times are CPU seconds, with those of all systems that this one draws on."""

    scores: dict[str, Any]
    ranks: Integers  # [node]: of the true name
    training_seconds: float
    inference_seconds: float


class SystemRunner:
    def __init__(self, corpus: Path, output: Path, device: str, jobs: int | None, progress: Progress) -> None:
        self._corpus, self._device, self._jobs, self._progress = corpus, device, jobs, progress
        self._folder = Folder(corpus, output, EXTRACTOR_VERSION)
        self._workshops: dict[Selection, Workshop] = {}  # the latest alone, since it holds all its graphs

    def measure(self, file: RecipeFile, split_by: SplitBy) -> dict[str, Measurement]:
        workshop, recipe = self._workshop(Selection(file.project_mb or None, split_by)), file.systems
        found = {name: self._result(workshop, recipe, name) for name in recipe}
        return {
            name: Measurement(
                own["test"],
                np.array(own["ranks"]),
                own["training_seconds"],
                sum(found[other]["ranking_seconds"] for other in needed(recipe, [name])),
            )
            for name, own in found.items()
        }

    def _workshop(self, selection: Selection) -> Workshop:
        if selection not in self._workshops:
            chosen = {"project_megabytes": selection.project_megabytes, "split_by": selection.split_by}
            data = self._folder.place("datasets", chosen)
            if not (data / "dataset.json").exists():
                extract_dataset(Extraction(self._corpus, selection, None, self._jobs, self._progress), data)
            systems = self._folder.place("systems", chosen)
            self._workshops = {selection: Workshop(Material(data), systems, self._device, self._progress)}
        return self._workshops[selection]

    def _result(self, workshop: Workshop, recipe: Recipe, name: str) -> Any:
        path = self._folder.place("results", workshop.identity(recipe, name)).with_suffix(".json.gz")
        if not path.exists():
            cases = workshop.cases(recipe, [name], "test")
            model = Assembly({**cases[0].systems}, workshop.material.front_end)
            found = [one for case in cases for one in answers(model, case.graph, case[name])]
            result = {
                "test": asdict(score_answers(found)),
                "ranks": [one.rank for one in found],
                "training_seconds": sum(model.last.facts["seconds"].values()),
                "ranking_seconds": workshop.ranking_seconds(recipe, name, "test"),
            }
            store.write_compressed(path, result)
        return store.read_json(path)
