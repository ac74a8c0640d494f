import pytest

import alkit
from alkit._io import Record
from alkit._project import exporting


def exported(project):
    with project.store.read() as db:
        rows = list(exporting.rows(db))
    assert all(row.pop("alkit_revision") for row in rows)
    return rows


def test_copies_share_a_label_and_blanks_are_left_out(new_project):
    project = new_project(["two pizzas", " ", None, "two  pizzas\n", "box", "two pizzas"])
    assert sorted(item.id for item in project.query(9)) == [1, 3]
    project.label(2, "food")
    assert project.labels() == {1: "food", 2: "food", 4: "food"}


def test_adding_rows_twice_adds_nothing_and_keeps_corrections(new_project):
    rows = [Record("box", "food", {"n": 1}), Record("box", "food", {"n": 1}), Record("soup")]
    project = new_project(rows)
    project.label(1, "parcel")
    assert project.add(rows) == 0
    assert project.add([*rows, Record("box", None, {"n": 2}), Record("keys", "parcel")]) == 2
    assert project.labels() == {1: "parcel", 2: "parcel", 4: "parcel", 5: "parcel"}


def test_a_label_without_an_id_finds_its_text(new_project):
    project = new_project([Record("box", None, {"city": "Pune"})])
    assert project.add([Record("box", "parcel", {"suggestion": ""})]) == 0
    assert project.labels() == {1: "parcel"}


def test_a_tools_row_for_each_annotator_is_one_item(new_project):
    rows = [Record("box", "food", annotator="ann"), Record("box", "parcel", annotator="bob")]
    project = new_project(rows)
    assert (len(exported(project)), project.status()["conflicts"]) == (1, 1)


def test_another_projects_ids_label_nothing_here(new_project):
    project = new_project(["box"])
    project.add([Record("soup", "food", item_id=1)])
    assert project.labels() == {2: "food"}


def test_a_file_may_still_use_a_classs_old_name(project):
    project.rename_class("parcel", "post")
    project.add([Record("a crate", "parcel")])
    assert list(project.labels().values()) == ["post"]


@pytest.mark.parametrize("bad", [Record("soup", "fod"), 7, "x" * 1_000_001], ids=range(3))
def test_a_failed_import_changes_nothing(new_project, bad):
    project = new_project(["box"])
    with pytest.raises(alkit.AlkitError, match="nothing was added, because of row 3"):
        project.add([Record("box", "parcel"), "curry", bad])
    assert exported(project) == [{"alkit_id": 1, "text": "box", "label": None}]


def test_columns_that_clash_with_ours_are_kept(new_project):
    project = new_project([Record("box\ud800", None, {"label": "a", "original_label": "b"})])
    [row] = exported(project)
    assert list(row.values()) == [1, "box?", None, "a", "b"]
