import csv
import random
import subprocess
import sys
import threading

import pytest
from click.testing import CliRunner

import alkit
from alkit._frontends.cli.main import main
from alkit._project.store import texts as texts_table
from tests.chat_server import chat_server, error
from tests.samples import TOPICS, corpus, review, tagged

OTHER = {"food": "parcel", "parcel": "food"}


class Knowing:
    def __init__(self, answers, name="knowing"):
        self.answers, self.name, self.asked = answers, name, []

    def label(self, texts, classes):
        self.asked += texts
        return [self.answers.get(text) for text in texts]


def run(*arguments):
    return CliRunner().invoke(main, [str(argument) for argument in arguments])


def audit_texts(project):
    with project.store.read() as db:
        return [row.text for row in texts_table.rows(db, "audit")]


def answer_audit(project, n, truth):
    for item in project.workspace.query(n, None, audit_only=True):
        project.label(item.id, truth[item.text])


def write(path, header, rows):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([header, *rows])
    return path


def test_machine_labels_count_as_nobodys_and_overrule_nobody(project, answer, truth):
    answer(project, 30, "ann")
    before, labels = project.status(), project.labels()
    project.prelabel(Knowing({text: OTHER[name] for text, name in truth.items()}))
    after = project.status()
    assert project.labels() == labels
    assert before.pop("labelers") == []
    [labeler] = after.pop("labelers")
    assert {**after, "history": 0} == {**before, "history": 0}
    assert (labeler["labeled"], labeler["helps"]) == (300, False)
    assert (labeler["accuracy"]["correct"], labeler["accuracy"]["size"]) == (0, 6)


def test_no_text_of_the_audits_reserve_trains_or_has_a_suggestion(project, answer, truth, model):
    project.prelabel(Knowing(truth))
    items = answer(project, 10) + answer(project, 20)
    assert project.status()["labelers"][0]["helps"]
    assert {item.suggestion for item in items if item.text in audit_texts(project)} == {None}
    trained = {text for texts in model.trained_on for text in texts}
    assert len(trained) == 240
    answer_audit(project, 54, truth)
    assert len(audit_texts(project)) == 60
    assert trained.isdisjoint(audit_texts(project))


def test_a_limit_goes_to_the_audit_first_and_no_text_is_asked_about_twice(project, truth):
    labeler = Knowing(dict(list(truth.items())[::2]) | {list(truth)[1]: "weather"})
    report = project.prelabel(labeler, n=25)
    assert (report["asked"], report["left"]) == (25, 275)
    answer_audit(project, 25, truth)
    assert set(labeler.asked) == set(audit_texts(project))
    second = project.prelabel(labeler)
    assert sorted(labeler.asked) == sorted(truth)
    assert report["labeled"] + second["labeled"] == 150
    assert "not a class, such as 'weather'" in report["no_label"] | second["no_label"]
    assert project.prelabel(labeler)["asked"] == 0


def test_no_label_is_not_right_and_never_asked_is_unknown(project, truth):
    answer_audit(project, 40, truth)
    silent, wrong, *_ = asked = audit_texts(project)[:30]
    rows = [{"text": text, "label": truth[text]} for text in asked]
    rows[0]["label"], rows[1]["label"] = "I cannot say", OTHER[truth[wrong]]
    project.add(rows, machine="elsewhere")
    [labeler] = project.status()["labelers"]
    accuracy = labeler["accuracy"]
    counts = [accuracy[key] for key in ("correct", "size", "no_label", "never_asked")]
    assert counts == [28, 30, 1, 10]
    assert accuracy["low"] < 28 / 40 < 38 / 40 < accuracy["high"]
    assert "about" not in labeler["in_words"].split("of texts like")[0]
    mistake = {"label": truth[wrong], "prediction": OTHER[truth[wrong]], "count": 1}
    assert accuracy["confusions"] == [mistake]
    assert project.records()[list(truth).index(silent)]["alkit_machine_elsewhere"] is None


@pytest.mark.parametrize(("errors", "better"), [(5, None), (6, "model")])
def test_the_better_one_is_named_only_as_a_sign_test_allows(project, answer, truth, errors, better):
    """Five wins in a row have a chance of 1 in 16 either way, and six of 1 in 32."""
    answer(project, 100)
    wrong = {text: OTHER[truth[text]] for text in audit_texts(project)[:errors]}
    project.prelabel(Knowing(truth | wrong))
    [labeler] = project.status()["labelers"]
    expected = {"texts": 20, "only_labeler": 0, "only_model": errors, "left_out": 0}
    assert labeler["comparison"] == expected | {"better": better}
    assert ("use the model" in labeler["in_words"]) == bool(better)
    project.workspace.query(3, "away", audit_only=True)
    assert project.status()["labelers"][0]["comparison"]["better"] is None


