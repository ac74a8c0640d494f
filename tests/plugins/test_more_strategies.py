import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from scipy.spatial.distance import cdist

import alkit
from alkit_plugins.strategies import typiclust
from alkit_plugins.strategies.auto import _doubt, _scarcity
from tests.samples import Lookup, picks_from

seeds = st.integers(0, 10_000)
REST = np.arange(6, 40)


def outputs(seed):
    rng = np.random.default_rng(seed)
    return rng.dirichlet([1] * 3, 40), rng.normal(size=(40, 5))


def best(scores, n):
    return sorted(REST, key=lambda row: -scores[row])[:n]


def unit(points):
    return points / np.linalg.norm(points, axis=1, keepdims=True)


def centred(points):
    return unit(points - points[REST].mean(axis=0))


def unsure(p):
    return 1 - np.diff(np.sort(p), axis=1)[:, -1]


def greedy_cover(kernel, weights, n, allowed=lambda row, chosen: True):
    chosen = list(range(6))
    for _ in range(n):
        free = [row for row in REST if row not in chosen and allowed(row, chosen)]
        chosen.append(max(free, key=lambda z: weights @ kernel[REST][:, [*chosen, z]].max(axis=1)))
    return chosen[6:]


@given(seeds)
def test_margin_least_confidence_and_bald_follow_their_formulas(seed):
    p, _ = outputs(seed)
    assert picks_from("margin", 5, probabilities=p) == best(unsure(p), 5)
    assert picks_from("least_confidence", 5, probabilities=p) == best(-p.max(axis=1), 5)
    samples = np.random.default_rng(seed).dirichlet([1] * 3, (4, 40))
    information = np.mean([stats.entropy(s, samples.mean(axis=0), axis=1) for s in samples], axis=0)
    assert picks_from("bald(passes=4)", 5, dropout_samples=samples) == best(information, 5)


@given(seeds)
def test_contrastive_takes_the_largest_divergence_from_labelled_neighbours(seed):
    p, points = outputs(seed)
    near = cdist(unit(points), unit(points[:6])).argsort()[:, :3]
    scores = [
        np.mean([stats.entropy(p[other], p[row]) for other in near[row]]) for row in range(40)
    ]
    picks = picks_from("contrastive(neighbors=3)", 5, probabilities=p, embeddings=points)
    assert picks == best(scores, 5)


@given(seeds)
def test_badge_matches_seeding_on_explicit_gradient_embeddings(seed):
    class Explicit:
        def query(self, pool, n):
            p, h = pool.probabilities(), unit(pool.embeddings())
            residuals = np.eye(3)[p.argmax(axis=1)] - p
            gradients = np.array(
                [np.outer(*pair).ravel() for pair in zip(residuals, h, strict=True)]
            )
            picks = [np.linalg.norm(gradients, axis=1).argmax()]
            while len(picks) < n:
                odds = cdist(gradients, gradients[picks], "sqeuclidean").min(axis=1)
                picks.append(pool.rng.choice(len(p), p=odds / odds.sum()))
            return picks

    given_outputs = dict(zip(["probabilities", "embeddings"], outputs(seed), strict=True))
    assert picks_from("badge", 8, **given_outputs) == picks_from(Explicit(), 8, **given_outputs)


@given(seeds)
def test_herding_matches_greedy_coverage_recomputed_from_scratch(seed):
    p, points = outputs(seed)
    squares = cdist(centred(points), centred(points), "sqeuclidean")
    among = squares[6:, 6:]
    kernel = np.exp(-2 * squares / np.quantile(among[among > 1e-5], 0.1))
    picks = picks_from("herding", 6, probabilities=p, embeddings=points)
    assert picks == greedy_cover(kernel, unsure(p)[REST], 6)


@given(seeds)
def test_auto_matches_greedy_coverage_weighted_by_uncertainty_rank(seed):
    p, points = outputs(seed)
    cosines = centred(points) @ centred(points).T
    weights = stats.rankdata(unsure(p)[REST]) / len(REST)  # Two labels a class give the power 1.
    expected = greedy_cover(
        np.maximum(cosines, 0) ** 2, weights, 5, lambda z, chosen: cosines[z, chosen].max() < 0.95
    )
    assert picks_from("auto", 5, probabilities=p, embeddings=points) == expected


