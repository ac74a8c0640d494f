"""Which device and precision torch works in."""

import os
import platform
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

import torch

from alkit import AlkitError


def device() -> torch.device:
    """`ALKIT_DEVICE`, or else the quickest device present."""
    present = {
        "cuda": torch.cuda.is_available(),
        "mps": torch.backends.mps.is_available(),
        "cpu": True,
    }
    usable = [name for name, found in present.items() if found]
    name = os.environ.get("ALKIT_DEVICE", "").lower() or usable[0]
    kind, _, index = name.partition(":")
    indices = [str(i) for i in range(torch.cuda.device_count() if kind == "cuda" else 1)]
    if kind not in usable or index not in ("", *indices):
        raise AlkitError(
            f'ALKIT_DEVICE is "{name}", which this machine does not have. '
            f"Unset it, or use one of: {', '.join(usable)}."
        )
    return torch.device(name)


def precision() -> str:
    """`ALKIT_PRECISION`, or else bf16 where the device has instructions for it."""
    if chosen := os.environ.get("ALKIT_PRECISION", "").lower():
        if chosen not in ("fp32", "bf16"):
            raise AlkitError(f'ALKIT_PRECISION is "{chosen}". Unset it, or use fp32 or bf16.')
        return chosen
    kind = device().type
    if kind == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = kind == "cpu" and torch.cpu._is_avx512_bf16_supported()
    return "bf16" if native else "fp32"


def onednn_type() -> torch.dtype | None:
    """The type in which oneDNN can multiply on this CPU at the precision in use, if any."""
    on_x86 = device().type == "cpu" and platform.machine() in ("x86_64", "AMD64")
    if not (on_x86 and torch.backends.mkldnn.is_available()):
        return None
    if precision() == "fp32":
        return torch.float32
    return torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else None


def autocast() -> AbstractContextManager[None]:
    return torch.autocast(device().type, dtype=torch.bfloat16, enabled=precision() == "bf16")


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """Seed torch's global generators, which dropout draws from, and put them back afterwards."""
    target = device()
    accelerators = [] if target.type == "cpu" else [target]
    with torch.random.fork_rng(accelerators, device_type=target.type if accelerators else "cpu"):
        torch.default_generator.manual_seed(seed)
        if accelerators:
            torch.get_device_module(target).manual_seed(seed)
        yield
