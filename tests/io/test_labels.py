import csv
import io
import json

import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from alkit._contracts.errors import InputError
from alkit._io import read, scan, write
from alkit._io.table import SAMPLE_ROWS

MULTI = {"task": "multi_label"}
NAN = float("nan")
SINGLE = {"task": "single_label"}


@pytest.fixture
def column(saved):
    """Save the cells as a table's label column, and read it."""

    def records(cells, **options):
        out = io.StringIO()
        csv.writer(out).writerows([("text", "label"), *(("some words", cell) for cell in cells)])
        return read(saved("a.csv", out.getvalue()), **options)

    return records


def labels(records):
    return [record.label for record in records]


SPELLINGS = [
    *(f"food{mark}keys" for mark in (",", ", ", ";", "; ", "|", " | ", "#", "\n", "、")),
    *map(str, (["food", "keys"], ("food", "keys"), np.array(["food", "keys"]))),
    str(list(np.array(["food", "keys"]))),
    "{'food', 'keys'}",
    '["food", "keys", "food"]',
    'c("food", "keys")',
    '{"choices": ["food", "keys"]}',
    "{'food': True, 'box': False, 'keys': True}",
]


@pytest.mark.parametrize("cell", SPELLINGS)
def test_several_labels_are_read_however_they_are_joined(column, cell):
    cells = ["food", cell, "keys", ""]
    expected = [["food"], ["food", "keys"], ["keys"], None]
    assert labels(column(cells)) == labels(column(cells, **MULTI)) == expected
    with pytest.raises(InputError, match=r"line 3 has several labels \(food, keys\).*multi_label"):
        column(cells, **SINGLE)


@pytest.mark.parametrize(
    "cells",
    [
        ["C#", "F#", "C", "F", "C# / .NET", "#1", "issue #1"],
        ["Food, Drink", "Home, Garden", "Travel"],
        ["Yes", "Yes, often", "No", "No, never"],
        ["Billing|Error", "Billing|Delay", "Delivery|Error"],
        ["FOOD#QUALITY", "FOOD#PRICES", "DRINKS#PRICES"],
        ["1", "1,5", "2", "2,5", "5"],
        ["[0,10]", "(10,20]", "(20,30]"],
        ["post", "fax", "Other (post, fax)"],
        ["[urgent]", "(none)", "'tis"],
        ["1.0", "1.1", "1.10", ""],
        ["1.0", "2.0", "3.0"],
    ],
)
def test_a_class_that_only_looks_like_something_else_stays_as_typed(column, cells):
    assert labels(column(cells)) == labels(column(cells, **SINGLE)) == [c or None for c in cells]


@pytest.mark.parametrize("first", ["food", "post"])
def test_a_cell_that_could_be_either_is_left_to_the_task(column, first):
    cells = [first, "food,keys", "parcel"]
    with pytest.raises(InputError, match=r'"food,keys" could be one class or several.*--task'):
        column(cells)
    assert labels(column(cells, **MULTI))[1] == ["food", "keys"]
    whole = column(cells, **SINGLE)
    assert labels(whole) == cells
    assert "--task multi_label" in whole.notes[-1]


@pytest.mark.parametrize(
    ("cells", "classes", "expected"),
    [
        (["C#", "C#,F#"], None, [["C#"], ["C#", "F#"]]),
        (["C#", "C##F#", "F##Java"], None, [["C#"], ["C#", "F#"], ["F#", "Java"]]),
        (["a, b;c", "a, b"], None, [["a, b", "c"], ["a, b"]]),
        (["a", "b", "c", "a,b", "b;c"], None, [["a"], ["b"], ["c"], ["a", "b"], ["b", "c"]]),
        (['["a,b"]', "a,b,c"], None, [["a,b"], ["a,b", "c"]]),
        (["a, b, c", "c, a, b"], ["a, b", "c"], [["a, b", "c"], ["c", "a, b"]]),
        (["8,20", "[3, 8]", "3"], None, [["8", "20"], ["3", "8"], ["3"]]),
        (["[]", "No class fits", "", ","], None, [[], [], None, [","]]),
        (["""["it's", 'a "b"']"""], None, [["it's", 'a "b"']]),
    ],
)
def test_cells_are_split_only_between_classes(column, cells, classes, expected):
    assert labels(column(cells, classes=classes, **MULTI)) == expected


def test_a_declared_class_is_never_split(column):
    assert labels(column(["a", "b", "a,b"], classes=["a,b"], **SINGLE)) == ["a", "b", "a,b"]


@pytest.mark.parametrize(
    ("cells", "classes", "expected"),
    [
        (["1.0", "2.0", ""], None, ["1", "2", None]),
        (["1.0", "0.0", "-1.0"], None, ["1", "0", "-1"]),
        (["1.0", "2", "2.0"], None, ["1", "2", "2"]),
        (["1,0", "0,0", "1"], None, ["1", "0", "1"]),
        (["1.000e+00", "0E+00", "unsure"], None, ["1", "0", "unsure"]),
        (["1.0", "other"], [1, "other"], ["1", "other"]),
        (["1.0", "2.0", ""], ["1.0", "2.0"], ["1.0", "2.0", None]),
    ],
)
def test_whole_numbers_that_pandas_made_floats_are_whole_again(column, cells, classes, expected):
    assert labels(column(cells, classes=classes)) == expected