def test_an_export_has_a_column_that_never_comes_back_as_peoples(project, truth, tmp_path):
    project.prelabel(Knowing(truth, "gpt-4.1"))
    project.label(1, OTHER[truth[first := next(iter(truth))]])
    waiting = {item.text for item in project.workspace.query(4, None, audit_only=True)}
    export, column = tmp_path / "out.csv", "alkit_machine_gpt-4.1"
    assert run("export", project.path, "--out", export).exit_code == 0
    rows = list(csv.DictReader(export.open(encoding="utf-8-sig")))
    assert {r["text"]: r[column] for r in rows} == truth | dict.fromkeys(waiting, "")
    assert [row["text"] for row in rows if row["label"]] == [first]

    before = project.records()
    assert run("add", project.path, export).exit_code == 0
    assert "--machine" in run("add", project.path, export, "--label", column).output
    assert "no row has a new label" in run("add", project.path, export, "--machine", "m").output
    assert project.records() == before
    bare = write(tmp_path / "bare.csv", ["text", column], truth.items())
    for name, file in [("a", export), ("b", bare)]:
        assert run("init", tmp_path / name, file, "--model", "tfidf").exit_code == 0
        with alkit.Project(tmp_path / name) as new:
            assert len(new.labels()) == (file is export)
    said = run("add", tmp_path / "b", export, "--machine", "m", "--label", column).output
    assert "0 texts and 296 machine labels" in said


def test_a_batch_never_has_the_column(project, truth, tmp_path):
    project.prelabel(Knowing(truth))
    assert run("next", project.path, "-n", 10, "--out", tmp_path / "batch.csv").exit_code == 0
    rows = list(csv.DictReader((tmp_path / "batch.csv").open(encoding="utf-8-sig")))
    assert not any("machine" in name for name in rows[0])
    assert [row["suggestion"] for row in rows if row["text"] in audit_texts(project)] == ["", ""]


def test_a_file_of_machine_labels_adds_new_texts_and_no_copies(project, truth, tmp_path):
    first, second, *_ = truth
    project.label(1, "food")
    rows = [(first, "Parcel.", 0.9), (second, "no idea", 0.1), ("a new text", "food", 1)]
    file = write(tmp_path / "gpt.csv", ["text", "gpt_label", "score"], rows)
    assert "--label" in run("add", project.path, file, "--machine", "gpt").output
    said = run("add", project.path, file, "--machine", "gpt", "--label", "gpt_label").output
    assert "added 1 text and 2 machine labels" in said
    assert 'such as "no idea": 1' in said
    assert (project.labels(), project.classes) == ({1: "food"}, ["food", "parcel"])
    cells = [row["alkit_machine_gpt"] for row in project.records()]
    assert (cells[0], cells[-1], len(cells)) == ("parcel", "food", 301)
    run("add", project.path, file)  # The column that was named is not remembered as people's.
    assert project.status()["labeled"] == 1


def test_labels_follow_renamed_and_merged_classes(new_project):
    texts, labels = corpus(90)
    project = new_project(texts, classes=list(TOPICS), model="tfidf")
    project.prelabel(Knowing(dict(zip(texts, labels, strict=True))))
    assert project.classifier.predict(texts).tolist() == labels
    project.rename_class("food", "meals")
    project.merge_classes("keys", "mail")
    now = [{"food": "meals"}.get(label, "mail") for label in labels]
    assert [row["alkit_machine_knowing"] for row in project.records()] == now
    assert project.classifier.predict(texts).tolist() == now


def test_of_several_labelers_each_is_measured_and_the_better_one_teaches(project, answer, truth):
    rng = random.Random(1)
    project.prelabel(Knowing({text: rng.choice(list(OTHER)) for text in truth}, "guessing"))
    project.prelabel(Knowing(truth, "good"))
    answer(project, 30), answer(project, 30)
    guessing, good = project.status()["labelers"]
    assert (guessing["helps"], good["helps"]) == (False, True)
    assert guessing["accuracy"]["estimate"] < good["accuracy"]["estimate"] == 1
    assert 'no labeler "god"' in run("prelabel", project.path, "--forget", "god").output
    assert run("prelabel", project.path, "--forget", "good").exit_code == 0
    assert [labeler["name"] for labeler in project.status()["labelers"]] == ["guessing"]


