"""Functions as vectors, and finding the ones that are alike."""

import hashlib
import io
import json
import zlib
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from namewright.errors import NamewrightError
from namewright.features.arrays import Hashes, mix
from namewright.files import write_atomically
from namewright.languages.forest import Forest
from namewright.predict.namers import Namer
from namewright.syntax.tree import COMMENTS, Mask, chain_ends
from namewright.targets import OnError, Place, Target, namer_from, over_functions, places, refuse
from namewright.workers import Progress, no_progress

INDEX_FORMAT_VERSION = 1
CLONE_SIMILARITY = 0.9

_SMALLEST_CLONE = 40  # tokens: below that, honest functions look alike, as getters do
_SMALLEST_RENAMED_CLONE = 50
_SHARED_BY_CLONES = 0.75  # of their pairs of tokens: vectors are as near for two ways to do one job
_COMPARED_TOGETHER = 1024


@dataclass(frozen=True)
class Embedded:
    functions: list[Place]
    vectors: NDArray[np.float32]  # a row of length 1 for each function

    def save(self, path: str | Path) -> None:
        """Writes the vectors as `.npy`, and beside them `NAME.index.json`, which says what each row is."""
        rows = ",\n".join(json.dumps(asdict(place)) for place in self.functions)
        array = io.BytesIO()
        np.save(array, self.vectors, allow_pickle=False)
        write_atomically(Path(path), array.getvalue())
        index = f'{{"format": {INDEX_FORMAT_VERSION}, "functions": [\n{rows}\n]}}\n'
        write_atomically(Path(path).with_suffix(".index.json"), index.encode())


@dataclass(frozen=True)
class Similar(Place):
    similarity: float  # the cosine of the two vectors


class _Reading(NamedTuple):
    vector: NDArray[np.float32]
    shape: bytes  # a digest of its tree, without names, literals and comments
    pairs: Hashes  # of neighbouring tokens, each once
    span: tuple[int, int]  # in tokens

    @property
    def tokens(self) -> int:
        return self.span[1] - self.span[0]


def embed(
    path: str | Path = "<input>",
    line: int | None = None,
    *,
    code: str | bytes | None = None,
    language: str | None = None,
    model: Namer | str | Path | None = None,
    jobs: int | None = 1,
    on_error: OnError = refuse,
    progress: Progress = no_progress,
) -> Embedded:
    """A vector for each function, from its code alone: its name and comments play no part."""
    found, readings = _read(
        Target.of(path, line, language, code), namer_from(model), jobs, on_error, progress
    )
    return Embedded(found, _stacked(readings))


def similar(
    query: str | Path,
    folder: str | Path,
    *,
    line: int | None = None,
    top: int = 10,
    model: Namer | str | Path | None = None,
    jobs: int | None = 1,
    on_error: OnError = refuse,
    progress: Progress = no_progress,
) -> list[Similar]:
    """The functions in `folder`, in any language, that are nearest to the one at `PATH:LINE`."""
    namer, target = namer_from(model), Target.of(query, line, None)
    if target.line is None:
        raise NamewrightError(f"{query}: name a function in it, as PATH:LINE")
    (asked, *_), (reading, *_) = _read(target, namer, 1, refuse, no_progress)
    found, readings = _read(Target(Path(folder)), namer, jobs, on_error, progress)
    cosines = _stacked(readings) @ reading.vector
    nearest = (_similar(found[one], cosines[one]) for one in np.argsort(-cosines, kind="stable")[: top + 1])
    return [one for one in nearest if not _is_same(one, asked)][:top]


