"""What every built-in model must do, on tiny random encoders."""

import warnings

import numpy as np
import pytest

import alkit
from alkit_plugins._vectors.word_vectors import open_vectors
from tests.samples import corpus

TEXTS, LABELS = corpus(45, sentences=3)
CLASSES = ["mail", "unseen", "food", "keys"]
PAPER_STRATEGIES = ["random", "entropy", "egl", "dbal", "coreset", "dal"]


@pytest.fixture(scope="module")
def specs(make_checkpoint, vectors_file):
    def tuned(family):
        return (
            f"checkpoint={make_checkpoint(family)!r}, epochs=30, learning_rate=0.005, batch_size=8"
        )

    encoder = f"encoder={make_checkpoint('roberta')!r}"
    return {
        "tfidf": "tfidf",
        "screener": "screener",
        "fusion": f"fusion({encoder})",
        "tuned": f"tuned({encoder})",
        "transformer": f"transformer({tuned('bert')})",
        "distilbert": f"distilbert({tuned('distilbert')})",
        "roberta": f"roberta({tuned('roberta')})",
        "hbm": f"hbm({encoder}, encoder_layers=[0], learning_rate=0.01, input_dropout=0.1)",
        "han": f"han(vectors={vectors_file!r}, epochs=5, learning_rate=0.01)",
        "roberta_svm": f"roberta_svm({encoder})",
        "fasttext_svm": f"fasttext_svm(vectors={vectors_file!r})",
    }


@pytest.fixture(scope="module", params=alkit.available("model"))
def classifier(request, specs):
    # Under some seeds, a tiny random RoBERTa stalls with two classes merged.
    return alkit.Classifier(model=specs[request.param], classes=CLASSES, seed=2).fit(TEXTS, LABELS)


def test_it_learns_and_keeps_a_column_for_an_unseen_class(classifier):
    assert classifier.score(TEXTS, LABELS) > 0.75
    assert classifier.predict_proba(TEXTS)[:, 1].mean() < 0.1


def test_a_prediction_does_not_depend_on_its_batch(classifier):
    texts = [*TEXTS[:6], "", "🙂 दूध"]
    alone = np.vstack([classifier.predict_proba([text]) for text in texts])
    np.testing.assert_allclose(classifier.predict_proba(texts), alone, atol=1e-4)


def test_it_saves_and_loads_without_pickle(classifier, tmp_path):
    classifier.save(tmp_path)
    loaded = alkit.Classifier.load(tmp_path)
    np.testing.assert_allclose(loaded.predict_proba(TEXTS), classifier.predict_proba(TEXTS), 1e-5)
    assert list(loaded.classes_) == CLASSES
    kinds = {file.suffix for file in tmp_path.rglob("*") if file.is_file()}
    assert kinds <= {".json", ".npz", ".safetensors", ".txt"}


def test_two_labels_are_enough_and_a_seed_repeats(classifier):
    def probabilities():
        return (
            alkit.Classifier(model=classifier.model).fit(TEXTS[:2], LABELS[:2]).predict_proba(TEXTS)
        )

    np.testing.assert_array_equal(probabilities(), probabilities())


@pytest.mark.parametrize("model", ["fusion", "hbm", "han"])
def test_every_output_works_in_bf16(specs, model, monkeypatch):
    monkeypatch.setenv("ALKIT_PRECISION", "bf16")
    classifier = alkit.Classifier(model=specs[model]).fit(TEXTS[:12], LABELS[:12])
    trained, texts = classifier.model_, TEXTS[:12]
    assert classifier.score(texts, LABELS[:12]) > 0.75
    assert all(classifier.explain(texts))
    assert (trained.gradient_lengths(texts, scope="all", squared=True) > 0).all()
    assert trained.dropout_samples(texts, passes=2, seed=0).shape == (2, 12, 3)


@pytest.mark.parametrize("model", ["distilbert", "hbm"])
@pytest.mark.parametrize("strategy", PAPER_STRATEGIES)
def test_the_papers_strategies_run_on_the_papers_models(specs, model, strategy):
    learner = alkit.Learner(TEXTS, model=specs[model], strategy=strategy)
    learner.teach(range(6), LABELS[:6])
    with warnings.catch_warnings(action="error", category=alkit.AlkitWarning):
        picks = learner.query(5)
    assert len(set(picks) - set(range(6))) == 5
    assert learner.query(5) == picks


@pytest.mark.parametrize(
    "content",
    [
        b"rice 1 2 3\nkey -4 5 6\n",
        b"2 3\nrice 1 2 3 \nkey -4 5 6 \n",
        b"\xef\xbb\xbfrice 1 2 3\r\n\r\n. . . 0 0 0\r\nkey\t-4 5 6e0\r\nkey 0 0 0",
    ],
)
def test_glove_and_fasttext_files_are_read(tmp_path, content):
    (tmp_path / "words").write_bytes(content)
    found = open_vectors(str(tmp_path / "words")).lookup(["key", "rice", "none", "."])
    assert {word: list(vector) for word, vector in found.items()} == {
        "rice": [1, 2, 3],
        "key": [-4, 5, 6],
    }


@pytest.mark.parametrize(
    "content", [b"", b"PK\3\4 \xff\xfe \0", b"rice 1 2 3\nkey 4 5", b"a,1,2\n"]
)
def test_a_file_that_is_not_whole_word_vectors_is_explained(tmp_path, content):
    (tmp_path / "words").write_bytes(content)
    with pytest.raises(alkit.AlkitError, match="GloVe text file"):
        open_vectors(str(tmp_path / "words")).lookup(["key"])


def test_the_fasttext_baseline_drops_case_punctuation_and_stop_words(tmp_path):
    (tmp_path / "words").write_text("rice 1 0\nkey 0 1\nthe 9 9\n! 9 9\n")
    model = alkit.make("model", f"fasttext_svm(vectors={str(tmp_path / 'words')!r})")
    np.testing.assert_allclose(
        model.features(["The RICE, rice key!", "zzz"]), [[2 / 3, 1 / 3], [0, 0]]
    )


def test_vectors_that_know_none_of_the_words_are_a_warning(tmp_path):
    (tmp_path / "words").write_text("zzz 1 2\nyyy 2 1\n")
    with pytest.warns(alkit.AlkitWarning, match="knows only 0 of"):
        alkit.Classifier(model=f"fasttext_svm(vectors={str(tmp_path / 'words')!r})").fit(
            TEXTS, LABELS
        )
