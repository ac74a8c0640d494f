"""Whole files on their way into a review, and out. The records are model-written."""

import json
import shutil
from pathlib import Path

import pytest
import rispy

import alkit
from alkit._io import write
from tests.samples import review

RECORDS = review(30, 6)


def counts(run, project="r.alkit"):
    return json.loads(run("report", project, "--json"))["counts"]


def init(run, *files, **options):
    return run("init", "r.alkit", *files, "--task", "screening", **options)


def test_a_search_is_known_by_its_records_and_not_by_its_name(run):
    for folder, rows in (("one", RECORDS[:20]), ("two", RECORDS[10:])):
        Path(folder).mkdir()
        write(f"{folder}/scopus.csv", [*rows, dict.fromkeys(rows[0], "") | {"year": "2020"}])
    init(run, "one/scopus.csv", "two/scopus.csv")
    before = counts(run)
    assert "from scopus.csv (2 of 2)" in run("report", "r.alkit")
    assert (before["identified"], before["duplicates"], before["blank"]) == (42, 10, 2)
    shutil.copy("one/scopus.csv", "scopus (1).csv")
    run("add", "r.alkit", "scopus (1).csv", "two/scopus.csv")
    assert counts(run) == before


def test_a_whole_search_is_not_marked_relevant(run):
    write("search.ris", RECORDS)
    write("other.csv", RECORDS[5:])
    write("known.ris", RECORDS[:3])
    init(run, "search.ris", "known.ris")
    for name in ("search.ris", "other.csv"):
        assert "looks like a whole search" in run("add", "r.alkit", name, "--relevant", fails=True)
    run("add", "r.alkit", "known.ris", "--relevant")
    assert (counts(run)["relevant"], counts(run)["identified"]) == (3, 33)


@pytest.mark.parametrize(
    "content",
    [
        "@article{a,\n title={Tea and memory},\n year={2001}\n}\n",
        "% Encoding: UTF-8\n\n" + '@Article{a,\n author = "Ames, A.",\n title = "Tea",\n}\n' * 9,
        "%0 Journal Article\n%T Tea and memory\n%A Ames, A\n%D 2001\n",
        "1. J Tea. 1999 Apr;103(4):730-7.\n\nTea and memory.\n\nAmes A(1), Bell B.\n",
        "RT Journal Article\nSR Print(0)\nA1 Ames, A.\nT1 Tea and memory\n",
        '<?xml version="1.0"?>\n<xml><records></records></xml>\n',
    ],
)
def test_records_that_span_lines_are_not_read_a_line_each(run, content):
    Path("search.txt").write_text(content)
    assert "as RIS" in init(run, "search.txt", fails=True)


def test_a_numbered_list_of_titles_is_still_read(run):
    Path("titles.txt").write_text("1. Tea and memory in 2019\n2. 50% fewer naps\n")
    assert "added 2 records" in init(run, "titles.txt")


def rayyan(*votes):
    said = ", ".join(f'"Screener {at}"=>"{vote}"' for at, vote in enumerate(votes))
    return f"Cited by: 3 | RAYYAN-INCLUSION: {{{said}}} | RAYYAN-LABELS: a,b"


NOTES = [rayyan("Included"), rayyan(*["Excluded"] * 2), rayyan("Included", "Excluded"), "Cited"]


@pytest.mark.parametrize(
    ("name", "column", "cells"),
    [
        ("a.csv", "Decision", ["Include", "Exclude", "Maybe", ""]),
        ("a.csv", "Include?", ["yes", "No", "", ""]),
        ("a.csv", "Ann", ["included", "excluded", "", ""]),
        ("a.csv", "notes", NOTES),
        ("a.ris", "notes", NOTES),
    ],
)
def test_earlier_decisions_are_pointed_out_and_then_read(run, name, column, cells):
    rows = zip(RECORDS, cells, strict=False)
    write(name, [row | {"open_access": "yes", column: cell} for row, cell in rows])
    if name == "a.ris":  # As from Rayyan, which has no note for ASReview.
        Path(name).write_text(Path(name).read_text().replace("N1  - ASReview_not_seen\n", ""))
    assert f'--label "{column}"' in init(run, name)
    assert "added 0 records and 2 labels" in run("add", "r.alkit", name, "--label", column)
    with alkit.Project("r.alkit") as project:
        assert project.labels() == {1: "relevant", 2: "irrelevant"}


def test_a_relevant_record_takes_what_only_its_duplicate_has(new_review, run):
    place = {"journal": "Sleep", "volume": "9", "start_page": "7", "end_page": "11"}
    project = new_review([RECORDS[0] | {"doi": "", "volume": "3"}, RECORDS[0] | place])
    project.label(1, "relevant")
    run("export", project.path, "--out", "in.ris", "--relevant")
    [entry] = rispy.load(Path("in.ris"), encoding="utf-8")
    names = ("doi", "secondary_title", "volume", "start_page", "end_page")
    assert [entry[name] for name in names] == [RECORDS[0]["doi"], "Sleep", "3", "7", "11"]
    shown = project.screening.details(1, None)
    assert (shown["doi"], shown["journal"]) == (RECORDS[0]["doi"], "Sleep")


@pytest.mark.parametrize("name", ["all.csv", "all.ris"])
def test_parted_records_stay_apart_in_a_project_made_from_an_export(new_review, run, name):
    project = new_review([RECORDS[0] | {"volume": number} for number in "123"])
    project.screening.part(2)
    project.label(1, "irrelevant")
    run("export", project.path, "--out", name)
    init(run, name)
    assert [counts(run)[what] for what in ("duplicates", "irrelevant", "unread")] == [1, 1, 1]