def test_auto_favours_a_scarce_class_and_never_only_the_borderline():
    p, points = outputs(0)
    y = [0] * 10 + [1] * 9 + [2]  # An even share is 20 / 3, and class 2 has under half of that.
    model = Lookup(
        probabilities=np.vstack([p[:14], p]), embeddings=np.vstack([points[:14], points])
    )
    pools = []

    class Spy:
        needs = (alkit.Probabilities,)

        def query(self, pool, n):
            pools.append(pool)
            return [0]

    learner = alkit.Learner(map(str, range(54)), model=model, strategy=Spy(), candidates=None)
    learner.teach(range(20), y)
    learner.query(1)
    [pool] = pools
    p = p[[int(text) - 14 for text in pool.texts]]
    np.testing.assert_allclose(_scarcity(pool), [1, 1, (10 / 3 + 1) / 2])
    np.testing.assert_allclose(_doubt(pool, p, 1), (stats.rankdata(unsure(p)) / 34) ** 2)


def test_auto_seeks_a_second_class_far_from_the_first():
    _, points = outputs(0)
    learner = alkit.Learner(map(str, range(40)), model=Lookup(features=points), candidates=None)
    learner.teach(range(6), ["only"] * 6)
    distances = np.linalg.norm(points[REST] - points[:6].mean(axis=0), axis=1)
    cosines = centred(points) @ centred(points).T
    assert learner.query(5) == greedy_cover(
        np.maximum(cosines, 0) ** 2,
        stats.rankdata(distances) ** 2,
        5,
        lambda z, chosen: cosines[z, chosen].max() < 0.95,
    )


def test_auto_starts_with_one_text_of_each_group_however_small():
    rng = np.random.default_rng(0)
    group = np.repeat(range(5), [100, 60, 30, 8, 2])
    points = np.eye(20)[group] + rng.normal(size=(200, 20)) / 100
    assert sorted(group[picks_from("auto", 5, labeled=0, features=points)]) == [0, 1, 2, 3, 4]


def test_auto_falls_back_to_margin_on_a_model_without_vectors():
    p, _ = outputs(0)
    assert picks_from("auto", 5, probabilities=p) == best(unsure(p), 5)


@settings(max_examples=10)
@given(seeds)
def test_typiclust_takes_typical_texts_from_the_least_labelled_clusters(seed):
    group = np.array([0, 0, 0, 0, 0, 1, *[0] * 12, *[1] * 5, *[2] * 7, *[3] * 10])
    points = np.eye(5)[group] * 9 + outputs(seed)[1]
    distances = cdist(centred(points), centred(points))

    def by_typicality(cluster):
        reach = np.sort(distances[:, group == cluster])[:, 1:4].mean(axis=1)
        return [row for row in best(-reach, 40) if group[row] == cluster]

    def true_clusters(rows, count, seed):
        return group[cdist(rows, centred(points)).argmin(axis=1)]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(typiclust, "clusters", true_clusters)
        picks = picks_from("typiclust(neighbors=3)", 5, embeddings=points)
    turns = [(3, 0), (2, 0), (3, 1), (2, 1), (1, 0)]
    assert picks == [by_typicality(cluster)[place] for cluster, place in turns]


@given(seeds)
def test_mix_fuses_reciprocal_ranks(seed):
    p, points = outputs(seed)
    scores = np.zeros(40)
    for member, weight in [("entropy", 1.0), ("coreset", 1.37)]:
        for rank, row in enumerate(picks_from(member, 10, probabilities=p, embeddings=points)):
            scores[row] += weight / (5 + rank)
    spec = "mix(strategies=['entropy', 'coreset'], weights=[1, 1.37])"
    assert picks_from(spec, 5, probabilities=p, embeddings=points) == best(scores, 5)


def test_mix_needs_what_its_members_need():
    with pytest.raises(alkit.AlkitError, match="needs dropout samples"):
        alkit.Learner(["a"], model=Lookup(), strategy="mix(strategies=['margin', 'bald'])")
    with pytest.raises(alkit.AlkitError, match="one weight for each"):
        alkit.make("strategy", "mix(weights=[1])")


@pytest.mark.parametrize(
    "strategy", ["badge", "typiclust", "herding", "contrastive", "mix", "auto"]
)
def test_equal_outputs_still_give_distinct_picks(strategy):
    assert sorted(picks_from(strategy, 14, embeddings=np.ones((20, 3)))) == list(range(6, 20))
