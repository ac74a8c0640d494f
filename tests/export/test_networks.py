"""Exported networks, against the libraries that their users will load them with."""

import json
import runpy
import sys
from pathlib import Path
from shutil import copy

import numpy as np
import pytest
import torch
from sklearn.metrics import f1_score
from sklearn.preprocessing import MultiLabelBinarizer
from transformers import pipeline

import alkit
from alkit._learning import export, export_card, export_check
from alkit_plugins._torch import student
from alkit_plugins._vectors import choosing
from alkit_plugins.models import distilling
from tests.samples import corpus, tagged
from tests.test_docs import ROOT, blocks

TEXTS, LABELS = corpus(400)
pytestmark = pytest.mark.filterwarnings("ignore::alkit.AlkitWarning")


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def in_this_process(monkeypatch):
    """A fresh one takes seconds to import transformers."""

    def run(folder, texts, who):
        script = runpy.run_path(str(folder / "predict.py"))
        return script["probabilities"]([*texts, texts[0]]), script["predict"](texts)

    monkeypatch.setattr(export_check, "_run", run)


@pytest.fixture
def fusion(make_checkpoint):
    return f"fusion(encoder={make_checkpoint('bert')!r})"


@pytest.fixture
def lessons(monkeypatch, in_this_process):
    """The texts that each student was given."""
    given, learn = [], student.Student.learn

    def noted(self, texts, *others, **options):
        given.append(set(texts))
        learn(self, texts, *others, **options)

    monkeypatch.setattr(student.Student, "learn", noted)
    return given


@pytest.mark.parametrize("family", ["distilbert", "bert", "roberta", "xlm-roberta"])
def test_a_stock_pipeline_gives_the_classifiers_probabilities(
    family, make_checkpoint, in_this_process
):
    options = f"checkpoint={make_checkpoint(family)!r}, epochs=3, learning_rate=0.02, max_length=20"
    classifier = alkit.Classifier(model=f"transformer({options})", classes=[7, 1, 2])
    classifier.fit(TEXTS[:30], [7, 1, 2] * 10).export("out")
    texts = [*TEXTS[30:35], " ".join(TEXTS[:20]), "Pizza [SEP] key"]
    found = pipeline("text-classification", "out", top_k=None)(texts, truncation=True)
    scores = [{each["label"]: each["score"] for each in row} for row in found]
    wanted = classifier.predict_proba(texts)
    assert wanted.std(axis=0).max() > 0.001
    np.testing.assert_allclose([[row[n] for n in "712"] for row in scores], wanted, atol=1e-5)


def test_several_labels_keep_their_own_probabilities_and_thresholds(fusion, in_this_process):
    texts, sets = tagged(120)
    classifier = alkit.Classifier(model=fusion, task="multi_label")
    classifier.fit(texts[:40], sets[:40], unlabeled=texts[40:])
    card = classifier.export("out", audit_texts=texts[90:], audit_labels=sets[90:])
    config = json.loads(Path("out/config.json").read_bytes())
    assert config["thresholds"] == classifier.thresholds_.tolist()
    found = pipeline("text-classification", "out", top_k=None)(texts[90:])
    cuts = dict(zip(classifier.classes_, config["thresholds"], strict=True))
    said = [{each["label"] for each in row if each["score"] > cuts[each["label"]]} for row in found]
    assert said == list(map(set, runpy.run_path("out/predict.py")["predict"](texts[90:])))
    marks = MultiLabelBinarizer(classes=classifier.classes_).fit_transform
    f1 = f1_score(marks(sets[90:]), marks(said), average="micro")
    assert card["accuracy"]["estimate"] == pytest.approx(f1)
    assert f"Micro-F1 of the exported student: {f1:.1%}" in Path("out/README.md").read_text()


def test_another_architecture_is_refused_by_name(make_checkpoint):
    model = f"transformer(checkpoint={make_checkpoint('mpnet')!r}, epochs=1)"
    with pytest.raises(alkit.AlkitError, match=r'"mpnet" cannot be exported.*"distilbert"'):
        alkit.Classifier(model=model).fit(TEXTS[:6], LABELS[:6]).export("out")
    assert not list(Path().iterdir())


@pytest.mark.parametrize("sets", [False, True])
def test_a_student_nears_its_teacher_on_new_texts(sets, make_checkpoint, monkeypatch):
    def teacher(texts):
        return 3 * np.eye(3)[[int(LABELS[TEXTS.index(text)] == "food") for text in texts]] - 1

    def error(rate):
        monkeypatch.setattr(student, "_LEARNING_RATE", rate)
        learner = student.Student(make_checkpoint("bert"))
        learner.learn(TEXTS[:350], teacher, 0, sets=sets)
        gaps = learner.logits(TEXTS[350:]) - teacher(TEXTS[350:])
        return np.abs(gaps if sets else gaps - gaps.mean(axis=1, keepdims=True)).mean()

    before = torch.get_rng_state()
    assert error(0.01) < error(0) / 2
    assert torch.equal(before, torch.get_rng_state())


