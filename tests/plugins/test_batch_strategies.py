"""committee, stochastic, probcover, batchbald and anchoral, each against its definition."""

from collections import Counter
from itertools import permutations, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from scipy.spatial.distance import cdist

import alkit
from alkit_plugins.strategies import probcover
from alkit_plugins.strategies.batchbald import _thinned
from tests.samples import Lookup, corpus, picks_from

seeds = st.integers(0, 10_000)
REST = list(range(6, 40))


def centred(points):
    points = points - points[REST].mean(axis=0)
    return points / np.linalg.norm(points, axis=1, keepdims=True)


@pytest.mark.parametrize("measure", ["divergence", "votes"])
def test_committee_takes_the_most_disagreement_between_bootstrap_models(measure):
    points, samples = np.random.default_rng(0).normal(size=(60, 3)), []

    def opinion(sample):
        centers = [points[[row for row in sample if row % 3 == c]].mean(axis=0) for c in range(3)]
        odds = np.exp(-cdist(points, centers))
        return odds / odds.sum(axis=1, keepdims=True)

    class Centroids:
        def fit(self, data):
            self.sample = list(map(int, data.texts))
            assert list(data.y) == [row % 3 for row in self.sample]
            samples.append(self.sample)

        def probabilities(self, texts):
            return opinion(self.sample)[list(map(int, texts))]

    strategy = f"committee(members=7, measure={measure!r})"
    learner = alkit.Learner(list(map(str, range(60))), model=Centroids(), strategy=strategy)
    learner.teach(range(14), [row % 3 for row in range(14)])
    picks = learner.query(8)

    assert len(set(map(tuple, samples))) == len(samples) == 7
    for sample in samples:
        assert set(sample) < set(range(14))
        assert Counter(row % 3 for row in sample) == {0: 5, 1: 5, 2: 4}
    opinions = np.array(list(map(opinion, samples)))
    if measure == "votes":
        scores = [stats.entropy(np.bincount(votes)) for votes in opinions.argmax(axis=2).T]
    else:
        scores = np.mean([stats.entropy(p, opinions.mean(axis=0), axis=1) for p in opinions], 0)
    assert [scores[pick] for pick in picks] == pytest.approx(sorted(scores[14:])[::-1][:8])


@pytest.mark.parametrize("coldness", [0, 1, 2])
def test_stochastic_draws_as_one_would_without_replacement(coldness):
    doubts, drawn = np.array([0.1, 0.2, 0.45]), Counter()
    strategy = alkit.make("strategy", f"stochastic(score='least_confidence', coldness={coldness})")

    class Repeated:
        def query(self, pool, n):
            for _ in range(4000):
                drawn[tuple(int(pool.texts[row]) - 2 for row in strategy.query(pool, 2))] += 1
            return [0]

    p = np.r_[0.5, 0.5, doubts]
    picks_from(Repeated(), 1, labeled=2, class_count=2, probabilities=np.c_[p, 1 - p])
    odds, pairs = doubts**coldness / sum(doubts**coldness), list(permutations(range(3), 2))
    expected = [4000 * odds[a] * odds[b] / (1 - odds[a]) for a, b in pairs]
    assert stats.chisquare([drawn[pair] for pair in pairs], expected).pvalue > 0.001


@pytest.mark.parametrize("score", ["margin", "entropy", "least_confidence", "bald"])
def test_a_very_cold_stochastic_batch_is_the_top_of_its_score(score):
    samples = np.random.default_rng(0).dirichlet([1] * 3, (10, 40))
    outputs = {"probabilities": samples[0], "dropout_samples": samples}
    cold = f"stochastic(score={score!r}, coldness=1e9)"
    assert picks_from(cold, 5, **outputs) == picks_from(score, 5, **outputs)


def assert_greedy_cover(picks, distances, radius):
    def covered(chosen):
        return sum(any(distances[row, center] < radius for center in chosen) for row in REST)

    chosen = list(range(6))
    for pick in picks:
        assert covered([*chosen, pick]) == max(covered([*chosen, row]) for row in REST)
        chosen.append(pick)


@given(seeds, st.floats(0.2, 1.2))
def test_probcover_covers_the_most_texts_with_each_pick(seed, radius):
    points = np.random.default_rng(seed).normal(size=(40, 3))
    picks = picks_from(f"probcover(radius={radius})", 6, features=points)
    assert_greedy_cover(picks, cdist(centred(points), centred(points)), radius)


@given(seeds, st.sampled_from([0.5, 0.8, 0.95, 1.0]))
def test_probcover_takes_the_largest_radius_whose_balls_are_pure_enough(seed, purity):
    points, counts = np.random.default_rng(seed).normal(size=(40, 3)), []
    distances, cluster_of = cdist(centred(points), centred(points)), centred(points).argmax(axis=1)

    def pure_share(radius):
        balls = [{cluster_of[b] for b in REST if distances[a, b] < radius} for a in REST]
        return np.mean([len(ball) == 1 for ball in balls])

    def by_largest_axis(points, count, seed):
        counts.append(count)
        return points.argmax(axis=1)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(probcover, "clusters", by_largest_axis)
        picks = picks_from(f"probcover(purity={purity})", 6, features=points)
    radii = np.unique(distances[np.ix_(REST, REST)])[1:] - 1e-9
    too_large = next(index for index, r in enumerate(radii) if pure_share(r) < purity)
    assert counts == [3]
    assert_greedy_cover(picks, distances, radii[too_large - 1])


