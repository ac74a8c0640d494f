"""Random sampling: the baseline that every strategy has to beat."""

from alkit import Pool


class Random:
    """Pick uniformly, without training a model."""

    version = 1
    needs = ()

    def query(self, pool: Pool, n: int) -> list[int]:
        return pool.top(pool.rng.random(len(pool)), n)
