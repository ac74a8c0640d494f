"""The ways in which a machine's labels could sway people's, or mislead about themselves."""

import csv
from collections import Counter
from itertools import product

import numpy as np
import pytest

import alkit
from alkit._learning import f1
from alkit._project.machine import prelabeling
from tests.chat_server import chat_server, error
from tests.project.test_machine_labels import OTHER, Knowing, answer_audit, audit_texts, run, write
from tests.samples import TOPICS, corpus, tagged


@pytest.fixture
def tags():
    return dict(zip(*tagged(200), strict=True))


def test_a_suggestion_never_rests_on_a_machines_label(new_project):
    truth = dict(zip(*corpus(150), strict=True))
    project = new_project(truth, classes=list(TOPICS), model="tfidf")
    project.prelabel(Knowing(truth))
    assert project.classifier.score(list(truth), list(truth.values())) == 1
    assert {item.suggestion for item in project.query(10)} == {None}


@pytest.mark.parametrize("column_kept", [True, False])
def test_labels_copied_in_an_export_train_and_never_answer_the_audit(
    project, truth, tmp_path, column_kept
):
    said = truth | {text: OTHER[truth[text]] for text in list(truth)[::4]}
    project.prelabel(Knowing(said))
    rows = [row | {"label": row["alkit_machine_knowing"]} for row in project.records()]
    names = [name for name in rows[0] if column_kept or "machine" not in name]
    file = write(tmp_path / "edited.csv", names, ([row[n] for n in names] for row in rows))
    report = run("add", project.path, file).output
    assert "240 labels" in report
    assert "blind answer: 60" in report
    answer_audit(project, 60, truth)
    accuracy = project.status()["labelers"][0]["accuracy"]
    assert accuracy["size"] == 60
    assert accuracy["low"] < 0.75 < accuracy["high"] < 0.95


def test_a_correction_beside_a_machines_label_is_a_persons_answer(project, truth, tmp_path):
    project.prelabel(Knowing({text: OTHER[name] for text, name in truth.items()}))
    rows = [row | {"label": truth[row["text"]]} for row in project.records()]
    run("add", project.path, write(tmp_path / "edited.csv", rows[0], map(dict.values, rows)))
    assert len(project.labels()) == 300


def test_several_labels_are_compared_by_micro_f1(new_project, tags):
    project = new_project(tags, classes=list(TOPICS), task="multi_label", model="tfidf")
    project.prelabel(Knowing({text: names[:1] for text, names in tags.items()}))
    answer_audit(project, 40, tags)
    [labeler], truths = project.status()["labelers"], list(project.labels().values())
    found, total = sum(map(bool, truths)), sum(map(len, truths))
    assert labeler["accuracy"]["micro_f1"]["estimate"] == pytest.approx(2 * found / (found + total))
    assert "has a micro-F1 of about" in labeler["in_words"]


@pytest.mark.parametrize("seed", range(3))
def test_the_lead_in_micro_f1_has_the_p_of_all_swaps(seed):
    pairs = np.random.default_rng(seed).integers(0, [[4, 2], [3, 3]], (9, 2, 2))

    def difference(swaps):
        sides = [pair[::-1] if swap else pair for pair, swap in zip(pairs, swaps, strict=True)]
        (found, errors), (others, other_errors) = np.sum(sides, axis=0)
        return 2 * found / (2 * found + errors) - 2 * others / (2 * others + other_errors)

    every = np.array([difference(swaps) for swaps in product((0, 1), repeat=9)])
    expected = min(1, 2 * np.mean(every >= every[0] - 1e-12))
    assert f1.lead(pairs.tolist(), 0) == pytest.approx(expected, abs=0.04)
    assert f1.lead(pairs.tolist(), 6) > f1.lead(pairs.tolist(), 0) or expected == 1


def test_a_class_that_came_after_a_machines_labels_is_unknown_in_them(new_project, tags):
    *early, late = TOPICS
    project = new_project(tags, classes=early, task="multi_label", model="tfidf")
    project.prelabel(Knowing({text: [n for n in tags[text] if n != late] for text in tags}))
    project.add_class(late)
    for item in project.query(60):
        project.label(item.id, tags[item.text])
    [labeler] = project.status()["labelers"]
    assert (labeler["helps"], labeler["accuracy"]) == (True, None)
    with_it = [text for text in tags if late in tags[text]]
    assert np.mean([late in each for each in project.classifier.predict(with_it)]) > 0.8
    assert project.prelabel(Knowing(tags))["asked"] == len(tags)
    assert project.status()["labelers"][0]["accuracy"]["estimate"] == 1


