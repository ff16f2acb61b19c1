"""Whatever a reader is fed, it gives a usable result or a refusal that names the file."""

import numpy as np
import pytest
from fuzzing import READERS, fuzz

from namewright import NamewrightError
from namewright.interop.astminer_config import read_astminer_config
from namewright.predict import archive


@pytest.mark.parametrize("reader", READERS)
def test_damage_is_refused_or_does_no_harm(reader, tmp_path):
    accepted, refused, faults = fuzz(reader, range(READERS[reader][1]), tmp_path)
    assert faults == []
    assert accepted and refused


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('inputDir: "a\\0"', "inputDir has a character"),
        ("a: !!bool maybe", "not YAML"),
        ("a: !!int ''", "not YAML"),
    ],
)
def test_odd_yaml_is_refused(tmp_path, text, cause):
    (tmp_path / "c.yaml").write_text(text)
    with pytest.raises(NamewrightError, match=rf"c\.yaml: .*{cause}"):
        read_astminer_config(tmp_path / "c.yaml")


def open_model(path):
    with archive.open_archive(path, {"variables": 1}):
        pass


@pytest.mark.parametrize(
    ("calibration", "weight"),
    [([[0, 1]], 1.0), ([[0, 1], [0, 7]], 1.0), ([[0, np.nan], [0, 1]], 1.0), (archive.UNCALIBRATED, np.nan)],
)
def test_no_model_may_give_confidences_that_are_not_shares(tmp_path, calibration, weight):
    archive.save_archive(
        tmp_path / "m", {"extractor": 1, "calibration": calibration}, {"w": np.array([weight])}
    )
    with pytest.raises(NamewrightError, match="m: damaged"):
        open_model(tmp_path / "m")


def test_a_model_is_measured_before_it_is_unpacked(tmp_path, monkeypatch):
    monkeypatch.setattr(archive, "MAX_MODEL_BYTES", 2**20)
    with (tmp_path / "m").open("wb") as stream:
        np.savez_compressed(stream, header=np.zeros(2**20, np.uint8))
    with pytest.raises(NamewrightError, match="m: larger than the limit of 1 MiB"):
        open_model(tmp_path / "m")
