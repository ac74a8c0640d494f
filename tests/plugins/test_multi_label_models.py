import json

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.model_selection import KFold, cross_val_score
from sklearn.multiclass import OneVsRestClassifier
from sklearn.multioutput import ClassifierChain, MultiOutputClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MultiLabelBinarizer
from sklearn.svm import LinearSVC

import alkit
from tests.samples import TOPICS, tagged

CLASSES = list(TOPICS)
(TEXTS, LISTS), (NEW, NEW_LISTS) = tagged(150), tagged(60, seed=1)
MATRIX, NEW_MATRIX = map(MultiLabelBinarizer(classes=CLASSES).fit_transform, (LISTS, NEW_LISTS))
SPECS = [
    "tfidf",
    "fusion(encoder={!r})",
    "tuned(encoder={!r}, epochs=2)",
    "transformer(checkpoint={!r}, epochs=70, learning_rate=0.008, batch_size=64)",
    "hbm(encoder={!r}, encoder_layers=[0], epochs=2)",
]


def classifier(model="tfidf", **options):
    return alkit.Classifier(model=model, task="multi_label", **options)


@pytest.fixture(scope="module", params=SPECS, ids=lambda spec: spec.partition("(")[0])
def fitted(request, checkpoint):
    """The first class is unknown for most of the texts that have it."""
    targets = MATRIX.astype(float)
    targets[np.flatnonzero(MATRIX[:, 0])[22:], 0] = np.nan
    return classifier(request.param.format(checkpoint), classes=CLASSES).fit(TEXTS, targets)


def test_a_model_learns_each_class_and_takes_unknown_for_unknown(fitted):
    assert f1_score(NEW_MATRIX, fitted.predict(NEW), average="macro") > 0.75
    probabilities = fitted.predict_proba(NEW)
    assert probabilities[NEW_MATRIX[:, 0] == 1, 0].mean() > 0.5  # As absent, it would be a third.
    np.testing.assert_array_equal(fitted.predict(NEW), probabilities > fitted.thresholds_)


def test_a_saved_model_predicts_the_same_and_is_too_new_for_release_1(fitted, tmp_path):
    fitted.save(tmp_path)
    loaded = alkit.Classifier.load(tmp_path)
    np.testing.assert_allclose(loaded.predict_proba(NEW), fitted.predict_proba(NEW), atol=1e-5)
    np.testing.assert_array_equal(loaded.thresholds_, fitted.thresholds_)
    np.testing.assert_array_equal(loaded.predict(NEW), fitted.predict(NEW))
    assert json.loads((tmp_path / "classifier.json").read_text())["format"] == 2


def test_highlights_follow_the_class_that_is_asked_about(fitted):
    text = "Pizza rice curry soup. Key lock door gate. Parcel box stamp post."
    for index, name in enumerate(CLASSES):
        [spans] = fitted.explain([text], label=name)
        assert np.argmax([span.score for span in spans]) == index
        if fitted.model.startswith("transformer"):
            alone = fitted.predict([text[span.start : span.end] for span in spans])[:, index]
            assert [span.score > 0 for span in spans] == alone.tolist()
    with pytest.raises(alkit.AlkitError, match='Did you mean "food"'):
        fitted.explain([text], label="fod")


@pytest.mark.parametrize("scoring", ["roc_auc", "average_precision", "f1_micro"])
@pytest.mark.parametrize("classes", [None, CLASSES[:2]])
def test_two_classes_are_not_scored_as_one_binary_question(scoring, classes):
    if scoring != "f1_micro":
        pytest.importorskip("sklearn", "1.9")  # Before that, these scorers fail with an error.
    model = classifier(classes=classes)
    assert cross_val_score(model, TEXTS, MATRIX[:, :2], cv=2, scoring=scoring).min() > 0.8


@pytest.mark.parametrize("scoring", ["roc_auc", "f1_micro"])
def test_predictions_follow_a_data_frames_columns_whatever_the_order_of_classes(scoring):
    frame, model = pd.DataFrame(MATRIX, columns=CLASSES), classifier(classes=np.roll(CLASSES, 1))
    assert cross_val_score(model, TEXTS, frame, cv=2, scoring=scoring).min() > 0.8
    assert model.fit(TEXTS, frame).classes_.tolist() == CLASSES