def test_a_labeler_for_one_label_is_refused_where_a_text_has_several(new_project, tags):
    project = new_project(tags, classes=list(TOPICS), task="multi_label", model="tfidf")
    with pytest.raises(alkit.AlkitError, match="returned the one class 'food'"):
        project.prelabel(Knowing(dict.fromkeys(tags, "food")))
    assert project.status()["labelers"] == []


def test_useless_replies_stop_early_and_can_be_asked_for_again(new_project, truth, monkeypatch):
    monkeypatch.setattr(prelabeling, "MOST_IN_VAIN", 5)
    project = new_project(list(truth)[:9])
    with chat_server(lambda text: "" if len(server.texts) <= 5 else truth[text]) as server:
        first = run("prelabel", project.path, "--labeler", server.spec)
        assert (first.exit_code, len(server.texts)) == (1, 5)
        assert "mostly: empty" in first.output
        assert project.prelabel(server.spec)["labeled"] == 4
        assert "add --retry" in run("prelabel", project.path, "--labeler", server.spec).output
        assert project.prelabel(server.spec, retry=True)["labeled"] == 5


@pytest.mark.parametrize("n", [3, 4])
def test_limited_retries_reach_every_text_and_come_to_an_end(new_project, truth, n):
    project, silent = new_project(list(truth)[:12]), Knowing({})
    project.prelabel(silent, n=4)
    lefts = [project.prelabel(silent, n=n, retry=True)["left"] for _ in range(20 // n + 1)]
    assert min(Counter(silent.asked)[text] for text in list(truth)[:12]) == 2
    assert 0 in lefts


def test_a_name_takes_only_the_labeler_and_prompt_that_began_it(new_project, truth):
    project = new_project(list(truth)[:9])

    def refusal(action, *arguments, **options):
        with pytest.raises(alkit.AlkitError, match='--forget "tiny"') as caught:
            action(*arguments, **options)
        return str(caught.value)

    with chat_server(truth.get) as server, chat_server(truth.get) as moved:
        first = run("prelabel", project.path, "--labeler", server.spec, "-n", 1)
        assert "about 1 text, and saved 1 label." in first.output
        same = alkit.make("labeler", moved.spec, parallel=2, timeout=9, max_tokens=None)
        assert project.prelabel(same, n=1)["left"] == 7
        for other in ({"instructions": "Guess."}, {"temperature": 1}, {"max_characters": 9}):
            changed = alkit.make("labeler", server.spec, **other)
            assert "another labeler, prompt" in refusal(project.prelabel, changed)
        assert "--name" in refusal(project.prelabel, Knowing(truth), name="tiny")
        rows = [{"text": text, "label": name} for text, name in truth.items()]
        assert "came from prelabel" in refusal(project.add, rows, machine="tiny")
        project.describe_class("food", "Meals")
        assert "descriptions" in refusal(project.prelabel, server.spec)
        project.describe_class("food", None)
        project.add_class("keys")
        assert "other classes" in refusal(project.prelabel, server.spec)
        assert len(server.texts) == 1
        run("prelabel", project.path, "--forget", "tiny")
        assert project.prelabel(server.spec, n=1)["left"] == 8


def test_other_code_or_options_make_another_labeler(project):
    class Rule:
        def __init__(self, word, parallel=1):
            self.word, self.parallel = word, parallel

        def label(self, texts, classes):
            return ["food" if self.word in text else None for text in texts]

    project.prelabel(Rule("pizza"), n=1)
    assert project.prelabel(Rule("pizza", parallel=2), n=1)["left"] == 298
    with pytest.raises(alkit.AlkitError, match="another labeler"):
        project.prelabel(Rule("soup"))
    edited = type("Knowing", (Knowing,), {"__module__": "elsewhere"})
    project.prelabel(Knowing({}), n=1)
    with pytest.raises(alkit.AlkitError, match="another labeler"):
        project.prelabel(edited({}))


def test_files_under_one_name_may_add_labels_and_never_replace_them(project, truth):
    rows = [{"text": text, "label": name} for text, name in truth.items()]
    wrong = [row | {"label": OTHER[row["label"]]} for row in rows]
    project.add(rows[:100], machine="gpt")
    with pytest.raises(alkit.AlkitError, match="differ from these for 3 of"):
        project.add(wrong[:3] + rows[3:], machine="gpt")
    with pytest.warns(alkit.AlkitWarning, match="measured together"):
        project.add(rows[100:200], machine="gpt")
    with pytest.warns(alkit.AlkitWarning, match="another label for 1 of"):
        project.add(wrong[:1] + rows[1:], machine="gpt")
    assert [row["alkit_machine_gpt"] for row in project.records()] == list(truth.values())
    with pytest.raises(alkit.AlkitError, match="came from a file"):
        project.prelabel(Knowing(truth, "gpt"))


def test_a_files_replies_are_read_and_its_blanks_never_flatter(project, truth):
    answer_audit(project, 40, truth)
    blank, vague, *_ = audit_texts(project)
    replies = {text: f"It is about {name}, not {OTHER[name]}." for text, name in truth.items()}
    replies |= {blank: "", vague: "It is unlikely to be food."}
    with pytest.warns(alkit.AlkitWarning) as caught:
        project.add([{"text": t, "label": reply} for t, reply in replies.items()], machine="gpt")
    assert str(caught[0].message).endswith('write "no label" where its reply gave none.')
    [labeler] = project.status()["labelers"]
    assert (labeler["labeled"], labeler["no_label"]) == (298, 1)
    assert "right on 38 of 40 audit texts" in labeler["in_words"]
    assert "about" not in labeler["in_words"]
    with pytest.raises(alkit.AlkitError, match=r"such as 'So long.*…'\. With"):
        project.add([{"text": blank, "label": "So long " * 20}], machine="other")


def test_a_text_that_always_fails_holds_up_no_other(new_project, truth):
    project = new_project(list(truth)[:6])
    with chat_server(lambda t: error(404, "No") if t == server.texts[0] else truth[t]) as server:
        for _ in range(2):
            assert run("prelabel", project.path, "--labeler", server.spec).exit_code == 1
    assert project.status()["labelers"][0]["labeled"] == 5


def test_a_machines_file_gives_neither_peoples_column_nor_new_words(new_project, truth):
    project, (first, second, *_) = new_project([]), truth
    rows = [{"n": 1, "text": first, "queue": "food"}, {"n": 2, "text": second, "queue": None}]
    project.add(rows, label="queue", id="n")
    with pytest.raises(alkit.AlkitError, match="has held people's labels"):
        project.add(rows, machine="gpt")
    cut = [rows[0] | {"text": first[:6], "gpt": "food"}, rows[1] | {"gpt": '"Parcel"'}]
    with pytest.warns(alkit.AlkitWarning, match="another text in the project"):
        project.add(cut, machine="gpt", label="gpt")
    got = [(row["text"], row["alkit_machine_gpt"]) for row in project.records()]
    assert got == [(first, None), (second, "parcel")]


def test_replies_do_not_become_classes(new_project):
    rows = [{"text": "Pizza", "label": "I would say that this one is most likely about food."}]
    with pytest.raises(alkit.AlkitError, match="looks like a reply"):
        new_project(classes=None).add(rows, machine="gpt")


def test_status_and_predict_say_what_the_model_learnt_from(project, answer, truth, tmp_path):
    project.prelabel(Knowing(truth), n=60)
    answer_audit(project, 35, truth)
    words = project.status()["labelers"][0]["in_words"]
    assert "kept for the audit" in words
    assert "copied from its labels" in words
    project.prelabel(Knowing(truth))
    assert "learns its mistakes too" in project.status()["labelers"][0]["in_words"]
    out = tmp_path / "predictions.csv"
    assert "240 machine labels, and 0 of" in run("predict", project.path, "--out", out).output
    assert len(list(csv.DictReader(out.open(encoding="utf-8-sig")))) == 300
    answer(project, 10)
    assert "its mistakes" not in project.status()["labelers"][0]["in_words"]


def test_a_student_is_compared_on_texts_that_no_person_labelled(project, answer, truth):
    project.prelabel(Knowing(truth))
    taught = {item.text for item in answer(project, 20)}
    others = project.classifier.origin_.unlabeled()
    assert len(others) > 200
    assert taught.isdisjoint(others)
