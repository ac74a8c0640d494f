"""What `alkit init` shows, and how later commands read files like the first."""

import csv

import pytest
from click.testing import CliRunner

from alkit._frontends.cli.main import main

HEADER = "ticket,subject,body,queue\n"
ROWS = "".join(
    f"{n},About {n},{words} at flat {n},{queue}\n"
    for n, (words, queue) in enumerate([("Two pizzas", "food"), ("My keys", "parcel")] * 10, 1)
)
NAMED = "--text subject --text body --label queue --id ticket --model tfidf --strategy margin"


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(line, content=None, code=0):
        if content:
            (tmp_path / "in.csv").write_text(content)
        result = CliRunner().invoke(main, line.split())
        assert result.exit_code == code, result.output
        return result.output

    return run


def read(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_init_shows_the_columns_three_rows_the_counts_and_a_slip(run):
    said = run(f"init p in.csv {NAMED}", f"{HEADER}{ROWS}21,Box,A \x1b[2Jbox,parcle\n")
    assert 'The text is in "subject" and "body"' in said
    assert "id: 3  label: food  text: About 3 Two pizzas at flat 3" in said
    assert "id: 4" not in said
    assert "     10  food\n     10  parcel\n      1  parcle" in said
    assert '"parcle" occurs only once' in said
    assert '"parcle" looks like "parcel"' in said


@pytest.mark.parametrize(
    ("columns", "oddity"),
    [
        ("--text body --label subject", "Most labels occur only once"),
        ("--text queue --label none", "only 2 distinct texts"),
        ("--text ticket --label none", "no letters"),
        ("--text body --label queue --classes food,parcel,taxi", 'No text has "taxi"'),
        ("--text body --label queue", None),
    ],
)
def test_init_points_out_a_wrong_column(run, columns, oddity):
    said = run(f"init p in.csv {columns} --model tfidf --strategy margin", HEADER + ROWS)
    assert oddity in said if oddity else "Worth a look" not in said


def test_a_newer_export_needs_no_option_and_its_ids_come_back(run, tmp_path):
    run(f"init p in.csv {NAMED}", HEADER + ROWS)
    said = run("add p in.csv", f"{HEADER}1.0,About 1,Three pizzas,food\n,Hi,No id,\n30,Hi,New,\n")
    assert "added 2 texts and 0 labels" in said
    assert "text changed, with any label to review in the page: 1" in said
    assert "blank id, which no later file can update: 1" in said
    run("export p --out out.csv")
    rows = read(tmp_path / "out.csv")
    assert (rows[0]["text"], rows[0]["alkit_changed"]) == ("About 1\n\nThree pizzas", "yes")
    assert [row["ticket"] for row in rows[-3:]] == ["20", "", "30"]
    assert "added 0 texts and 0 labels" in run("add p out.csv")
    assert "already in the project: 1" in run("add p in.csv", "ticket,subject\n2,About 2\n")
    assert "Check the text columns" in run("add p in.csv", "ticket,text\n2,About 2\n", code=1)


def test_a_batch_ranks_every_row_and_shows_no_opinion_of_audit_rows(run, tmp_path):
    more = "".join(f"{n},Hi,One pizza at house {n},\n" for n in range(100, 160))
    run(f"init p in.csv {NAMED}", HEADER + ROWS + more)
    run("next p -n 20 --out batch.csv")
    run("export p --out out.csv")
    audit = {row["alkit_id"] for row in read(tmp_path / "out.csv") if row["alkit_audit"]}
    rows = read(tmp_path / "batch.csv")
    assert [int(row["rank"]) for row in rows] == list(range(1, 21))
    assert 0 < len([row for row in rows if row["alkit_id"] in audit]) < 20
    for row in rows:
        if row["alkit_id"] in audit:
            assert (row["suggestion"], row["confidence"]) == ("", "")
        else:
            assert 0.5 <= float(row["confidence"]) <= 1


def test_one_class_can_be_added_to_a_project_that_has_some(run):
    run(f"init p in.csv {NAMED}", HEADER + ROWS)
    assert "taxi: A ride" in run("set p --classes in.csv", "name,description\ntaxi,A ride\n")


@pytest.mark.parametrize(("ids", "labels"), [("--id ticket", 0), ("", 1)])
def test_no_labels_is_remembered_only_for_exports_with_ids(run, ids, labels):
    content = "ticket,text,label\n1,Two pizzas,food\n"
    run(f"init p in.csv --label none {ids} --model tfidf --strategy margin", content)
    said = run("add p in.csv")
    assert f"and {labels} label" in said
    assert ("No labels are read, as before" in said) == (not labels)


def test_a_models_column_is_pointed_out_once_and_another_is_not_offered_as_labels(run):
    content = "ticket,text,priority,llm_label\n" + "".join(
        f"{n},Two pizzas at flat {n},{'high' if n % 2 else 'low'},food\n" for n in range(9)
    )
    options = "--id ticket --classes food,parcel --model tfidf --strategy margin"
    first, later = run(f"init p in.csv {options}", content), run("add p in.csv")
    assert '--label "llm_label" --machine NAME' in first
    assert "llm_label" not in later
    assert "priority" not in first + later
    assert "9 machine labels" in run("add p in.csv --label llm_label --machine gpt")
    assert "Warning: the labels in" in run(f"init q in.csv --label llm_label {options}")
    assert 'If "queue" holds' in run("add p in.csv", "text,queue\na,food\nb,food\nc,food\n")


def test_predict_warns_when_a_joined_column_is_missing(run):
    run(f"init p in.csv {NAMED}", HEADER + ROWS)
    assert "Warning" not in run("predict p in.csv --out a.csv")
    said = run("predict p in.csv --out b.csv", HEADER.replace("body", "description") + ROWS)
    assert 'Warning: the text is "description" alone' in said
    assert 'lack "body"' in said


def test_declared_classes_are_shown_and_their_slips_named(run):
    said = run(f"init p in.csv {NAMED} --classes food,parcel,Food,foot", HEADER + ROWS)
    assert ('"Food" looks like "food"' in said, '"foot" looks' in said) == (True, False)
    said = run("set p --classes parcle")
    assert "classes   food, parcel, Food, foot, parcle" in said
    assert '"parcle" like "parcel"' in said
    assert "merge it away" in said
    assert '"fodo" like' in run("add p in.csv --classes fodo")


def test_a_class_that_only_a_later_file_has_is_said_to_be_unknown(run, tmp_path):
    (tmp_path / "later.csv").write_text("text,label\nmy keys,keys\n")
    first = "text,label\nsoup,food\nbox,parcel\n"
    said = run("init p in.csv later.csv --task multi_label --model tfidf", first)
    assert "and may have it: 2." in said
    assert "list every class with --classes" in said


def test_a_models_replies_get_no_notes_that_are_meant_for_class_names(run):
    run(f"init p in.csv {NAMED}", HEADER + ROWS)
    replies = 'text,reply\nsoup,It is food\ncurry,It is food.\nbox,"Well, it is parcel"\n'
    said = run("add p in.csv --text text --label reply --machine m", replies)
    assert "3 machine labels" in said
    assert "is read as" not in said
    assert "are read as" not in said
