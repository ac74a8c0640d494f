"""What people give as --classes."""

import pytest

import alkit
from alkit._contracts.inputs import as_classes
from alkit._frontends.cli.classes import classes_from

DESCRIBED = {"food": "Orders a meal", "drop-off": "Sends a box: any size", "keys": None}


def read(folder, content, name="classes.txt"):
    (folder / name).write_text(content, encoding="utf-8")
    return classes_from(str(folder / name))


@pytest.mark.parametrize("mark", [": ", " - ", " – ", "—", " = ", " -> ", " | ", ":", ", "])
def test_a_description_follows_any_usual_mark(tmp_path, mark):
    lines = f"food{mark}Orders a meal\ndrop-off{mark}Sends a box: any size\nkeys\n"
    assert read(tmp_path, lines) == DESCRIBED


def test_markdown_bullets_emphasis_and_a_title_are_no_part_of_a_name(tmp_path):
    lines = "# Classes\n\n- **food:** Orders a meal\n2. `drop-off`: Sends a box: any size\n* keys"
    assert read(tmp_path, lines, "classes.md") == DESCRIBED


@pytest.mark.parametrize(
    "names",
    [
        ["Billing - refund", "Billing - invoice", "Login"],
        ["NUM:date", "LOC:city"],
        ["-1", "+1", "Arts, crafts"],
    ],
)
@pytest.mark.parametrize("end", ["", ":"])
def test_names_that_hold_such_a_mark_stay_whole(tmp_path, names, end):
    assert list(read(tmp_path, "\n".join(name + end for name in names))) == names


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("c.txt", "Billing - refund\nLogin - reset", "may be one name.*colon"),
        ("c.txt", "card,lost cards\nrefund,money back", "may be one name.*colon"),
        ("c.txt", "Billing:\n  refund\n  invoice", '"refund" is indented'),
        ("c.txt", "card: lost cards\n  loan: about a loan", "is indented"),
        ("c.md", "# Classes\n## food\nOrders a meal", "heading"),
        ("c.md", "| name | description |\n| food | a meal |", "table row"),
        ("c.yaml", "classes:\n  - food\n  - parcel", r"c\.yaml.*Save it as \.txt"),
    ],
)
def test_a_file_that_is_unclear_is_refused_by_its_cause(tmp_path, name, content, cause):
    with pytest.raises(alkit.AlkitError, match=cause):
        read(tmp_path, content, name)


def test_commas_of_other_scripts_part_names_unless_a_plain_one_does():
    assert classes_from("体育，财经、教育") == ["体育", "财经", "教育"]
    assert classes_from("农、林,体育") == ["农、林", "体育"]
    assert classes_from('"农、林"') == ["农、林"]


def test_a_single_name_is_shown_in_the_refusal():
    with pytest.raises(alkit.AlkitError, match="has only 'food;parcel'"):
        as_classes(classes_from("food;parcel"))


def test_an_indented_line_goes_on_with_a_description(tmp_path):
    lines = "food:\n  Orders a meal\ndrop-off: Sends a box: any\n\tsize\nkeys\n"
    assert read(tmp_path, lines) == DESCRIBED


def test_a_description_on_the_command_line_stays_in_the_name_with_a_warning():
    with pytest.warns(alkit.AlkitWarning, match="--classes FILE"):
        assert classes_from("card: lost cards,refund") == ["card: lost cards", "refund"]
