import threading

import numpy as np

from alkit._io import Record
from alkit._project import Refresher, suspects


def settle(refresher):
    assert not all(refresher.step() for _ in range(100))


def test_taking_a_text_never_trains_and_is_seeded(new_project, truth, model):
    rows = [Record("soup", "food"), Record("box", "parcel"), *truth]
    first, same, other = (new_project(rows, seed=seed)._desk.take("ann", 9) for seed in (0, 0, 1))
    assert first == same != other
    assert (model.trained_on, model.encoded) == ([], [])


def test_the_first_round_scores_few_texts_and_the_rest_are_encoded_later(
    new_project, truth, model, monkeypatch
):
    scored, score = [], model.probabilities
    monkeypatch.setattr(
        model, "probabilities", lambda self, texts: scored.append(len(texts)) or score(self, texts)
    )
    project = new_project([Record(text, truth[text]) for text in list(truth)[:20]] + list(truth))
    refresher = Refresher(project._store)
    refresher.step()
    assert (scored[0], model.encoded) == (200, [])
    assert project._desk.take("ann")[0].suggestion is not None
    settle(refresher)
    assert sorted(model.encoded) == sorted(truth)


def test_labels_are_taken_while_the_model_trains(new_project, truth, model, monkeypatch):
    started, finish, fit = threading.Event(), threading.Event(), model.fit

    def slow_fit(self, data):
        started.set()
        finish.wait(60)
        fit(self, data)

    monkeypatch.setattr(model, "fit", slow_fit)
    project = new_project([Record("soup", "food"), Record("box", "parcel"), *truth])
    with Refresher(project._store) as refresher:
        assert started.wait(60)
        [item] = project._desk.take("ann")
        project._desk.label(item.id, "food", "ann")
        assert project._desk.status()["labeled"] == 3
        assert refresher.training
        finish.set()


def test_a_failing_model_is_reported_and_labelling_goes_on(new_project, model, monkeypatch):
    failed = threading.Event()

    def broken_fit(self, data):
        failed.set()
        raise MemoryError("too big")

    monkeypatch.setattr(model, "fit", broken_fit)
    project = new_project([Record("soup", "food"), Record("box", "parcel"), "keys"])
    with Refresher(project._store) as refresher:
        assert failed.wait(60)
    assert refresher.error == "MemoryError: too big"
    assert [item.text for item in project._desk.take("ann")] == ["keys"]


def test_a_wrong_label_is_sent_for_review_and_not_changed(new_project, truth):
    project = new_project([Record("pizza slip", "parcel"), *map(Record, truth, truth.values())])
    settle(Refresher(project._store))
    assert project._desk.likely_errors() == [
        {"id": 1, "text": "pizza slip", "label": "parcel", "suggestion": "food"}
    ]
    project._desk.label(1, "parcel", "ann", settle=True)
    assert project._desk.likely_errors() == []


def test_a_narrow_miss_is_no_likely_error():
    own = np.array([0.9, 0.9, 0.9, 0.45, 0.1, 0.9, 0.9, 0.9, 0.9, 0.9])
    y = np.repeat([0, 1], 5)
    first = np.where(y == 0, own, 1 - own)
    assert [row[:2] for row in suspects.doubtful(np.c_[first, 1 - first], y)] == [(4, 1)]
