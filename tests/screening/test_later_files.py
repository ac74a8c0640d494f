"""Decisions, known records and batches that come to a review later. All are model-written."""

import json

import pytest

import alkit
from alkit._io import write
from tests.samples import review

RECORDS = review(30, 6)
TWIN = RECORDS[0] | {"doi": "10.5555/twin", "authors": "Twin, T.", "abstract": "Another paper."}


def counts(project):
    return project.screening.report()["counts"]


def rows_of(name):
    rows = alkit.read(name, task="screening")
    return [{"alkit_id": row.item_id, "text": row.text} | row.fields for row in rows]


@pytest.mark.parametrize("machine", [(), ("--machine", "gpt")])
@pytest.mark.parametrize(("columns", "matched"), [(["title"], 29), (["title", "doi", "year"], 30)])
def test_a_list_of_decisions_adds_no_record(new_review, run, machine, columns, matched):
    project = new_review([*RECORDS, TWIN])
    rows = [*RECORDS, *review(1, 0, seed=1)]
    write("list.csv", [{name: row[name] for name in columns} | {"said": "exclude"} for row in rows])
    said = run("add", project.path, "list.csv", "--label", "said", *machine)
    assert f"added 0 records and {matched} {'machine ' * bool(machine)}labels" in said
    assert f"or several, left out: {31 - matched} (line" in said
    assert counts(project)["identified"] == 31
    assert counts(project)["irrelevant"] == (0 if machine else matched)


def test_a_list_of_decisions_with_ids_leaves_the_abstracts(new_review):
    project, numbered = new_review([]), [row | {"n": at} for at, row in enumerate(RECORDS)]
    project.add(numbered, id="n")
    project.add([{"n": row["n"], "title": row["title"], "label": "no"} for row in numbered])
    assert len(project.labels()) == 30
    assert project.desk.text(1).endswith(RECORDS[0]["abstract"])


def test_a_machines_file_of_other_papers_is_refused(new_review):
    project = new_review(RECORDS)
    with pytest.raises(alkit.AlkitError, match="no row names a record"):
        project.add([row | {"label": "yes"} for row in review(3, 1, seed=1)], machine="gpt")


def test_the_report_names_a_labeler_that_helped_to_rank(new_review, run):
    project = new_review(RECORDS)
    project.add([row | {"label": project.truth(row["title"])} for row in RECORDS], machine="gpt")
    assert "Labeler" not in run("report", project.path)
    project.screen(4)
    assert "gpt, whose labels helped to rank 4 of" in run("report", project.path)


def test_many_known_records_are_refused_once_screening_has_begun(new_review, run):
    project = new_review(RECORDS)
    write("large.ris", review(51, 5, seed=1))
    write("late.ris", review(10, 2, seed=1))
    assert "whole search" in run("add", project.path, "large.ris", "--relevant", fails=True)
    project.label(1, "irrelevant")
    assert "whole search" in run("add", project.path, "late.ris", "--relevant", fails=True)
    write("one.ris", RECORDS[:1])
    assert "outweigh them: 1 (id 1)" in run("add", project.path, "one.ris", "--relevant")


def test_known_records_that_are_taken_back_are_screened_like_any_others(new_review, run):
    project, add = new_review(RECORDS[:3]), ("late.ris", "--relevant")
    write("late.ris", RECORDS[2:8])
    assert "none to take back" in run("add", project.path, *add, "--undo", fails=True)
    for _ in range(2):
        assert "and 6 labels" in run("add", project.path, *add)
        assert "Took back 6 labels" in run("add", project.path, *add, "--undo")
    assert project.labels() == {}
    project.screen(8)
    assert (counts(project)["read"], counts(project)["imported"]) == (8, 0)
    assert project.screening.report()["ranked_by"]["strategy"] == {"relevance": 8}


def test_a_later_abstract_of_an_excluded_record_is_pointed_out_and_shown(new_review, run):
    project = new_review([row | {"abstract": ""} for row in RECORDS[:2]])
    project.label(1, "irrelevant")
    project.label(2, "relevant")
    write("later.ris", RECORDS[:2])
    assert "an abstract to read: 1 (id 1)" in run("add", project.path, "later.ris")
    assert project.screening.details(1, None)["abstract"] == RECORDS[0]["abstract"]


def test_what_is_typed_beside_a_decision_is_saved_or_named(new_review, run):
    project = new_review(RECORDS[:1])
    run("next", project.path, "--out", "b.csv", "--annotator", "Ann")
    write("b.csv", [rows_of("b.csv")[0] | {"label": "no", "Notes": "In mice", "Reason": "4"}])
    assert "Columns that were not kept: Reason\n" in run("add", project.path, "b.csv")
    assert "Notes saved" not in run("add", project.path, "b.csv")
    assert project.screening.details(1, "Ann")["note"] == "In mice"
    assert json.loads(run("report", project.path, "--json"))["screeners"] == ["Ann"]

    run("export", project.path, "--out", "all.csv")
    assert "not kept" not in run("add", project.path, "all.csv")
    write("all.csv", [rows_of("all.csv")[0] | {"alkit_note": "Ann: In rats"}])
    assert "not kept: alkit_note" in run("add", project.path, "all.csv")


@pytest.mark.parametrize("task", ["screening", "single_label", "multi_label"])
@pytest.mark.parametrize("overlap", [0, 1])
def test_a_corrected_batch_stays_its_owners(run, task, overlap):
    def bring_back(name, rows, *labels):
        write(name, [row | {"label": label} for row, label in zip(rows, labels, strict=True)])
        run("add", "p.alkit", name)

    def batch(name):
        run("next", "p.alkit", "--out", f"{name}.csv", "--annotator", name)
        return sorted(rows_of(f"{name}.csv"), key=lambda row: row["alkit_id"])

    choices = {"task": task, "overlap": overlap, "classes": ["relevant", "irrelevant"]}
    with alkit.Project("p.alkit", model="tfidf", strategy="random", audit=0, **choices) as project:
        project.add(["one text", "another"])
        bring_back("Ann.csv", anns := batch("Ann"), "relevant", "relevant")
        bos = batch("Bo") if overlap else []
        bring_back("Ann.csv", anns, "irrelevant", "relevant")
        assert {row["annotator"] for row in project.records()} == {"Ann"}
        if overlap:
            bring_back("Bo.csv", bos, "irrelevant", "relevant")
            [pair] = project.status()["agreement"]
            assert (pair["annotators"], pair["texts"]) == (["Ann", "Bo"], 2)
        assert project.status()["conflicts"] == 0
