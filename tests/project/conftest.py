import random

import numpy as np
import pytest

import alkit

WORDS = {"food": "pizza curry noodles soup", "parcel": "box envelope keys papers"}


class Opened(alkit.Project):
    """A project that also shows what the front ends use."""

    def __init__(self, path, **choices):
        super().__init__(path, **choices)
        self.path, self.workspace = path, self._workspace
        self.store, self.desk = self.workspace.store, self.workspace.desk
        self.trainer = self.workspace.trainer


class Keyword:
    """Calls a text food if it names any, and notes what it is given."""

    explainer = "contribution"
    trained_on = []  # noqa: RUF012 - Shared, since the core copies a model before training it.
    encoded = []  # noqa: RUF012

    def fit(self, data):
        self.trained_on.append(list(data.texts))
        self.width, self.seen = len(data.classes), sorted(set(data.y))

    def probabilities(self, texts):
        p = np.zeros((len(texts), self.width))
        for row, text in zip(p, texts, strict=True):
            sure = 0.55 if "maybe" in text else 0.95
            food = text.split()[0] in WORDS["food"].split()
            row[self.seen[:2]] = (sure, 1 - sure) if food else (1 - sure, sure)
        return p

    def features(self, texts):
        self.encoded.extend(texts)
        return np.zeros((len(texts), 1))

    def explanations(self, texts):
        return [[(0, len(text.split()[0]), 1.0)] for text in texts]


@pytest.fixture(autouse=True)
def keyword_is_registered(forget_test_plugins):
    alkit.register("model", "test_keyword")(Keyword)


@pytest.fixture
def model():
    Keyword.trained_on.clear()
    Keyword.encoded.clear()
    return Keyword


@pytest.fixture
def truth():
    """Three hundred distinct texts and their classes."""
    rng = random.Random(0)
    names = [rng.choice(list(WORDS)) for _ in range(300)]
    return {f"{rng.choice(WORDS[name].split())} order {at}": name for at, name in enumerate(names)}


@pytest.fixture
def new_project(tmp_path, truth, model):
    opened = []

    def new(texts=truth, **choices):
        choices = {"classes": list(WORDS), "model": "test_keyword", "strategy": "entropy"} | choices
        opened.append(Opened(tmp_path / f"{len(opened)}.alkit", **choices))
        opened[-1].add(list(texts))
        return opened[-1]

    yield new
    for project in opened:
        project.close()


@pytest.fixture
def project(new_project):
    return new_project()


@pytest.fixture
def answer(truth):
    """Gives scripted labels to a project's next texts."""

    def give(project, n, annotator=None, labels=truth):
        items = project.query(n, annotator=annotator)
        for item in items:
            project.label(item.id, labels[item.text], annotator=annotator)
        return items

    return give
