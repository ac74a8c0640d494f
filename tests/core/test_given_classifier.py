"""A `Classifier` as a learner's model."""

import warnings

import numpy as np
import pytest

import alkit
from tests.core.test_class_names import CLASSES, Reader
from tests.samples import corpus

TEXTS, LABELS = corpus(60)
SET_ASIDE = "set aside.*add its training texts"


@pytest.fixture(scope="module")
def given():
    return alkit.Classifier(model="tfidf").fit(TEXTS[:20], LABELS[:20])


@pytest.mark.parametrize("strategy", ["auto", "margin"])
@pytest.mark.parametrize("declared", [False, True])
def test_it_ranks_until_two_classes_have_labels_and_its_classes_stay(given, strategy, declared):
    classes = ["new", *given.classes_[::-1]] if declared else None
    learner = alkit.Learner(TEXTS[20:], classes=classes, model=given, strategy=strategy)
    second, first = np.sort(given.predict_proba(TEXTS[20:]))[:, -2:].T
    closest = np.argsort(first - second).tolist()
    assert learner.query(5) == closest[:5]
    assert learner.classifier is given
    learner.teach(closest[:1], ["new"])
    assert learner.query(5) == closest[1:6]
    with pytest.warns(alkit.AlkitWarning, match=SET_ASIDE):
        learner.teach(closest[1:2], LABELS[:1])
    assert set(learner.classifier.predict(TEXTS)) <= {"new", LABELS[0]}
    assert learner.classes == (classes or sorted({"new", *given.classes_}))
    assert learner.classifier.classes_.tolist() == learner.classes
    with warnings.catch_warnings(action="error"):
        learner.forget(closest[:1])
        learner.teach(closest[:1], ["new"])


def test_labels_of_wholly_other_classes_leave_none_of_its_own(given):
    learner = alkit.Learner(TEXTS, model=given)
    with pytest.warns(alkit.AlkitWarning, match=SET_ASIDE):
        learner.teach([0, 1], [7, 3])
    assert learner.classes == learner.classifier.classes_.tolist() == [3, 7]


def test_classes_that_lack_its_own_set_it_aside_with_a_warning(given, caplog):
    with pytest.warns(alkit.AlkitWarning, match="not used: classes lacks"):
        learner = alkit.Learner(TEXTS, classes=["spam", "ham"], model=given)
    learner.query(2)
    assert "picks are random" in caplog.text


@pytest.mark.filterwarnings("ignore:the given classifier is now set aside")
@pytest.mark.parametrize("strategy", ["badge", "coreset", "dbal", "typiclust"])
def test_a_strategy_that_needs_more_gets_the_outputs_of_the_model_inside(given, strategy):
    classes = given.classes_.tolist()
    learner = alkit.Learner(TEXTS, model=given, strategy=strategy)
    plain = alkit.Learner(TEXTS, classes=classes, model="tfidf", strategy=strategy)
    assert learner.query(4) == plain.query(4)
    assert learner.classifier is given
    for each in (learner, plain):
        each.teach(range(10), LABELS[:10])
    assert learner.query(4) == plain.query(4)


@pytest.mark.filterwarnings("ignore:the given classifier is now set aside")
@pytest.mark.parametrize("trained", [False, True])
def test_its_descriptions_reach_the_learners_model(trained):
    classifier = alkit.Classifier(model=Reader(), classes=CLASSES)
    learner = alkit.Learner(TEXTS, model=classifier.fit() if trained else classifier)
    if trained:
        learner.teach([0, 1], ["spam", "ham"])
    data = learner.classifier.model_.data
    assert data.classes == ("ham", "other", "spam")
    assert data.descriptions == (None, None, "Sells something")
