"""From a dataset of functions to a calibrated model file."""

import json
from dataclasses import asdict, replace
from pathlib import Path
from statistics import fmean

import numpy as np
import torch
from torch import Tensor

from namewright.corpus.functions import FunctionSplit
from namewright.errors import NamewrightError
from namewright.evaluation.functions import calibration_from, name_functions
from namewright.features.arrays import Integers
from namewright.predict.composing import FunctionModel
from namewright.training.device import choose_device, mixed_precision
from namewright.training.function_batches import FunctionBatches, choose_words
from namewright.training.function_export import export_model, restore
from namewright.training.function_network import FunctionNetwork
from namewright.training.function_objective import function_losses
from namewright.training.loop import Loop
from namewright.training.ranks import ALONE, Ranks
from namewright.training.settings import FunctionSettings
from namewright.workers import Progress, no_progress

_VALIDATION_STEPS = 24
_CALIBRATED_ON = 8_000


def train_function_model(
    dataset: Path,
    output: Path,
    settings: FunctionSettings,
    *,
    start: FunctionModel | None = None,
    device: str = "auto",
    ranks: Ranks = ALONE,
    progress: Progress = no_progress,
) -> FunctionModel:
    """With `start`, that model is fine-tuned. It keeps its words, since it copies those that it lacks."""
    if settings.width % settings.heads:
        raise NamewrightError(f"the width, {settings.width}, is no multiple of the heads, {settings.heads}")
    target = choose_device(device)
    train, valid = FunctionSplit(dataset, "train"), FunctionSplit(dataset, "valid")
    progress("choosing the vocabulary", 0)
    words = start.words if start else choose_words(train, settings)
    training, validation = FunctionBatches(train, words, settings), FunctionBatches(valid, words, settings)
    plan, validation_plan = training.plan(settings.epochs, settings.alone_share), validation.plan(1, 0)
    torch.manual_seed(settings.seed)
    network = FunctionNetwork(words, settings)
    if start:
        restore(network, start)
    network.to(target)

    def losses_of(
        batches: FunctionBatches, groups: Integers, step: int | None = None
    ) -> tuple[Tensor, Tensor]:
        with mixed_precision(target):
            return function_losses(network, [batches.pack(group, target, step) for group in groups])

    def loss_at(step: int) -> Tensor:
        """Each rank takes some of every group, since groups differ in length."""
        return ranks.mean_loss(lambda groups: losses_of(training, groups, step)[0], plan[step], axis=1)

    def validate() -> float:
        return fmean(
            float(losses_of(validation, groups)[1]) for groups in validation_plan[:_VALIDATION_STEPS]
        )

    provenance = {
        "settings": asdict(settings),
        "projects": len(np.unique(train.projects)),
        "functions": len(train),
    }
    loop = Loop(
        network, settings, output, identity=json.dumps([provenance, start and start.provenance]), ranks=ranks
    )
    loop.run(len(plan), loss_at, validate, progress)

    progress("exporting", 1)
    provenance |= {"steps": loop.standing.step, "validation_loss": round(loop.standing.best_loss, 4)}
    model = export_model(network, words, training.pack(plan[0, 0], torch.device("cpu")), provenance)
    outcomes = name_functions(valid, model, limit=_CALIBRATED_ON, progress=progress)
    model = replace(model, calibration=calibration_from(outcomes))
    model.save(output)
    loop.discard_checkpoint()
    return model
