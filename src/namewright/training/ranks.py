"""Training one network in several processes, each on its share of every batch."""

import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeVar

import torch
from torch import Tensor, distributed

from namewright.errors import NamewrightError
from namewright.features.arrays import Integers
from namewright.torchrun import place
from namewright.training.device import choose_device

Value = TypeVar("Value")

_STOPPED = "torchrun or another of its processes has stopped; the same command goes on from the checkpoint"


@dataclass(frozen=True)
class Ranks:
    """This process's view of the group. For one that is alone, nothing here does any work."""

    own: int = 0
    count: int = 1

    @property
    def is_first(self) -> bool:
        return self.own == 0

    def own_seed(self, seed: int) -> int:
        """So that no two ranks draw the same noise."""
        return seed * self.count + self.own

    def mean_loss(self, loss_of: Callable[[Integers], Tensor], batch: Integers, axis: int = 0) -> Tensor:
        """This rank's term of the batch's mean loss. `loss_of` gives the mean over any part of it."""
        if self.count == 1:
            return loss_of(batch)
        if (size := batch.shape[axis]) < self.count:
            raise NamewrightError(
                f"a step's batch divides into {size} at most, which is too few for {self.count} processes; "
                "start fewer, or see docs/cluster.md"
            )
        share = batch.take(range(self.own, size, self.count), axis)
        weight: float = share.shape[axis] / size
        return loss_of(share) * weight

    def add_up_gradients(self, parameters: Sequence[Tensor]) -> None:
        """A parameter that no rank used keeps no gradient, so that the optimisers pass it over as usual."""
        if self.count == 1:
            return
        gradients = [torch.zeros_like(one) if one.grad is None else one.grad for one in parameters]
        is_used = gradients[0].new_tensor([one.grad is not None for one in parameters])
        flat = torch.cat([*(gradient.flatten() for gradient in gradients), is_used])
        with _talking():
            distributed.all_reduce(flat)
        *sums, users = torch.split(flat, [*(one.numel() for one in parameters), len(parameters)])
        for parameter, gradient, total, is_wanted in zip(
            parameters, gradients, sums, users.tolist(), strict=True
        ):
            parameter.grad = gradient.copy_(total.view_as(gradient)) if is_wanted else None

    def from_first(self, compute: Callable[[], Value]) -> Value:
        """Only the first rank calls `compute`, and all get its result."""
        if self.count == 1:
            return compute()
        parcel: list[Any] = [compute() if self.is_first else None]
        with _talking():
            distributed.broadcast_object_list(parcel)
        value: Value = parcel[0]
        return value

    def disband(self) -> None:
        """All but the first process end here, since it alone exports and writes."""
        if self.count > 1:
            with _talking():
                distributed.barrier()
                distributed.destroy_process_group()
            if not self.is_first:
                sys.exit(0)


ALONE = Ranks()


@contextmanager
def joined(device: str) -> Iterator[Ranks]:
    """The processes that torchrun started, or else this one alone."""
    rank, count, _ = place()
    if count == 1:
        yield ALONE
        return
    target = choose_device(device)
    signal.signal(signal.SIGTERM, _stop)  # how torchrun ends the others when one has died
    try:
        with _talking("cannot reach the other processes of torchrun"):
            if target.type == "cuda":
                distributed.init_process_group("nccl", device_id=target)
            else:
                distributed.init_process_group("gloo")
        yield Ranks(rank, count)
    except NamewrightError:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)  # this one is ending anyway, and must still say why
        raise


def _stop(*_: object) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    raise NamewrightError(_STOPPED)


@contextmanager
def _talking(failure: str = _STOPPED) -> Iterator[None]:
    try:
        yield
    except torch.OutOfMemoryError:
        raise
    except RuntimeError as error:  # gloo has no class of its own for a lost peer
        cause = str(error).partition("\n")[0].rpartition("] ")[2].partition(". ")[0]
        raise NamewrightError(f"{failure} ({cause})") from error
