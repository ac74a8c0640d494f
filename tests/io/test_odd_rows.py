import pytest
from click.testing import CliRunner

import alkit
from alkit._frontends.cli.main import main

HEADER = "message,minutes,label\n"
ROWS = "".join(f"Where is parcel {n} now,{n},{'ab'[n % 2]}\n" for n in range(4))


def odd_notes(records):
    return [note for note in records.notes if "remove it" in note]


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (f"{HEADER}{ROWS}Total,7,\n", "6 is a row of totals"),
        (f"{HEADER}{ROWS}Total,6,a\n", "6 is a row of totals"),
        ("text,label\nIt is late,1\nIt is cold,0\nIt broke,0\nTotal,1\n", "5 is a row of totals"),
        (f"{HEADER}string,integer,category\n{ROWS}", "2 is a row of units"),
        ("text\nWhere is it\ntext\nIt broke\nText\n", "3 is the header again"),
    ],
)
def test_a_row_that_may_be_of_the_layout_is_kept_and_named(saved, content, said):
    records = alkit.read(saved("a.csv", content))
    [note] = odd_notes(records)
    assert said in note
    assert len(records) == content.count("\n") - 1


@pytest.mark.parametrize("times", [1, 150])
@pytest.mark.parametrize("last", ["Total,{sum},", "Grand total:,,{count}", "Summe,=SUM(B2:B5),"])
def test_totals_that_add_up_and_units_with_no_text_are_left_out(saved, last, times):
    last = last.format(sum=6 * times, count=4 * times)
    records = alkit.read(saved("a.csv", f"{HEADER},min,\n{ROWS * times}{last}\n"))
    assert list(records) == list(alkit.read(saved("b.csv", HEADER + ROWS * times)))
    assert records.notes[-2:] == [
        "The row of units, line 2, is left out.",
        f"The row of totals, line {3 + 4 * times}, is left out.",
    ]


@pytest.mark.parametrize(
    "amounts", [("1.5", "2.25", "3.75"), ("1.200,5", "0,5", "1.201"), ("$1,200", "$3", "$1,203.00")]
)
def test_totals_add_up_however_the_numbers_are_written(saved, amounts):
    content = "text;cost\nIt is late;{}\nIt is cold;{}\nTotal;{}\n".format(*amounts)
    assert [r.text for r in alkit.read(saved("a.csv", content))] == ["It is late", "It is cold"]


def test_totals_under_a_column_for_each_class_are_no_answer(saved):
    path = saved("a.csv", "text,a,b\none,1,0\ntwo,1,1\nthree,0,1\nTotal,2,2\n")
    assert [r.label for r in alkit.read(path, task="multi_label")] == [["a"], ["a", "b"], ["b"]]


@pytest.mark.parametrize("last", ["", "Total waste of money,6,a\n", "Total,,\n"])
def test_an_ordinary_table_gets_no_such_note(saved, last):
    assert not odd_notes(alkit.read(saved("a.csv", f"{HEADER}Late,3,a\n{ROWS}{last}")))


@pytest.mark.parametrize(
    "again", ["\ufeff" + HEADER, HEADER.title(), '\ufeff"message","minutes","label"\n']
)
def test_the_header_of_a_joined_file_is_no_row(saved, again):
    labels = [record.label for record in alkit.read(saved("a.csv", HEADER + ROWS + again + ROWS))]
    assert labels == ["a", "b"] * 4


@pytest.mark.parametrize("retyped", ["PARCEL", "".join(chr(ord(c) + 0xFEE0) for c in "parcel")])
def test_a_project_names_a_retyped_label_and_a_row_of_totals(tmp_path, saved, retyped):
    def run(*arguments):
        return CliRunner().invoke(main, list(map(str, arguments))).output

    project = tmp_path / "a.alkit"
    run("init", project, saved("a.csv", f"{HEADER}Where is it,1,parcel\nIt was cold,2,food\n"))
    said = run("add", project, saved("a.csv", f"{HEADER}It never came,3,{retyped}\nTotal,4,\n"))
    assert f'look mistyped: "{retyped}" like "parcel"' in said
    assert "is a row of totals" in said


def test_python_warns_of_a_row_that_it_leaves_out(tmp_path):
    rows = [{"text": "It is late", "n": 2}, {"text": "It is cold", "n": 3}]
    with (
        alkit.Project(tmp_path / "a.alkit", model="tfidf") as project,
        pytest.warns(alkit.AlkitWarning, match="row of totals, .* is left out"),
    ):
        assert project.add([*rows, {"text": "Total", "n": 5}]) == 2
