"""A model file: an ONNX network, its vocabulary and its calibration, in one NumPy archive without pickles."""

import io
import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from namewright.errors import NamewrightError
from namewright.features.graph import EXTRACTOR_VERSION
from namewright.features.labels import WORD_SLOTS
from namewright.features.words import FORM_COUNT
from namewright.files import reporting, write_atomically
from namewright.predict.vocabulary import MENTION_CHANNELS, Table, Vocabulary

FORMAT_VERSION = 1
DEFAULT_MODEL = Path(__file__).parent.parent / "models" / "javascript-variables.model"
_TABLES = ("paths", "labels", "words")


@dataclass(frozen=True)
class Model:
    network: bytes
    vocabulary: Vocabulary
    # Points of a rising curve from the network's probability to the share of names that are then right.
    calibration: Sequence[Sequence[float]] = ((0.0, 1.0), (0.0, 1.0))
    provenance: dict[str, Any] = field(default_factory=dict)

    @cached_property
    def session(self) -> onnxruntime.InferenceSession:
        options = onnxruntime.SessionOptions()
        # Windows run side by side on one thread each, so the output does not depend on the number of cores.
        options.intra_op_num_threads = 1
        options.log_severity_level = 4
        options.enable_mem_pattern = False  # no two windows have the same shapes
        return onnxruntime.InferenceSession(self.network, options, providers=["CPUExecutionProvider"])

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        """A session cannot travel to a worker process; the worker opens its own."""
        return Model, (self.network, self.vocabulary, self.calibration, self.provenance)

    def calibrated(self, probability: NDArray[np.floating]) -> NDArray[np.float64]:
        raw, observed = self.calibration
        return np.asarray(np.interp(probability, raw, observed))

    def save(self, path: Path) -> None:
        header = {
            "format": FORMAT_VERSION,
            "extractor": EXTRACTOR_VERSION,
            "names": self.vocabulary.spellings,
            "calibration": self.calibration,
            "provenance": self.provenance,
        }
        blobs = {"header": json.dumps(header).encode(), "network": self.network}
        arrays: dict[str, Any] = {name: np.frombuffer(blob, np.uint8) for name, blob in blobs.items()}
        arrays.update((name, getattr(self.vocabulary, name).hashes) for name in _TABLES)
        archive = io.BytesIO()
        np.savez(archive, allow_pickle=False, **arrays)
        write_atomically(path, archive.getvalue())


def load_model(path: str | Path) -> Model:
    """Reads a file that `namewright train` wrote. Nothing in it is run as code."""
    with reporting(path), Path(path).open("rb") as stream:
        try:
            archive = np.load(stream, allow_pickle=False)
            header = json.loads(archive["header"].tobytes())
            for part, supported in (("format", FORMAT_VERSION), ("extractor", EXTRACTOR_VERSION)):
                if header[part] != supported:
                    raise NamewrightError(
                        f"{path}: needs {part} {header[part]}, and this namewright has {supported}"
                    )
            paths, labels, words = (Table(archive[name]) for name in _TABLES)
            vocabulary = Vocabulary(paths, labels, words, header["names"])
            model = Model(
                archive["network"].tobytes(), vocabulary, header["calibration"], header["provenance"]
            )
            _try_out(model)
        except NamewrightError:
            raise
        except Exception as error:  # zipfile, NumPy and onnxruntime share no narrower class
            raise NamewrightError(f"{path}: damaged, or not a namewright model") from error
    return model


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
    return load_model(DEFAULT_MODEL)
