import io
import json
import pickle
from pathlib import Path

import numpy as np
import pytest
from tools import EXAMPLE

from namewright import NamewrightError, load_model, recover
from namewright.predict.model import DEFAULT_MODEL
from namewright.predict.vocabulary import NOTHING, UNKNOWN, Table

SHIPPED = DEFAULT_MODEL.read_bytes()


def altered(header=None, **arrays):
    parts = dict(np.load(io.BytesIO(SHIPPED)))
    text = json.dumps(json.loads(parts["header"].tobytes()) | (header or {}))
    archive = io.BytesIO()
    np.savez(archive, **parts | {"header": np.frombuffer(text.encode(), np.uint8)} | arrays)
    return archive.getvalue()


DAMAGE = {
    "empty": lambda: b"",
    "cut short": lambda: SHIPPED[:-1000],
    "one byte flipped": lambda: SHIPPED[:2_000_000] + bytes([SHIPPED[2_000_000] ^ 1]) + SHIPPED[2_000_001:],
    "no network": lambda: altered(network=np.zeros(9, np.uint8)),
    "another vocabulary": lambda: altered({"names": ["a"]}),
    "tables too long": lambda: altered(words=np.arange(1, 2**32 - 1, 9973, np.uint32)),
    "no calibration": lambda: altered({"calibration": [[0, 1], [0]]}),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_model_is_refused(tmp_path, damage):
    (tmp_path / "my.model").write_bytes(DAMAGE[damage]())
    with pytest.raises(NamewrightError, match=r"my\.model: damaged"):
        load_model(tmp_path / "my.model")


@pytest.mark.parametrize("part", ["format", "extractor"])
def test_a_model_of_a_later_version_says_so(tmp_path, part):
    (tmp_path / "my.model").write_bytes(altered({part: 99}))
    with pytest.raises(NamewrightError, match=f"needs {part} 99"):
        load_model(tmp_path / "my.model")


def test_loading_runs_no_code(tmp_path):
    class Payload:
        def __reduce__(self):
            return Path.touch, (tmp_path / "ran",)

    for content in (pickle.dumps(Payload()), altered(words=np.array([Payload()], object))):
        (tmp_path / "my.model").write_bytes(content)
        with pytest.raises(NamewrightError):
            load_model(tmp_path / "my.model")
    assert not (tmp_path / "ran").exists()


def test_a_saved_model_gives_the_same_names(tmp_path):
    load_model(DEFAULT_MODEL).save(tmp_path / "copy.model")
    assert recover(EXAMPLE, model=tmp_path / "copy.model").names == recover(EXAMPLE).names


def test_a_model_without_affixes_as_0_3_0_trained_it_still_names():
    model = Path(__file__).parent / "released" / "variables-0.3.0.model"
    code = "exports.a=function(t,e){const n=t.speed,r=t.color||1;e(n+r,n*r)}"
    assert [name.new for name in recover(code, model=model).names] == [
        "options",
        "callback",
        "speed",
        "color",
    ]


def test_a_table_finds_exactly_its_own_hashes():
    random = np.random.default_rng(0)
    hashes = np.unique(np.append(random.integers(1, 2**32 - 1, 50_000), [7, 8, 9, 10]).astype(np.uint32))
    table = Table(hashes[::2])
    assert table.ids(hashes[::2]).tolist() == list(range(2, len(table)))
    assert set(table.ids(hashes[1::2]).tolist()) == {UNKNOWN}
    assert table.ids(np.array([0, 2**32 - 1], np.uint32)).tolist() == [NOTHING, UNKNOWN]
