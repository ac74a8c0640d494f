from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import softmax

from alkit._contracts.task import ONE_OF, OneOf
from alkit._learning.corpus import HeldCorpus
from alkit._learning.engine import Engine
from tests.samples import corpus


@given(st.lists(st.sampled_from("abc"), min_size=1))
def test_the_majority_wins_a_vote_and_the_latest_breaks_a_tie(answers):
    counts = Counter(answers)
    leading = [answer for answer in answers if counts[answer] == max(counts.values())]
    assert ONE_OF.vote(answers) == leading[-1]


@pytest.mark.parametrize("scale", [1, 1e4])
def test_the_activation_is_the_softmax(scale):
    scores = scale * np.random.default_rng(0).normal(size=(20, 4))
    np.testing.assert_allclose(ONE_OF.activate(scores), softmax(scores, axis=1))


def engine_of(task=ONE_OF):
    texts, labels = corpus(30)
    choices = {"model": "tfidf", "strategy": "margin", "seed": 0, "candidates": "all"}
    return Engine(HeldCorpus(texts), classes=None, task=task, **choices), dict(enumerate(labels))


def test_an_engines_classifier_decides_as_its_task_does():
    class Last(OneOf):
        def decide(self, probabilities, classes):
            return [classes[-1]] * len(probabilities)

    engine, labels = engine_of(Last())
    engine.set_labels(labels)
    assert engine.fixed_predictions() == ["mail"] * 30


def test_an_engine_trains_again_only_when_its_labels_change():
    engine, labels = engine_of()
    engine.set_labels(labels)
    first = engine.classifier
    engine.set_labels(dict(reversed(labels.items())))
    assert engine.classifier is first
    engine.set_labels(labels | {0: "mail"})
    assert engine.classifier is not first


def test_an_engine_explores_in_silence(caplog):
    engine, _ = engine_of()
    assert engine.pick(3).at_random
    assert engine.fixed_predictions() == []
    assert not caplog.records
