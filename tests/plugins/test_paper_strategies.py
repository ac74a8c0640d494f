import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from scipy.spatial.distance import cdist

import alkit
from alkit_plugins.strategies import coreset
from tests.samples import picks_from

seeds = st.integers(0, 10_000)


def best(scores, n):
    return sorted(range(6, len(scores)), key=lambda row: -scores[row])[:n]


@given(seeds)
def test_entropy_takes_the_largest_entropies(seed):
    p = np.random.default_rng(seed).dirichlet([0.5] * 3, 40)
    p[7] = [1, 0, 0]
    assert picks_from("entropy", 8, probabilities=p) == best(stats.entropy(p, axis=1), 8)


@given(seeds)
def test_dbal_takes_the_entropy_of_the_mean_pass(seed):
    samples = np.random.default_rng(seed).dirichlet([0.5] * 3, (4, 40))
    expected = best(stats.entropy(samples.mean(axis=0), axis=1), 8)
    assert picks_from("dbal(passes=4)", 8, dropout_samples=samples) == expected


def test_egl_takes_the_longest_gradients():
    lengths = np.random.default_rng(0).random(40)
    assert picks_from("egl", 8, gradient_lengths=lengths) == best(lengths, 8)


@given(seeds, st.sampled_from([1, 5, 2048]), st.integers(1, 54))
def test_coreset_matches_brute_force_farthest_first(seed, shortlist, n):
    points = np.random.default_rng(seed).normal(size=(60, 4)) + 100
    distances, chosen = cdist(points, points), list(range(6))
    for _ in range(n):
        chosen.append(int(distances[:, chosen].min(axis=1).argmax()))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(coreset, "_SHORTLIST", shortlist)
        assert picks_from("coreset", n, embeddings=points) == chosen[6:]


@pytest.mark.parametrize("strategy", ["coreset", "dal"])
def test_equal_embeddings_still_give_distinct_picks(strategy):
    assert sorted(picks_from(strategy, 14, embeddings=np.ones((20, 3)))) == list(range(6, 20))


@pytest.mark.parametrize("n", [1, 3, 12])
def test_dal_picks_from_the_region_that_has_no_labels(n):
    points = np.random.default_rng(0).normal(size=(200, 3))
    points[120:, 0] += 12
    picks = picks_from("dal", n, labeled=60, embeddings=points)
    assert len(picks) == n
    assert min(picks[:6]) >= 120  # After that, the region has labels.


def test_dals_short_epochs_rank_the_pool_as_full_ones_do():
    """Labels thin out along the first axis, so the true odds of having none rise along it."""
    points = np.random.default_rng(0).normal(size=(1650, 2))
    points[:150, 0] -= 2
    for contrast in (2, 10):
        spec = f"dal(sub_batches=1, epochs=10, contrast={contrast})"
        picks = picks_from(spec, 50, labeled=150, embeddings=points)
        assert points[picks, 0].mean() > np.quantile(points[150:, 0], 0.9)


def test_random_is_uniform_over_seeds():
    import alkit

    texts = list("abcdefghij")
    firsts = [
        alkit.Learner(texts, model="tfidf", strategy="random", seed=seed).query(1)[0]
        for seed in range(300)
    ]
    assert stats.chisquare(np.bincount(firsts, minlength=10)).pvalue > 0.01


@pytest.mark.parametrize("seed", range(5))
def test_coreset_with_no_labels_takes_one_from_each_far_cluster(seed):
    cluster = np.repeat(range(4), [85, 5, 5, 5])
    points = 50 * np.eye(4)[cluster] + np.random.default_rng(seed).normal(size=(100, 4))

    class Fixed:
        fit = probabilities = lambda *_: pytest.fail("nothing can be trained yet")
        features = embeddings = lambda _, texts: points[list(map(int, texts))]

    learner = alkit.Learner(map(str, range(100)), model=Fixed(), strategy="coreset", seed=seed)
    assert sorted(cluster[learner.query(4)]) == [0, 1, 2, 3]
    learner.teach([0], ["large"])
    assert sorted(cluster[learner.query(3)]) == [1, 2, 3]
