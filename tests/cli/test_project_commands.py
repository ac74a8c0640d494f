import csv
import json
from pathlib import Path

import pytest
from click.testing import CliRunner

import alkit
from alkit._frontends.cli.main import main
from alkit._io import write

THINGS = {"food": ["pizza", "curry", "soup"], "parcel": ["box", "envelope", "keys"]}
TRUTH = {f"{thing} for flat {n}": c for n in range(15) for c in THINGS for thing in THINGS[c]}
TFIDF = "--model tfidf --strategy entropy"


def run(line, *, stdin=None, fails=False):
    result = CliRunner().invoke(main, line, input=stdin, catch_exceptions=False)
    assert bool(result.exit_code) == fails, result.output
    return result


def lines(path):
    return [json.loads(line) for line in Path(path).read_text(encoding="utf-8").splitlines()]


def labels():
    with alkit.Project("p.alkit") as project:
        return project.labels()


def label_a_batch(n):
    run(f"next p.alkit -n {n} --out batch.csv")
    rows = [
        {"alkit_id": row.item_id, "text": row.text, "label": TRUTH[row.text]} | row.fields
        for row in alkit.read("batch.csv")
    ]
    write("batch.csv", rows)
    return run("add p.alkit batch.csv")


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TQDM_DISABLE", "1")
    write("orders.csv", [{"message": text, "city": "Pune"} for text in TRUTH])
    run(f"init p.alkit orders.csv --classes food,parcel {TFIDF}")


def test_init_reports_the_columns_blanks_and_copies():
    Path("dirty.csv").write_text("id;message\n1;two pizzas\n2;\n3;two  pizzas\n4;a box\n")
    result = run(f"init q.alkit dirty.csv {TFIDF}")
    assert 'The text is in "message"' in result.stderr
    assert "added 3 texts" in result.stdout
    assert "share one label: 1" in result.stdout
    assert "left out: 1" in result.stdout
    assert "added 0 texts" in run("add q.alkit dirty.csv").stdout


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("init p.alkit orders.csv", "already exists"),
        (f"init q.alkit orders.csv missing.csv {TFIDF}", "no such file"),
        ("init q.alkit orders.csv --model tfdif", 'Did you mean "tfidf"'),
        ("init no/q.alkit orders.csv", "no folder"),
        ("add q.alkit orders.csv", "no project"),
        ("status q.alkit", "no project"),
        ("status orders.csv", "not an alkit project"),
        ("status p.alkit --stopping stabel", 'Did you mean "stable"'),
        ("next p.alkit --out batch.pdf", "end its name"),
        ("next p.alkit --out batch.json --tool prodgy", 'Did you mean "prodigy"'),
        ("predict p.alkit --out o.csv", "two classes"),
        ("predict . --out o.csv", "Give a FILE"),
        ("export p.alkit", "--out FILE"),
        ("init orders.csv orders.csv", "alkit init NEW.alkit FILE"),
        ("next p.alkit --out orders.csv", "holds something else"),
        ("predict p.alkit orders.csv --out ./orders.csv", "the file to classify"),
        ("predict orders.csv p.alkit --out o.csv", "before any file of texts"),
        ("export p.alkit --out p.alkit", "the project itself"),
        ("export p.alkit --out o.csv --train tfidf", "--model DIR"),
    ],
)
def test_bad_input_is_explained_and_leaves_nothing_behind(line, message):
    assert message in run(line, fails=True).stderr
    assert sorted(path.name for path in Path().iterdir()) == ["orders.csv", "p.alkit"]


def test_from_batches_to_a_saved_classifier():
    assert "0 texts and 20 labels" in label_a_batch(20).stdout
    label_a_batch(20)
    status = json.loads(run("status p.alkit --json").stdout)
    assert (status["training_labels"], status["audit_labels"]) == (32, 8)
    assert "95% interval" in run("status p.alkit").stdout
    assert "You can stop" in run("status p.alkit --stopping budget(labels=40)").stdout

    scores = run("export p.alkit --model saved --train tfidf(cost=5)").stdout
    assert scores.count("Accuracy: 100.0%") == 2
    assert alkit.Classifier.load("saved").model == "tfidf(cost=5.0)"
    Path("new.csv").write_text("text,prediction\nhot soup,x\n,y\na big box,z\n")
    run("predict saved new.csv --out new.jsonl")
    assert [(row["prediction"], row["original_prediction"]) for row in lines("new.jsonl")] == [
        ("food", "x"),
        (None, "y"),
        ("parcel", "z"),
    ]
    run("predict p.alkit --out all.jsonl")
    assert {row["text"]: row["prediction"] for row in lines("all.jsonl")} == TRUTH


def test_each_annotator_gets_another_batch_and_the_credit():
    for name in ("ann", "bob"):
        run(f"next p.alkit -n 9 --out {name}.jsonl --tool prodigy --annotator {name}")
    ann, bob = lines("ann.jsonl"), lines("bob.jsonl")
    assert len({task["alkit_id"] for task in ann + bob}) == 18
    write("back.jsonl", [ann[0] | {"accept": ["food"], "answer": "accept"}])
    run("add p.alkit back.jsonl")
    run("export p.alkit --out all.jsonl")
    assert [(r["alkit_id"], r["annotator"]) for r in lines("all.jsonl") if r["label"]] == [
        (ann[0]["alkit_id"], "ann")
    ]


