"""From files of path contexts to a calibrated code2vec model."""

import json
import time
from collections import Counter
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor

from namewright.corpus.paths import mining_of
from namewright.errors import NamewrightError
from namewright.evaluation.functions import calibration_from, name_lines, outcome, score_functions, spread
from namewright.features.arrays import Integers
from namewright.interop.readers import PathFile, find_split, read_path_files
from namewright.predict.archive import Embeddings
from namewright.predict.code2vec import TABLES, UNKNOWN, Code2vecModel, best_names, look_up, translate
from namewright.training.code2vec_network import Code2vec
from namewright.training.device import choose_device, mixed_precision
from namewright.training.loop import Loop, plan_batches
from namewright.training.onnx_graphs import set_aside, take_back, to_onnx
from namewright.training.ranks import ALONE, Ranks
from namewright.training.settings import Code2vecSettings
from namewright.workers import Progress, no_progress

_GROUP = 32  # functions of about one length, padded together
_LENGTH_STEP = 8
_VALIDATED_ON, _VALIDATED_TOGETHER = 2_000, 256
_VALIDATIONS = 8
_HELD_OUT = 0.1


class _Lines:
    """Path contexts in a model's ids."""

    def __init__(self, file: PathFile, vocabulary: dict[str, list[str]], device: torch.device) -> None:
        self.file, self._device = file, device
        self.names = look_up(vocabulary["names"], file.labels)
        tokens, paths = look_up(vocabulary["tokens"], file.tokens), look_up(vocabulary["paths"], file.paths)
        self._contexts = np.append(translate(file.contexts, tokens, paths), np.zeros((1, 3), np.int32), 0)

    def by_length(self, lines: Integers) -> Integers:
        return lines[np.argsort(self.file.counts[lines], kind="stable")]

    def groups(self, lines: Integers, limit: int, seed: int) -> list[Tensor]:
        """Of a line with more than `limit` contexts, one is drawn from each of that many equal runs."""
        random, groups = np.random.default_rng(seed), []
        for some in np.array_split(lines, -(-len(lines) // _GROUP)):
            counts = self.file.counts[some, None]
            kept = np.minimum(counts, limit)
            run = np.arange(-(-max(kept.max(), 1) // _LENGTH_STEP) * _LENGTH_STEP)
            draws = random.random((len(some), len(run))) * (counts > limit)
            at = self.file.starts[some, None] + ((run + draws) * counts / np.maximum(kept, 1)).astype(
                np.int64
            )
            groups.append(
                torch.from_numpy(self._contexts[np.where(run < kept, at, -1)]).to(self._device).long()
            )
        return groups


def read_training_data(data: Path) -> tuple[PathFile, PathFile]:
    """Without a validation split, the last tenth of the training lines serves as one."""
    train_files, valid_files = find_split(data, "train"), find_split(data, "valid")
    if not train_files:
        raise NamewrightError(f"{data}: holds no training data that `namewright extract` or astminer writes")
    train = read_path_files(train_files)
    if valid_files and valid_files != train_files:
        return train, read_path_files(valid_files)
    if len(train) < 2:
        raise NamewrightError(f"{train_files[0]}: one line is too few to train on")
    return train.split_at(len(train) - max(int(len(train) * _HELD_OUT), 1))


def train_code2vec(
    data: Path,
    output: Path,
    settings: Code2vecSettings,
    *,
    start: Code2vecModel | None = None,
    device: str = "auto",
    ranks: Ranks = ALONE,
    progress: Progress = no_progress,
) -> Code2vecModel:
    """With `start`, that model is fine-tuned: the new data gives the vocabulary, and shared entries stay."""
    target = choose_device(device)
    progress("reading", 0)
    train_file, valid_file = read_training_data(data)
    mining = mining_of(find_split(data, "train"))
    vocabulary = _choose_vocabulary(train_file, settings)
    train, valid = _Lines(train_file, vocabulary, target), _Lines(valid_file, vocabulary, target)
    lines = np.flatnonzero(train.names)
    plan = plan_batches(
        lines, settings.batch_size, min(settings.epochs, settings.examples / len(lines)), settings.seed
    )
    torch.manual_seed(settings.seed)
    network = Code2vec(vocabulary, settings)
    if start:
        _carry_over(start, network, vocabulary)
    network.to(target)

    def logits_of(data: _Lines, lines: Integers, limit: int, step: int) -> Tensor:
        with mixed_precision(target):
            logits: Tensor = network(data.groups(lines, limit, step))
        return logits

    def loss_at(step: int) -> Tensor:
        def loss_of(lines: Integers) -> Tensor:
            names = torch.from_numpy(train.names[lines]).to(target).long()
            logits = logits_of(train, lines, settings.contexts, ranks.own_seed(step))
            return torch.nn.functional.cross_entropy(logits, names)

        return ranks.mean_loss(loss_of, train.by_length(plan[step]))

    def shortfall_of_f1() -> float:
        chosen, outcomes = valid.by_length(spread(len(valid_file), _VALIDATED_ON)), []
        for lines in np.array_split(chosen, -(-len(chosen) // _VALIDATED_TOGETHER)):
            logits = (
                logits_of(valid, lines, max(settings.contexts, Code2vecSettings.contexts), 0).cpu().numpy()
            )
            for line, guesses in zip(lines, best_names(logits, vocabulary["names"]), strict=True):
                outcomes.append(outcome("", valid_file.labels[line].split("|"), guesses))
        return 1 - score_functions(outcomes).word_f1

    provenance: dict[str, Any] = {
        "settings": asdict(settings),
        "functions": len(train_file),
        "contexts": len(train_file.contexts),
    }
    loop = Loop(
        network, settings, output, identity=json.dumps([provenance, start and start.provenance]), ranks=ranks
    )
    started = time.process_time()
    loop.run(len(plan), loss_at, shortfall_of_f1, progress, _VALIDATIONS)

    provenance["seconds"] = round(time.process_time() - started)
    progress("exporting", 1)
    provenance |= {"steps": loop.standing.step, "validation_f1": round(1 - loop.standing.best_loss, 4)}
    model = _export(network.cpu(), vocabulary)
    model = replace(model, mining=mining, provenance=provenance | model.provenance)
    model = replace(model, calibration=calibration_from(name_lines(valid_file, model, "", _VALIDATED_ON)))
    model.save(output)
    loop.discard_checkpoint()
    return model


def _choose_vocabulary(file: PathFile, settings: Code2vecSettings) -> dict[str, list[str]]:
    def commonest(texts: list[str], counts: Integers, limit: int) -> list[str]:
        order = np.argsort(-counts, kind="stable")[:limit]
        return [UNKNOWN, *(texts[one] for one in order[counts[order] > 0].tolist())]

    def counted(texts: list[str], *columns: int) -> Integers:
        return np.bincount(file.contexts[:, columns].ravel(), minlength=len(texts))

    return {
        "tokens": commonest(file.tokens, counted(file.tokens, 0, 2), settings.tokens),
        "paths": commonest(file.paths, counted(file.paths, 1), settings.paths),
        "names": [UNKNOWN, *(name for name, _ in Counter(file.labels).most_common(settings.names))],
    }


def _export(network: Code2vec, vocabulary: dict[str, list[str]]) -> Code2vecModel:
    tables = {name: Embeddings.of(network.tables[name].detach().numpy()) for name in TABLES}
    inputs = {
        "contexts": torch.zeros(1, 5, network.tables["names"].shape[1]),
        "is_padding": torch.zeros(1, 5, dtype=torch.bool),
    }
    graph = to_onnx(network.reader, inputs, ("vector", "attention"), [{1: torch.export.Dim("count")}] * 2)
    places, unexported = set_aside(network.reader.state_dict(), [graph])
    return Code2vecModel(graph, vocabulary, tables, unexported, None, provenance={"weights": places})


def _carry_over(model: Code2vecModel, network: Code2vec, vocabulary: dict[str, list[str]]) -> None:
    take_back(network.reader.state_dict(), [model.network], model.provenance["weights"], model.unexported)
    for name in TABLES:
        old = look_up(model.vocabulary[name], vocabulary[name])
        shared = np.append(0, np.flatnonzero(old))
        network.tables[name].data[shared] = torch.from_numpy(model.embeddings[name].rows(old[shared]))
