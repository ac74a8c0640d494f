"""The pools that strategies and batch metrics are checked on."""

from collections.abc import Sequence

import numpy as np

from alkit._learning.outputs import Labeled, ReadFields
from alkit._learning.pool import Pool
from alkit._learning.seeds import stream
from alkit.testing._stand_in import StandIn
from alkit.testing._subject import Subject
from alkit.testing._tasks import targets_in
from alkit.testing._texts import TEXTS

CANDIDATES = TEXTS[30:]
_BATCH_SIZE = 6


def pool_for(subject: Subject, model: StandIn, texts: Sequence[str], y: Sequence[int]) -> Pool:
    access, known = subject.access(model, y), TEXTS[: len(y)]
    targets, batches = (
        targets_in(subject.task, y, model.class_count),
        np.arange(len(y)) // _BATCH_SIZE,
    )
    labeled = Labeled(known, targets, access, batches, _fields(subject, known))
    return Pool(
        texts,
        access,
        labeled,
        stream(model.seed, "strategy"),
        subject.name,
        _fields(subject, texts),
    )


def _fields(subject: Subject, texts: Sequence[str]) -> ReadFields:
    return lambda: [subject.fields.row(text=text) for text in texts]