def test_several_labels_a_text(new_project):
    texts, labels = tagged(150)
    truth = dict(zip(texts, labels, strict=True))
    project = new_project(texts, classes=list(TOPICS), task="multi_label", model="tfidf")
    project.prelabel(Knowing(truth))
    assert [row["alkit_machine_knowing"] for row in project.records()] == labels
    for item in project.query(20):
        project.label(item.id, truth[item.text])
    answer_audit(project, 10, truth)
    status = project.status()
    assert status["accuracy"]["estimate"] > 0.8
    assert status["labelers"][0]["accuracy"]["estimate"] == 1
    assert status["labelers"][0]["helps"]


def test_in_screening_it_ranks_and_nothing_counts_as_read_or_found(tmp_path):
    class Rule:
        def label(self, texts, classes):
            return ["relevant" if "sleep" in text else "irrelevant" for text in texts]

    with alkit.Project(tmp_path / "review", task="screening") as project:
        project.add(review(120, 6))
        before = project.status()
        project.prelabel(Rule())
        after = project.status()
        assert (after["screening"], after["advice"]) == (before["screening"], before["advice"])
        assert "calls 6 of the unread records relevant" in after["labelers"][0]["in_words"]
        assert sum("sleep" in item.text for item in project.query(12)) == 6
    for name in ("out.ris", "out.csv"):
        assert run("export", tmp_path / "review", "--out", tmp_path / name).exit_code == 0
        assert "alkit_machine_Rule" in (tmp_path / name).read_text("utf-8")
        assert (
            "added 0 records and 0 labels"
            in run("add", tmp_path / "review", tmp_path / name).output
        )


@pytest.mark.parametrize("parallel", [1, 3])
def test_the_command_reports_and_goes_on_after_an_error(new_project, truth, parallel, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-made-up")
    texts = list(truth)[:12]
    project, failures = new_project(texts), {texts[5]: error(404, "Gone")}
    with chat_server(lambda t: failures.pop(t, "eh?" if t == texts[0] else truth[t])) as server:
        spec = f"{server.spec[:-1]}, parallel={parallel})"
        first, second = (run("prelabel", project.path, "--labeler", spec) for _ in range(2))
    assert (first.exit_code, second.exit_code) == (1, 0)
    assert sorted(server.texts) == sorted([*texts, texts[5]])
    assert "No label (named no class): 1" in first.output + second.output
    assert "Tokens used: " in second.output
    [labeler] = project.status()["labelers"]
    assert [labeler[key] for key in ("name", "labeled", "no_label", "tokens")] == [
        "tiny",
        11,
        1,
        120,
    ]
    assert 'The labeler "tiny" labelled 11 texts' in run("status", project.path).output
    assert not any(b"sk-made-up" in file.read_bytes() for file in project.path.parent.iterdir())


def test_after_a_kill_only_the_open_request_is_made_again(new_project, truth):
    project, reached, killed = new_project(list(truth)[:8]), threading.Event(), threading.Event()

    def reply(text):
        if len(server.texts) == 5:
            reached.set()
            killed.wait(60)
        return truth[text] if len(server.texts) % 2 else "eh?"

    with chat_server(reply) as server:
        start = "from alkit._frontends.cli.main import main; main()"
        command = [sys.executable, "-c", start, "prelabel", project.path, "--labeler", server.spec]
        with subprocess.Popen(command) as process:
            assert reached.wait(120)
            process.kill()
        killed.set()
        assert project.prelabel(server.spec)["asked"] == 4
    assert len(set(server.texts)) == 8
    assert server.texts[4] == server.texts[5]
    assert len(server.texts) == 9


def test_what_cannot_work_is_refused_and_an_option_is_never_stored(new_project, truth):
    @alkit.register("labeler", "keyed")
    class Keyed:
        def __init__(self, key=""):
            pass

        def label(self, texts, classes):
            return ["food"] * len(texts)

    with pytest.raises(alkit.AlkitError, match="two classes or more"):
        new_project(classes=None).prelabel("keyed")
    project = new_project()
    for options, words in [({"n": 0}, "n must be"), ({"name": " "}, "name needs")]:
        with pytest.raises(alkit.AlkitError, match=words):
            project.prelabel("keyed", **options)
    assert project.prelabel("keyed", 1)["labeler"] == "keyed"
    assert "secret" not in project.prelabel("keyed(key='secret')", 1)["labeler"]
