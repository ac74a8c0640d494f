"""The space in which covering strategies measure distance, and the greedy way to cover it."""

import heapq
from collections.abc import Hashable, Sequence

import numpy as np

from alkit import Features, Pool
from alkit_plugins._numeric.arrays import Array, unit_rows

_ALL = slice(None)


def unit_points(pool: Pool, rows: Array | slice = _ALL) -> tuple[Array, Array]:
    """These candidates and the labelled texts: as frozen features if possible, else as embeddings.

    Both are centred on all the candidates, since an encoder's vectors all lean one way.
    """
    if pool.offers(Features):
        points, known = pool.features(), pool.labeled.features()
    else:
        points, known = pool.embeddings(), pool.labeled.embeddings()
    center = points.mean(axis=0)
    return unit_rows(points[rows] - center), unit_rows(known - center)


def cover(
    kernel: Array,
    weights: Array,
    covered: Array,
    n: int,
    copy: float = np.inf,
    *,
    groups: Sequence[Hashable] | None = None,
    first: Sequence[int] = (),
) -> list[int]:
    """Greedily pick the rows z that most raise sum_i weights_i * max(kernel[z, i], covered_i).

    A row that is already covered to `copy` or more waits until no other is left, and so does one
    whose group has a pick. The picks begin with `first`.
    """
    weights, covered = weights.astype(kernel.dtype), covered.astype(kernel.dtype)
    group_of, picks = groups or range(len(kernel)), list(first)
    covered, used = np.vstack([covered, kernel[picks]]).max(axis=0), {group_of[p] for p in picks}

    def loss(row: int) -> tuple[bool, float, int]:
        waits = covered[row] >= copy or group_of[row] in used
        return waits, -float(weights @ np.maximum(kernel[row] - covered, 0)), row

    # Gains only fall, so a stale gain is a bound, and most rows need no second look.
    heap = sorted(map(loss, set(range(len(kernel))) - set(picks)))
    while len(picks) < n:
        fresh = loss(heapq.heappop(heap)[2])
        if heap and fresh > heap[0]:
            heapq.heappush(heap, fresh)
        else:
            picks.append(fresh[2])
            used.add(group_of[fresh[2]])
            covered = np.maximum(covered, kernel[fresh[2]])
    return picks
