"""What an encoder must do."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse

from alkit._contracts.capabilities import Array
from alkit.testing._subject import Subject
from alkit.testing._texts import AWKWARD, BLANK, LONG, TEXTS

_TEXTS = TEXTS[:12]
_NOISE = 0.02  # Between unit vectors. Half precision stays below it.


def valid_vectors(subject: Subject) -> None:
    vectors = _vectors(subject, subject.fresh(), _TEXTS)
    if np.allclose(vectors, vectors[0]):
        raise subject.fault(
            "gave every text the same direction", "A vector's length is ignored: tell texts apart."
        )


def edge_sizes(subject: Subject) -> None:
    encoder = subject.fresh()
    width = _vectors(subject, encoder, _TEXTS).shape[1]
    for situation, texts in [
        ("with one text", _TEXTS[:1]),
        ("with blank texts", BLANK),
        ("with a long text", [LONG]),
        ("with other scripts and odd spacing", AWKWARD),
    ]:
        if (other := _vectors(subject, encoder, texts, situation).shape[1]) != width:
            raise subject.fault(
                f"gave {other} numbers a text {situation}, and {width} otherwise",
                "Give every text the same width.",
            )


def independent_rows(subject: Subject) -> None:
    together = _vectors(subject, subject.fresh(), _TEXTS)
    if _differ(together[:5:-1], _vectors(subject, subject.fresh(), _TEXTS[:5:-1])):
        raise subject.fault(
            "gave a text another vector among other texts",
            "Vectors are cached one by one: fit nothing in encode, and mask any padding.",
        )


def no_state(subject: Subject) -> None:
    encoder = subject.fresh()
    first = _vectors(subject, encoder, _TEXTS)
    _vectors(subject, encoder, TEXTS[12:24])
    if _differ(first, _vectors(subject, encoder, _TEXTS)):
        raise subject.fault(
            "gave other vectors when it was asked again",
            "Learn nothing in encode, and turn dropout off.",
        )


def global_generators(subject: Subject) -> None:
    encoder, fix = subject.fresh(), "Use a generator of your own, with a fixed seed."
    subject.leaves_generators_alone(lambda: _vectors(subject, encoder, _TEXTS), fix)


CHECKS = (valid_vectors, edge_sizes, independent_rows, no_state, global_generators)


def _vectors(
    subject: Subject, encoder: Any, texts: Sequence[str], situation: str = "on ordinary texts"
) -> Array:
    """At unit length."""
    with subject.facing(situation, "Return numbers of shape (texts, width), for any text."):
        given = encoder.encode(list(texts))
        given = given.detach().cpu().float() if hasattr(given, "detach") else given
        vectors = np.asarray(given.toarray() if sparse.issparse(given) else given, np.float64)
    if vectors.ndim != 2 or len(vectors) != len(texts) or not vectors.size:
        problem = f"gave shape {vectors.shape} {situation}"
        raise subject.fault(problem, f"Return shape (texts, width), here with {len(texts)} rows.")
    if not np.isfinite(vectors).all():
        raise subject.fault(f"gave NaN or infinity {situation}", "Return finite numbers.")
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-12))


def _differ(first: Array, second: Array) -> bool:
    return first.shape != second.shape or np.linalg.norm(first - second, axis=1).max() > _NOISE
