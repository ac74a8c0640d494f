"""The software and hardware behind a result."""

import os
import platform
import re
import sys
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any

from alkit._contracts.hardware import chosen_hardware

_LIBRARIES = ("alkit", "numpy", "scikit-learn", "torch", "transformers")


def environment() -> dict[str, Any]:
    hardware: dict[str, Any] = {"processor": _processor(), "cores": os.cpu_count()}
    if torch := sys.modules.get("torch"):
        hardware["threads"] = torch.get_num_threads()
        if torch.cuda.is_initialized():
            hardware["gpu"] = torch.cuda.get_device_name()
    hardware |= {name: chosen for name, chosen in chosen_hardware()._asdict().items() if chosen}
    return {"versions": _versions(), "hardware": hardware}


@cache
def _versions() -> dict[str, str]:
    return {"python": platform.python_version()} | {n: metadata.version(n) for n in _LIBRARIES}


@cache
def _processor() -> str:
    info = Path("/proc/cpuinfo")
    described = info.read_text() if info.exists() else ""
    name = re.search(r"model name\s*: (.*)", described)
    features = [flag for flag in ("avx2", "avx512f", "avx512_bf16") if flag in described.split()]
    return " ".join([name[1] if name else platform.machine(), *features])
