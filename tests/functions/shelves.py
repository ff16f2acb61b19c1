"""One small program in each language, and ways to read source text."""

from pathlib import Path

import pytest

from namewright.languages.forest import Problems, SourceFile, read_forests
from namewright.languages.registry import language_of

SAMPLES = Path(__file__).parent / "samples"
each_sample = pytest.mark.parametrize(
    "sample", sorted(filter(language_of, SAMPLES.iterdir())), ids=lambda path: path.suffix
)


def source(path, text):
    return SourceFile(str(path), text.encode(), language_of(path))


def forest_of(path, text):
    problems = Problems()
    (forest,) = read_forests([source(path, text)], problems)
    assert not problems.unread
    return forest


def write_files(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return folder
