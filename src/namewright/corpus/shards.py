"""A dataset on disk: for each split, every bundle's graph in one flat file per array, read by memory map."""

from collections.abc import Iterator
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from namewright.corpus import store
from namewright.corpus.bundles import Bundle, Files
from namewright.errors import NamewrightError
from namewright.features.arrays import Hashes
from namewright.features.graph import EXTRACTOR_VERSION, Graph
from namewright.languages.registry import language_named
from namewright.syntax.tree import Mask


@dataclass(frozen=True)
class Example:
    graph: Graph
    answers: Hashes  # [binding]: the description of its true name
    scored: Mask

    def arrays(self) -> dict[str, NDArray[Any]]:
        graph = {field.name: getattr(self.graph, field.name) for field in fields(Graph)}
        return {**graph, "answers": self.answers, "scored": self.scored}


class SplitWriter:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.index: dict[str, Any] = {"arrays": {}, "bundles": []}

    def add(self, project: str, bundle: Bundle | Files, example: Example) -> None:
        number = len(self.index["bundles"])
        store.write_compressed(self._folder / "bundles" / f"{number}.json.gz", vars(bundle))
        store.append_arrays(self._folder, example.arrays(), self.index["arrays"])
        rows = {name: len(array) for name, array in example.arrays().items()}
        self.index["bundles"].append({"project": project, "language": bundle.language, "rows": rows})


class Split:
    """One split of a dataset. TypeScript counts as JavaScript, and no language means all."""

    def __init__(self, dataset: Path, name: str, language: str | None = None) -> None:
        index = store.read_index(dataset, "dataset")
        self._folder, self._extractor = dataset / name, index["extractor"]
        self._index = index["splits"].get(name)
        if not self._index:
            raise NamewrightError(f"{dataset}: has no {name} split")
        languages = [bundle.get("language", Bundle.language) for bundle in self._index["bundles"]]
        self._numbers = [number for number, own in enumerate(languages) if language in (own, None)]
        if not self._numbers:
            raise NamewrightError(f"{dataset}: its {name} split has no {language}")
        self.projects: list[str] = [self._index["bundles"][number]["project"] for number in self._numbers]
        self.languages: list[str] = [languages[number] for number in self._numbers]

    @classmethod
    def of_one_language(cls, dataset: Path, name: str, spelling: str | None = None) -> Self:
        """By default JavaScript, or else the split's first language."""
        if spelling:
            return cls(dataset, name, language_named(spelling).name.replace("typescript", Bundle.language))
        languages = cls(dataset, name).languages
        return cls(dataset, name, Bundle.language if Bundle.language in languages else languages[0])

    def bundles(self) -> Iterator[Bundle | Files]:
        for number in self._numbers:
            parts = store.read_json(self._folder / "bundles" / f"{number}.json.gz")
            yield Files(**parts) if "texts" in parts else Bundle(**parts)

    def examples(self) -> list[Example]:
        if self._extractor != EXTRACTOR_VERSION:
            raise NamewrightError(
                f"{self._folder.parent}: made by another extractor; run `namewright extract` again"
            )
        pieces = {name: self._pieces(name) for name in self._index["arrays"]}
        answers, scored = pieces.pop("answers"), pieces.pop("scored")
        graphs = (
            Graph(**dict(zip(pieces, arrays, strict=True))) for arrays in zip(*pieces.values(), strict=True)
        )
        examples = [Example(*parts) for parts in zip(graphs, answers, scored, strict=True)]
        return [examples[number] for number in self._numbers]

    def _pieces(self, name: str) -> list[NDArray[Any]]:
        ends = np.cumsum([bundle["rows"][name] for bundle in self._index["bundles"]])
        layout = {**self._index["arrays"][name], "rows": ends[-1]}
        return np.split(store.map_array(self._folder, name, layout), ends[:-1])
