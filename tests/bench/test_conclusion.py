import numpy as np
import pytest
from scipy import stats

from alkit.bench._conclusion import Standings, sentence

NOISES = {
    "normal": lambda rng, shape: rng.normal(0, 0.02, shape),
    "unequal": lambda rng, shape: rng.normal(0, 0.01, shape) * np.arange(1, shape[0] + 1)[:, None],
    "skewed": lambda rng, shape: -rng.exponential(0.03, shape),
    "all or nothing": lambda rng, shape: rng.integers(2, size=shape) * 0.3,
}


def said(areas, direction=1):
    names = list("abcdefghij"[: len(areas)])
    return sentence(Standings(names, np.array(areas), [0] * len(names), "f1", direction))


@pytest.mark.parametrize("noise", NOISES)
@pytest.mark.parametrize(("methods", "seeds"), [(2, 4), (6, 4), (4, 10)])
def test_with_no_true_difference_a_winner_is_named_in_at_most_5_percent(noise, methods, seeds):
    rng, runs = np.random.default_rng(0), 1000
    shared = rng.normal(0.6, 0.05, (runs, seeds))
    claims = [said(each + NOISES[noise](rng, (methods, seeds))) for each in shared]
    rate = np.mean([not claim.startswith("This run cannot tell") for claim in claims])
    assert rate <= 0.05 + 2 * np.sqrt(0.05 * 0.95 / runs)


def test_a_clear_winner_is_named_with_its_lead_and_students_bound():
    areas = np.random.default_rng(0).normal([[0.6], [0.7], [0.62]], 0.01, (3, 6))
    test = stats.ttest_rel(areas[1], areas[0], alternative="greater")
    least = np.floor(1000 * test.confidence_interval(1 - 0.05 / 3).low) / 1000
    claim = said(areas)
    assert claim.startswith(
        f"b won: it beat every other, among them a by {np.mean(areas[1] - areas[0]):.3f}"
    )
    assert f"at least {least:.3f}" in claim
    assert said(-areas, direction=-1) == claim
    assert "at least 4 seeds" in said(areas[:, :3])


def test_two_that_beat_the_baseline_alike_are_not_told_apart():
    claim = said([[0.5, 0.51, 0.5, 0.52], [0.7, 0.72, 0.7, 0.72], [0.71, 0.7, 0.71, 0.71]])
    assert claim.startswith("b beat a by")
    assert claim.endswith("cannot tell it from c.")


def test_a_lead_that_only_its_own_interval_supports_says_what_it_allows_for():
    areas = np.array([[0.5] * 4] * 9 + [[0.51, 0.52, 0.52, 0.53]])
    assert stats.ttest_rel(areas[9], areas[0]).confidence_interval().low > 0
    assert said(areas).endswith("could be chance, allowing for picking the best of 10.")