def test_probcover_starts_without_labels_in_the_largest_groups():
    group = np.repeat([0, 1, 2, 3], [5, 20, 10, 2])
    points = np.eye(4)[group] + np.random.default_rng(0).normal(size=(37, 4)) / 100
    picks = picks_from("probcover", 4, labeled=0, class_count=4, features=points)
    assert list(group[picks]) == [1, 2, 0, 3]


def joint_information(samples, batch):
    labellings = list(product(range(samples.shape[2]), repeat=len(batch)))
    joint = np.array([[np.prod(one[batch, each]) for each in labellings] for one in samples])
    return stats.entropy(joint.mean(axis=0)) - stats.entropy(joint, axis=1).mean()


def shortfalls(samples, picks):
    """How far each pick's joint information is below the best that was possible."""
    for done, pick in enumerate(picks):
        free = set(range(6, samples.shape[1])) - set(picks[:done])
        information = {row: joint_information(samples, [*picks[:done], row]) for row in free}
        yield max(information.values()) - information[pick]


@settings(max_examples=10)
@given(seeds)
def test_batchbald_is_greedy_on_the_joint_information_over_every_labelling(seed):
    samples = np.random.default_rng(seed).dirichlet([1] * 3, (6, 20))
    picks = picks_from("batchbald(passes=6)", 4, dropout_samples=samples)
    assert max(shortfalls(samples, picks)) < 1e-5


def test_batchbald_stays_near_the_best_once_it_samples_labellings():
    samples = np.random.default_rng(0).dirichlet([1] * 3, (8, 16))
    picks = picks_from("batchbald(passes=8, outcomes=50)", 6, dropout_samples=samples)
    assert max(shortfalls(samples, picks)) < 0.01  # In nats, of a possible ln 8.


def test_batchbalds_sampled_labellings_are_unbiased():
    rng = np.random.default_rng(0)
    joint = rng.dirichlet([0.5] * 60).reshape(20, 3)
    draws = [_thinned(joint, 4, rng) for _ in range(3000)]
    estimate = np.mean([chances @ stats.entropy(beliefs, axis=1) for chances, beliefs in draws])
    assert estimate == pytest.approx(joint.sum(axis=1) @ stats.entropy(joint, axis=1), abs=0.008)


def test_batchbald_passes_over_a_copy_that_bald_takes():
    first = np.full((4, 10), 0.5)
    first[:, 6] = first[:, 7] = [1, 1, 0, 0]
    first[:, 8] = [0.8, 0.2, 0.8, 0.2]
    outputs = {"dropout_samples": np.stack([first, 1 - first], axis=2), "class_count": 2}
    assert set(picks_from("bald(passes=4)", 2, **outputs)) == {6, 7}
    assert picks_from("batchbald(passes=4)", 2, **outputs) in ([6, 8], [7, 8])
    shared = outputs["dropout_samples"].swapaxes(0, 1)
    outputs["dropout_samples"] = np.full((4, 10, 2), 0.5)
    assert picks_from("batchbald(passes=4)", 2, shared_dropout=shared, **outputs)[1] == 8


def test_a_linear_models_shared_dropout_is_one_thinned_model_for_all_texts():
    texts, labels = corpus(30)
    model = alkit.Classifier(model="tfidf").fit(texts[:24], labels[:24]).model_
    together = model.shared_dropout(texts[24:], passes=400, seed=1)
    assert together[2:3] == pytest.approx(model.shared_dropout([texts[26]], passes=400, seed=1))
    # Unshared dropout gives each text the same distribution.
    apart = model.dropout_samples(texts[24:], passes=400, seed=1)
    assert together.mean(axis=1) == pytest.approx(apart.mean(axis=0), abs=0.02)
    assert together.std(axis=1) == pytest.approx(apart.std(axis=0), abs=0.02)


@given(seeds)
def test_anchoral_runs_its_strategy_on_the_texts_nearest_to_the_anchors(seed):
    rng, scored = np.random.default_rng(seed), []
    points, p = rng.normal(size=(40, 5)), rng.dirichlet([1] * 3, 40)
    cosines, found = centred(points) @ centred(points).T, {}
    for anchor in range(6):
        for row in sorted(REST, key=lambda row: -cosines[anchor, row])[:4]:
            found.setdefault(row, []).append(cosines[anchor, row])
    subpool = sorted(found, key=lambda row: -np.mean(found[row]))[:8]

    model = Lookup(features=points)
    model.probabilities = lambda texts: scored.extend(map(int, texts)) or p[list(map(int, texts))]
    strategy = "anchoral(neighbors=4, subpool=8)"
    learner = alkit.Learner(list(map(str, range(40))), model=model, strategy=strategy)
    learner.teach(range(6), [0, 1, 2] * 2)
    assert learner.query(3) == sorted(subpool, key=lambda row: -stats.entropy(p[row]))[:3]
    assert sorted(scored) == sorted(subpool)


def test_anchoral_spreads_a_classs_anchors_over_its_regions():
    # Of the labelled texts, class 0 has nine in region 0 and one in region 1.
    region = np.r_[[0, 2] * 9, 1, 2, np.repeat([0, 1, 2, 3], 5)]
    points = np.eye(4)[region] + np.random.default_rng(0).normal(size=(40, 4)) / 1000
    strategy = "anchoral(strategy='spy', anchors=2, neighbors=5)"

    @alkit.register("strategy", "spy")
    class Spy:
        def query(self, pool, n):
            assert sorted(region[list(map(int, pool.texts))]) == [0] * 5 + [1] * 5 + [2] * 5
            return [len(pool)]

    with pytest.raises(alkit.AlkitError, match='"spy" in anchoral must pick within'):
        picks_from(strategy, 1, labeled=20, class_count=2, features=points)
