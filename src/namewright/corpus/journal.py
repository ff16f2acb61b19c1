"""Keeping each finished piece of work on disk, so that an interrupted command need not do it again."""

import hashlib
import io
import json
import pickle
import shutil
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import is_dataclass
from functools import partial
from importlib.metadata import version
from pathlib import Path
from types import FunctionType
from typing import Any

from namewright.files import reporting, write_atomically
from namewright.languages.language import Language
from namewright.workers import Crew, Item, Result, Workers, crew_for

_PLAIN_DATA = {
    ("builtins", "list"),
    ("collections", "defaultdict"),
    ("datasketch.lean_minhash", "LeanMinHash"),
    ("numpy", "dtype"),
    ("numpy", "ndarray"),
    ("numpy._core.multiarray", "_reconstruct"),
    ("numpy._core.multiarray", "scalar"),
    ("numpy._core.numeric", "_frombuffer"),
}


class Journal:
    """A result is filed under a hash of the work and of its item, so other input or options never find it."""

    def __init__(self, folder: Path, extractor: object) -> None:
        self._folder, self._versions = folder, (version("namewright"), extractor)

    def results(
        self,
        work: Callable[[Item], Result],
        items: Iterable[Item],
        jobs: Workers,
        still_holds: Callable[[Item, Result], bool] = lambda item, result: True,
    ) -> Iterator[Result]:
        """As `in_processes`. `still_holds` is for results that depend on more than their item shows."""
        own = self._folder / _fingerprint((self._versions, work))
        with reporting(self._folder):
            for other in {*self._folder.glob("*")} - {own}:
                shutil.rmtree(other)
        with crew_for(partial(_packed_result, work), jobs) as crew:

            def start(item: Item) -> Callable[[], Result]:
                entry = own / _fingerprint(item)
                if (kept := _read(entry)) is not None and still_holds(item, kept):
                    return lambda: kept
                return partial(_keep, entry, crew.start(item))

            yield from Crew(start, crew.ahead).in_order(items)


def _packed_result(work: Callable[[Item], object], item: Item) -> bytes:
    return zlib.compress(pickle.dumps(work(item), protocol=5), level=1)


def _keep(entry: Path, wait: Callable[[], bytes]) -> Any:
    write_atomically(entry, packed := wait())
    return pickle.loads(zlib.decompress(packed))


def _read(entry: Path) -> Any:
    try:
        return _DataUnpickler(io.BytesIO(zlib.decompress(entry.read_bytes()))).load()
    except Exception:  # whatever is wrong with it, the work can be done again
        return None


class _DataUnpickler(pickle.Unpickler):
    """Builds only arrays and namewright's records, since a folder may have come from someone else."""

    def find_class(self, module: str, name: str) -> Any:
        if (module, name) in _PLAIN_DATA:
            return super().find_class(module, name)
        if module.startswith("namewright.") and "." not in name:
            found = super().find_class(module, name)
            is_record = isinstance(found, type) and (is_dataclass(found) or issubclass(found, tuple))
            if is_record and found.__module__ == module:
                return found
        raise pickle.UnpicklingError(f"{module}.{name} is no plain data")


def _fingerprint(value: object) -> str:
    """Not of its pickle, whose bytes differ from one process to the next."""
    return hashlib.sha256(json.dumps(value, default=_described).encode()).hexdigest()[:32]


def _described(value: object) -> object:
    match value:
        case bytes():
            return hashlib.sha256(value).hexdigest()
        case Path():
            return str(value)
        case Language():
            return value.name
        case partial():
            return value.func, value.args, value.keywords
        case FunctionType():
            return value.__module__, value.__qualname__
    return vars(value)
