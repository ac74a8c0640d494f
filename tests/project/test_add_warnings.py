"""`Project.add` says what a user must know, and is otherwise silent."""

import warnings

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