def test_what_comes_after_the_first_rows_counts_as_much(column):
    start = ["a", "b"] * SAMPLE_ROWS
    late = labels(column([*start, "a,b"]))
    assert (late[0], late[-1]) == (["a"], ["a", "b"])
    assert labels(column(["1.0"] * 2 * SAMPLE_ROWS + ["1.1"]))[0] == "1.0"
    assert labels(column(["1"] * 2 * SAMPLE_ROWS + ["1.0"]))[-1] == "1"


def test_a_column_for_each_class(saved):
    path = saved("a.csv", "text,a,b,id\none,1,0,1\ntwo,x,TRUE,2\nthree,0.0,no,3\nfour,,,4\n")
    expected = [["a"], ["a", "b"], [], None]
    assert labels(read(path, label=["a", "b"])) == labels(read(path, **MULTI)) == expected
    assert read(path, **MULTI)[0].fields == {"id": "1"}
    assert 'If "a" and "b" are classes' in read(path).notes[-1]
    assert "--task multi_label" in read(path).notes[-1]
    with pytest.raises(InputError, match="line 3 has several labels"):
        read(path, label=["a", "b"], **SINGLE)


def test_a_row_answers_only_for_the_columns_that_say_something():
    rows = [
        {"text": "one", "a": 1, "ticks": None, "b": "n/a", "empty": None},
        {"text": "two", "a": 0, "ticks": "x", "b": "1E+00", "empty": NAN},
        {"text": "three", "a": None, "ticks": "NaN", "b": "0.00", "empty": ""},
    ]
    found = read(rows, label=["a", "ticks", "b", "empty"], **MULTI)
    assert labels(found) == [["a"], ["ticks", "b"], []]
    assert [row.asked for row in found] == [("a", "ticks"), ("a", "ticks", "b"), ("b",)]


WIDE = "text,Refund,date,is_vip,Remarks\none,1,0,1,\ntwo,n/a,1,0,checked\nthree,0,0,1,\n"


@pytest.mark.parametrize(
    ("classes", "expected", "left_out"),
    [
        (["refund", "date"], [["refund"], ["date"], []], '"is_vip", "Remarks"'),
        (["refund", "card"], [["refund"], None, []], '"date", "is_vip", "Remarks"'),
        (None, [["Refund", "is_vip"], [], ["is_vip"]], '"date", "Remarks"'),
    ],
)
def test_the_classes_decide_which_columns_are_read(saved, classes, expected, left_out):
    found = read(saved("a.csv", WIDE), classes=classes, **MULTI)
    assert labels(found) == expected
    assert f"Not read as a class: {left_out}." in found.notes[-1]


def test_columns_that_are_no_declared_class_are_no_labels(saved):
    assert set(labels(read(saved("a.csv", WIDE), classes=["x", "y"], **MULTI))) == {None}


@pytest.mark.parametrize("classes", [None, ["a", "b", "c"]])
def test_an_odd_cell_is_refused_and_does_not_hide_its_class(saved, classes):
    path = saved("a.csv", "text,a,b,c\none,1,0,0\ntwo,0,1,1\nthree,0,1,0\nfour,1,2,1\n")
    with pytest.raises(InputError, match=r""""b" is '2' at line 5"""):
        read(path, classes=classes, **MULTI)


@pytest.mark.parametrize(
    "cell",
    ['["a", b]', "[a, b]", "[“a”, “b”]", "[‘a’; 'b',]", '"a", "b"', "a; b;", "|a|b|"],
)
def test_a_slip_that_leaves_no_doubt_is_read(column, cell):
    cells = ["a;", cell, "[b]", "[x] it's"]
    assert labels(column(cells, **MULTI)) == [["a"], ["a", "b"], ["b"], ["[x] it's"]]


@pytest.mark.parametrize(
    "cell",
    ['["a", "b"', '"a", "b"]', "[a, b", '["a, "b"]', "['a, b]", "('a', b)", "a; no class fits"],
)
def test_any_other_slip_is_refused(column, cell):
    with pytest.raises(InputError, match=r"line 3.*(a slip|Keep one)"):
        column(['["a"]', cell], **MULTI)


def test_one_tick_a_row_gives_single_labels_and_a_score_is_no_tick(saved):
    content = "text,a,b\none,1,0\ntwo,0,1\nthree,0,0\n"
    assert labels(read(saved("a.csv", content), label=["a", "b"])) == ["a", "b", None]
    with pytest.raises(InputError, match=r""""b" is '0.7' at line 5"""):
        read(saved("a.csv", content + "four,0,0.7\n"), label=["a", "b"])


