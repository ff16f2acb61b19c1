"""Random damage to bytes, to JSON and to archives of arrays."""

import copy
import io
import json
from random import Random
from typing import Any

import numpy as np

_ODD_BYTES = (
    *(
        b"\0",
        b"\xff",
        b"\xef\xbb\xbf",
        b"\r",
        b"\n",
        b" ",
        b",",
        b";",
        b"|",
        b'"',
        b"\\",
        b"-",
        b"/",
        b"`",
        b"*",
    ),
    *(
        b"(",
        b")",
        b"{",
        b"}",
        b"99999999",
        b"9" * 5000,
        b"[" * 5000,
        b"\xe2\x80\xa8",
        "٣".encode(),
        b"\\ud800",
        b"!!bool ",
    ),
)
_ODD_VALUES = (
    *(None, True, 0, -1, 7, 2**31, 2**63, 10**30, 0.5, float("nan"), float("inf")),
    *("", "a", "class", "a b", "\0", "\ud800", "é", "1:1", "a" * 5000, [], [[]], [None], ["a"], {}, {"a": 1}),
)


def damaged_bytes(content: bytes, chance: Random) -> bytes:
    for _ in range(chance.choice([1, 1, 2, 5])):
        # Headers and tables of contents lie at the ends.
        size = len(content)
        at = chance.choice(
            [chance.randint(0, size)] * 4 + [chance.randint(0, 99), size - chance.randint(0, 99)]
        )
        other = chance.randint(0, size)
        inserted = chance.choice(
            [b"", chance.randbytes(1), chance.choice(_ODD_BYTES), content[other : other + 20]]
        )
        removed = chance.choice([0, 0, 1, len(inserted), len(inserted), 20, size])
        content = content[:at] + inserted + content[at + removed :]
    return content


def damaged_value(value: Any, chance: Random) -> Any:
    """One part of a JSON value is replaced, dropped or repeated."""
    if isinstance(value, str) and chance.random() < 0.7:
        return damaged_bytes(value.encode(), chance).decode(errors="replace")
    if not value or not isinstance(value, dict | list) or chance.random() < 0.1:
        return chance.choice(_ODD_VALUES)
    value = copy.copy(value)
    key = chance.choice([*value] if isinstance(value, dict) else range(len(value)))
    if (roll := chance.random()) < 0.1:
        del value[key]
    elif roll < 0.2 and isinstance(value, list):
        value.append(value[key])
    else:
        value[key] = damaged_value(value[key], chance)
    return value


def damaged_json(content: bytes, chance: Random) -> bytes:
    if chance.random() < 0.2:
        return damaged_bytes(content, chance)
    return json.dumps(damaged_value(json.loads(content), chance)).encode()


def damaged_archive(content: bytes, chance: Random) -> bytes:
    """Most keep valid checksums, or nothing but those would be tested."""
    if (roll := chance.random()) < 0.15:
        return damaged_bytes(content, chance)
    arrays = dict(np.load(io.BytesIO(content)))
    if roll < 0.6:
        arrays["header"] = np.frombuffer(damaged_json(arrays["header"].tobytes(), chance), np.uint8)
    else:
        name = chance.choice([name for name in arrays if name != "header"])
        arrays[name] = _damaged_array(arrays[name], chance)
    archive = io.BytesIO()
    np.savez(archive, **arrays)
    return archive.getvalue()


def _damaged_array(array: np.ndarray, chance: Random) -> np.ndarray:
    spoiled = array.copy()
    spoiled.flat[chance.randrange(array.size)] = np.nan if array.dtype.kind == "f" else ~array.flat[0]
    return chance.choice(
        [
            *(spoiled, spoiled, array[1:], array[:0], array[::-1], array[None], array.flat[0], array * 0),
            *(np.concatenate([array, array[-1:]]), array.astype(np.float64), array.astype(np.int16)),
        ]
    )
