import json
import random
import subprocess
import sys

import numpy as np
import pytest

import alkit
from tests.samples import Lookup, corpus

TEXTS, LABELS = corpus(36)


@pytest.fixture(params=alkit.available("strategy"))
def start(request):
    def learner(texts=TEXTS, taught=6, **options):
        made = alkit.Learner(texts, model="tfidf", strategy=request.param, **options)
        made.teach(range(taught), LABELS[:taught])
        return made

    return learner


@pytest.mark.parametrize("taught", [0, 1])
def test_fewer_than_two_classes_give_a_batch_as_exploration(start, taught):
    learner = start(taught=taught)
    picks = learner.query(5)
    assert len(set(picks) - set(range(taught))) == 5
    assert learner.exploring


def test_a_class_with_no_label_or_one_keeps_its_column(start):
    learner = start(taught=5, classes=["unseen", "mail", "keys", "food"])
    assert len(set(learner.query(4))) == 4
    classifier = learner.classifier
    assert list(classifier.classes_) == ["unseen", "mail", "keys", "food"]
    assert list(classifier.predict_proba(TEXTS[:3]).argmax(axis=1)) == [3, 2, 1]


def test_too_large_a_batch_gives_the_rest_and_then_nothing(start):
    learner = start()
    assert sorted(learner.query(1000)) == list(range(6, 36))
    learner.teach(range(35), LABELS[:35])
    assert learner.query(3) == [35]
    learner.teach([35], LABELS[35:])
    assert learner.query(3) == []


def test_copies_are_picked_once_and_blanks_never(start):
    texts = [*TEXTS[:9], *["rice  soup", "rice soup\n"] * 15, TEXTS[0], "", " ", None, np.nan]
    with pytest.warns(alkit.AlkitWarning, match="4 of 44 texts are blank") as caught:
        picks = start(texts).query(44)
    assert len(caught) == 1
    assert sorted(picks) == [6, 7, 8, 9]


def test_picks_depend_on_the_labels_and_not_on_how_they_came(start):
    direct, roundabout = start(), start(taught=0)
    roundabout.teach([20, 5, 4], ["keys", "food", LABELS[4]])
    roundabout.query(3)
    roundabout.forget([20])
    roundabout.teach([5, 3, 2, 1, 0], [LABELS[i] for i in (5, 3, 2, 1, 0)])
    assert direct.query(5) == direct.query(5) == roundabout.query(5)


def test_excluded_texts_are_not_picked(start):
    assert sorted(start().query(10, exclude=range(6, 33))) == [33, 34, 35]


def test_global_generators_are_left_alone(start):
    import torch

    def states():
        legacy = np.random.get_state()  # noqa: NPY002
        return random.getstate(), legacy[1].tolist(), legacy[2], torch.get_rng_state().tolist()

    before = states()
    start().query(4)
    assert states() == before


def test_another_process_picks_the_same():
    script = """
import alkit
from tests.samples import corpus
texts, labels = corpus(36)
picks = {}
for name in alkit.available("strategy")[::order]:
    learner = alkit.Learner(texts, model="tfidf", strategy=name, seed=3)
    learner.teach(range(6), labels[:6])
    picks[name] = learner.query(5)
"""
    exec(script, here := {"order": 1})
    code = f"order = -1\n{script}\nimport json; print(json.dumps(picks))"
    there = subprocess.run([sys.executable, "-c", code], capture_output=True, check=True)
    assert json.loads(there.stdout) == here["picks"]


@pytest.mark.parametrize("n", [0, -1, 2.5, "3", True])
def test_a_batch_size_below_one_or_not_whole_is_an_error(n):
    with pytest.raises(alkit.AlkitError, match="1 or more"):
        alkit.Learner(TEXTS, model="tfidf").query(n)


def test_a_new_class_is_accepted_unless_classes_were_declared():
    free = alkit.Learner(TEXTS, model="tfidf")
    free.teach([0, 1], LABELS[:2])
    assert list(free.classifier.classes_) == ["food", "keys"]
    free.teach([2], ["mail"])
    assert list(free.classifier.classes_) == ["food", "keys", "mail"]
    with pytest.raises(alkit.AlkitError, match='Did you mean "food"'):
        alkit.Learner(TEXTS, model="tfidf", classes=["food", "keys"]).teach([0], ["Fod"])


@pytest.mark.parametrize(
    ("positions", "labels"),
    [
        *(([0, 1], ["food", bad]) for bad in (None, np.nan, "", 1.5, ["keys"])),
        *(([0, bad], ["food", "keys"]) for bad in (36, -1, 1.0, True, 0)),
        ([0, 1], ["food"]),
        ([0, 1], "ab"),
    ],
)
def test_one_bad_label_or_position_keeps_none(positions, labels):
    learner = alkit.Learner(TEXTS, model="tfidf")
    with pytest.raises(alkit.AlkitError):
        learner.teach(positions, labels)
    assert learner.labels == {}


@pytest.mark.parametrize(
    ("strategy", "outputs", "fault"),
    [
        ("entropy", {"probabilities": np.full((9, 2), np.nan)}, "NaN"),
        ("entropy", {"probabilities": np.full((9, 3), 1 / 3)}, "shape"),
        ("entropy", {"probabilities": np.ones((9, 2))}, "sum to one"),
        ("coreset", {"embeddings": np.full((9, 4), np.inf)}, "NaN"),
        ("dal", {"embeddings": np.ones(9)}, "shape"),
        ("egl", {"gradient_lengths": np.full(9, np.nan)}, "NaN"),
        ("dbal", {"dropout_samples": np.full((10, 9, 2), np.nan)}, "NaN"),
    ],
)
def test_a_bad_output_is_an_error_that_names_the_model(strategy, outputs, fault):
    learner = alkit.Learner(map(str, range(9)), model=Lookup(**outputs), strategy=strategy)
    learner.teach([0, 1], ["a", "b"])
    with pytest.raises(alkit.AlkitError, match=f'model "Lookup".*{fault}'):
        learner.query(2)


@pytest.mark.parametrize("picks", [[0, 0], [0, 36], [0, -1], [0], [0, 1, 2], [0.0, 1.0], None])
def test_bad_picks_are_an_error_that_names_the_strategy(picks):
    @alkit.register("strategy", "careless")
    class Careless:
        def query(self, pool, n):
            return picks

    with pytest.raises(alkit.AlkitError, match='strategy "careless"'):
        alkit.Learner(TEXTS, model="tfidf", strategy="careless").query(2)


def test_a_model_that_cannot_be_downloaded_gives_one_clear_message(monkeypatch, capfd):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    with pytest.raises(alkit.AlkitError, match='cannot load the pretrained model "no/such"'):
        alkit.Classifier(model="transformer(checkpoint='no/such')").fit(TEXTS, LABELS)
    assert capfd.readouterr().err == ""
