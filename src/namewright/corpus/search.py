"""A manifest from the JSON that `gh search repos` prints."""

import json
import os
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from namewright.corpus.manifest import GITHUB_NAME, LATEST
from namewright.errors import NamewrightError
from namewright.features.arrays import hash_text
from namewright.files import reporting, write_atomically
from namewright.languages.registry import find_language

_COLUMNS = ("repo", "language", "split", "commit", "licence")
_PERMISSIVE = frozenset(
    (
        "0bsd",
        "apache-2.0",
        "bsd-2-clause",
        "bsd-3-clause",
        "bsl-1.0",
        "cc0-1.0",
        "isc",
        "mit",
        "mit-0",
        "unlicense",
        "zlib",
    )
)
_SPLIT_CYCLE = ("train", "valid", "test", *["train"] * 7)


def write_manifest(
    results: bytes, origin: str, manifest: Path, *, any_licence: bool = False, may_resume: bool = False
) -> tuple[Counter[str], Counter[str]]:
    """Counts the rows by split, and the results that were left out by reason.

    With `may_resume`, the manifest may exist if it is just what this call would write.
    """
    rows: dict[str, tuple[str, str]] = {}
    dropped: Counter[str] = Counter()
    for result in _read(results, origin):
        licence = result.get("license") or {}
        key = str(licence.get("key") or "").lower() if isinstance(licence, dict) else ""
        language = find_language(str(result.get("language") or ""))
        if result.get("isFork"):
            dropped["forks"] += 1
        elif "language" in result and not language:
            dropped["in other languages"] += 1
        elif "license" in result and key not in _PERMISSIVE and not any_licence:
            dropped["without a permissive licence"] += 1
        else:
            rows[result["fullName"]] = language.name if language else "", "-".join(key.split())
    if not rows:
        reasons = "".join(f"; {count:,} {reason}" for reason, count in dropped.items())
        raise NamewrightError(f"{origin}: no repository to list{reasons}")
    splits = _splits(rows)
    lines = [
        _COLUMNS,
        *((name, language, splits[name], LATEST, key) for name, (language, key) in rows.items()),
    ]
    content = "".join("\t".join(line) + "\n" for line in lines).encode()
    with reporting(manifest):
        is_left_by_interrupted_run = may_resume and manifest.is_file() and manifest.read_bytes() == content
    if os.path.lexists(manifest) and not is_left_by_interrupted_run:
        raise NamewrightError(f"{manifest}: exists already; choose another name for the new manifest")
    write_atomically(manifest, content)
    return Counter(splits.values()), dropped


def _read(results: bytes, origin: str) -> list[dict[str, Any]]:
    try:
        found = json.loads(results)
    except (ValueError, RecursionError) as error:
        raise NamewrightError(f"{origin}: not JSON: {error}") from error
    if not isinstance(found, list) or not all(isinstance(one, dict) and "fullName" in one for one in found):
        raise NamewrightError(
            f"{origin}: not what `gh search repos --json fullName,language,license,isFork` prints"
        )
    if bad := next((one for one in found if not GITHUB_NAME.fullmatch(str(one["fullName"]))), None):
        raise NamewrightError(f"{origin}: {bad['fullName']!r} is no owner/name")
    return found


def _splits(names: Iterable[str]) -> dict[str, str]:
    """One owner in ten goes to valid and one to test. They are counted off, so a short list has all three."""
    owner_of = {name: name.partition("/")[0].lower() for name in names}
    owners = sorted(set(owner_of.values()), key=lambda owner: (hash_text(owner), owner))
    split_of = {owner: _SPLIT_CYCLE[rank % len(_SPLIT_CYCLE)] for rank, owner in enumerate(owners)}
    return {name: split_of[owner] for name, owner in owner_of.items()}


def pin(manifest: Path, commits: dict[str, str]) -> None:
    """Puts the commits that were read into a manifest that `write_manifest` wrote."""
    with reporting(manifest):
        lines = manifest.read_text(encoding="utf-8").splitlines(keepends=True)
    pinned = (line.replace(f"\t{LATEST}\t", f"\t{commits.get(line.split()[0], LATEST)}\t") for line in lines)
    write_atomically(manifest, "".join(pinned).encode())
