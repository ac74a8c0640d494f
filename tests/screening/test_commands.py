import csv
import json
import re
from pathlib import Path

import pytest
import rispy
from click.testing import CliRunner

import alkit
from alkit._frontends.cli.main import main
from alkit._io import write
from tests.samples import review

RECORDS = review(40, 8)
KNOWN = next(at for at, row in enumerate(RECORDS) if "sleep" in row["title"])


@pytest.fixture
def made(run):
    """Two searches that share ten records, and a record with neither title nor abstract."""
    write("first.ris", [row | {"keywords": ["a", "b"], "ris_C9": "odd"} for row in RECORDS[:25]])
    scopus = [{k.title(): v for k, v in row.items()} | {"EID": "2-s2"} for row in RECORDS[15:]]
    write("scopus.csv", [*scopus, dict.fromkeys(scopus[0], "") | {"Year": "2020"}])
    write("known.ris", [RECORDS[KNOWN]])
    said = run("init", "r.alkit", "first.ris", "scopus.csv", "--task=screening", "--about", "Sleep")
    return said + run("add", "r.alkit", "known.ris", "--relevant")


def table(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_the_report_s_counts_add_up(made, run):
    assert "Duplicates, to check with alkit duplicates: 10" in made
    with alkit.Project("r.alkit") as project:
        for item in project.query(9):
            project.label(item.id, "relevant" if "sleep" in item.text else "irrelevant")
    run("add", "r.alkit", "first.ris", "scopus.csv")
    report = json.loads(run("report", "r.alkit", "--json"))
    assert [tuple(source.values()) for source in report["sources"]] == [
        ("first.ris", 25),
        ("scopus.csv", 26),
        ("known.ris", 1),
    ]
    names = ("identified", "duplicates", "blank", "unread", "screened", "irrelevant", "relevant")
    assert [report["counts"][name] for name in names] == [52, 11, 1, 30, 10, 2, 8]
    assert "recall(" in run("report", "r.alkit")
    assert "Screened: 10 of 40 records (8 relevant" in run("status", "r.alkit")


def test_duplicates_are_listed_and_parted(made, run):
    assert run("duplicates", "r.alkit").count("The same DOI:") == 11
    run("duplicates", "r.alkit", "--part", 26, "--part", 27)
    assert len(json.loads(run("duplicates", "r.alkit", "--json"))) == 9


def test_exports_hold_every_field_and_rank_the_unread(made, run):
    for name in ("all.csv", "all.ris") * 2:
        assert "kept as" not in run("export", "r.alkit", "--out", name)
    rows, entries = table("all.csv"), rispy.load(Path("all.ris"), encoding="utf-8")
    assert len({name.lower() for name in rows[0]}) == len(rows[0])
    assert [entry["title"] for entry in entries] == [row["title"] for row in rows]
    papers = [row for row in rows if not row["alkit_duplicate_of"]]
    assert [row["alkit_rank"] for row in papers] == ["", *map(str, range(1, 40))]
    assert ["sleep" in row["title"] for row in papers] == [True] * 8 + [False] * 32
    assert (papers[0]["label"], papers[0]["keywords"], papers[0]["ris_C9"]) == (
        "relevant",
        "a; b",
        "odd",
    )
    assert {row["EID"] for row in rows if row["alkit_file"] == "scopus.csv"} == {"2-s2"}
    assert (entries[0]["notes"][0], entries[-1]["notes"][0]) == (
        "ASReview_relevant",
        "ASReview_not_seen",
    )
    assert (entries[0]["keywords"], entries[0]["unknown_tag"]["C9"]) == (["a", "b"], ["odd"])
    assert "Wrote 1 record to" in run("export", "r.alkit", "--out", "in.ris", "--relevant")


@pytest.mark.parametrize("name", ["all.csv", "all.ris", "all.xlsx"])
def test_an_export_comes_back_unchanged_and_starts_a_like_project(made, run, name):
    run("export", "r.alkit", "--out", name)
    assert "added 0 records and 0 labels" in run("add", "r.alkit", name)
    run("init", "new.alkit", name, "--task", "screening")
    assert "Screened: 1 of 40 records (1 relevant" in run("status", "new.alkit")
    run("export", "new.alkit", "--out", "again.csv")


def test_a_table_read_with_no_task_keeps_its_titles(new_review, tmp_path):
    rows = [RECORDS[0] | {"abstract": RECORDS[0]["abstract"] * 4}, RECORDS[1] | {"abstract": ""}]
    write(path := tmp_path / "plain.csv", rows)
    texts = {row["text"] for row in new_review(alkit.read(path, text="abstract")).records()}
    assert texts == {f"{row['title']}\n\n{row['abstract']}".strip() for row in rows}


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        ("a.csv", "doi,authors\n10.5555/a,Ames and all the others\n", "no titles or abstracts"),
        ("a.ris", "TY  - JOUR\nAU  - Ames, A.\nER  - \n", "a title or an abstract"),
        ("a.csv", "title,label\nTea and memory,cohort\n", "--label none"),
    ],
)
def test_a_file_that_cannot_be_screened_says_what_to_do(made, run, name, content, said):
    Path(name).write_text(content)
    assert said in run("init", "new.alkit", name, "--task", "screening", fails=True)
    assert said in run("add", "r.alkit", name, fails=True)
    assert not Path("new.alkit").exists()


