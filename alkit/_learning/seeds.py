"""Every random stream, derived from one seed."""

import zlib
from numbers import Integral

import numpy as np

from alkit._contracts.errors import InputError


def checked_seed(seed: object) -> int:
    if not isinstance(seed, Integral) or isinstance(seed, bool) or int(seed) < 0:
        raise InputError(f"seed must be a whole number, 0 or more, not {seed!r}.")
    return int(seed)


def stream(seed: int, purpose: str, label_count: int = 0) -> np.random.Generator:
    """No stream depends on the strategy's name, which keeps comparisons paired."""
    key = (zlib.crc32(purpose.encode()), label_count)
    return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=key))


def derived_seed(seed: int, purpose: str, label_count: int = 0) -> int:
    return int(stream(seed, purpose, label_count).integers(2**31))
