"""A newer export updates the rows that it knows."""

import random

import pandas as pd
import polars as pl
import pytest

import alkit
from alkit._io import Record
from alkit._project.serving import audit
from alkit._project.store import texts
from alkit._project.training.trainer import Trainer


def rows(*given):
    return [dict(zip(("ticket", "text", "queue"), row, strict=False)) for row in given]


def start(new_project, *given, **choices):
    project = new_project([], **choices)
    labeled = any(len(row) > 2 for row in given)
    project.add(rows(*given), id="ticket", label="queue" if labeled else None)
    return project


def held(project):
    return [(row["ticket"], row["text"], row["label"]) for row in project.records()]


def in_review(project):
    return [(row["id"], row["was"], row["label"]) for row in project.desk.changed()]


@pytest.mark.parametrize("table", [pd.DataFrame, pl.DataFrame, list, iter])
def test_a_table_is_joined_and_later_ones_are_read_alike(new_project, table):
    first = {"ticket": 7, "subject": "Lunch", "body": "Two pizzas please", "queue": "food"}
    second = {"ticket": 8, "subject": "Keys", "body": "Bring my keys", "queue": "parcel"}
    project = new_project([])
    assert project.add(table([first]), text=["subject", "body"], label="queue", id="ticket") == 1
    assert project.add(table([first, second])) == 1
    assert held(project) == [
        (7, "Lunch\n\nTwo pizzas please", "food"),
        (8, "Keys\n\nBring my keys", "parcel"),
    ]


@pytest.mark.parametrize("spelling", [7, "7", 7.0, "7.0", " 7 "])
def test_one_id_has_many_spellings(new_project, spelling):
    project = start(new_project, (7, "soup"))
    assert project.add(rows((spelling, "curry"))) == 0
    assert project.add([Record("noodles", id=spelling)]) == 0
    assert [row["text"] for row in project.records()] == ["noodles"]
    assert project.add(rows(("007", "box"))) == 1


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ([(1, "soup"), (1, "box")], "row 2: its id, 1, is also that of row 1"),
        ([("1.23457E+11", "soup")], "lost digits"),
        ([(2.0**60, "soup")], "lost digits"),
    ],
)
def test_ids_that_cannot_tell_rows_apart_add_nothing(new_project, given, message):
    project = start(new_project, (9, "keys"))
    with pytest.raises(alkit.AlkitError, match=message):
        project.add(rows(*given, (9, "papers")))
    assert held(project) == [(9, "keys", None)]


def test_a_repeated_row_is_one_item_and_a_blank_id_is_none(new_project):
    given = [(1, "soup"), (1, "soup"), (None, "box"), (None, "keys"), (2, "soup")]
    project = start(new_project, *given)
    assert project.add(rows(*given)) == 0
    assert [row["text"] for row in project.records()] == ["soup", "box", "keys", "soup"]


def test_other_columns_and_imported_labels_are_updated_without_a_conflict(new_project):
    project = new_project([])
    project.add(
        [{"id": 1, "text": "box", "label": "food", "state": "open", "city": "Pune"}], id="id"
    )
    project.add([{"id": 1, "text": "box", "label": "parcel", "state": "closed"}])
    [row] = project.records()
    assert (row["label"], row["state"], row["city"]) == ("parcel", "closed", "Pune")
    assert project.status()["conflicts"] == 0


def test_rows_from_before_the_id_was_named_are_known_by_it(new_project):
    project = new_project([])
    project.add(rows((1, "soup", "food"), (2, "box", "food")), label="queue")
    assert project.add(rows((1, "hot soup", "food"), (2, "box", "parcel")), id="ticket") == 0
    assert held(project) == [(1, "hot soup", "food"), (2, "box", "parcel")]
    assert (in_review(project), project.desk.conflicts()) == ([(1, "soup", "food")], [])


