"""`train` under a real torchrun, with two ranks on loopback."""

import os
import re
from pathlib import Path

import numpy as np
import psutil
import pytest
from processes import listening_hosts, running, wait_until
from tools import require_train_extra

from namewright import NamewrightError, load_function_model
from namewright.corpus.feed import Feed
from namewright.corpus.functions import extract_functions
from namewright.corpus.paths import extract_paths
from namewright.interop.writers import Storage
from namewright.mining.settings import Mining

HERE = Path(__file__).parent
# The batches are odd, so that the ranks' shares differ.
SETTINGS = {
    "variables": {"width": 16, "edge_width": 16, "layers": 1, "windows_per_step": 3, "epochs": 3},
    "functions": {"width": 16, "hidden_width": 16, "layers": 1, "batch_size": 15, "epochs": 0.2},
    "paths": {"width": 16, "dropout": 0, "batch_size": 15, "epochs": 0.3},
}


def torchrun(*arguments):
    return running(HERE / "loopback_torchrun.py", "--nproc-per-node", 2, *arguments)


@pytest.fixture(scope="module")
def data(dataset, tmp_path_factory):
    folder, feed = tmp_path_factory.mktemp("ranks"), Feed(dataset.parent / "corpus")
    (folder / "variables").symlink_to(dataset)
    extract_functions(feed, folder / "functions", jobs=1)
    extract_paths(feed, folder / "paths", Mining(), Storage(), jobs=1)
    for name, settings in SETTINGS.items():
        (folder / f"{name}.toml").write_text("".join(f"{key} = {value}\n" for key, value in settings.items()))
    return folder


@pytest.fixture(scope="module")
def checkpoint(data):
    from safetensors.numpy import load_file

    with torchrun(HERE / "train_on_ranks.py", *(data / name for name in SETTINGS)) as process:
        errors = process.communicate(timeout=300)[1]
    assert process.returncode == 0, errors
    assert not (data / "rank1").exists()
    return lambda name: load_file(data / "rank0" / f"{name}.checkpoint")


@pytest.mark.parametrize("model", SETTINGS)
def test_two_ranks_follow_the_gradients_of_one_process(model, checkpoint):
    spread, alone = checkpoint(f"{model}-spread"), checkpoint(f"{model}-alone")
    assert spread.keys() == alone.keys()
    for moment in ("exp_avg", "momentum_buffer"):  # the running means of AdamW's and Muon's gradients
        one, two = (
            np.concatenate([state[key].ravel() for key in alone if key.endswith(moment)])
            for state in (alone, spread)
        )
        assert np.linalg.norm(two - one) < 0.01 * np.linalg.norm(one)


def test_resumed_ranks_end_exactly_where_unbroken_ones_do(checkpoint):
    np.testing.assert_equal(checkpoint("paths-resumed"), checkpoint("paths-spread"))


def test_a_killed_rank_ends_the_run_and_the_same_command_finishes_it(data, tmp_path):
    output = tmp_path / "my.model"
    options = ("--config", data / "paths.toml", "--epochs", 5, "--device", "cpu")
    command = ("-m", "namewright", "train", data / "paths", "-o", output, *options)
    with torchrun(*command) as process:
        wait_until(lambda: (tmp_path / "my.model.checkpoint").exists() or process.poll() is not None)
        ranks = {child.environ()["RANK"]: child for child in psutil.Process(process.pid).children()}
        ranks["1"].suspend()
        assert listening_hosts(process.pid, *(rank.pid for rank in ranks.values())) == {"127.0.0.1"}
        ranks["1"].kill()
        errors = process.communicate(timeout=60)[1]
    assert process.returncode != 0
    assert re.search("namewright: error: .* has stopped; the same command goes on", errors), errors
    assert "namewright/training" not in errors  # torchrun prints a traceback of its own
    assert not output.exists()

    with torchrun(*command) as process:
        errors = process.communicate(timeout=300)[1]
    assert process.returncode == 0, errors
    assert errors.count("validation word F1") == 1
    assert [*tmp_path.glob("[!.]*")] == [output]
    assert load_function_model(output).provenance["settings"]["epochs"] == 5


@pytest.mark.parametrize(
    ("command", "what"),
    [
        (("train", "crf", "graphs.jsonl"), "the CRF"),
        (("experiment", "graphs.jsonl", "--corpus", "absent"), "`experiment`"),
    ],
)
def test_what_cannot_be_spread_is_left_to_the_first_rank(command, what, tmp_path):
    (tmp_path / "graphs.jsonl").write_text("{")

    def run(rank):
        place = {"TORCHELASTIC_RUN_ID": "none", "WORLD_SIZE": "2", "RANK": rank, "LOCAL_RANK": rank}
        with running("-m", "namewright", *command, "-o", "out", cwd=tmp_path, env=os.environ | place) as one:
            return one.stderr.readline() or one.wait()

    assert run("1") == 0
    assert f"cannot spread {what}, so rank 0 works alone" in run("0")


def test_each_rank_takes_the_gpu_of_its_local_rank(monkeypatch):
    require_train_extra()
    import torch

    from namewright.training.device import choose_device

    taken = []
    for name, fake in {
        "is_available": lambda: True,
        "device_count": lambda: 2,
        "set_device": taken.append,
    }.items():
        monkeypatch.setattr(torch.cuda, name, fake)
    monkeypatch.setattr(torch, "set_flush_denormal", bool)
    for name, value in {"RANK": "5", "WORLD_SIZE": "8", "LOCAL_RANK": "1"}.items():
        monkeypatch.setenv(name, value)
    assert choose_device("auto") == torch.device("cuda")
    monkeypatch.setenv("TORCHELASTIC_RUN_ID", "none")
    assert (choose_device("auto"), taken) == (torch.device("cuda", 1), [1])
    monkeypatch.setenv("LOCAL_RANK", "2")
    with pytest.raises(NamewrightError, match="a GPU of its own"):
        choose_device("auto")


def test_more_ranks_than_a_batch_has_parts_are_refused():
    require_train_extra()
    from namewright.training.ranks import Ranks

    with pytest.raises(NamewrightError, match="divides into 3 at most"):
        Ranks(0, 4).mean_loss(np.mean, np.arange(3))
