"""Ordinary steps that must not lose or overrule a person's answer."""

import json
from pathlib import Path

import pytest
from click.testing import CliRunner

import alkit
from alkit._frontends.cli.main import main
from alkit._io import write
from alkit._plugins import files

TEXTS = [f"{thing} for flat {n}" for n in range(30) for thing in ("pizza", "box")]


def run(line, *, stdin=None, fails=False):
    result = CliRunner().invoke(main, line, input=stdin, catch_exceptions=False)
    assert bool(result.exit_code) == fails, result.output
    return result.output


def rows(path):
    return [
        {"alkit_id": r.item_id, "text": r.text, "label": r.label, "annotator": r.annotator}
        | r.fields
        for r in alkit.read(path)
    ]


def fill(path, labels):
    write(path, [row | {"label": labels.get(row["alkit_id"], row["label"])} for row in rows(path)])


def label_in_turn(project, n):
    for item in project.query(n):
        project.label(item.id, "a" if "pizza" in item.text else "b")


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("orders.csv", [{"text": text} for text in TEXTS])
    run("init p.alkit orders.csv --classes a,b,c --model tfidf --strategy random")
    with alkit.Project("p.alkit") as opened:
        yield opened


@pytest.mark.parametrize("name", ["all.csv", "all.xlsx", "all.jsonl"])
def test_only_the_cells_changed_since_an_export_count(project, name):
    for item_id in (1, 2, 3):
        project.label(item_id, "a", annotator="ann" if item_id == 3 else None)
    run(f"export p.alkit --out {name}")
    project.label(1, "b")
    project.label(3, "b", annotator="ann")
    assert "0 labels" in run(f"add p.alkit {name}")
    fill(name, {2: "c", 4: "c"})
    assert "2 labels" in run(f"add p.alkit {name}")
    assert project.labels() == {1: "b", 2: "c", 3: "b", 4: "c"}
    project.label(2, "b")
    fill(name, {5: "a"})
    run(f"add p.alkit {name}")
    assert project.labels() == {1: "b", 2: "b", 3: "b", 4: "c", 5: "a"}


def test_a_cell_may_go_back_to_a_label_that_the_text_once_had(project):
    for label in "aba":
        run("export p.alkit --out all.csv")
        fill("all.csv", {1: label})
        run("add p.alkit all.csv")
        assert project.labels() == {1: label}


def test_an_old_export_with_no_revision_undoes_nothing(project):
    project.label(1, "a")
    project.label(1, "b")
    write("old.csv", [{"alkit_id": i, "text": TEXTS[i - 1], "label": "a"} for i in (1, 2)])
    run("add p.alkit old.csv")
    assert project.labels() == {1: "b", 2: "a"}


def test_an_import_overrules_an_import_and_never_a_person(project):
    def imported(label):
        write("more.csv", [{"text": text, "label": label} for text in TEXTS[:2]])
        return run("add p.alkit more.csv")

    imported("a")
    project.label(1, "b")
    assert "other answers outweigh them: 1" in imported("c")
    assert (project.labels(), project.status()["conflicts"]) == ({1: "b", 2: "c"}, 0)


def test_a_returned_batch_is_a_persons_answer(project):
    run("next p.alkit -n 1 --out batch.csv")
    [row] = rows("batch.csv")
    fill("batch.csv", {row["alkit_id"]: "a"})
    run("add p.alkit batch.csv")
    write("more.csv", [{"text": row["text"], "label": "b"}])
    run("add p.alkit more.csv")
    assert project.labels() == {row["alkit_id"]: "a"}


def test_a_settled_label_stands_until_it_is_settled_again(project):
    project.label(1, "a", annotator="ann")
    project.label(1, "b", annotator="bob")
    project.label(1, "a")
    assert project.status()["conflicts"] == 0
    for name in ("cy", "dee"):
        project.label(1, "b", annotator=name)
    assert (project.labels(), project.status()["conflicts"]) == ({1: "a"}, 1)
    project.label(1, "c")
    assert (project.labels(), project.status()["conflicts"]) == ({1: "c"}, 0)