def test_a_student_learns_from_the_pool_and_never_from_the_audit(fusion, lessons):
    with alkit.Project("p.alkit", model=fusion, strategy="random") as project:
        project.add(TEXTS[:200])
        for item in project.query(50):
            project.label(item.id, LABELS[TEXTS.index(item.text)])
        classifier, status = project.classifier, project.status()
        audit = {row["text"]: row["label"] for row in project.records() if row.get("alkit_audit")}
    card = classifier.export("out")
    assert len(audit) == card["accuracy"]["size"] == 10
    assert len(lessons[0]) > 100
    assert lessons[0].isdisjoint(audit)
    assert card["labels"] == status["training_labels"]
    assert card["student"]["teacher_accuracy"]["estimate"] == status["accuracy"]["estimate"]
    said = runpy.run_path("out/predict.py")["predict"](list(audit))
    assert card["accuracy"]["estimate"] == np.mean(np.array(said) == list(audit.values()))


def test_a_student_finds_texts_after_fit_and_in_a_learner_and_asks_once_loaded(fusion, lessons):
    classifier = alkit.Classifier(model=fusion).fit(TEXTS[:30], LABELS[:30])
    with pytest.warns(alkit.AlkitWarning, match="much worse.*only 27 texts"):
        classifier.export("out")
    assert "much worse" in Path("out/README.md").read_text()
    learner = alkit.Learner(TEXTS[:60], model=fusion)
    learner.teach(range(9), LABELS[:9])
    spaced = [f" {text}" for text in TEXTS[50:60]]
    learner.classifier.export("out", audit_texts=spaced, audit_labels=LABELS[50:60])
    classifier.save("saved")
    with pytest.raises(alkit.AlkitError, match="unlabeled=texts"):
        alkit.Classifier.load("saved").export("out")
    alkit.Classifier.load("saved").export("out", unlabeled=TEXTS[100:140])
    assert list(map(len, lessons)) == [27, 45, 36]
    assert lessons[1] < set(TEXTS[:50])


def test_the_student_suits_the_language(make_checkpoint, monkeypatch, in_this_process):
    english, other = make_checkpoint("bert"), make_checkpoint("xlm-roberta")
    monkeypatch.setattr(distilling, "ENGLISH_STUDENT", english)
    monkeypatch.setattr(distilling, "_ENGLISH_LAYERS", 1)
    monkeypatch.setattr(distilling, "MULTILINGUAL_STUDENT", other)
    model = f"fusion(encoder={make_checkpoint('mpnet')!r})"
    for words, start, layers in [("Where is the parcel", english, 1), ("मेरा पार्सल कहाँ", other, 2)]:
        texts = [f"{words} {number}" for number in range(30)]
        card = alkit.Classifier(model=model).fit(texts, LABELS[:30]).export("out")
        assert card["student"]["checkpoint"] == start
        assert json.loads(Path("out/config.json").read_bytes())["n_layers"] == layers


def test_the_expected_loss_is_the_fall_in_accuracy_under_the_teachers_beliefs():
    rng = np.random.default_rng(0)
    beliefs = rng.dirichlet([0.5] * 4, 50_000)
    truth, teacher = rng.multinomial(1, beliefs), np.eye(4)[beliefs.argmax(axis=1)]
    pupil = np.eye(4)[(beliefs + rng.normal(0, 0.3, beliefs.shape)).argmax(axis=1)]
    fall = ((teacher - pupil) * truth).sum(axis=1).mean()
    assert export.expected_loss(beliefs, teacher, pupil) == pytest.approx(fall, abs=0.005)


@pytest.mark.parametrize(
    ("score", "loss", "reason"), [(0.89, 0.01, None), (0.7, 0.01, "audit"), (None, 0.2, "differ")]
)
def test_a_poor_student_is_never_handed_over_in_silence(score, loss, reason):
    figures = {"texts": 5000, "agreement": 0.7, "expected_loss": loss}
    figures["teacher_accuracy"] = score and {"estimate": 0.9}
    doubts = export_card.doubts({"student": figures, "accuracy": score and {"estimate": score}})
    assert [reason in doubt for doubt in doubts] == ([True] if reason else [])


@pytest.mark.parametrize("name", alkit.available("exporter"))
def test_a_built_in_exporter_passes_the_checks(name, request):
    if name == "transformers":
        request.getfixturevalue("in_this_process")
    assert alkit.testing.check("exporter", name) is None


def test_the_ticket_guide_ends_with_an_onnx_model(make_checkpoint, monkeypatch, capsys, request):
    monkeypatch.setattr(choosing, "_choose", lambda sample: make_checkpoint("bert"))
    copy(ROOT / "docs/guides/tickets.csv", ".")
    monkeypatch.syspath_prepend(Path.cwd())
    request.addfinalizer(lambda: [sys.modules.pop(n, None) for n in ("router", "router.predict")])
    guide, printed = {}, []
    for block in blocks("docs/guides/tickets.md", "python"):
        exec(block, guide)
        printed.append(capsys.readouterr().out)
    shown = blocks("docs/guides/tickets.md", "text")
    assert printed[:2] == shown[:2]  # The others come from the real encoder.
    assert [each.count("\n") for each in printed] == [each.count("\n") for each in shown]
    predict = guide["predict"]
    assert set(predict.predict(guide["texts"])) <= set(guide["true_queue"].values())
    assert predict.session.get_outputs()[0].name == "logits"
    assert sorted(path.name for path in Path("router").glob("*.*")) == [
        *("README.md", "card.json", "config.json", "model.onnx", "predict.py"),
        *("requirements.txt", "tokenizer.json", "tokenizer_config.json"),
    ]
    assert "tokenizers==0.*" in Path("router/requirements.txt").read_text().splitlines()
