"""The texts here are model-written."""

import json

import numpy as np
import pytest
from click.testing import CliRunner

import alkit
from alkit._frontends.cli.main import main
from alkit_plugins._text.sentences import sentences
from alkit_plugins._vectors import choosing
from alkit_plugins._vectors.choosing import (
    CHINESE_ENCODER,
    ENGLISH_ENCODER,
    MULTILINGUAL_ENCODER,
    encoder_for,
)

ENGLISH = [f"where is the {thing} for flat {n}" for n in range(20) for thing in ("pizza", "box")]
HINDI = [f"{thing} कहाँ है {n}" for n in range(20) for thing in ("खाना", "डिब्बा")]
LABELS = ["food", "parcel"] * 20


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (ENGLISH, ENGLISH_ENCODER),
        ([*ENGLISH, *HINDI[:5], "", "12", "😀"], ENGLISH_ENCODER),
        (["kal subah 7 baje ka alarm laga do", "aaj mausam kaisa hai"], ENGLISH_ENCODER),
        (["𝐰𝐡𝐞𝐫𝐞 𝐢𝐬 𝐭𝐡𝐞 𝐩𝐢𝐳𝐳𝐚", "the café sent it"], ENGLISH_ENCODER),
        (HINDI, MULTILINGUAL_ENCODER),
        (ENGLISH + HINDI[:20], MULTILINGUAL_ENCODER),
        (["iPhone降价了吗", "NBA总决赛今晚开打"], CHINESE_ENCODER),
        (["荷物はどこですか", "注文を取り消したい"], MULTILINGUAL_ENCODER),
        (["Wo bleibt meine Bestellung?", "Je n'ai pas reçu mon colis."], MULTILINGUAL_ENCODER),
    ],
)
def test_the_encoder_follows_the_language(texts, expected):
    assert encoder_for(texts) == expected


@pytest.mark.parametrize(
    "dataset", ["hinglish_top", "trec6", "banking77", "tweeteval_emotion", "sib200_hi"]
)
def test_real_pools_get_their_encoder(real_data, dataset):
    rows = alkit.make("dataset", f"{dataset}(train=300)").load().train
    expected = MULTILINGUAL_ENCODER if dataset == "sib200_hi" else ENGLISH_ENCODER
    assert encoder_for([row["text"] for row in rows]) == expected


@pytest.fixture
def multilingual(make_checkpoint, monkeypatch):
    """A tiny encoder stands in. The English one cannot be loaded, so using it fails."""
    monkeypatch.setattr(choosing, "MULTILINGUAL_ENCODER", folder := make_checkpoint("bert"))
    monkeypatch.setattr(choosing, "ENGLISH_ENCODER", "./no such encoder")
    monkeypatch.setattr(choosing, "_choose", vars(choosing)["_choose"].__wrapped__)
    return folder


def test_a_learner_keeps_its_choice_whatever_is_labelled_and_saves_it(
    multilingual, tmp_path, caplog
):
    learner = alkit.Learner(HINDI + ENGLISH)
    assert multilingual in caplog.text
    learner.teach(range(40, 80), LABELS)
    learner.query(2)
    learner.classifier.save(tmp_path)
    assert multilingual in json.loads((tmp_path / "classifier.json").read_text())["model"]
    loaded = alkit.Classifier.load(tmp_path)
    np.testing.assert_allclose(loaded.predict_proba(HINDI), learner.classifier.predict_proba(HINDI))


def test_a_classifier_chooses_from_what_it_is_fitted_on(multilingual, tmp_path):
    classifier = alkit.Classifier().fit(HINDI, LABELS)
    assert (classifier.model, classifier.model_.encoder) == ("fusion", multilingual)
    classifier.save(tmp_path)
    assert alkit.Classifier.load(tmp_path).model_.encoder == multilingual


def test_a_project_says_its_choice_and_keeps_it_when_texts_are_added(multilingual, tmp_path):
    path, file = tmp_path / "p.alkit", tmp_path / "texts.txt"
    file.write_text("\n".join(HINDI[:6]), encoding="utf-8")
    assert multilingual in CliRunner().invoke(main, ["init", str(path), str(file)]).stdout
    with alkit.Project(path, model="fusion") as project:
        project.add(ENGLISH)
        assert len(project.query(3)) == 3
        assert multilingual in project.status()["model"]


def test_a_project_that_began_empty_chooses_once_it_has_texts(multilingual, tmp_path):
    with alkit.Project(tmp_path / "p.alkit") as project:
        assert project.query(1) == []
        project.add(HINDI)
        project.query(1)
        assert multilingual in project.status()["model"]


@pytest.mark.parametrize(
    ("gap", "parts"),
    [
        ("", ["他说：“好的。我去。”", "价格是3.5元！", "你呢？"]),
        ("", ["वह गया।", "वह आया।"]),
        (" ", ["डॉ. शर्मा आए |", "मैं नहीं गया|", "ए. पी. जे. कलाम कहाँ हैं?"]),
        (" ", ["А. С. Пушкин жил в г. Москве.", "Да."]),
        (" ", ["Τι κάνεις;", "Ο κ. Νίκος ήρθε."]),
        ("\n", ["وہ کل یہاں آیا تھا۔", "آج وہ گھر چلا گیا۔", "شکریہ۔"]),
    ],
)
def test_sentences_end_as_each_script_ends_them(gap, parts):
    assert sentences(gap.join(parts)) == parts


@pytest.mark.parametrize(
    ("food", "parcel", "filler"),
    [("我要吃饺子。", "快递到了吗？", "你好。"), ("खाना भेजो।", "डिब्बा कहाँ है?", "नमस्ते।")],
)
def test_the_deciding_sentence_is_highlighted_in_other_scripts(food, parcel, filler):
    texts = [food, filler + food, parcel, filler + parcel]
    classifier = alkit.Classifier(model="tfidf").fit(texts, ["food"] * 2 + ["parcel"] * 2)
    [spans] = classifier.explain([text := filler + parcel + filler])
    assert [text[span.start : span.end] for span in spans if span.salient] == [parcel]


@pytest.mark.parametrize(
    ("text", "other"),
    [
        ("iPhone Pro Max 怎么退款", True),
        ("MacBook Air 无法开机", True),
        ("https://example.com/orders/archive?ticket=abcdefgh 卡丢了", True),
        ("Samsung Galaxy में दिक्कत है", True),
        ("We flew to 北京 last year for work", False),
        ("Thanks, it works ツ", False),
    ],
)
def test_latin_names_and_links_do_not_hide_a_texts_script(text, other):
    assert choosing.in_other_script(text) == other
