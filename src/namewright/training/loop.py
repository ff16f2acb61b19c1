"""The training loop: optimisers, schedule, validation, early stopping and checkpoints."""

import json
import math
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
import safetensors.torch
import torch
from torch import Tensor, nn

from namewright.errors import NamewrightError
from namewright.features.arrays import Integers
from namewright.files import reporting, write_atomically
from namewright.training.ranks import ALONE, Ranks
from namewright.training.settings import AnySettings
from namewright.workers import Progress

_WARM_UP_STEPS = 40
_DECAYING_SHARE = 0.8
_SAVING_SHARE = 0.02  # of the time
_CHECKPOINT_VERSION = "1"

_Groups = dict[str, dict[str, Tensor]]


@dataclass
class Standing:
    step: int = 0
    best_loss: float = math.inf
    validations_since_best: int = 0


class Loop:
    """Knows nothing of the task. Parameters under `tables` are embeddings."""

    def __init__(
        self, network: nn.Module, settings: AnySettings, output: Path, identity: str, ranks: Ranks = ALONE
    ) -> None:
        """The checkpoint lies beside `output`. `identity` tells it from one of other data or settings."""
        self._network, self._settings, self._identity = network, settings, identity
        self._ranks = ranks
        self._checkpoint = output.with_name(f"{output.name}.checkpoint")
        self._parameters = [*network.parameters()]
        self._optimisers = _optimisers(network, settings)
        self._best = self._weights()
        self.standing = Standing()
        self._next_save = 0.0

    def run(
        self,
        steps: int,
        loss_at: Callable[[int], Tensor],
        validate: Callable[[], float],
        progress: Progress,
        validations: int = 16,
    ) -> None:
        """Goes on from the checkpoint, if there is one. Leaves the weights that validated best.

        Of several ranks, each gives its term of the loss, and only the first validates, saves and returns.
        """
        if self._ranks.from_first(lambda: self._identity) != self._identity:
            raise NamewrightError(f"rank {self._ranks.own} has other data or settings than rank 0")
        self._resume()
        standing, interval = self.standing, math.ceil(steps / validations)
        while standing.step < steps and standing.validations_since_best < self._settings.patience:
            self._descend(loss_at, steps)
            standing.step += 1
            if standing.step % interval == 0 or standing.step == steps:
                self._network.eval()
                with torch.no_grad():
                    loss = self._ranks.from_first(validate)
                standing.validations_since_best += 1
                if loss < standing.best_loss:
                    standing.best_loss, standing.validations_since_best, self._best = loss, 0, self._weights()
                if self._ranks.is_first:
                    self._save_when_due()
            best = (
                "" if math.isinf(standing.best_loss) else f", best validation loss {standing.best_loss:.3f}"
            )
            progress(f"training{best}", standing.step / steps)
        self._ranks.disband()
        self._network.load_state_dict(self._best)

    def discard_checkpoint(self) -> None:
        self._checkpoint.unlink(missing_ok=True)

    def _descend(self, loss_at: Callable[[int], Tensor], steps: int) -> None:
        step = self.standing.step
        # So that a resumed run drops out the same units.
        torch.manual_seed(self._ranks.own_seed(self._settings.seed * steps + step))
        self._network.train()
        torch.autograd.backward(loss_at(step))
        self._ranks.add_up_gradients(self._parameters)
        pace = min((step + 1) / min(_WARM_UP_STEPS, steps), 1, (1 - step / steps) / _DECAYING_SHARE)
        for optimiser in self._optimisers:
            for group in optimiser.param_groups:
                group["lr"] = pace * group.setdefault("peak_lr", group["lr"])
            optimiser.step()
            optimiser.zero_grad()

    def _weights(self) -> dict[str, Tensor]:
        return {name: tensor.clone() for name, tensor in self._network.state_dict().items()}

    def _save_when_due(self) -> None:
        """A large checkpoint of a quick run would take longer to write than to earn again."""
        if (started := time.monotonic()) >= self._next_save:
            self._save()
            self._next_save = started + (time.monotonic() - started) / _SAVING_SHARE

    def _save(self) -> None:
        groups = {"now": self._network.state_dict(), "best": self._best}
        for number, optimiser in enumerate(self._optimisers):
            groups.update(
                (f"{number}:{key}", state) for key, state in optimiser.state_dict()["state"].items()
            )
        tensors = {
            f"{group}/{name}": tensor for group, members in groups.items() for name, tensor in members.items()
        }
        notes = {
            "format": _CHECKPOINT_VERSION,
            "run": self._identity,
            "standing": json.dumps(asdict(self.standing)),
        }
        write_atomically(self._checkpoint, safetensors.torch.save(tensors, notes))

    def _read_checkpoint(self) -> tuple[Standing, _Groups] | None:
        with reporting(self._checkpoint.parent):
            self._checkpoint.parent.mkdir(parents=True, exist_ok=True)
        if not self._checkpoint.exists():
            return None
        groups: _Groups = {}
        try:
            with reporting(self._checkpoint), safetensors.safe_open(self._checkpoint, "pt") as stored:
                notes = stored.metadata() or {}
                if (notes.get("format"), notes.get("run")) != (_CHECKPOINT_VERSION, self._identity):
                    raise NamewrightError(
                        f"{self._checkpoint}: is of other data or settings; delete it to start anew"
                    )
                for key in stored.keys():  # noqa: SIM118 (not a mapping)
                    group, name = key.split("/")
                    groups.setdefault(group, {})[name] = stored.get_tensor(key).clone()
        except safetensors.SafetensorError as error:
            raise NamewrightError(
                f"{self._checkpoint}: damaged ({error}); delete it to start anew"
            ) from error
        return Standing(**json.loads(notes["standing"])), groups

    def _resume(self) -> None:
        if not (stored := self._ranks.from_first(self._read_checkpoint)):
            return
        self.standing, groups = stored
        self._network.load_state_dict(groups["now"])
        self._best = groups["best"]
        for number, optimiser in enumerate(self._optimisers):
            prefix = f"{number}:"
            state = {
                int(key.removeprefix(prefix)): part for key, part in groups.items() if key.startswith(prefix)
            }
            optimiser.load_state_dict({**optimiser.state_dict(), "state": state})