def test_screening_s_commands_and_options_name_the_task(run):
    Path("a.txt").write_text("one text\nanother\n")
    assert "--task screening" in run("init", "a.alkit", "a.txt", "--about", "Tea", fails=True)
    run("init", "a.alkit", "a.txt", "--model", "tfidf")
    for command in (
        ["report"],
        ["duplicates"],
        ["add", "--relevant", "a.txt"],
        ["set", "--about", "x"],
    ):
        assert "--task screening" in run(command[0], "a.alkit", *command[1:], fails=True)
    assert "--about TEXT" in run("init", "b.alkit", "a.txt", "--task", "screening")


@pytest.mark.parametrize("settled", ["relevant", "irrelevant"])
def test_a_conflict_is_settled_in_an_export_either_way(new_review, run, settled):
    project = new_review(RECORDS)
    project.label(1, "relevant", annotator="Ann")
    project.label(1, "irrelevant", annotator="Bo")
    run("export", project.path, "--out", "all.csv")
    run("add", project.path, "all.csv")
    assert project.status()["conflicts"] == 1
    said = run("export", project.path, "--out", "in.csv", "--relevant")
    assert "conflicts to settle in the page's Review view: 1" in said
    conflict, *others = table("all.csv")
    write("all.csv", [conflict | {"label": settled}, *others])
    run("add", project.path, "all.csv")
    assert (project.status()["conflicts"], project.labels()) == (0, {1: settled})


def test_other_tasks_commands_and_rules_are_told_apart(made, run):
    assert "alkit report" in run("shares", "r.alkit", fails=True)
    assert "--task screening" in run("init", "a.alkit", "first.ris", "--model", "tfidf")
    run("init", "m.alkit", "first.ris", "--model", "tfidf", "--task", "multi_label")
    for command, project in (("set", "m.alkit"), ("status", "a.alkit")):
        said = run(command, project, "--stopping", "recall(target=0.9)", fails=True)
        assert '"recall" is for screening' in said
    run("set", "r.alkit", "--about", "Tea", "--overlap", 7, fails=True)
    assert "relevant: Sleep" in run("set", "r.alkit")


def test_the_terminal_marks_keywords_as_a_database_would(new_review):
    project = new_review(["A double-blind, Randomised trial\n\nNo pseudorandomised mice (2*3)."])
    project.desk.set_keywords(["randomi*", "double blind", "*", "("])
    project.desk.set_keywords(["mice"], against=True)
    said = CliRunner().invoke(main, ["label", str(project.path)], input="/q\n", color=True).output
    assert re.findall(r"\x1b\[(3[12])m(?:\x1b\[1m)?([^\x1b]+)", said) == [
        ("32", "double-blind"),
        ("32", "Randomised"),
        ("31", "mice"),
    ]


@pytest.mark.parametrize("name", ["b.csv", "b.xlsx", "b.ris", "no_ids.csv"])
def test_a_batch_cites_its_records_and_comes_back(new_review, run, name):
    project = new_review(RECORDS[:1])
    for _ in range(2):
        run("next", project.path, "--out", name, "--annotator", "Ann")
    [row] = alkit.read(name, task="screening")
    assert (row.fields["doi"], row.fields["year"]) == (RECORDS[0]["doi"], "2000")
    assert {"suggestion", "confidence"} & set(row.fields) == set()
    own_id = {} if name == "no_ids.csv" else {"alkit_id": 1}
    write(name, [own_id | {"text": row.text, "label": "relevant"} | row.fields])
    assert "added 0 records and 1 label" in run("add", project.path, name)
    assert project.records()[0]["annotator"] == "Ann"
    assert "You can stop" in run("next", project.path, "--out", "more.csv", fails=True)
