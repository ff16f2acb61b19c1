"""Where training runs, and in what precision."""

import os

import torch

from namewright.errors import NamewrightError


def choose_device(name: str) -> torch.device:
    # Batches come in a few hundred shapes, and oneDNN by default keeps too few of the kernels for them.
    os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "20000")
    torch.set_flush_denormal(True)  # they are slow, and the moments of rare words decay into them
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "cpu"
    if name == "cuda" and not torch.cuda.is_available():
        raise NamewrightError("--device cuda: torch finds no CUDA device")
    return torch.device(name)


def mixed_precision(device: torch.device) -> torch.autocast:
    return torch.autocast(device.type, torch.bfloat16, enabled=_has_fast_bfloat16(device))


def _has_fast_bfloat16(device: torch.device) -> bool:
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))
