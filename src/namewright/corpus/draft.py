"""An output folder while it is being filled. Its files get their places only once all of them are whole."""

import shutil
from pathlib import Path
from typing import Any

from namewright.corpus import store
from namewright.corpus.journal import Journal
from namewright.corpus.manifest import SPLITS
from namewright.files import reporting

_IN_A_SPLIT = ("*.json.gz", "*.bin", "bundles/*.json.gz", ".*.part", "bundles/.*.part")
_WRITTEN = (
    "words.json.gz",
    *(f"{split}.jsonl" for split in SPLITS),
    *(f"{split}/{pattern}" for split in SPLITS for pattern in _IN_A_SPLIT),
)


class Draft:
    """A run always writes `files` from the start. What makes a second try quick is the `journal`."""

    def __init__(self, output: Path, kind: str, extractor: object = None) -> None:
        store.claim(output, kind)
        self._output, self._kind, self._folder = output, kind, output / ".draft"
        self.files = self._folder / "files"
        self.journal = Journal(self._folder / "journal", extractor)
        with reporting(output):
            shutil.rmtree(self.files, ignore_errors=True)
            self.files.mkdir(parents=True)
            self._remove(".*.part")

    def remove_earlier_result(self) -> None:
        """Whatever else the user has put into the folder stays."""
        with reporting(self._output):
            self._remove(f"{self._kind}.json", *_WRITTEN)
            for split in SPLITS:
                for folder in (self._output / split / "bundles", self._output / split):
                    if folder.is_dir() and not folder.is_symlink() and not any(folder.iterdir()):
                        folder.rmdir()

    def set_aside(self, name: str) -> None:
        """Takes a subfolder out of the output in one step, which deleting it would not be."""
        with reporting(self._output / name):
            if (self._output / name).exists():
                replaced = self._folder / "replaced"
                shutil.rmtree(replaced, ignore_errors=True)
                (self._output / name).rename(replaced)

    def publish(self, index: dict[str, Any]) -> None:
        with reporting(self._output):
            _move_into(self._output, self.files)
        self.discard()
        store.write_index(self._output, self._kind, index)

    def discard(self) -> None:
        with reporting(self._folder):
            shutil.rmtree(self._folder)

    def _remove(self, *patterns: str) -> None:
        for pattern in patterns:
            for path in [*self._output.glob(pattern)]:
                path.unlink()


def _move_into(target: Path, source: Path) -> None:
    for path in [*source.iterdir()]:
        if path.is_dir() and (target / path.name).is_dir():
            _move_into(target / path.name, path)
        else:
            shutil.move(path, target / path.name)
