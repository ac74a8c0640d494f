import os
import signal
import time

import numpy as np
import pytest

from alkit._io import Record
from alkit._plugins import files
from alkit._project import Background
from alkit._project.store import rounds
from alkit._project.training import suspects
from alkit._project.training.watcher import Watcher


def settle(watcher):
    assert not all(watcher.step() for _ in range(100))


def test_taking_a_text_never_trains_and_is_seeded(new_project, truth, model):
    rows = [Record("soup", "food"), Record("box", "parcel"), *truth]
    first, same, other = (new_project(rows, seed=seed).desk.take("ann", 9) for seed in (0, 0, 1))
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
    watcher = Watcher(project.store)
    watcher.step()
    assert (scored[0], model.encoded) == (200, [])
    assert project.desk.take("ann")[0].suggestion is not None
    settle(watcher)
    assert sorted(model.encoded) == sorted(truth)


def test_with_few_labels_the_first_model_reads_only_the_candidates_and_is_not_recorded(
    new_project, truth, model, monkeypatch
):
    read, scored, fit, score = [], [], model.fit, model.probabilities
    monkeypatch.setattr(model, "fit", lambda self, d: read.append(d.unlabeled) or fit(self, d))
    monkeypatch.setattr(
        model, "probabilities", lambda self, texts: scored.append(texts) or score(self, texts)
    )
    rows = [Record("soup", "food"), Record("box", "parcel"), *truth]
    hurried, calm = new_project(rows, audit=0), new_project(rows, audit=0)
    hurried.desk.take("ann", 3)
    hurried.trainer.refill(50, hurry=True)
    assert len(read[0]) == 200
    assert set(read[0]) == set(scored[0])
    with hurried.store.read() as db:
        assert not rounds.is_current(db)
    for project in (hurried, calm):
        project.trainer.evaluate()
    assert read[1] == read[2]
    assert len(read[1]) == len(truth)


PLUGIN = """
import os, pathlib, time, alkit

@alkit.register("model", "test_gated")
class Gated:
    def fit(self, data):
        print("noise on stdout")
        here = pathlib.Path(__file__).parent
        (here / "pid").write_text(str(os.getpid()))
        while not (here / "go").exists():
            time.sleep(0.02)
        raise MemoryError("too big")

    def probabilities(self, texts): ...
"""


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.fixture
def gated(new_project, tmp_path):
    """A project whose model trains until the file "go" exists, and then fails."""
    (tmp_path / "gated.py").write_text(PLUGIN)
    files.load_file(str(tmp_path / "gated.py"))
    rows = [Record("soup", "food"), Record("box", "parcel"), "keys", "curry"]
    return new_project(rows, model="test_gated", audit=0)


def test_labelling_goes_on_while_another_process_trains_and_fails(gated, tmp_path):
    with Background(gated.path) as background:
        wait_for(lambda: (tmp_path / "pid").exists() and background.training)
        [item] = gated.desk.take("ann")
        gated.desk.answer(item.id, "food", "ann")
        assert gated.desk.status()["labeled"] == 3
        (tmp_path / "go").touch()
        wait_for(lambda: background.error)
    told = 'model "test_gated" raised MemoryError: too big (gated.py, line 12)'
    assert (background.error, background.training) == (told, False)
    assert len(gated.desk.take("ann")) == 1
    with pytest.raises(ProcessLookupError):
        os.kill(int((tmp_path / "pid").read_text()), 0)


def test_a_training_process_that_dies_is_reported(gated, tmp_path):
    with Background(gated.path) as background:
        wait_for(lambda: (tmp_path / "pid").exists() and (tmp_path / "pid").read_text())
        os.kill(int((tmp_path / "pid").read_text()), signal.SIGTERM)
        wait_for(lambda: background.error)
    assert "died" in background.error


def test_a_wrong_label_is_sent_for_review_and_not_changed(new_project, truth):
    project = new_project([Record("pizza slip", "parcel"), *map(Record, truth, truth.values())])
    settle(Watcher(project.store))
    assert project.desk.likely_errors() == [
        {"id": 1, "text": "pizza slip", "label": "parcel", "suggestion": "food"}
    ]
    project.desk.answer(1, "parcel", "ann", settle=True)
    assert project.desk.likely_errors() == []


def test_a_narrow_miss_is_no_likely_error():
    own = np.array([0.9, 0.9, 0.9, 0.45, 0.1] + [0.9] * 55)
    y = np.repeat([0, 1], 30)
    first = np.where(y == 0, own, 1 - own)
    assert [row[:2] for row in suspects.doubtful(np.c_[first, 1 - first], y)] == [(4, 1)]


@pytest.mark.parametrize("classes", [2, 6, 30])
@pytest.mark.parametrize("power", [0.4, 1, 3])
def test_most_likely_errors_are_slips_however_sure_the_model_sounds(classes, power):
    rng = np.random.default_rng(classes)
    chances = rng.dirichlet(np.full(classes, 0.3 / classes), 4000)
    truth, flipped = rng.multinomial(1, chances).argmax(axis=1), rng.random(4000) < 0.05
    y = (truth + flipped * rng.integers(1, classes, 4000)) % classes
    said = chances**power / (chances**power).sum(axis=1, keepdims=True)
    shown = [row for row, _, _ in suspects.doubtful(said, y)]
    assert flipped[shown].mean() > 0.85
    assert flipped[shown].sum() > 0.4 * flipped.sum()


def test_a_model_that_is_certain_and_often_wrong_finds_no_likely_errors():
    y = np.arange(300) % 3
    guesses = np.where(np.arange(300) % 4 == 0, (y + 1) % 3, y)
    assert suspects.doubtful(np.eye(3)[guesses], y) == []
