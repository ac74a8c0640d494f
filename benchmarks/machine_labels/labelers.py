"""Simulated labelers: each turns true classes, as indices, into answers."""

import numpy as np


def _with_slips(y, class_count, rate, rng):
    other = (y + rng.integers(1, class_count, len(y))) % class_count
    return np.where(rng.random(len(y)) < rate, other, y)


def good(y, class_count, rng):
    return _with_slips(y, class_count, 0.05, rng)


def random_errors(y, class_count, rng):
    return _with_slips(y, class_count, 0.25, rng)


def confused(y, class_count, rng):
    """A quarter of the classes are each taken for one other, four times in five."""
    order, count = rng.permutation(class_count), max(1, class_count // 4)
    taken_for = np.arange(class_count)
    taken_for[order[:count]] = order[count : 2 * count]
    said = np.where(rng.random(len(y)) < 0.8, taken_for[y], y)
    return _with_slips(said, class_count, 0.05, rng)


def useless(y, class_count, rng):
    return rng.integers(class_count, size=len(y))


LABELERS = {"Good": good, "Random errors": random_errors, "Confused": confused, "Useless": useless}
