"""Which device and precision torch works in."""

import platform
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

import torch

from alkit import AlkitError, chosen_hardware


def device() -> torch.device:
    """`ALKIT_DEVICE`, or else the quickest device present."""
    present = {
        "cuda": torch.cuda.is_available(),
        "mps": torch.backends.mps.is_available(),
        "cpu": True,
    }
    usable = [name for name, found in present.items() if found]
    name = (chosen_hardware().device or usable[0]).lower()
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
    if chosen := _chosen_precision():
        return "fp32" if chosen == "int8" else chosen  # Only frozen encoders have int8.
    kind = device().type
    if kind == "cuda":
        with _current(device()):
            native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = kind == "cpu" and _cpu_has_bf16()
    return "bf16" if native else "fp32"


def frozen_precision(*, suits_int8: bool) -> str:
    """A frozen encoder's. Unasked, it is int8 only for one that suits it, in place of fp32."""
    chosen, usual = _chosen_precision(), precision()
    has_avx2 = torch.backends.cpu.get_cpu_capability().startswith("AVX")
    wanted = chosen == "int8" if chosen else suits_int8 and usual == "fp32" and has_avx2
    return "int8" if wanted and has_onednn() else usual


def has_onednn() -> bool:
    """Whether oneDNN can multiply on the device in use."""
    on_x86 = device().type == "cpu" and platform.machine() in ("x86_64", "AMD64")
    return on_x86 and bool(torch.backends.mkldnn.is_available())


def onednn_type(chosen: str | None = None) -> torch.dtype | None:
    """The type in which oneDNN can multiply on this CPU at this precision or the usual, if any."""
    if not has_onednn():
        return None
    if (chosen or precision()) == "fp32":
        return torch.float32
    return torch.bfloat16 if _cpu_has_bf16() else None


def autocast(chosen: str | None = None) -> AbstractContextManager[None]:
    """Compute at this precision, or else at the usual one."""
    target, enabled = device(), (chosen or precision()) == "bf16"
    with _current(target):
        return torch.autocast(target.type, torch.bfloat16, enabled=enabled)


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """Seed torch's global generators, which dropout draws from, and put them back afterwards."""
    target = device()
    accelerators = [] if target.type == "cpu" else [target]
    with torch.random.fork_rng(accelerators, device_type=target.type if accelerators else "cpu"):
        torch.default_generator.manual_seed(seed)
        if accelerators:
            with _current(target):
                torch.get_device_module(target).manual_seed(seed)
        yield


def _chosen_precision() -> str:
    chosen = (chosen_hardware().precision or "").lower()
    if chosen not in ("", "fp32", "bf16", "int8"):
        raise AlkitError(f'ALKIT_PRECISION is "{chosen}". Unset it, or use fp32, bf16 or int8.')
    return chosen


def _current(target: torch.device) -> AbstractContextManager[object]:
    """Torch asks about, and seeds, the current card, which is card 0 until told otherwise."""
    return torch.cuda.device(target) if target.type == "cuda" else nullcontext()


def _cpu_has_bf16() -> bool:
    """False too where ONEDNN_MAX_CPU_ISA forbids the instructions."""
    present = torch.cpu._is_avx512_bf16_supported()  # noqa: SLF001 (torch 2.7 has no public test)
    return present and torch.ops.mkldnn._is_mkldnn_bf16_supported()  # noqa: SLF001 (as above)
