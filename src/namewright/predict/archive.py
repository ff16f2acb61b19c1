"""Every model file is a JSON header, ONNX networks and arrays, in a NumPy archive without pickles."""

import io
import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import fields
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from namewright.errors import NamewrightError, OutOfMemory, is_out_of_memory
from namewright.files import reporting, too_large, write_atomically

FORMAT_VERSION = 1
MAX_MODEL_BYTES = 4 * 2**30  # unpacked
SHIPPED = Path(__file__).parent.parent / "models"

# Points of a rising curve from a network's probability to the share of names that are then right.
Calibration = Sequence[Sequence[float]]
UNCALIBRATED = ((0.0, 1.0), (0.0, 1.0))


class Embeddings(NamedTuple):
    """Rows of 8-bit numbers, each with its scale."""

    steps: NDArray[np.int8]
    scales: NDArray[np.float32]

    @classmethod
    def of(cls, table: NDArray[np.float32]) -> Self:
        scales = np.maximum(np.abs(table).max(1, keepdims=True) / 127, 1e-12).astype(np.float32)
        return cls(np.rint(table / scales).astype(np.int8), scales)

    @classmethod
    def stored(cls, arrays: Mapping[str, NDArray[Any]], name: str) -> Self:
        return cls(arrays[name], arrays[f"{name}.scales"])

    def arrays(self, name: str) -> dict[str, NDArray[Any]]:
        return {name: self.steps, f"{name}.scales": self.scales}

    def rows(self, ids: NDArray[Any] | slice = slice(None)) -> NDArray[np.float32]:
        return self.steps[ids] * self.scales[ids]


def save_archive(path: Path, header: dict[str, Any], parts: Mapping[str, bytes | NDArray[Any]]) -> None:
    members = {"header": json.dumps({"format": FORMAT_VERSION, **header}).encode(), **parts}
    arrays: dict[str, Any] = {
        name: np.frombuffer(part, np.uint8) if isinstance(part, bytes) else part
        for name, part in members.items()
    }
    archive = io.BytesIO()
    np.savez(archive, allow_pickle=False, **arrays)
    write_atomically(path, archive.getvalue())


@contextmanager
def open_archive(
    path: str | Path, extractors: Mapping[str, int]
) -> Iterator[tuple[dict[str, Any], Mapping[str, NDArray[Any]]]]:
    """`extractors` has the version for each kind of model that is wanted. Any failure inside means damage."""
    with reporting(path), Path(path).open("rb") as stream:
        try:
            arrays = np.load(stream, allow_pickle=False)
            if sum(member.file_size for member in arrays.zip.infolist()) > MAX_MODEL_BYTES:
                raise NamewrightError(f"{path}: {too_large(MAX_MODEL_BYTES)}")
            header = json.loads(arrays["header"].tobytes())
            _require(path, header, "format", FORMAT_VERSION)
            if (kind := header.setdefault("kind", "variables")) not in extractors:
                raise NamewrightError(
                    f"{path}: is a {kind} model, and this needs a {' or '.join(extractors)} model"
                )
            _require(path, header, "extractor", extractors[kind])
            _check_calibration(header.get("calibration", UNCALIBRATED))
            yield header, {name: _without_nan(arrays[name]) for name in arrays}
        except NamewrightError as error:
            if str(error).startswith(f"{path}: "):
                raise
            raise NamewrightError(f"{path}: {error}") from error
        except Exception as error:  # zipfile, NumPy and onnxruntime share no narrower class
            if is_out_of_memory(error):
                raise OutOfMemory(f"{path}: out of memory while it was read") from error
            raise NamewrightError(f"{path}: damaged, or not a namewright model") from error


def _require(path: str | Path, header: dict[str, Any], part: str, supported: int) -> None:
    if header[part] != supported:
        raise NamewrightError(f"{path}: needs {part} {header[part]}, and this namewright has {supported}")


def _check_calibration(calibration: Calibration) -> None:
    raw, observed = np.array(calibration, np.float64)
    if not (raw.ndim == 1 and len(raw) and np.isfinite(raw).all() and (abs(observed - 0.5) <= 0.5).all()):
        raise ValueError("the calibration is no curve of shares")


def _without_nan(array: NDArray[Any]) -> NDArray[Any]:
    if array.dtype.kind == "f" and np.isnan(array).any():
        raise ValueError("a weight is not a number")
    return array


def open_session(network: bytes) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    # Batches run side by side on one thread each, so the output does not depend on the number of cores.
    options.intra_op_num_threads = 1
    options.log_severity_level = 4
    options.enable_mem_pattern = False  # no two batches have the same shapes
    return onnxruntime.InferenceSession(network, options, providers=["CPUExecutionProvider"])


def without_caches(model: Any) -> tuple[type, tuple[object, ...]]:
    """For `__reduce__`: a session cannot travel to a worker process, so the worker opens its own."""
    return type(model), tuple(getattr(model, part.name) for part in fields(model))


def calibrated(probability: NDArray[np.floating], calibration: Calibration) -> NDArray[np.float64]:
    raw, observed = calibration
    return np.asarray(np.interp(probability, raw, observed))