def test_an_audit_batch_trains_nothing():
    run("next p.alkit -n 5 --out audit.jsonl --audit")
    write("back.jsonl", [task | {"label": "food"} for task in lines("audit.jsonl")])
    run("add p.alkit back.jsonl")
    assert "0 for training, 5 held out" in run("status p.alkit").stdout


def test_a_batch_whose_text_was_edited_is_refused():
    run("next p.alkit -n 1 --out batch.jsonl")
    write("back.jsonl", [lines("batch.jsonl")[0] | {"text": "edited", "label": "food"}])
    assert "Restore the text" in run("add p.alkit back.jsonl", fails=True).stderr


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "jsonl"])
def test_export_then_import_loses_nothing(suffix):
    label_a_batch(10)
    write("odd.jsonl", [{"text": "=1+1", "label": "food", "city": "@x", "annotator": "-ann"}] * 2)
    run("add p.alkit odd.jsonl")
    run(f"export p.alkit --out all.{suffix}")
    assert "0 texts and 0 labels" in run(f"add p.alkit all.{suffix}").stdout
    run(f"init q.alkit all.{suffix} {TFIDF}")
    for name in "pq":
        run(f"export {name}.alkit --out {name}.jsonl")
    first, second = ([row | {"alkit_revision": ""} for row in lines(f"{n}.jsonl")] for n in "pq")
    assert first == second
    assert [row["text"] for row in lines("p.jsonl")] == [*TRUTH, "=1+1", "=1+1"]
    if suffix == "csv":
        with Path("all.csv").open(encoding="utf-8-sig") as file:
            assert not any(cell.startswith(("=", "@", "-")) for r in csv.reader(file) for cell in r)


def test_the_terminal_takes_numbers_names_skips_undo_and_new_classes():
    result = run("label p.alkit --annotator ann", stdin="1\nPAR\nxyz\n/s\n1\n/u\n+gift\n/q\n")
    assert sorted(labels().values()) == ["food", "gift", "parcel"]
    assert "No class matches" in result.stderr
    assert "Labelled: 3 of 90" in result.stdout


def test_texts_and_classes_cannot_steer_the_terminal():
    write("odd.jsonl", [{"text": "a\x1b]0;title\x07"}, {"text": "b", "label": "c\x1b]0;"}])
    output = run(f"init q.alkit odd.jsonl {TFIDF}").output
    output += run("label q.alkit", stdin="1\n").output + run("status q.alkit").output
    assert "title" in output
    assert not set("\x1b\x07") & set(output)


@pytest.mark.parametrize("name", ["batch.csv", "batch.xlsx", "batch.jsonl"])
def test_a_batch_is_not_replaced_before_its_labels_are_added(name):
    run(f"next p.alkit -n 3 --out {name}")
    rows = [{"alkit_id": r.item_id, "text": r.text, "label": "food"} for r in alkit.read(name)]
    write(name, rows)
    assert "does not have (3)" in run(f"next p.alkit --out {name}", fails=True).stderr
    run(f"add p.alkit {name}")
    assert labels() == {row["alkit_id"]: "food" for row in rows}
    with alkit.Project("p.alkit") as project:
        project.label(rows[0]["alkit_id"], "parcel")
        project.rename_class("food", "meal")
    assert "Wrote 4 texts" in run(f"next p.alkit -n 4 --out {name}").stdout


@pytest.mark.parametrize("tool", ["spreadsheet", "label-studio", "doccano", "prodigy"])
def test_an_untouched_batch_is_replaced_despite_its_suggestions(tool):
    label_a_batch(20)
    name = "again.json" if tool == "label-studio" else "again.jsonl"
    for _ in range(2):
        assert "Wrote 9 texts" in run(f"next p.alkit -n 9 --tool {tool} --out {name}").stdout


def test_add_points_out_new_classes_that_look_mistyped():
    old = ["billing", "login", "007", "tier 1", "happy"]
    new = ["biling", "LOGIN", "7", "tier 2", "unhappy"]
    for name, classes in (("old.csv", old), ("new.csv", new)):
        write(name, [{"text": f"{name} on {c}", "label": c} for c in classes])
    run(f"init q.alkit old.csv {TFIDF}")
    expected = 'mistyped: "biling" like "billing", "LOGIN" like "login", "7" like "007"\n'
    assert expected in run("add q.alkit new.csv").stdout


def test_a_refused_row_is_named_by_its_line_in_the_file():
    Path("more.csv").write_text("Orders\n\ntext,label\na bun,food\n\na hat,clothes\n")
    assert "because of line 6: 'clothes'" in run("add p.alkit more.csv", fails=True).stderr


def test_the_terminal_offers_numbers_only_where_they_work():
    assert "class's number" in run("label p.alkit", stdin="").stdout
    run("add p.alkit orders.csv --classes 007")
    assert "number" not in run("label p.alkit", stdin="").stdout
