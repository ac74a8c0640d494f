"""`Project.add` says what a user must know, and is otherwise silent."""

import warnings

import numpy as np
import pandas as pd
import pytest

import alkit

TICKETS = [
    {"ticket": n, "subject": "About my order", "body": f"soup for flat number {n}", "llm": "food"}
    for n in range(8)
]
BOTH = {"text": ["subject", "body"], "id": "ticket"}


def said(project, rows, **named):
    with warnings.catch_warnings(record=True, action="always") as caught:
        project.add(rows, **named)
    assert all(each.filename == __file__ for each in caught)
    return " ".join(str(each.message) for each in caught)


def renamed(**names):
    return [{names.get(name, name): value for name, value in row.items()} for row in TICKETS]


def test_weekly_exports_and_a_projects_own_rows_are_added_in_silence(new_project):
    project = new_project([])
    week = [row | {"queue": "parcel"} for row in TICKETS]
    assert not said(project, week[:6], label="queue", **BOTH)
    project.label(1, "food")
    assert not said(project, [*week[:5], week[5] | {"body": "Any news?"}, *week[6:]])
    assert not said(project, project.records())
    assert not said(project, TICKETS[:5], label="llm", machine="gpt")
    assert not said(new_project([]), TICKETS, text="body")


@pytest.mark.parametrize("reader", [list, alkit.read])
def test_a_guessed_text_names_the_column_that_it_leaves_out(new_project, reader):
    assert 'is "body" alone, without "subject"' in said(new_project([]), reader(TICKETS))


def test_a_joined_column_that_was_renamed_is_missed(new_project):
    project = new_project([])
    project.add(TICKETS[:1], **BOTH)
    assert 'these rows lack "subject"' in said(project, renamed(subject="re")[1:])


@pytest.mark.parametrize("column", ["llm_label", "GPT4 Label", "predicted"])
def test_a_models_column_is_not_taken_as_the_truth_in_silence(new_project, column):
    assert "machine= in Python" in said(new_project([]), renamed(llm=column), label=column, **BOTH)


def test_rows_and_labels_that_are_left_out_or_disputed_are_counted(new_project):
    project = new_project([])
    assert said(project, ["soup", float("nan"), " "]).endswith("were left out: 2.")
    votes = [{"text": "box", "label": name, "annotator": name} for name in ("food", "parcel")]
    assert "differ, to review in the page: 1." in said(project, votes)
    guesses = [{"text": "box", "label": "taxi"}, {"text": "soup", "label": "food"}]
    assert '"taxi", were left out: 1.' in said(project, guesses, machine="gpt")


def test_a_products_name_is_no_part_of_a_text_and_a_topic_is_no_machine(new_project):
    reviews = [{"review": f"it broke after {n} days", "item": "Big red kettle"} for n in range(8)]
    assert not said(new_project([]), reviews)
    papers = [{"text": f"paper {n}", "ai": n % 2, "web": 1} for n in range(8)]
    project = new_project([], task="multi_label", model="tfidf", classes=["ai", "web"])
    assert not said(project, papers)


def test_labels_that_the_audit_or_an_id_keeps_out_are_counted(new_project):
    project = new_project([], audit=0.5)
    project.add(TICKETS, **BOTH)
    project.add(TICKETS, label="llm", machine="gpt")
    copied = [row | {"label": row["alkit_machine_gpt"]} for row in project.records()]
    assert "to keep the audit blind" in said(project, copied)
    reworded = [TICKETS[0] | {"body": "Any news?"}, *TICKETS[1:]]
    assert "in the project were left out: 1." in said(project, reworded, label="llm", machine="gpt")


def without(rows, column):
    return [{name: value for name, value in row.items() if name != column} for row in rows]


def words(project):
    return [row["text"] for row in project.records()]


@pytest.mark.parametrize("named", [{}, {"text": "body"}, {"id": "ticket"}])
def test_one_file_without_a_joined_column_changes_neither_texts_nor_habits(new_project, named):
    project = new_project([])
    project.add(TICKETS[:6], **BOTH)
    edited = [*TICKETS[:5], TICKETS[5] | {"body": "Any news?"}, TICKETS[6]]
    said(project, without(edited, "subject"), **named)
    whole = [f"About my order\n\n{row['body']}" for row in (*edited, TICKETS[7])]
    assert words(project) == [*whole[:6], TICKETS[6]["body"]]
    assert [row["id"] for row in project.desk.changed()] == []
    assert not said(project, [*edited, TICKETS[7]])
    assert words(project) == whole


def test_a_guess_displaces_no_named_column_but_a_choice_does(new_project):
    project, week = new_project([]), [row | {"queue": "food"} for row in TICKETS]
    project.add(week[:1], label="queue", **BOTH)
    said(project, [{"ticket": 50, "message": "Where is my box?", "category": "parcel"}])
    assert not said(project, [week[1] | {"category": "parcel"}])
    assert (words(project)[-1][:5], project.labels()[3]) == ("About", "food")
    project.add(week[2:3], text="body")
    project.add(week[3:4])
    assert words(project)[-1] == week[3]["body"]


LONG = [
    {"id": n, "text": text, "label": label}
    for n, text, label in [
        (1, "soup box", "food"),
        (2, "keys", "parcel"),
        (1, "soup box", "parcel"),
    ]
]
MULTI = {"task": "multi_label", "model": "tfidf"}


@pytest.mark.parametrize("reader", [list, alkit.read])
def test_a_row_for_each_label_is_one_text_with_them_all(new_project, reader):
    by_id, plain = new_project([], **MULTI), new_project([], **MULTI)
    for _ in range(2):
        assert not said(by_id, alkit.read(LONG, id="id"))
        assert "read as one text" in said(plain, reader(without(LONG, "id")))
        assert by_id.labels() == plain.labels() == {1: ["food", "parcel"], 2: ["parcel"]}


@pytest.mark.parametrize("own_id", ["id", None])
def test_rows_that_cannot_be_joined_name_the_way_out(new_project, own_id):
    assert "--task multi_label" in said(new_project([]), LONG, id=own_id)
    rated = [row | {"rater": n} for n, row in enumerate(LONG)]
    assert 'column "annotator"' in said(new_project([], **MULTI), rated, id=own_id)
    project = new_project([], **MULTI)
    votes = [row | {"annotator": f"person {n}"} for n, row in enumerate(LONG)]
    assert said(project, votes, id=own_id).endswith("differ, to review in the page: 1.")


@pytest.mark.parametrize("kind", [pd.Index, pd.Series, np.array, tuple, set, iter])
def test_columns_come_in_any_collection(new_project, kind):
    project = new_project([], **MULTI)
    frame = pd.DataFrame({"n": [1], "a": ["Soup"], "b": ["Hot"], "food": [1], "parcel": [0]})
    project.add(frame, text=kind(["a", "b"]), label=kind(["food", "parcel"]), id=kind(["n"]))
    assert (words(project), project.labels()) == (["Soup\n\nHot"], {1: ["food"]})
    with pytest.raises(alkit.AlkitError, match="these rows have none"):
        project.add(["box"], text=kind(["a", "b"]))


def test_a_review_is_not_warned_about_an_accuracy(new_project):
    review = new_project([], task="screening", classes=None, model=None, strategy=None)
    warning = said(review, [{"title": "On soup", "llm_label": "include"}], label="llm_label")
    assert "nobody will screen those records" in warning