def test_a_label_with_no_name_is_one_vote_where_there_is_no_conflict(project):
    for name in ("ann", "bob", None):
        project.label(1, "a" if name else "b", annotator=name)
    assert (project.labels(), project.status()["conflicts"]) == ({1: "a"}, 1)


def test_a_name_in_another_case_is_the_same_person(project):
    project.label(1, "a", annotator="Mira Rao")
    project.label(1, "b", annotator=" mira  RAO")
    status = project.status()
    assert (status["agreement"], status["conflicts"]) == ([], 0)
    assert [each["name"] for each in status["annotators"]] == ["Mira Rao"]
    assert project.undo(annotator="MIRA RAO") == 1


@pytest.mark.parametrize("text", ["a new text", TEXTS[0]])
def test_the_copies_of_an_imported_text_vote(project, text):
    write("copies.csv", [{"text": text, "label": label} for label in "aab"])
    assert "to review in the page: 1" in run("add p.alkit copies.csv")
    assert (set(project.labels().values()), project.status()["conflicts"]) == ({"a"}, 1)


def test_a_merged_class_does_not_come_back(tmp_path):
    with alkit.Project(tmp_path / "open.alkit", model="tfidf") as project:
        project.add(TEXTS)
        project.label(1, "pos")
        project.label(2, "positive")
        project.merge_classes("pos", "positive")
        project.label(3, "pos")
        assert (project.classes, project.labels()[3]) == (["positive"], "positive")


@pytest.mark.parametrize("command", ["export", "export --answers", "predict", "next"])
@pytest.mark.parametrize("made_by", ["next", "export"])
def test_no_command_writes_over_labels_that_the_project_lacks(project, command, made_by):
    run(f"{made_by} p.alkit --out work.csv")
    fill("work.csv", {rows("work.csv")[0]["alkit_id"]: "a"})
    before = Path("work.csv").read_bytes()
    assert "does not have (1)" in run(f"{command} p.alkit --out work.csv", fails=True)
    assert Path("work.csv").read_bytes() == before


@pytest.mark.parametrize("command", ["export", "export --answers", "predict"])
def test_the_imported_file_is_kept_beside_what_replaces_it(project, command):
    label_in_turn(project, 20)
    original = Path("orders.csv").read_bytes()
    assert "kept as orders.original.csv" in run(f"{command} p.alkit --out orders.csv")
    assert "kept" not in run(f"{command} p.alkit --out orders.csv")
    assert Path("orders.original.csv").read_bytes() == original


@pytest.mark.parametrize(("seed", "counted"), [(0, 8), (1, 0)])
def test_each_label_of_an_export_trains_or_counts_in_a_new_project(project, seed, counted):
    label_in_turn(project, 40)
    run("export p.alkit --out all.csv")
    run(f"init q.alkit all.csv --model tfidf --strategy random --seed {seed}")
    status = json.loads(run("status q.alkit --json"))
    size = status["accuracy"]["size"] if status["accuracy"] else 0
    assert (size, status["training_labels"]) == (counted, 40 - counted)


def test_no_class_fits_in_the_terminal_a_batch_and_an_export(project):
    run("label p.alkit", stdin="/n\n/q\n")
    run("next p.alkit -n 1 --out batch.xlsx")
    fill("batch.xlsx", {rows("batch.xlsx")[0]["alkit_id"]: "No class fits"})
    run("add p.alkit batch.xlsx")
    assert (project.status()["no_class"], project.labels()) == (2, {})
    run("export p.alkit --out all.csv")
    run("init q.alkit all.csv --model tfidf")
    status = json.loads(run("status q.alkit --json"))
    assert (status["no_class"], status["classes"]) == (2, [])


