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
from namewright.files import reporting, write_atomically
from namewright.predict.vocabulary import Vocabulary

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
        return onnxruntime.InferenceSession(self.network, options, providers=["CPUExecutionProvider"])

    def calibrated(self, probability: NDArray[np.floating]) -> NDArray[np.float64]:
        raw, observed = self.calibration
        return np.interp(probability, raw, observed)

    def save(self, path: Path) -> None:
        header = {
            "format": FORMAT_VERSION,
            "extractor": EXTRACTOR_VERSION,
            "names": self.vocabulary.names,
            "calibration": self.calibration,
            "provenance": self.provenance,
        }
        blobs = {"header": json.dumps(header).encode(), "network": self.network}
        arrays: dict[str, Any] = {name: np.frombuffer(blob, np.uint8) for name, blob in blobs.items()}
        arrays.update((name, getattr(self.vocabulary, name)) for name in _TABLES)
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
            paths, labels, words = (archive[name] for name in _TABLES)
            vocabulary = Vocabulary(paths, labels, words, header["names"])
            model = Model(
                archive["network"].tobytes(), vocabulary, header["calibration"], header["provenance"]
            )
            model.session.get_inputs()
        except NamewrightError:
            raise
        except Exception as error:  # zipfile, NumPy and onnxruntime share no narrower class
            raise NamewrightError(f"{path}: damaged, or not a namewright model") from error
    return model


@cache
def default_model() -> Model:
    return load_model(DEFAULT_MODEL)
