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
        (f"{HEADER}{ROWS}Total,6,\n", "6 is a row of totals"),
        (f"{HEADER}{ROWS}Grand total:,6,4\n", "6 is a row of totals"),
        (f"{HEADER},min,\n{ROWS}", "2 is a row of units"),
        (f"{HEADER}string,integer,category\n{ROWS}", "2 is a row of units"),
        ("text\nWhere is it\ntext\nIt broke\nText\n", "3 is the header again"),
    ],
)
def test_a_row_of_the_layout_is_kept_and_named(saved, content, said):
    records = alkit.read(saved("a.csv", content))
    [note] = odd_notes(records)
    assert said in note
    assert len(records) == content.count("\n") - 1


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
    said = run("add", project, saved("a.csv", f"{HEADER}It never came,3,{retyped}\nTotal,3,\n"))
    assert f'look mistyped: "{retyped}" like "parcel"' in said
    assert "is a row of totals" in said
