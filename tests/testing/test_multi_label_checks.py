import numpy as np
import pytest

import alkit
from alkit.testing import check


class Shares:
    """Gives every text each class's share of the labels."""

    def fit(self, data):
        self.shares = np.nanmean(data.targets, axis=0)

    def marginals(self, texts):
        return np.tile(self.shares, (len(texts), 1))


class SpreadsNan(Shares):
    def fit(self, data):
        self.shares = data.targets.mean(axis=0)


class OneThresholdShort(Shares):
    thresholds = (0.5, 0.5)


class MostClasses:
    needs = (alkit.Marginals,)

    def query(self, pool, n):
        return pool.top((pool.marginals() > pool.thresholds()).sum(axis=1), n)


class ReadsY:
    needs, multi_label_needs = (), (alkit.Marginals,)

    def query(self, pool, n):
        return np.roll(range(len(pool)), pool.labeled.y.sum())[:n]


class Hamming:
    needs = (alkit.Marginals,)

    def measure(self, round):
        return np.mean((round.test.marginals() > round.test.thresholds()) != round.test.targets)


def test_plugins_for_several_labels_alone_pass():
    assert check("model", Shares()) is None
    assert check("strategy", MostClasses()) is None
    assert check("strategy", MostClasses(), model=Shares()) is None
    assert check("metric", Hamming()) is None


@pytest.mark.parametrize(
    ("kind", "plugin", "message"),
    [
        ("model", SpreadsNan(), "marginals with NaN"),
        ("model", OneThresholdShort(), "for each of the 3 classes"),
        ("strategy", ReadsY(), 'in the task "multi_label".*"ReadsY" is written for one label'),
    ],
)
def test_a_multi_label_fault_is_named(kind, plugin, message):
    with pytest.raises(alkit.AlkitError, match=message):
        check(kind, plugin)
