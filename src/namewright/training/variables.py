"""From a dataset to a calibrated model file."""

import json
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from namewright.corpus.shards import Split
from namewright.errors import NamewrightError
from namewright.evaluation.calibration import fit_calibration
from namewright.evaluation.outcomes import name_split
from namewright.features.arrays import Integers
from namewright.files import reporting
from namewright.predict.model import Model
from namewright.training.batches import Batches
from namewright.training.export import export_network
from namewright.training.loop import Loop
from namewright.training.network import Network
from namewright.training.objective import losses
from namewright.training.settings import Settings
from namewright.training.vocabulary import choose_vocabulary
from namewright.workers import Progress, no_progress

_VALIDATION_STEPS = 32


def train_model(
    dataset: Path, output: Path, settings: Settings, *, device: str = "auto", progress: Progress = no_progress
) -> Model:
    """An interrupted run leaves a checkpoint beside `output`, and the same call goes on from it."""
    target = _device(device)
    train, valid = Split(dataset, "train"), Split(dataset, "valid")
    examples = train.examples()
    with reporting(output):
        output.parent.mkdir(parents=True, exist_ok=True)
    progress("choosing the vocabulary", 0)
    vocabulary = choose_vocabulary(train, examples, settings)
    training = Batches(examples, train.projects, vocabulary, settings)
    validation = Batches(valid.examples(), valid.projects, vocabulary, settings)
    plan, validation_plan = training.plan(settings.epochs), validation.plan(1)[:_VALIDATION_STEPS]
    torch.manual_seed(settings.seed)
    network = Network(vocabulary, settings).to(target)

    def weighted_losses(
        batches: Batches, windows: Integers, step: int | None
    ) -> tuple[Tensor, Tensor, Tensor]:
        batch = batches.pack(windows, step).to(target)
        with torch.autocast(target.type, torch.bfloat16, enabled=_has_fast_bfloat16(target)):
            names, choices = network(*batch.inputs)
        loss, likelihood = losses(batch, names, choices)
        return (loss * batch.weight).mean(), -(likelihood * batch.weight).sum(), batch.weight.sum()

    def validate() -> float:
        sums = [
            [float(part) for part in weighted_losses(validation, windows, None)[1:]]
            for windows in validation_plan
        ]
        surprise, count = np.sum(sums, axis=0)
        return float(surprise / max(count, 1))

    provenance = {
        "settings": asdict(settings),
        "projects": len(set(train.projects)),
        "bindings": sum(len(example.graph) for example in examples),
    }
    checkpoint = output.with_name(f"{output.name}.checkpoint")
    loop = Loop(network, settings, checkpoint, identity=json.dumps(provenance))
    if checkpoint.exists():
        loop.resume()
    loop.run(len(plan), lambda step: weighted_losses(training, plan[step], step)[0], validate, progress)

    progress("exporting", 1)
    provenance |= {"steps": loop.standing.step, "validation_loss": round(loop.standing.best_loss, 4)}
    model = Model(
        export_network(network, training.pack(plan[0, :1]).inputs), vocabulary, provenance=provenance
    )
    model = replace(model, calibration=fit_calibration(name_split(valid, model, progress)))
    model.save(output)
    checkpoint.unlink()
    return model


def _device(name: str) -> torch.device:
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "cpu"
    if name == "cuda" and not torch.cuda.is_available():
        raise NamewrightError("--device cuda: torch finds no CUDA device")
    return torch.device(name)


def _has_fast_bfloat16(device: torch.device) -> bool:
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))
