import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import alkit
from tests.samples import Lookup, corpus

TEXTS, LABELS = corpus(30)


class Spy:
    def __init__(self, look=lambda pool: None, needs=()):
        self.look, self.needs = look, needs

    def query(self, pool, n):
        self.pool = pool
        self.look(pool)
        return range(n)


def pool_of(size, taught=0, n=1, **options):
    learner = alkit.Learner(
        map(str, range(size)), model=Lookup(), strategy=(spy := Spy()), **options
    )
    learner.teach(range(taught), [row % 2 for row in range(taught)])
    learner.query(n)
    return [int(text) for text in spy.pool.texts]


@pytest.mark.parametrize(
    "wrap", [tuple, np.array, pl.Series, lambda texts: pd.Series(texts, index=range(130, 100, -1))]
)
def test_any_sequence_of_strings_gives_the_same_positions(wrap):
    def picks(texts):
        learner = alkit.Learner(texts, model="tfidf")
        learner.teach(np.arange(6), wrap(LABELS)[:6])
        return learner.query(4)

    assert picks(wrap(TEXTS)) == picks(TEXTS)
    assert {type(pick) for pick in picks(wrap(TEXTS))} == {int}


@pytest.mark.parametrize("texts", ["one text", pd.DataFrame({"a": TEXTS}), {"a"}, [1, 2], None])
def test_what_is_not_a_column_of_strings_is_refused(texts):
    with pytest.raises(alkit.AlkitError, match="string"):
        alkit.Learner(texts, model="tfidf")


def test_default_candidates_grow_along_one_order():
    first, later = pool_of(25_000), pool_of(25_000, taught=100)
    assert (len(first), len(later), len(pool_of(25_000, taught=2000))) == (1000, 3000, 20_000)
    kept = [row for row in first if row >= 100]
    assert later[: len(kept)] == kept
    assert first != sorted(first)


def test_a_fixed_cap_draws_afresh_and_yields_to_a_larger_batch():
    assert len(set(pool_of(5000, candidates=50)) & set(pool_of(5000, 2, candidates=50))) < 10
    assert len(pool_of(5000, n=80, candidates=50)) == 80
    assert len(pool_of(5000, candidates=None)) == len(pool_of(5000, candidates="all")) == 5000


def test_the_sampler_is_replaceable_and_checked():
    assert sorted(pool_of(50, candidates=lambda at, count, rng: at[at < 3])) == [0, 1, 2]
    assert len(pool_of(50, n=5, candidates=lambda at, count, rng: at[at < 3])) == 5
    with pytest.raises(alkit.AlkitError, match="candidates function"):
        pool_of(50, taught=2, candidates=lambda at, count, rng: [0])


def test_needs_are_checked_before_anything_trains():
    with pytest.raises(alkit.AlkitError, match=r"(?s)needs dropout samples.*random, entropy"):
        alkit.Learner(TEXTS, model="roberta_svm", strategy="dbal")
    switched_off = Lookup()
    switched_off.embeddings = None
    with pytest.raises(alkit.AlkitError, match="needs embeddings"):
        alkit.Learner(TEXTS, model=switched_off, strategy="coreset")


def test_one_fit_and_one_pass_serve_every_use_and_outputs_are_read_only():
    calls = []

    class Joint(Lookup):
        embeddings = print

        def fit(self, data):
            calls.append("fit")

        def probabilities_and_embeddings(self, texts):
            calls.append("pass")
            return np.full((len(texts), 2), 0.5), np.ones((len(texts), 3))

    def look(pool):
        pool.probabilities(), pool.embeddings(), pool.probabilities()

    spy = Spy(look, [alkit.Probabilities, alkit.Embeddings])
    learner = alkit.Learner(TEXTS, model=Joint(), strategy=spy)
    learner.teach([0, 1], ["a", "b"])
    learner.query(1)
    assert learner.classifier is learner.classifier
    assert calls == ["fit", "pass"]
    with pytest.raises(ValueError, match="read-only"):
        spy.pool.embeddings()[0] = 0


def test_features_serve_a_strategy_before_any_label():
    spy = Spy(lambda pool: pool.features(), [alkit.Features])
    alkit.Learner(TEXTS, model="tfidf", strategy=spy).query(2)
    assert spy.pool.features().shape == (30, 512)
    assert spy.pool.labeled.features().shape == (0, 512)


def test_random_exploration_is_said_once(caplog):
    learner = alkit.Learner(TEXTS, model="tfidf", strategy="entropy")
    learner.query(2), learner.query(3)
    assert [record.message[:9] for record in caplog.records] == ["Exploring"]
    with pytest.raises(alkit.AlkitError, match="at least two classes"):
        _ = learner.classifier


@given(
    st.lists(st.sampled_from(["a", "b", " b", "c", "d", "e f", "e\tf", "g"]), min_size=1),
    st.lists(st.integers(1, 4), max_size=5),
)
def test_every_distinct_text_is_picked_at_most_once(texts, sizes):
    learner, seen = alkit.Learner(texts, model=Lookup(), strategy="entropy"), []
    for size in [*sizes, 99]:
        picks = learner.query(size)
        learner.teach(picks, [pick % 2 for pick in picks])
        seen += [" ".join(texts[pick].split()) for pick in picks]
    assert sorted(seen) == sorted({" ".join(text.split()) for text in texts})
