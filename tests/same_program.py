"""Asks a parser and scope analysis that are not ours whether only layout and local names have changed."""

import json
import subprocess
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

_SOURCE_TYPES = {".mjs": "module", ".cjs": "commonjs"}


class Verdict(NamedTuple):
    valid: bool  # the original
    difference: str | None


def compare_files(pairs: Iterable[tuple[Path, Path]]) -> list[Verdict]:
    """A missing second file counts as a difference, if the first is valid."""
    request = [
        {
            "before": str(before),
            "after": after.exists() and str(after),
            "type": _SOURCE_TYPES.get(before.suffix),
        }
        for before, after in pairs
    ]
    command = ["node", Path(__file__).with_suffix(".mjs")]
    return [
        Verdict(**one)
        for one in json.loads(subprocess.check_output(command, input=json.dumps(request).encode()))
    ]
