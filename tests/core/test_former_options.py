"""A plugin is released, things are stored, and it then gains an option and changes a default."""

import numpy as np
import pytest

import alkit

TEXTS = [f"{word} {i}" for i in range(10) for word in ("apple pie", "lost key")]
LABELS = ["food", "keys"] * 10
used = []


class Flat:
    version = "1"

    def __init__(self, size: int = 1):
        self.size, self.extra = size, False

    def fit(self, data):
        used.append((self.size, self.extra))
        self.width = len(data.classes)

    def probabilities(self, texts):
        return np.full((len(texts), self.width), 1 / self.width)

    def query(self, pool, n):
        used.append((self.size, self.extra))
        return range(n)

    def save(self, folder):
        pass

    def load(self, folder):
        pass


class Later(Flat):
    former_options = {"extra": False}  # noqa: RUF012

    def __init__(self, size: int = 2, extra: bool = True):
        self.size, self.extra = size, extra


def release(plugin):
    for kind in ("model", "strategy"):
        alkit.register(kind, "changing")(plugin)
    used.clear()


@pytest.fixture(autouse=True)
def first_release():
    release(Flat)


def test_a_saved_model_keeps_its_options(tmp_path):
    alkit.Classifier(model="changing").fit(TEXTS, LABELS).save(tmp_path / "model")
    release(Later)
    alkit.Classifier.load(tmp_path / "model").fit(TEXTS, LABELS)
    alkit.Classifier(model="changing").fit(TEXTS, LABELS)
    assert used == [(1, False), (2, True)]


def test_a_project_keeps_its_options_until_they_are_chosen_again(tmp_path):
    path, specs = tmp_path / "p.alkit", {"model": "changing", "strategy": "changing"}
    with alkit.Project(path, audit=0, **specs) as project:
        project.add([*TEXTS, "one more", "and another"])
        for item_id, label in enumerate(LABELS, 1):
            project.label(item_id, label)
    for chosen, expected in (({}, (1, False)), (specs, (2, True))):
        release(Later)
        with alkit.Project(path, **chosen) as project:
            project.query(1)
        assert set(used) == {expected}


def test_a_benchmark_folder_goes_on_as_it_began(tmp_path, monkeypatch):
    suite = {"datasets": ["demo(train=60)"], "metrics": ["f1"], "rounds": 1, "seeds": [0]}
    suite |= {"models": ["changing"], "strategies": ["changing"], "initial_size": 10}
    suite |= {"batch_size": 5}
    alkit.bench.run(suite, out=tmp_path)
    release(Later)
    alkit.bench.run(suite, out=tmp_path)
    assert used == []
    alkit.bench.run(suite | {"seeds": [0, 1]}, out=tmp_path)
    assert set(used) == {(1, False)}
    release(Later)
    monkeypatch.setattr(Flat, "version", "2")
    alkit.bench.run(suite, out=tmp_path)
    assert set(used) == {(2, True)}
