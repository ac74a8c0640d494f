import threading
import zlib

import numpy as np
import pytest
from click.testing import CliRunner

import alkit
from alkit._frontends.cli.main import main
from alkit._plugins import registry
from alkit_plugins._vectors.identity import identity
from tests.samples import TOPICS, corpus

TEXTS, LABELS = corpus(60)
asked = []
hidden = {"salt": 0}


class Words:
    def __init__(self, salt: int = 0):
        self.salt = salt

    def encode(self, texts):
        asked.extend(texts)
        vectors = np.zeros((len(texts), 32))
        for row, text in zip(vectors, texts, strict=True):
            for word in text.lower().split():
                row[zlib.crc32(word.encode(), self.salt + hidden["salt"]) % 32] += 1000
        return vectors


class Table:
    def __init__(self, table):
        self.table = table

    def encode(self, texts):
        return [self.table[text] for text in texts]


class TableWithFallback(Table):
    def encode(self, texts):
        return [self.table.get(text, [len(text), 1, 1]) for text in texts]


@pytest.fixture(autouse=True)
def afresh(tmp_path, monkeypatch):
    monkeypatch.setenv("ALKIT_CACHE", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(hidden, "salt", 0)
    asked.clear()
    restart()


def restart():
    registry._shared_encoder.cache_clear()  # noqa: SLF001 (as in a new process)


def fusion(encoder):
    return alkit.make("model", "fusion", encoder=encoder)


def assert_own_vectors(encoder, given=None):
    wanted = np.array(encoder.encode(TEXTS), float)
    wanted /= np.linalg.norm(wanted, axis=1, keepdims=True)
    np.testing.assert_allclose(fusion(given or encoder).features(TEXTS), wanted, atol=1e-3)


@pytest.mark.parametrize("by_name", [True, False])
def test_a_text_is_encoded_once_over_rounds_and_restarts(by_name):
    alkit.register("encoder", "words")(Words)
    for _ in range(2):
        restart()
        model = "fusion(encoder='words(salt=3)')" if by_name else fusion(Words(3))
        learner = alkit.Learner(TEXTS, classes=list(TOPICS), model=model)
        for _ in range(2):
            picks = learner.query(10)
            learner.teach(picks, [LABELS[pick] for pick in picks])
        assert learner.classifier.score(TEXTS, LABELS) > 0.9
    assert sorted(text for text in asked if text in TEXTS) == sorted(TEXTS)


def test_encoders_that_differ_in_any_way_share_no_vectors():
    alkit.register("encoder", "words")(Words)
    for salt in (0, 1):
        assert_own_vectors(Words(salt))
        assert_own_vectors(Words(salt), f"words(salt={salt})")
        rows = np.random.default_rng(salt).normal(size=(len(TEXTS), 3))
        assert_own_vectors(Table(dict(zip(TEXTS, rows, strict=True))))
        unreadable = TableWithFallback(dict(zip(TEXTS, rows, strict=True)))
        assert_own_vectors(unreadable)
        unreadable.lock = threading.Lock()
        assert_own_vectors(unreadable)
    hidden["salt"] = 7
    restart()
    assert_own_vectors(Words())
    assert_own_vectors(Words(), "words")


def test_a_cache_key_is_trusted_until_it_changes():
    def features(salt, key):
        encoder = Words(salt)
        encoder.cache_key = key
        return fusion(encoder).features(TEXTS)

    assert np.array_equal(features(0, "a"), features(1, "a"))
    assert not np.array_equal(features(0, "a"), features(1, "b"))


def test_an_object_that_changes_under_a_model_is_refused():
    encoder = Words()
    classifier = alkit.Classifier(model=fusion(encoder)).fit(TEXTS, LABELS)
    encoder.salt = 5
    with pytest.raises(alkit.AlkitError, match="other vectors than at first"):
        classifier.predict(["a new parcel"])
    with pytest.raises(alkit.AlkitError, match="other vectors than at first"):
        classifier.fit(TEXTS, LABELS)


def test_a_sentence_transformers_model_is_known_by_its_weights(make_checkpoint):
    from sentence_transformers import SentenceTransformer

    first, second = (SentenceTransformer(make_checkpoint("bert")) for _ in range(2))
    assert_own_vectors(first)
    assert identity(first) == identity(second)
    assert identity(Table(first)) == identity(Table(second))
    next(second.parameters()).data[-1, 0] += 1
    assert identity(first) != identity(second)


def test_a_table_is_asked_only_for_whole_texts_and_works_in_a_project():
    texts = [f"  {text}\n\n{'And more. ' * 120}{number}" for number, text in enumerate(TEXTS)]
    table = {text: np.eye(3)[number % 3] for number, text in enumerate(texts)}

    @alkit.register("encoder", "table")
    class Mine(Table):
        def __init__(self):
            super().__init__(table | {text.strip(): row for text, row in table.items()})

    with alkit.Project("p.alkit", classes=list(TOPICS), model="fusion(encoder='table')") as project:
        project.add(texts)
        for _ in range(2):
            for item in project.query(10):
                project.label(item.id, LABELS[int(item.text.split()[-1])])
        assert project.classifier.predict(texts).tolist() == LABELS
        with pytest.raises(alkit.AlkitError, match="has no vector for a text"):
            project.classifier.predict(["unknown"])


def test_a_saved_model_needs_the_same_encoder():
    alkit.register("encoder", "words")(Words)
    classifier = alkit.Classifier(model="fusion(encoder='words')").fit(TEXTS, LABELS)
    classifier.save("saved")
    restart()
    loaded = alkit.Classifier.load("saved")
    np.testing.assert_allclose(loaded.predict_proba(TEXTS), classifier.predict_proba(TEXTS))
    hidden["salt"] = 1
    restart()
    with pytest.raises(alkit.AlkitError, match="other vectors than this model was trained with"):
        alkit.Classifier.load("saved")
    del registry.registry().claims["encoder", "words"]
    with pytest.raises(alkit.AlkitError, match='there is no encoder "words"'):
        alkit.Classifier.load("saved")
    with pytest.raises(alkit.AlkitError, match="or the encoder that it was given"):
        alkit.Classifier(model=fusion(Words())).fit(TEXTS, LABELS).save("other")


def test_a_project_encodes_ahead_and_misses_its_plugin_by_name():
    alkit.register("encoder", "words")(Words)
    with alkit.Project("p.alkit", model="fusion(encoder='words')") as project:
        project.add(TEXTS)
    said = [CliRunner().invoke(main, ["encode", "p.alkit"]).output for _ in range(2)]
    assert [line.split()[1] for line in said] == ["60", "0"]
    del registry.registry().claims["encoder", "words"]
    assert 'there is no encoder "words"' in CliRunner().invoke(main, ["encode", "p.alkit"]).output


class Giving:
    def __init__(self, give):
        self.encode = give


@pytest.mark.parametrize(
    ("give", "message", "check"),
    [
        (lambda texts: np.ones(len(texts)), "gave shape", "valid_vectors"),
        (lambda texts: np.full((len(texts), 2), np.nan), "NaN", "valid_vectors"),
        (lambda texts: [[1] * len(text) for text in texts], "not a table", "valid_vectors"),
        (lambda texts: np.eye(len(texts)), "same width", "edge_sizes"),
        (lambda texts: np.random.default_rng().normal(size=(len(texts), 9)), "random", "no_state"),
    ],
)
def test_a_faulty_encoder_is_named_in_training_and_by_the_checks(give, message, check):
    with pytest.raises(alkit.AlkitError, match=message):
        alkit.Classifier(model=fusion(Giving(give))).fit(TEXTS, LABELS)
    with pytest.raises(alkit.AlkitError, match=check):
        alkit.testing.check("encoder", Giving(give))


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (lambda: Words(), "is an encoder, not a model"),
        (lambda: fusion(Words), "an object with encode"),
        (lambda: "fusion(encoder=5)", "an object with encode"),
        (lambda: alkit.make("model", "tuned", encoder=Words()), "transformer's layers"),
        (lambda: alkit.make("model", "hbm", encoder=Words()), "cannot take encoder"),
    ],
)
def test_an_encoder_in_the_wrong_place_is_refused(model, message):
    with pytest.raises(alkit.AlkitError, match=message):
        alkit.Classifier(model=model()).fit(TEXTS, LABELS)
