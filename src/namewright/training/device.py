"""Where training runs, and in what precision."""

import os

import torch

from namewright.errors import NamewrightError
from namewright.torchrun import place


def choose_device(name: str) -> torch.device:
    # Batches come in a few hundred shapes, and oneDNN by default keeps too few of the kernels for them.
    os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "20000")
    torch.set_flush_denormal(True)  # they are slow, and the moments of rare words decay into them
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "cpu"
    if name == "cuda" and not torch.cuda.is_available():
        raise NamewrightError("--device cuda: torch finds no CUDA device")
    if name == "cuda" and place().ranks > 1:
        return _own_gpu(place().local_rank)
    return torch.device(name)


def _own_gpu(local_rank: int) -> torch.device:
    if local_rank >= (count := torch.cuda.device_count()):
        raise NamewrightError(
            f"each process needs a GPU of its own, and this machine has {count}; "
            "lower --nproc-per-node, or pass --device cpu"
        )
    torch.cuda.set_device(local_rank)
    return torch.device("cuda", local_rank)


def mixed_precision(device: torch.device) -> torch.autocast:
    return torch.autocast(device.type, torch.bfloat16, enabled=_has_fast_bfloat16(device))


def _has_fast_bfloat16(device: torch.device) -> bool:
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))