def test_several_columns_may_each_name_a_class(saved):
    path = saved("a.csv", "text,first,second\none,food,keys\ntwo,keys,\nthree,,\n")
    assert labels(read(path, label=["first", "second"])) == [["food", "keys"], ["keys"], None]


@pytest.mark.parametrize(
    "name",
    [
        "llm_label",
        "LLMLabel",
        "gpt4_label",
        "GPT-4o.sentiment",
        "predicted_class",
        "prediction",
        "predictions",
        "y_pred",
        "suggestion",
        "model_label",
        "auto_category",
        "ai_topic",
        "pseudo_label",
        "zero_shot_label",
    ],
)
@pytest.mark.parametrize("text", ["text", "what"])
def test_a_machine_s_column_is_the_label_only_when_named(name, text):
    rows = [{text: f"some words {n} here", name: "ab"[n % 2]} for n in range(6)]
    assert set(labels(read(rows))) == {None}
    assert labels(read(rows, label=name))[:2] == ["a", "b"]
    assert (
        labels(read([row | {"human_label": "cd"[n % 2]} for n, row in enumerate(rows)]))[0] == "c"
    )


@pytest.mark.parametrize("name", ["included", "label_included", "Included"])
def test_a_screening_decision_is_a_label(saved, name):
    path = saved("a.csv", f"text,topic,{name}\na,x,1\nb,y,0\nc,x,-1\n")
    assert labels(read(path)) == ["1", "0", None]


@pytest.mark.parametrize("suffix", ["csv", "tsv", "xlsx", "json", "jsonl", "parquet"])
def test_the_empty_set_a_blank_and_awkward_names_survive_each_format(tmp_path, suffix):
    answers = [[], None, ["C#"], ["a,b", "c;d", "e|f#g"], ["=x", "it's", '"q"'], ["[]"], ["NA"]]
    write(path := tmp_path / f"a.{suffix}", [{"text": "t", "label": each} for each in answers])
    assert labels(read(path)) == labels(read(path, **MULTI)) == answers


def test_parquet_holds_lists_as_lists(tmp_path):
    write(path := tmp_path / "a.parquet", [{"text": "t", "label": x} for x in ([], None, ["a"])])
    assert pq.read_table(path)["label"].to_pylist() == [[], None, ["a"]]
    assert labels(read(pd.read_parquet(path), **MULTI)) == [[], None, ["a"]]


def test_our_export_keeps_its_task_without_being_told(saved):
    def exported(*answers):
        rows = [{"alkit_id": 1, "text": "t", "label": a, "alkit_revision": "1"} for a in answers]
        return labels(read(saved("a.jsonl", rows)))

    assert exported(["a"], []) == [["a"], []]
    assert exported("a", "b", "a,b") == ["a", "b", "a,b"]


NAMES = st.text("ab,;|#'\"[] \\", min_size=1, max_size=5).filter(lambda name: name == name.strip())


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.lists(st.lists(NAMES, max_size=3, unique=True), min_size=1, max_size=4))
def test_any_names_come_back_from_a_printed_list(answers):
    for printed in (json.dumps, repr):
        rows = [{"text": "t", "label": printed(names)} for names in answers]
        assert labels(scan(rows, **MULTI)) == answers


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["()", "('a', 'b')"], [[], ["a", "b"]]),
        (["character(0)", 'c("a", "b")', "list('a')"], [[], ["a", "b"], ["a"]]),
        (["(3, 8)", "c(1, 3)"], [["3", "8"], ["1", "3"]]),
        (["C#", "C#,F#", "C#;c", "F#|C#"], [["C#"], ["C#", "F#"], ["C#", "c"], ["F#", "C#"]]),
        (["a", "b", "a;b", "b;a|x", "a|x"], [["a"], ["b"], ["a", "b"], ["b", "a|x"], ["a|x"]]),
    ],
)
def test_empty_collections_and_mixed_separators(column, cells, expected):
    assert labels(column(cells, **MULTI)) == expected


@pytest.mark.parametrize(
    "cells",
    [
        ["[1, 0]", "[0, 1]"],
        ["[True, False]", "[False, False]"],
        ["(1, 0, 0)", "(0, 1, 0)"],
        ["1,0,0", "0,1,1"],
    ],
)
def test_vectors_of_any_spelling_name_no_classes(column, cells):
    with pytest.raises(InputError, match="ones and zeros"):
        column(cells, **MULTI)


def test_no_further_label_column_is_passed_over_in_silence(saved):
    def table(header):
        return saved("a.csv", f"text,{header}\none,a,b\ntwo,b,\n")

    for named in (None, "label"):
        assert labels(read(table("label,label"), label=named, **MULTI)) == [["a", "b"], ["b"]]
    for header in ("label1,label2", "label,label_2"):
        with pytest.raises(InputError, match="Name each that holds labels"):
            read(table(header), **MULTI)
    for header in ("label,label", "label1,label2"):
        assert "name each with --label" in read(table(header), **SINGLE).notes[-1]
