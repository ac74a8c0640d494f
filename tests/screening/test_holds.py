"""Records that keep a review from stopping, and what each screener may know of them."""

import re

import pytest
from click.testing import CliRunner

from alkit._frontends.cli.main import main
from tests.samples import review


def advice(project):
    return project.screening.progress()["advice"]


def typed(project, keys, *options):
    result = CliRunner().invoke(main, ["label", str(project.path), *options], input=keys)
    assert result.exit_code == 0, result.output
    return result.output


def test_a_skipped_record_hides_neither_the_countdown_nor_its_end(new_review):
    project = new_review()
    project.describe_class("relevant", "Studies of insomnia and sleep")
    project.screen(70)
    [skipped] = project.query(1)
    project.skip(skipped.id)
    project.screen(1)
    assert f"Skipped records: 1 (id {skipped.id})." in advice(project)
    more = int(re.search(r"\(p = .*if the next (\d+) are", advice(project))[1])
    project.screen(more - 1)
    assert advice(project).startswith("Keep screening")
    project.screen(1)
    assert advice(project).startswith("Do not stop yet. Decide these now: if they are irrelevant")
    assert not project.status()["stopping"][0]["stop"]
    assert project.search(str(skipped.id))[0]["id"] == skipped.id
    assert f"Record {skipped.id}:" in typed(project, "i\n/q\n")
    assert project.can_stop()


def test_the_terminal_offers_skipped_records_once_more_and_takes_no_n(new_review):
    project = new_review(review(2, 1))
    said = typed(project, "/n\n/s\n/s\nr\n/s\n")
    assert (said.count("You skipped the next"), "No text is left" in said) == (2, True)
    assert project.labels() == {1: "relevant"}


def test_whoever_skipped_a_record_is_its_second_screener(new_review):
    project = new_review(review(1, 1), overlap=1)
    project.skip(1, annotator="Ann")
    project.label(1, "relevant", annotator="Bo")
    assert [item.id for item in project.query(1, annotator="Ann")] == [1]
    project.skip(1, annotator="Ann")
    assert not project.query(1, annotator="Ann")
    assert [(row["id"], row["label"]) for row in project.desk.skipped("Ann")[0]] == [(1, None)]
    assert "second screener: 1 (id 1)" in project.screening.progress_for("Ann")["advice"]


@pytest.mark.parametrize("first", [None, "Ann"])
@pytest.mark.parametrize("set_late", [False, True])
def test_one_reader_is_not_two(new_review, first, set_late):
    project = new_review(review(6, 2), overlap=0 if set_late else 1)
    project.screen(6, first)
    project.workspace.choose(overlap=1)
    assert "read only once, and await a second screener: 6" in advice(project)
    assert not project.can_stop()
    assert len(project.screen(4, "Bo")) == 4
    project.workspace.choose(overlap=0)
    assert project.can_stop()
    project.workspace.choose(overlap=1)
    assert len(project.screen(4, "Bo")) == 2
    assert advice(project) == "You can stop. Every record has been read."


def test_a_stop_says_how_many_decisions_came_in_a_file_unchecked(new_review):
    project = new_review([row | {"included": 1} for row in review(3, 3)], overlap=1)
    assert advice(project).endswith("not read by two: 3.")


@pytest.mark.parametrize("viewer", ["Bo", None])
def test_nothing_that_a_second_screener_sees_depends_on_the_first(new_review, viewer):
    seen = []
    for labels in (["relevant"] * 3, ["irrelevant"] * 3):
        project = new_review(review(9, 3), overlap=1)
        for item_id, label in enumerate(labels, 1):
            project.label(item_id, label, annotator="Ann")
            project.screening.set_note(item_id, f"surely-{label}", "Ann")
        found = [project.desk.search(w, annotator=viewer) for w in ("study", "surely-relevant")]
        seen.append((project.screening.progress_for(viewer), found))
    assert seen[0] == seen[1]
    assert "(id" not in seen[0][0]["advice"]
    assert project.screening.progress_for("Ann")["screening"]["irrelevant"] == 3


def test_a_conflict_looks_undecided(new_review):
    project = new_review(review(9, 3))
    project.label(1, "relevant", annotator="Ann")
    project.label(1, "irrelevant", annotator="Bo")
    assert [project.desk.conflicts()[0]["label"], project.search("#1")[0]["label"]] == [None] * 2
    assert "No record is agreed to be relevant yet. Conflicts to settle: 1." in advice(project)


def test_search_finds_a_doi_an_author_and_a_note_also_of_a_duplicate(new_review):
    records = review(30, 3)
    project = new_review([records[7] | {"doi": ""}, *records])
    project.screening.set_note(3, "Ask about the dosé", None)
    for words, ids in {
        "https://doi.org/10.5555/S0.7": [1],
        "author12, study": [14],
        "dose": [3],
        "id 9": [1],
    }.items():
        assert [row["id"] for row in project.search(words)] == ids
        assert project.desk.count_matches(words) == len(ids)