def test_a_changed_text_keeps_its_label_and_history_until_someone_checks_it(new_project):
    project = start(new_project, (1, "box", "food"), (2, "soup", "food"))
    for name in ("ann", "bob"):
        project.label(1, "parcel", annotator=name)
    for _ in range(2):  # The export still has the label that they corrected.
        project.add(rows((1, "pizza box", "food"), (2, "soup", "food")))
        assert in_review(project) == [(1, "box", "parcel")]
    assert project.records()[0]["alkit_changed"] == "yes"
    assert (project.status()["changed"], project.status()["texts"]) == (1, 2)
    project.label(1, "food", annotator="cy")
    assert (project.labels()[1], in_review(project), project.desk.conflicts()) == ("food", [], [])
    with project.workspace.answers() as (_, answers):
        people = [
            (a["item"], a["text"], a["annotator"]) for a in answers if a["source"] == "person"
        ]
    assert people == [(1, "box", "ann"), (1, "box", "bob"), (1, "pizza box", "cy")]
    project.undo(annotator="cy")
    assert in_review(project) == [(1, "box", "parcel")]


def test_a_new_label_that_comes_with_the_new_text_needs_no_review(new_project):
    project = start(new_project, (1, "box", "parcel"))
    project.add(rows((1, "soup", "food")))
    assert (held(project), in_review(project)) == ([(1, "soup", "food")], [])


def test_copies_part_and_join_and_words_that_return_have_their_label(new_project):
    project = start(new_project, (1, "box"), (2, "box"), (3, "soup"))
    project.label(1, "parcel")
    project.label(3, "food")
    project.add(rows((1, "soup")))
    assert (project.labels(), in_review(project)) == ({1: "food", 2: "parcel", 3: "food"}, [])
    assert project.search("box") == [{"id": 2, "text": "box", "label": "parcel"}]
    project.add(rows((2, "soup")))
    assert (project.search("box"), project.status()["texts"]) == ([], 1)
    project.add(rows((4, "box")))
    assert project.labels()[4] == "parcel"


def test_an_answer_to_words_that_changed_meanwhile_goes_to_review(new_project):
    project = start(new_project, (1, "box"), audit=0)
    project.query(1, annotator="ann")
    project.add(rows((1, "pizza box")))
    project.label(1, "parcel", annotator="ann")
    assert in_review(project) == [(1, "box", "parcel")]
    assert (project.undo(annotator="ann"), project.labels()) == (1, {})
    assert [item.text for item in project.query(5, annotator="ann")] == ["pizza box"]
    project.label(1, "food", annotator="ann")
    assert (project.labels(), in_review(project)) == ({1: "food"}, [])


def test_a_batch_or_an_export_from_before_a_change_does_not_take_it_back(new_project):
    project = start(new_project, (1, "box"), (2, "soup"), audit=0)
    project.workspace.query(2, None, batch=True)
    export = project.records()
    project.add(rows((1, "pizza box")))
    assert project.add(export) == 0
    assert project.add([{"alkit_id": 1, "id": 2, "text": "box", "label": "parcel"}]) == 0
    assert held(project) == [(1, "pizza box", "parcel"), (2, "soup", None)]
    assert in_review(project) == [(1, "box", "parcel")]


def test_another_numbering_under_the_same_name_is_refused_unless_it_is_named(new_project):
    project = start(new_project, *((n, f"box {n}") for n in range(6)))
    others = rows(*((n, f"soup {n}") for n in range(6)))
    with pytest.raises(alkit.AlkitError, match=r"6 of the 6 rows .* --id none"):
        project.add(others)
    assert project.add(others, id="none") == 6
    with pytest.warns(alkit.AlkitWarning, match="6 of the 6 rows .* not shifted"):
        assert project.add(others, id="ticket") == 0
    assert project.status()["texts"] == 6


@pytest.mark.parametrize(
    ("column", "spell", "cause"),
    [
        ("ticket", int, "id 95 under the id 095: one of them lost its leading zeros"),
        ("ticket", "T-{}".format, 'values of "ticket" have changed'),
        ("number", str, 'give --id "number"'),
        ("number", "T-{}".format, 'have no "ticket"'),
    ],
)
@pytest.mark.parametrize("new", [0, 30])
def test_known_texts_whose_ids_are_lost_do_not_come_in_again(
    new_project, column, spell, cause, new
):
    given = [(f"{n:03}", f"box {n}") for n in range(95, 105 + new)]
    project = start(new_project, *given[:10])
    damaged = [{column: spell(own_id), "text": text} for own_id, text in given]
    with pytest.raises(alkit.AlkitError, match=cause):
        project.add(damaged)
    assert len(project.records()) == 10
    assert project.add(damaged, id="none") == len(given)


