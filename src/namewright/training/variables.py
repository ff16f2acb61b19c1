"""From a dataset to a calibrated model file."""

import json
from dataclasses import asdict, replace
from pathlib import Path

import torch
from torch import Tensor

from namewright.corpus.shards import Split
from namewright.evaluation.calibration import fit_calibration
from namewright.evaluation.outcomes import name_split
from namewright.features.arrays import Integers
from namewright.predict.model import Model
from namewright.training.batches import Batch, Batches
from namewright.training.device import choose_device, mixed_precision
from namewright.training.export import export_network
from namewright.training.loop import Loop
from namewright.training.network import Network
from namewright.training.objective import losses
from namewright.training.ranks import ALONE, Ranks
from namewright.training.recipes import Recipes
from namewright.training.settings import Settings
from namewright.training.vocabulary import choose_vocabulary, spellings_in
from namewright.workers import Progress, no_progress

_VALIDATION_STEPS = 32
_SAMPLES = 64  # windows from which the ranges of the 8-bit arithmetic are taken


def train_model(
    dataset: Path,
    output: Path,
    settings: Settings,
    *,
    device: str = "auto",
    ranks: Ranks = ALONE,
    progress: Progress = no_progress,
) -> Model:
    """An interrupted run leaves a checkpoint beside `output`, and the same call goes on from it."""
    target = choose_device(device)
    train, valid = Split(dataset, "train"), Split(dataset, "valid")
    examples = train.examples()
    progress("choosing the vocabulary", 0)
    spellings = spellings_in(train) | spellings_in(valid)
    vocabulary = choose_vocabulary(train, examples, spellings, settings)
    recipes = Recipes(spellings, vocabulary)
    training = Batches(examples, train, vocabulary, recipes, settings)
    validation = Batches(valid.examples(), valid, vocabulary, recipes, settings)
    plan, validation_plan = training.plan(settings.epochs), validation.plan(1)[:_VALIDATION_STEPS]
    torch.manual_seed(settings.seed)
    network = Network(vocabulary, settings).to(target)

    def losses_of(batch: Batch) -> tuple[Tensor, Tensor]:
        with mixed_precision(target):
            return losses(network, batch)

    def loss_at(step: int) -> Tensor:
        def loss_of(windows: Integers) -> Tensor:
            return losses_of(training.pack(windows, target, ranks.own_seed(step)))[0]

        return ranks.mean_loss(loss_of, plan[step])

    def validate() -> float:
        surprise = count = 0.0
        for batch in (validation.pack(windows, target) for windows in validation_plan):
            surprise, count = surprise + float(losses_of(batch)[1]), count + float(batch.weight.sum())
        return surprise / max(count, 1)

    provenance = {
        "settings": asdict(settings),
        "projects": len(set(train.projects)),
        "bindings": sum(len(example.graph) for example in examples),
    }
    loop = Loop(network, settings, output, identity=json.dumps(provenance), ranks=ranks)
    loop.run(len(plan), loss_at, validate, progress)

    progress("exporting", 1)
    provenance |= {"steps": loop.standing.step, "validation_loss": round(loop.standing.best_loss, 4)}
    samples = [
        training.pack(windows[:1], torch.device("cpu"), step) for step, windows in enumerate(plan[:_SAMPLES])
    ]
    model = Model(export_network(network, samples), vocabulary, provenance=provenance)
    model = replace(
        model,
        calibration=fit_calibration(name_split(Split.of_one_language(dataset, "valid"), model, progress)),
    )
    model.save(output)
    loop.discard_checkpoint()
    return model
