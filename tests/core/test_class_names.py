"""A model before the first label: from the class names."""

import numpy as np
import pytest
from sklearn.base import clone

import alkit
from alkit._learning.class_names import have_words
from tests.samples import corpus

TEXTS, LABELS = corpus(60)
CLASSES = {"spam": " Sells something ", "ham": None, "other": ""}


class Reader:
    """Is sure of the first class in proportion to a text's length."""

    reads_class_names = True

    def fit(self, data):
        self.data = data

    def probabilities(self, texts):
        odds = np.ones((len(texts), len(self.data.classes)))
        odds[:, 0] += [len(text) for text in texts]
        return odds / odds.sum(axis=1, keepdims=True)


class Older(Reader):
    reads_class_names = False


def test_a_model_that_opts_in_predicts_and_ranks_with_no_labels():
    texts = ["aaa", "a", "aaaa", "aa"]
    learner = alkit.Learner(texts, classes=CLASSES, model=Reader(), strategy="entropy")
    assert learner.exploring
    assert learner.classes == list(CLASSES)
    assert learner.query(4) == [1, 3, 0, 2]
    assert learner.classifier.predict(["x"]).tolist() == ["spam"]
    data = learner.classifier.model_.data
    assert data.descriptions == ("Sells something", None, None)
    assert (data.texts, sorted(data.unlabeled)) == ([], sorted(texts))
    snapshot = learner.snapshot(audit_texts=["b"], audit_labels=["spam"])
    assert (snapshot.audit_size, snapshot.predictions) == (0, ())


@pytest.mark.parametrize(
    ("model", "classes"), [(Older(), CLASSES), (Reader(), None)], ids=["older", "undeclared"]
)
def test_other_models_and_undeclared_classes_wait_for_labels(model, classes):
    learner = alkit.Learner(TEXTS, classes=classes, model=model)
    with pytest.raises(alkit.AlkitError, match="at least two classes"):
        _ = learner.classifier
    learner.teach([0, 1], ["spam", "ham"])
    assert learner.classifier.model_.data.descriptions is None


def test_a_strategy_that_counts_on_labels_is_not_called_without_them():
    class NeedsLabels:
        needs = (alkit.Probabilities,)

        def query(self, pool, n):
            assert len(set(pool.labeled.y)) > 1
            assert pool.refit(pool.labeled.texts, pool.labeled.y).probabilities().shape[1] == 3
            return range(n)

    learner = alkit.Learner(TEXTS, classes=CLASSES, model=Reader(), strategy=NeedsLabels())
    learner.teach(learner.query(2), ["spam", "ham"])
    assert len(learner.query(2)) == 2


@pytest.mark.parametrize("classes", [[0, 1], ["0", "1", "c17"], ["A", "B"], ["LABEL_0", "LABEL_1"]])
def test_codes_are_no_basis_for_predictions(classes):
    learner = alkit.Learner(TEXTS, classes=classes, model=Reader(), strategy="entropy")
    assert learner.query(5) == alkit.Learner(TEXTS, model=Older(), strategy="entropy").query(5)
    with pytest.warns(alkit.AlkitWarning, match="names say nothing"):
        _ = learner.classifier
    learner.teach([0, 1], classes[:2])
    assert learner.classifier.model_.data.descriptions is None


def test_words_count_in_any_script_and_in_descriptions():
    assert have_words(["好", "差"], {})
    assert have_words(["खेल", "राजनीति"], {})
    assert have_words([0, 1], {0: "Unhappy", 1: "Happy"})


def test_a_classifier_takes_descriptions_and_fits_with_no_labels():
    classifier = clone(alkit.Classifier(model=Reader(), classes=CLASSES)).fit(unlabeled=TEXTS)
    assert classifier.classes_.tolist() == list(CLASSES)
    assert classifier.model_.data.descriptions[0] == "Sells something"
    with pytest.raises(alkit.AlkitError, match="description of the class 'a' is int"):
        alkit.Learner(TEXTS, classes={"a": 0, "b": 1}, model=Reader())


def test_texts_without_labels_are_pointed_to_unlabeled():
    with pytest.raises(alkit.AlkitError, match=r"fit\(unlabeled=texts\)"):
        alkit.Classifier(model=Reader(), classes=CLASSES).fit(TEXTS)