def plan_batches(examples: Integers, batch_size: int, epochs: float, seed: int) -> Integers:
    """[step, example]"""
    random, size = np.random.default_rng(seed), min(batch_size, len(examples))
    steps = max(round(epochs * len(examples) / size), 1)
    passes = [random.permutation(examples) for _ in range(-(-steps * size // len(examples)))]
    return np.concatenate(passes)[: steps * size].reshape(steps, size)


def _optimisers(network: nn.Module, settings: AnySettings) -> list[torch.optim.Optimizer]:
    """Muon for the weight matrices, which learn more from each example with it, and AdamW for the rest."""
    tables, matrices, others = [], [], []
    for name, parameter in network.named_parameters():
        if "tables" in name.split("."):
            tables.append(parameter)
        elif parameter.ndim == 2 and min(parameter.shape) >= 16:
            matrices.append(parameter)
        else:
            others.append(parameter)
    groups = [
        {
            "params": tables,
            "lr": settings.embedding_learning_rate,
            "weight_decay": settings.embedding_weight_decay,
        },
        {"params": others, "lr": settings.learning_rate, "weight_decay": 0},
    ]
    return [
        torch.optim.AdamW(groups, betas=(0.9, 0.99), fused=True),
        *[
            torch.optim.Muon(
                matrices, settings.learning_rate, settings.weight_decay, adjust_lr_fn="match_rms_adamw"
            )
            for _ in matrices[:1]  # a very narrow network has none
        ],
    ]
