"""What the checks make up must not fail a correct plugin."""

import numpy as np
import pytest

import alkit
from alkit._contracts.capabilities import METHOD_OF, Saving
from alkit.testing import check
from tests.testing import broken


@pytest.mark.parametrize("capability", [each for each in METHOD_OF if each is not Saving])
def test_a_strategy_may_need_any_one_capability_alone(capability):
    class Asks:
        needs = (capability,)

        def query(self, pool, n):
            pool.output(capability)
            return list(range(n))

    assert check("strategy", Asks()) is None


class ByField:
    def __init__(self, score):
        self.score = score

    def query(self, pool, n):
        return pool.top([self.score(row) for row in pool.fields], n)


@pytest.mark.parametrize(
    "score",
    [
        lambda row: 1 / row["cost"],
        lambda row: len(row["english"].split()) / float(row["cost"]),
        lambda row: len(row["english"].split()[1]),
    ],
)
def test_a_field_may_be_read_as_a_number_or_as_text(score):
    assert check("strategy", ByField(score)) is None


def test_a_metric_may_read_a_text_field():
    class Words:
        def measure(self, round):
            return sum(len(row["english"].split()) for row in round.test_rows)

    assert check("metric", Words()) is None


def test_a_field_that_cannot_be_made_up_is_explained_once():
    with pytest.raises(alkit.AlkitError) as caught:
        check("strategy", ByField(lambda row: row["sent"].year))
    [_, line] = str(caught.value).splitlines()
    assert "make up the fields that it read ('sent')" in line


def test_a_real_fault_beside_a_text_field_is_told_as_itself():
    class NeedsTwo(ByField):
        def query(self, pool, n):
            return super().query(pool, n) if pool.texts[1] else []

    with pytest.raises(alkit.AlkitError, match=r"failed 1 of.*\n- edge_sizes: .*IndexError"):
        check("strategy", NeedsTwo(lambda row: len(row["english"].split())))


@pytest.mark.parametrize(
    "helper", [lambda self, x: x @ self.means.T, lambda self: 0, lambda self, x: np.ones(len(x))]
)
def test_a_helper_named_logits_fails_one_check_that_says_to_rename_it(helper):
    with pytest.raises(alkit.AlkitError, match=r"failed 1 of.*\n- logits_match.*rename it"):
        check("model", type("Older", (broken.Model,), {"logits": helper})())


def test_real_logits_still_meet_the_awkward_cases():
    class Squeezes(broken.Model):
        def logits(self, texts):
            return self.embeddings(texts).squeeze()

    with pytest.raises(alkit.AlkitError, match="edge_sizes: on a single text"):
        check("model", Squeezes())
