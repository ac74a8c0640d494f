"""The space in which covering strategies measure distance."""

from alkit import Features, Pool
from alkit_plugins.nn.arrays import Array, unit_rows


def unit_points(pool: Pool) -> tuple[Array, Array]:
    """The candidates and the labelled texts: as frozen features if possible, else as embeddings.

    Both are centred on the candidates, since an encoder's vectors all lean one way.
    """
    if pool.offers(Features):
        points, known = pool.features(), pool.labeled.features()
    else:
        points, known = pool.embeddings(), pool.labeled.embeddings()
    center = points.mean(axis=0)
    return unit_rows(points - center), unit_rows(known - center)