def test_every_answer_is_exported_with_its_person_and_time(project):
    project.label(1, "a", annotator="ann", seconds=2)
    project.skip(1, annotator="bob")
    project.no_class_fits(2)
    project.undo()
    run("export p.alkit --out answers.jsonl --answers")
    found = [json.loads(line) for line in Path("answers.jsonl").read_text().splitlines()]
    names = ("item", "annotator", "answer", "label", "seconds", "undone")
    assert [tuple(row[name] for name in names) for row in found] == [
        (1, "ann", "label", "a", 2, False),
        (1, "bob", "skip", None, None, False),
        (2, None, "no class fits", None, None, True),
    ]
    assert all(row["at"].endswith("+00:00") for row in found)


def test_set_changes_all_that_is_given_or_nothing(project):
    run("set p.alkit --strategy margin --stopping budget --stopping target --audit 0.5 --overlap 1")
    before = run("set p.alkit")
    assert "margin\nstopping  budget(labels=1000), target(accuracy=0.9)\naudit     0.5" in before
    assert "from 0 to 1" in run("set p.alkit --strategy entropy --audit 5", fails=True)
    assert run("set p.alkit") == before


def test_all_that_needs_no_model_works_without_the_projects_plugins(project):
    Path("mine.py").write_text(
        "import alkit\n"
        "for kind, name in [('model', 'tfidf'), ('strategy', 'random'), ('stopping', 'stable')]:\n"
        "    alkit.register(kind, 'mine')(type('Mine', (type(alkit.make(kind, name)),), {}))\n"
    )
    label_in_turn(project, 20)
    run("set p.alkit --model mine --strategy mine --stopping mine --plugin mine.py")
    files.load_only({})  # As in a new process.
    said = run("status p.alkit")
    assert "Labelled: 20" in said
    assert 'no model "mine"' in said
    run("export p.alkit --out all.csv")
    run("add p.alkit all.csv")
    assert "Labelled: 21" in run("label p.alkit", stdin="1\n")
    assert "--plugin" in run("predict p.alkit --out out.csv", fails=True)
    run("set p.alkit --model tfidf")
    run("set p.alkit --strategy random")
    run("predict p.alkit --out out.csv")


def test_an_untouched_export_changes_nothing_when_a_class_name_is_used_again(project):
    project.label(1, "a")
    project.label(2, "a")
    run("export p.alkit --out all.csv")
    project.rename_class("a", "first")
    project.add_class("a")
    project.label(2, "b")
    assert "0 labels" in run("add p.alkit all.csv")
    assert project.labels() == {1: "first", 2: "b"}
    run("export p.alkit --out all.csv")
    fill("all.csv", {1: "a"})
    run("add p.alkit all.csv")
    assert project.labels() == {1: "a", 2: "b"}


def test_a_cell_that_is_changed_back_is_not_dropped_without_a_word(project):
    project.label(1, "a")
    run("export p.alkit --out all.csv")
    for label in "ba":
        fill("all.csv", {1: label})
        said = run("add p.alkit all.csv")
    assert "replaced in the project since, and stay so: 1" in said


def test_a_fully_labelled_import_gets_an_accuracy(project):
    write("full.csv", [{"text": t, "label": "a" if "pizza" in t else "b"} for t in TEXTS])
    run("add p.alkit full.csv")
    assert "reached 10 labelled texts" in run("next p.alkit --audit -n 10 --out audit.csv")
    assert (project.status()["accuracy"]["size"], Path("audit.csv").exists()) == (10, False)


def test_editing_an_export_is_no_agreement_and_an_emptied_cell_is_reported(project):
    for item_id in (1, 2):
        project.label(item_id, "a", annotator="ann")
    run("export p.alkit --out all.csv")
    fill("all.csv", {1: "b", 2: None})
    assert "only emptied, and so stay: 1" in run("add p.alkit all.csv --annotator dan")
    assert (project.labels(), project.status()["agreement"]) == ({1: "b", 2: "a"}, [])