def test_a_learner_takes_a_classifiers_task_and_always_predicts_lists():
    trained = classifier(classes=CLASSES).fit(TEXTS, MATRIX)
    learner = alkit.Learner(NEW, model=trained)
    expected = [np.array(CLASSES)[row == 1].tolist() for row in trained.predict(NEW)]
    assert learner.classifier.predict(NEW) == expected
    assert trained.predict(NEW).shape == NEW_MATRIX.shape
    with pytest.warns(alkit.AlkitWarning, match="trained for the task"):
        alkit.Learner(NEW, model=trained, task="single_label")


def test_cross_validation_takes_a_matrix_or_lists():
    assert cross_val_score(classifier(), TEXTS, MATRIX, cv=2, scoring="f1_macro").min() > 0.8
    by_lists = cross_val_score(classifier(), TEXTS, LISTS, cv=KFold(2))
    np.testing.assert_allclose(by_lists, cross_val_score(classifier(), TEXTS, MATRIX, cv=2))


@pytest.mark.parametrize(
    "last",
    [
        LinearSVC(),
        OneVsRestClassifier(LogisticRegression(C=30)),
        MultiOutputClassifier(LogisticRegression(C=30)),
        ClassifierChain(LogisticRegression(C=30)),
    ],
)
def test_a_pipeline_predicts_as_it_would_alone(last):
    pipeline = make_pipeline(TfidfVectorizer(), last)
    alone = make_pipeline(TfidfVectorizer(), OneVsRestClassifier(last))
    expected = clone(alone if isinstance(last, LinearSVC) else pipeline).fit(TEXTS, MATRIX)
    given = classifier(pipeline).fit(TEXTS, np.c_[np.zeros(len(TEXTS)), MATRIX]).predict(NEW)
    np.testing.assert_array_equal(given, np.c_[np.zeros(len(NEW)), expected.predict(NEW)])


def test_a_trained_classifier_starts_a_learner_with_its_own_thresholds():
    trained, seen = classifier().fit(TEXTS, LISTS), []

    class Records:
        needs, needs_labels = (alkit.Marginals,), False

        def query(self, pool, n):
            given = pool.marginals() > pool.thresholds()
            seen.append(given.sum(axis=0).tolist())
            return range(n)

    learner = alkit.Learner(
        NEW, classes=["new", *CLASSES], model=trained, strategy=Records(), task="multi_label"
    )
    learner.query(1)
    assert seen == [[0, *(trained.predict_proba(NEW) > trained.thresholds_).sum(axis=0)]]
    with pytest.warns(alkit.AlkitWarning, match="set aside"):
        learner.teach(range(30), NEW_LISTS[:30])
    assert learner.classifier.classes_.tolist() == ["new", *CLASSES]


def test_a_handful_of_texts_is_learnt_by_heart():
    texts, lists = ["pizza", "key", "pizza key", "hello", "parcel"], [[0], [1], [0, 1], [], [2]]
    assert classifier().fit(texts, lists).predict(texts) == lists


def test_weights_decide_between_answers_that_disagree():
    texts, lists = [*TEXTS, "zebra", "zebra"], [*LISTS, ["food"], ["mail"]]
    for weights, expected in [([5, 0.1], ["food"]), ([0, 1], ["mail"])]:
        fitted = classifier().fit(texts, lists, sample_weight=[1] * len(TEXTS) + weights)
        assert fitted.predict(["zebra"]) == [expected]


def test_class_descriptions_are_a_start_until_the_labels_refute_them(checkpoint):
    spec, described = f"fusion(encoder={checkpoint!r})", [" ".join(w) for w in TOPICS.values()]
    right = dict(zip(CLASSES, described, strict=True))
    probabilities = classifier(spec, classes=right).fit(unlabeled=TEXTS).predict_proba(described)
    assert probabilities.argmax(axis=1).tolist() == [0, 1, 2]
    wrong = dict(zip(CLASSES, np.roll(described, 1), strict=True))
    assert classifier(spec, classes=wrong).fit(TEXTS, LISTS).score(NEW, NEW_LISTS) > 0.8


def test_a_class_with_no_label_is_never_given():
    fitted = classifier(classes=[*CLASSES, "other"]).fit(TEXTS, LISTS, unlabeled=NEW * 2)
    assert not any("other" in classes for classes in fitted.predict(NEW))
