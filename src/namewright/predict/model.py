"""The variable model: an ONNX network, its vocabulary and its calibration."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from namewright.features.graph import EXTRACTOR_VERSION
from namewright.features.labels import WORD_SLOTS
from namewright.features.words import FORM_COUNT
from namewright.predict import archive
from namewright.predict.vocabulary import MENTION_CHANNELS, Table, Vocabulary

DEFAULT_MODEL = archive.SHIPPED / "variables.model"
_TABLES = ("paths", "labels", "words")


@dataclass(frozen=True)
class Model:
    network: bytes
    vocabulary: Vocabulary
    calibration: archive.Calibration = archive.UNCALIBRATED
    provenance: dict[str, Any] = field(default_factory=dict)

    @cached_property
    def session(self) -> onnxruntime.InferenceSession:
        return archive.open_session(self.network)

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return archive.without_caches(self)

    def calibrated(self, probability: NDArray[np.floating]) -> NDArray[np.float64]:
        return archive.calibrated(probability, self.calibration)

    def parts(self) -> tuple[dict[str, Any], dict[str, NDArray[Any]]]:
        header = {
            "names": self.vocabulary.spellings,
            "affixes": self.vocabulary.affixes,
            "calibration": self.calibration,
            "provenance": self.provenance,
        }
        tables = {name: getattr(self.vocabulary, name).hashes for name in _TABLES}
        return header, {"network": np.frombuffer(self.network, np.uint8), **tables}

    @classmethod
    def from_parts(cls, header: Mapping[str, Any], arrays: Mapping[str, NDArray[Any]]) -> Self:
        paths, labels, words = (Table(arrays[name]) for name in _TABLES)
        vocabulary = Vocabulary(paths, labels, words, header["names"], header.get("affixes", []))
        model = cls(arrays["network"].tobytes(), vocabulary, header["calibration"], header["provenance"])
        _try_out(model)
        return model

    def save(self, path: Path) -> None:
        header, arrays = self.parts()
        archive.save_archive(path, {"extractor": EXTRACTOR_VERSION, **header}, arrays)


def load_attention_model(path: str | Path) -> Model:
    with archive.open_archive(path, {"variables": EXTRACTOR_VERSION}) as parts:
        return Model.from_parts(*parts)


def _try_out(model: Model) -> None:
    """Runs the network on each table's last entry, so that parts which do not fit together fail at once."""
    vocabulary = model.vocabulary
    ids = [
        len(vocabulary.labels),
        *[len(vocabulary.words)] * WORD_SLOTS,
        *[len(vocabulary.names)] * FORM_COUNT,
    ]
    node = np.array([[1, *ids]]) - 1
    last_ids = {"paths": len(vocabulary.paths) - 1, "labels": node, "variables": node}
    feed = {}
    for given in model.session.get_inputs():
        shape = [size if isinstance(size, int) else 1 for size in given.shape]
        feed[given.name] = np.full(shape, last_ids.get(given.name, 0), np.int64)
    feed["mentions"] = np.zeros((1, MENTION_CHANNELS, len(vocabulary.names)), np.float32)
    model.calibrated(model.session.run(None, feed)[0])


@cache
def default_model() -> Model:
    return load_attention_model(DEFAULT_MODEL)
