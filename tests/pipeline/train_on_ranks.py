"""Run by torchrun: trains each network for a few steps, in several ways, and leaves the checkpoints."""

import sys
from contextlib import suppress
from pathlib import Path

from namewright.training import batches, device, loop
from namewright.training.any_model import train_any_model
from namewright.training.ranks import ALONE, joined


def train(data, name, ranks, until=1.0):
    def progress(stage, done):
        if stage.startswith("training") and done >= until:
            raise KeyboardInterrupt  # which also spares the export

    with suppress(KeyboardInterrupt):
        output = data.parent / f"rank{ranks.own}" / f"{data.name}-{name}"
        train_any_model(data, output, None, data.with_suffix(".toml"), "cpu", ranks, progress)


# Without noise and in 32 bits, only rounding is left to tell the ways apart.
pack = batches.Batches.pack
batches.Batches.pack = lambda self, windows, target, step=None: pack(self, windows, target)
device._has_fast_bfloat16 = lambda target: False
loop._SAVING_SHARE = float("inf")

with joined("cpu") as ranks:
    datasets = [*map(Path, sys.argv[1:])]
    for data in datasets:
        train(data, "spread", ranks)
    train(datasets[-1], "resumed", ranks, until=0.5)
    train(datasets[-1], "resumed", ranks)
    for data in datasets[ranks.own :: ranks.count]:
        train(data, "alone", ALONE)