def test_new_ids_may_repeat_some_known_texts(new_project):
    project = start(new_project, *((n, f"box {n}") for n in range(20)))
    assert project.add(rows(*((100 + n, f"box {n}") for n in range(14, 24)))) == 10


def test_an_own_id_is_not_mistaken_for_a_text_or_an_item(new_project):
    project = start(new_project, ("007", "soup"))
    with pytest.raises(alkit.AlkitError, match="Labels need their texts"):
        project.add([{"ticket": "007", "label": "food"}])
    with pytest.raises(alkit.AlkitError, match="its alkit_id, and not an id of your own"):
        project.label("007", "food")


@pytest.mark.parametrize("seed", range(6))
def test_after_any_edits_the_pool_and_the_audit_are_those_of_the_present_texts(
    new_project, model, seed
):
    rng = random.Random(seed)
    words = [f"{kind} {n}" for kind in ("soup", "box") for n in range(40)]
    present = {n: rng.choice(words) for n in range(50)}
    project, read = start(new_project, *present.items(), seed=seed, audit=0.4), set()
    for _ in range(6):
        for item in project.query(6):
            assert item.text in present.values()
            project.label(item.id, "food" if "soup" in item.text else "parcel")
            read.add(item.text)
        present |= {rng.randrange(60): rng.choice(words) for _ in range(12)}
        project.add(rows(*present.items()), id="ticket")
        assert {row["ticket"]: row["text"] for row in project.records()} == present
        assert project.status()["texts"] == len(set(present.values()))
        fresh = new_project(sorted(set(present.values())), seed=seed, audit=1.0)
        with project.store.read() as db:
            counted = audit.sample(db).counted
            assert all((row.class_id is not None) == (row.text in read) for row in counted)
            pool = [texts.get(db, i).key for i in texts.lowest(db, 100)]
        with fresh.store.read() as db:
            assert pool == [texts.get(db, i).key for i in texts.lowest(db, 100)]
        lowest = [item.text for item in fresh.workspace.query(80, None, audit_only=True)]
        assert [row.text for row in counted] == lowest[: len(counted)]
    model.trained_on.clear()
    Trainer(project.store).classifier()
    assert set(model.trained_on[0]) <= set(present.values()) - {row.text for row in counted}


def test_a_trainer_that_is_open_sees_a_text_leave_the_pool(new_project, model):
    project = start(new_project, *enumerate(["soup", "box", "keys", "curry"]), audit=0)
    project.label(1, "food")
    project.label(2, "parcel")
    assert {item.text for item in project.query(9)} == {"keys", "curry"}
    project.add(rows((2, "box")))  # No text is new, so the pool only shrinks.
    assert [item.text for item in project.query(9)] == ["curry"]
    project.add(rows((0, "noodles")))
    project.query(1)
    assert sorted(model.trained_on[-1]) == ["box", "noodles"]


@pytest.mark.parametrize("step", ["h", "D"])
def test_dates_and_times_are_the_same_in_every_form_of_an_export(new_project, tmp_path, step):
    frame = pd.DataFrame(rows((1, "soup"), (2, "box")))
    frame["created"] = pd.date_range("2026-01-01", periods=2, freq=step)
    frame.to_excel(tmp_path / "a.xlsx", index=False)
    frame.to_csv(tmp_path / "a.csv", index=False)
    # Rows without ids are known by their cells, so stored projects need midnight spelt this way.
    assert (workbook := alkit.read(tmp_path / "a.xlsx"))[0].fields["created"] == "2026-01-01"
    project = new_project([])
    project.add(frame, id="ticket")
    with project.workspace.adding() as additions:
        assert additions.add(workbook).known == 2
        assert additions.add(alkit.read(tmp_path / "a.csv")).known == 2


def test_texts_that_recur_come_in_under_their_new_ids(new_project):
    tickets = [(n, f"form number {n % 8}") for n in range(40)]
    project = start(new_project, *tickets[:20])
    assert project.add(rows(*tickets[20:])) == 20
