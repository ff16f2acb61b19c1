"""Finding files that are copies of each other, or nearly."""

import zlib
from collections.abc import Iterable

from datasketch import LeanMinHash, MinHash, MinHashLSH

_PERMUTATIONS = 64
_SIMILARITY = 0.7  # Jaccard, over the sets of lines
_BOILERPLATE = (b"//", b"/*", b"*", b"#", b"importjava", b"usingSystem")


def _lines(text: str) -> set[bytes]:
    """Without layout, and without the comments and imports that make all of a project's files start alike."""
    squeezed = text.encode().translate(None, b" \t\r;'\"").split(b"\n")
    lines = {line for line in squeezed if len(line) > 5 and not line.startswith(_BOILERPLATE)}
    return lines or {b"".join(squeezed)}


def sketch(texts: Iterable[str]) -> list[LeanMinHash]:
    sketches = MinHash.generator(map(_lines, texts), num_perm=_PERMUTATIONS, hashfunc=zlib.crc32)
    return [LeanMinHash(one) for one in sketches]


class SeenFiles:
    def __init__(self) -> None:
        self._index = MinHashLSH(threshold=_SIMILARITY, num_perm=_PERMUTATIONS)
        self._sketches: list[LeanMinHash] = []

    def admit(self, candidate: LeanMinHash) -> bool:
        """Remembers the file, unless it resembles an earlier one."""
        if any(candidate.jaccard(self._sketches[key]) >= _SIMILARITY for key in self._index.query(candidate)):
            return False
        self._index.insert(len(self._sketches), candidate, check_duplication=False)
        self._sketches.append(candidate)
        return True
