"""fusion's start from the class names, and what auto does with it."""

import numpy as np
import pytest

import alkit
from alkit._plugins.former import restored
from alkit_plugins._numeric import prototypes
from alkit_plugins._numeric.arrays import softmax, unit_rows
from alkit_plugins.models.class_names import class_texts
from alkit_plugins.models.linear.fusion import Fusion
from tests.samples import TOPICS, Lookup, corpus

TEXTS, LABELS = corpus(150)
DESCRIBED = {name: " ".join(words) for name, words in TOPICS.items()}
SWAPPED = dict(zip(TOPICS, np.roll(list(DESCRIBED.values()), 1).tolist(), strict=True))


def clusters(class_count, size, seed=0):
    """Names that lie roughly where their classes do, the texts, and their classes."""
    rng, y = np.random.default_rng(seed), np.arange(size) % class_count
    centers = rng.normal(size=(class_count, 64))
    names = unit_rows(centers + 1.5 * rng.normal(size=centers.shape))
    return names, unit_rows(centers[y] + 1.5 * rng.normal(size=(size, 64))), y


def test_names_are_read_as_words_with_their_descriptions():
    classes, told = ["card_arrival", "TopUp", 7], [None, "Adds money", "Other"]
    data = alkit.TrainingData([], np.empty(0), classes, 0, descriptions=told)
    assert class_texts(data) == ["card arrival", "Top Up: Adds money", "7: Other"]


@pytest.mark.parametrize("seed", range(3))
def test_the_labels_tell_right_names_from_swapped_ones(seed):
    names, points, y = clusters(6, 60, seed)
    credences = prototypes.credence(names[[1, 0, 2, 3, 4, 5]], points, y, np.ones(60))
    assert (credences > 0.5).tolist() == [False, False, True, True, True, True]


def test_names_with_no_label_are_judged_by_the_others():
    names, points, y = clusters(60, 40)
    assert prototypes.credence(names, points, y, np.ones(40))[40:].min() > 0.8
    assert prototypes.credence(names[::-1], points, y, np.ones(40))[40:].max() < 0.5


def test_prototypes_predict_better_than_the_names_that_they_start_from():
    names, points, y = clusters(20, 1200)
    learnt = prototypes.learn(names, np.ones(20), points[:0], y[:0], points[:600])
    before, after = (points[600:] @ names.T).argmax(1), learnt.scores(points[600:]).argmax(1)
    assert np.mean(after == y[600:]) > np.mean(before == y[600:]) + 0.1


@pytest.fixture
def model(make_checkpoint, monkeypatch):
    """With vectors in which a topic's words are alike, as a random encoder's are not."""
    rng, words = np.random.default_rng(0), [word for topic in TOPICS.values() for word in topic]
    vectors = np.repeat(rng.normal(size=(3, 2, 32)), 8, axis=0) + rng.normal(size=(24, 2, 32))

    def encode(self, texts, top_only=False):
        counts = [[text.lower().split().count(word) for word in words] for text in texts]
        return unit_rows(np.tensordot(counts, vectors, 1)).astype(np.float32)

    monkeypatch.setattr(Fusion, "_encode", encode)
    return f"fusion(encoder={make_checkpoint('mpnet')!r})"


def test_descriptions_alone_give_a_classifier_that_saves(model, tmp_path):
    learner = alkit.Learner(TEXTS, classes=DESCRIBED, model=model)
    assert learner.classifier.score(TEXTS, LABELS) > 0.95
    assert {LABELS[pick] for pick in learner.query(3)} == set(TOPICS)
    learner.classifier.save(tmp_path / "saved")
    np.testing.assert_allclose(
        alkit.Classifier.load(tmp_path / "saved").predict_proba(TEXTS),
        learner.classifier.predict_proba(TEXTS),
        atol=1e-5,
    )
    learner.teach([0, 3], ["food", "food"])
    assert learner.classifier.score(TEXTS, LABELS) > 0.95
    assert alkit.Classifier(model=model, classes=DESCRIBED).fit().score(TEXTS, LABELS) > 0.95


def test_labels_overrule_swapped_descriptions(model):
    learner = alkit.Learner(TEXTS, classes=SWAPPED, model=model)
    assert learner.classifier.score(TEXTS, LABELS) < 0.1
    learner.teach(range(24), LABELS[:24])
    assert learner.classifier.score(TEXTS, LABELS) > 0.95


def test_a_stored_spec_takes_no_notice_of_the_names(model):
    def probabilities(classes, spec):
        classifier = alkit.Classifier(model=spec, classes=classes)
        return classifier.fit(TEXTS[:9], LABELS[:9], unlabeled=TEXTS[9:]).predict_proba(TEXTS)

    stored = probabilities(DESCRIBED, restored("model", model))
    np.testing.assert_array_equal(stored, probabilities(None, restored("model", model)))
    assert np.abs(np.log(stored / probabilities(DESCRIBED, model))).max() > 0.1


def test_the_first_batch_has_a_text_of_each_class_however_small():
    y = np.repeat(range(5), [170, 20, 4, 3, 3])
    features = np.random.default_rng(0).normal(size=(200, 32))
    model = Lookup(features=features, probabilities=softmax(3 * np.eye(5)[y]))
    model.reads_class_names = True
    learner = alkit.Learner(
        map(str, range(200)), classes=["aa", "bb", "cc", "dd", "ee"], model=model
    )
    assert sorted(y[learner.query(5)]) == [0, 1, 2, 3, 4]
    assert sorted(learner.query(200)) == list(range(200))


def with_doubtful_halves(class_count, strategy):
    """Each class has 12 alike texts that the model is sure of, then 8 that it is not."""
    rng, rows = np.random.default_rng(0), np.arange(20 * class_count)
    y, doubtful = rows // 20, rows % 20 >= 12
    centers = rng.normal(size=(class_count, 2, 128))
    features = centers[y, doubtful.astype(int)] + 0.5 * rng.normal(size=(len(y), 128))
    sharpness = np.where(doubtful, 2, 6) + 0.1 * rng.random(len(y))
    probabilities = softmax(sharpness[:, None] * np.eye(class_count)[y])
    model = Lookup(features=features, probabilities=probabilities)
    model.reads_class_names = True
    names = np.array([f"kind {chr(97 + label) * 3}" for label in range(class_count)])
    learner = alkit.Learner(map(str, rows), classes=list(names), model=model, strategy=strategy)
    return learner, names[y], doubtful


def test_with_many_classes_the_picks_cover_them_where_their_names_fail():
    learner, labels, doubtful = with_doubtful_halves(24, "auto")
    first = learner.query(24)
    assert len(set(labels[first])) == 24
    assert doubtful[first].all()
    learner.teach(first[:6], labels[first[:6]])
    assert doubtful[learner.query(18)].all()


@pytest.mark.parametrize(("class_count", "strategy"), [(8, "auto"), (24, "auto(many_classes=0)")])
def test_otherwise_the_first_picks_are_typical(class_count, strategy):
    learner, labels, doubtful = with_doubtful_halves(class_count, strategy)
    first = learner.query(class_count)
    assert len(set(labels[first])) == class_count
    assert not doubtful[first].any()
