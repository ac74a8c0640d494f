import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

from alkit_plugins._vectors import neighbors
from tests.samples import picks_from

faiss = neighbors.installed_faiss()
needs_faiss = pytest.mark.skipif(faiss is None, reason="FAISS is missing, or unsafe on this system")


def always_faiss(patch):
    """Sends every search to FAISS, and lists them."""
    searches, search = [], faiss.knn
    patch.setattr(neighbors, "_FAISS_LEAST_PAIRS", 0)
    patch.setattr(neighbors, "_FAISS_LEAST_QUERY_CELLS", 0)
    patch.setattr(faiss, "knn", lambda *given: searches.append(given) or search(*given))
    return searches


@pytest.mark.parametrize("by_faiss", [False, pytest.param(True, marks=needs_faiss)])
@given(st.integers(0, 2**31), st.integers(1, 40), st.sampled_from([30, 10**6]))
def test_neighbours_match_sorted_distances_in_any_block_size(by_faiss, seed, k, cells):
    rng = np.random.default_rng(seed)
    queries, points = (rng.normal(size=(n, 5)).astype(np.float32) + 300 for n in (17, 30))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(neighbors, "_BLOCK_CELLS", cells)
        searches = always_faiss(patch) if by_faiss else []
        distances, indices = neighbors.nearest(queries, points, k)
    exact = cdist(queries, points)
    assert bool(searches) == by_faiss
    np.testing.assert_allclose(distances, np.sort(exact)[:, :k], atol=1e-3)
    np.testing.assert_allclose(np.take_along_axis(exact, indices, 1), distances, atol=1e-3)


@needs_faiss
def test_a_large_search_gives_the_same_with_faiss_and_without(monkeypatch):
    queries, points = np.random.default_rng(0).standard_normal((2, 2100, 128), np.float32)
    assert neighbors.search_for(queries, points, 3) is faiss.knn
    with_faiss = neighbors.nearest(queries, points, 3)
    monkeypatch.setattr(neighbors, "installed_faiss", lambda: None)
    without = neighbors.nearest(queries, points, 3)
    np.testing.assert_allclose(with_faiss[0], without[0], rtol=1e-5)
    assert (with_faiss[1] == without[1]).mean() > 0.999  # Rounding may swap a near tie.


@needs_faiss
@pytest.mark.parametrize("strategy", ["coreset", "typiclust", "contrastive", "herding", "auto"])
def test_strategies_pick_the_same_with_faiss(strategy, monkeypatch):
    rng = np.random.default_rng(0)
    outputs = {
        "embeddings": rng.standard_normal((300, 8), np.float32),
        "probabilities": rng.dirichlet(np.ones(3), 300),
    }
    expected = picks_from(strategy, 5, **outputs)
    searches = always_faiss(monkeypatch)
    assert picks_from(strategy, 5, **outputs) == expected
    assert searches