def clones(
    folder: str | Path,
    *,
    min_similarity: float = CLONE_SIMILARITY,
    model: Namer | str | Path | None = None,
    jobs: int | None = 1,
    on_error: OnError = refuse,
    progress: Progress = no_progress,
) -> list[list[Similar]]:
    """Groups of likely clones, the longest functions first. Each similarity is to its group's first function.

    A function joins the earlier one that has its very shape, or else the nearest, if it is near enough
    and has much of the same text.
    """
    found, readings = _read(Target(Path(folder)), namer_from(model), jobs, on_error, progress)
    large = [one for one, reading in enumerate(readings) if reading.tokens >= _SMALLEST_CLONE]
    found, readings = [found[one] for one in large], [readings[one] for one in large]
    if not found:
        return []
    vectors = _stacked(readings)
    partner, cosine = _nearest_earlier(vectors)
    shapes: dict[bytes, int] = {}
    for one, reading in enumerate(readings):
        other = partner[one]
        is_inside = found[other].path == found[one].path and readings[other].span[1] > reading.span[0]
        twin = shapes.setdefault(reading.shape, one) if reading.tokens >= _SMALLEST_RENAMED_CLONE else one
        if (
            twin != one
            or is_inside
            or cosine[one] < min_similarity
            or not _share_text(reading, readings[other])
        ):
            partner[one] = twin
    groups: dict[int, list[Similar]] = {}
    for one, first in enumerate(chain_ends(partner).tolist()):
        groups.setdefault(first, []).append(_similar(found[one], vectors[one] @ vectors[first]))
    return [
        groups[one] for one in sorted(groups, key=lambda one: -readings[one].tokens) if len(groups[one]) > 1
    ]


def write_word_vectors(
    path: str | Path, table: Literal["tokens", "names"], model: Namer | str | Path | None = None
) -> None:
    """In word2vec's text format."""
    words, vectors = namer_from(model).word_vectors()[table]
    row = " %.5g" * vectors.shape[1]
    lines = (
        "_".join(word.split()) + row % tuple(vector.tolist())
        for word, vector in zip(words, vectors, strict=True)
    )
    write_atomically(Path(path), "\n".join([f"{len(words)} {vectors.shape[1]}", *lines, ""]).encode())


def _read(
    target: Target, model: Namer, jobs: int | None, on_error: OnError, progress: Progress
) -> tuple[list[Place], list[_Reading]]:
    pairs = [
        *over_functions(partial(_read_in, model), target, jobs=jobs, on_error=on_error, progress=progress)
    ]
    if not pairs:
        raise NamewrightError(f"{target.path}: holds no named function")
    return [place for place, _ in pairs], [reading for _, reading in pairs]


def _read_in(model: Namer, forest: Forest, chosen: Mask) -> list[tuple[Place, _Reading]]:
    vectors = model.embed(forest, chosen)
    tree, nodes = forest.tree, forest.functions.node[chosen]
    code = tree.leaves[~tree.is_kind(*COMMENTS, at=tree.leaves)]
    kinds, readings = tree.kind[code], []
    texts = np.array([*map(zlib.crc32, tree.texts(code))], np.uint32)
    pairs = mix(texts[:-1], texts[1:])
    spans = np.searchsorted(code, np.column_stack([nodes, tree.stop[nodes]])).tolist()
    for vector, (first, stop) in zip(vectors, spans, strict=True):
        shape = hashlib.blake2b(
            kinds[first:stop].tobytes(), digest_size=16, person=forest.language.name.encode()
        )
        own_pairs = np.unique(pairs[first : stop - 1])
        readings.append(_Reading(vector, shape.digest(), own_pairs, (first, stop)))
    return [*zip(places(forest, chosen), readings, strict=True)]


def _share_text(one: _Reading, other: _Reading) -> bool:
    shared = len(np.intersect1d(one.pairs, other.pairs, assume_unique=True))
    return 2 * shared >= _SHARED_BY_CLONES * (len(one.pairs) + len(other.pairs))


def _stacked(readings: list[_Reading]) -> NDArray[np.float32]:
    return np.stack([reading.vector for reading in readings])


def _nearest_earlier(vectors: NDArray[np.float32]) -> tuple[NDArray[np.int64], NDArray[np.float32]]:
    """Block by block, so that memory grows with the functions and not with their pairs."""
    partner, cosine = np.zeros(len(vectors), np.int64), np.zeros(len(vectors), np.float32)
    for first in range(0, len(vectors), _COMPARED_TOGETHER):
        rows = slice(first, first + _COMPARED_TOGETHER)
        cosines = vectors[rows] @ vectors[: rows.stop].T
        cosines[:, rows][np.triu_indices(len(cosines))] = -2
        partner[rows], cosine[rows] = cosines.argmax(1), cosines.max(1)
    return partner, cosine


def _similar(place: Place, cosine: float) -> Similar:
    return Similar(**vars(place), similarity=round(min(float(cosine), 1), 4))


def _is_same(one: Place, other: Place) -> bool:
    return (one.line, one.column) == (other.line, other.column) and Path(one.path).samefile(other.path)
