"""Calibrated probabilities, and the flag for unfamiliar texts."""

import json

import numpy as np
import pytest
from scipy.spatial.distance import cdist

import alkit
from tests.samples import TOPICS, Lookup, corpus

TEXTS, LABELS = corpus(90)
STRANGE = ["Zzyzx qwfp 77", "今日は晴れです"]


def test_calibration_changes_no_pick_and_no_class(checkpoint):
    found = []
    for calibrate in (True, False):
        model = f"fusion(encoder={checkpoint!r}, calibrate={calibrate})"
        learner = alkit.Learner(TEXTS, classes=list(TOPICS), model=model)
        learner.teach(range(50), LABELS[:50])
        found.append((learner.query(10), learner.classifier.predict_proba(TEXTS)))
    (picks, mended), (plain_picks, plain) = found
    assert picks == plain_picks
    assert (mended.argsort(axis=1) == plain.argsort(axis=1)).all()
    assert not np.allclose(mended, plain)
    assert mended.sum(axis=1) == pytest.approx(1)


def test_a_save_keeps_the_calibration_and_one_from_before_it_has_none(checkpoint, tmp_path):
    classifier = alkit.Classifier(model=f"fusion(encoder={checkpoint!r})").fit(TEXTS, LABELS)
    classifier.save(tmp_path)
    loaded = alkit.Classifier.load(tmp_path).predict_proba(TEXTS)
    assert loaded == pytest.approx(classifier.predict_proba(TEXTS))

    manifest, views = tmp_path / "classifier.json", tmp_path / "model" / "views.npz"
    older = json.loads(manifest.read_text()) | {"model": f"fusion(encoder={checkpoint!r})"}
    manifest.write_text(json.dumps(older))
    with np.load(views) as saved:
        kept = {name: saved[name] for name in ("center", "mix", "anchors")}
    np.savez(views, **kept)
    loaded = alkit.Classifier.load(tmp_path)
    assert loaded.predict_proba(TEXTS) == pytest.approx(classifier.model_.probabilities(TEXTS))
    assert "calibrate=False" in loaded.model


@pytest.mark.parametrize("output", ["features", "embeddings"])
def test_unfamiliar_texts_are_farther_than_all_but_one_in_twenty_labelled_ones(output):
    points, texts = np.random.default_rng(0).normal(size=(2200, 8)), list(map(str, range(2200)))
    classifier = alkit.Classifier(model=Lookup(**{output: points}))
    classifier.fit(texts[:199] * 2, [n % 2 for n in range(199)] * 2)  # Copies count once.
    gaps = cdist(points, points[:199], "cosine")
    limit = np.sort(np.sort(gaps[:199], axis=1)[:, 1])[-10]
    flags, clear = classifier.unfamiliar(texts), abs(gaps.min(axis=1) - limit) > 0.002
    assert (flags == (gaps.min(axis=1) > limit))[clear].all()
    assert not flags[:199].any()
    assert flags[199:].mean() == pytest.approx(0.05, abs=0.035)


@pytest.mark.parametrize("copied", [str.upper, "Re: {}".format, "{} (ticket 4711)".format])
def test_near_copies_of_the_labelled_texts_do_not_make_ordinary_ones_unfamiliar(copied, tmp_path):
    rng = np.random.default_rng(0)
    words = ["".join(rng.choice(list("abcdefghij"), 5)) for _ in range(100)]
    texts, y = [" ".join(rng.choice(words, 8)) for _ in range(400)], [0, 1] * 100
    alkit.Classifier(model="tfidf").fit([*texts[:100], *map(copied, texts[:100])], y).save(tmp_path)
    loaded = alkit.Classifier.load(tmp_path)
    assert loaded.unfamiliar(texts[100:]).mean() < 0.1
    assert loaded.unfamiliar(STRANGE).all()


def test_a_saved_model_flags_the_same_texts_and_holds_no_text(tmp_path):
    classifier = alkit.Classifier(model="tfidf").fit(TEXTS, LABELS)
    classifier.save(tmp_path / "a")
    alkit.Classifier.load(tmp_path / "a").save(tmp_path / "b")
    for each in (classifier, alkit.Classifier.load(tmp_path / "b")):
        assert each.unfamiliar([*STRANGE, TEXTS[0]]).tolist() == [True, True, False]
        assert each.unfamiliar([]).tolist() == []
    with np.load(tmp_path / "b" / "labeled.npz") as saved:
        assert {name: saved[name].dtype for name in saved} == {"vectors": "f2", "least": "f8"}


def test_a_model_that_cannot_flag_says_why(tmp_path):
    with pytest.raises(alkit.AlkitError, match="gives no vectors"):
        alkit.Classifier(model=Lookup()).fit(TEXTS, LABELS).unfamiliar(STRANGE)
    alkit.Classifier(model="tfidf").fit(TEXTS, LABELS).save(tmp_path)
    alkit.Classifier(model="tfidf").fit(TEXTS[:19], LABELS[:19]).save(tmp_path)
    with pytest.raises(alkit.AlkitError, match="takes 20 distinct"):
        alkit.Classifier.load(tmp_path).unfamiliar(STRANGE)
    (tmp_path / "labeled.npz").write_bytes(b"PK\x03\x04")
    with pytest.raises(alkit.AlkitError, match="damaged"):
        alkit.Classifier.load(tmp_path)
    (tmp_path / "labeled.npz").unlink()
    with pytest.raises(alkit.AlkitError, match="older alkit"):
        alkit.Classifier.load(tmp_path).unfamiliar(STRANGE)
