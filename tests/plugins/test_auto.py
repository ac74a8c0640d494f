import numpy as np
import pytest

import alkit
from alkit._plugins.former import restored
from alkit_plugins._numeric.arrays import softmax
from tests.samples import Lookup, corpus

ORDERS = [f"Your order {1000 + 37 * n} of {n}.50 euros has shipped" for n in range(50)]
DISTINCT = ["pizza", "spare key", "stamps", "naan", "door lock", "a box", "cake", "gate", "soup"]


@pytest.mark.parametrize("labels", [0, 6])
@pytest.mark.parametrize("name", ["tfidf", "fusion"])
def test_one_template_does_not_fill_a_batch(name, labels, make_checkpoint):
    model = f"fusion(encoder={make_checkpoint('mpnet')!r})" if name == "fusion" else name
    known, y = corpus(labels)
    learner = alkit.Learner(ORDERS + DISTINCT + known, model=model)
    learner.teach(range(59, 59 + labels), y)
    assert 1 <= sum(pick < 50 for pick in learner.query(10)) <= 3
    assert len(set(learner.query(59))) == 59


def test_a_stored_spec_picks_as_it_did():
    learner = alkit.Learner(ORDERS + DISTINCT, model="tfidf", strategy=restored("strategy", "auto"))
    assert sum(pick < 50 for pick in learner.query(10)) > 3


def test_a_shortlist_spares_the_model_and_keeps_the_doubtful():
    rng, scored = np.random.default_rng(0), []
    y = np.arange(3000) % 3
    features = rng.normal(size=(3000, 16)) + 2.5 * np.eye(16)[y]
    exact = softmax(2.5 * features[:, :3])

    def picks(strategy):
        model = Lookup(features=features)
        model.probabilities = lambda texts: scored.append(len(texts)) or exact[np.int64(texts)]
        learner = alkit.Learner(
            map(str, range(3000)), model=model, strategy=strategy, candidates="all"
        )
        learner.teach(range(60), y[:60])
        return learner.query(30)

    short, plain = (
        picks("auto(shortlist=300, templates=False)"),
        picks(restored("strategy", "auto")),
    )
    assert scored == [300, 2940]
    doubt = 1 - exact.max(axis=1)
    assert doubt[short].mean() > 0.8 * doubt[plain].mean() > 2 * doubt.mean()
