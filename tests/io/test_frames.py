import io
import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from alkit._contracts.errors import InputError
from alkit._io import Columns, read, scan

COLUMNS = {
    "ticket": [7, 8, 9],
    "subject": ["Card lost ", None, "Refund"],
    "body": ["It fell out on the bus", "Where is my money", " "],
    "queue": [1, None, 0],
}
ROWS = [dict(zip(COLUMNS, row, strict=True)) for row in zip(*COLUMNS.values(), strict=True)]
CHOICE = {"text": ["subject", "body"], "label": "queue", "id": "ticket"}
TABLES = {
    "pandas": lambda: pd.DataFrame(COLUMNS),
    "pandas with NA": lambda: pd.DataFrame(COLUMNS).convert_dtypes(),
    "pandas by index": lambda: pd.DataFrame(COLUMNS).astype({"ticket": float}).set_index("ticket"),
    "pandas categories": lambda: pd.DataFrame(COLUMNS).astype("category"),
    "polars": lambda: pl.DataFrame(COLUMNS),
    "polars with NaN": lambda: pl.DataFrame(COLUMNS | {"queue": [1.0, float("nan"), 0.0]}).lazy(),
    "arrow": lambda: pa.table(COLUMNS),
    "dicts": lambda: ROWS,
    "dicts from pandas": lambda: pd.DataFrame(COLUMNS).to_dict("records"),
    "generator": lambda: iter(ROWS),
    "arrays": lambda: COLUMNS | {"queue": np.array([1, np.nan, 0], dtype=np.float32)},
}


@pytest.mark.parametrize("kind", TABLES)
def test_every_kind_of_table_gives_the_same_records(kind):
    assert [(r.text, r.label, r.id) for r in read(TABLES[kind](), **CHOICE)] == [
        ("Card lost\n\nIt fell out on the bus", 1, "7"),
        ("Where is my money", None, "8"),
        ("Refund", 0, "9"),
    ]


def test_joined_columns_and_the_id_stay_among_the_fields(saved):
    records = read(saved("a.csv", "Ticket,subject,body,queue\n007,Hi,there,a\n,,only,\n"), **CHOICE)
    assert [(r.text, r.id) for r in records] == [("Hi\n\nthere", "007"), ("only", None)]
    assert records[0].fields == {"Ticket": "007", "subject": "Hi", "body": "there"}
    assert records.columns == (("subject", "body"), ("queue",), ("Ticket",))


def test_an_earlier_file_s_columns_are_taken_where_they_exist():
    usual = Columns(("subject", "body"), ("queue",), ("ticket",))
    assert scan(ROWS, usual=usual).columns == usual
    assert scan(ROWS, "body", "none", usual=usual).columns == (("body",), ("none",), ("ticket",))
    assert scan([{"body": "a", "label": "b"}], usual=usual).columns == (("body",), ("label",), ())


def test_a_frame_is_left_as_it_was_and_its_dates_become_plain():
    frame = pd.DataFrame({"text": ["a", "b"], "at": pd.to_datetime(["2025-03-01", None])})
    before = frame.copy()
    assert [r.fields for r in read(frame)] == [{"at": "2025-03-01T00:00:00"}, {"at": None}]
    assert frame.equals(before)


def test_a_frame_s_numbered_columns_go_by_their_names():
    (record,) = read(pd.DataFrame([["x", "some words"]]), text=1, label=0)
    assert (record.text, record.label) == ("some words", "x")


def test_a_data_set_s_class_numbers_become_names():
    datasets = pytest.importorskip("datasets")
    names = datasets.ClassLabel(names=["food", "keys, spare"])
    features = {"text": datasets.Value("string"), "label": names, "tags": datasets.Sequence(names)}
    columns = {"text": ["a", "b"], "label": [1, -1], "tags": [[0, 1], []]}
    data = datasets.Dataset.from_dict(columns, datasets.Features(features))
    for form in (data, data.with_format("numpy"), data.to_iterable_dataset()):
        assert [r.label for r in read(form)] == ["keys, spare", None]
        assert [r.label for r in read(form, label="tags")] == [["food", "keys, spare"], []]
    with pytest.raises(InputError, match='"train", "test"'):
        read(datasets.DatasetDict(train=data, test=data))


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        (7, {}, "not a table"),
        (io.StringIO("text"), {}, "not a table"),
        ([__file__], {}, "lists files"),
        (ROWS, {"classes": "food"}, "a list of names"),
        ([], {}, "no rows"),
        ([("a", "b")], {}, "row 1 is a tuple"),
        ({"text": "a"}, {}, "one row"),
        ({"text": ["a"], "label": []}, {}, "differ in length"),
        (ROWS, {"id": "tiket"}, 'Did you mean "ticket"'),
        (ROWS, {"text": "body", "task": "multilabel"}, 'Did you mean "multi_label"'),
        (ROWS, {"text": ["body", "queue"], "label": "queue"}, "both the text and the label"),
        ([{"text": "a", "id": 1.2345678901234567e18}], {"id": "id"}, "lost digits"),
    ],
)
def test_a_bad_table_in_memory_is_refused_with_its_cause(data, options, message):
    with pytest.raises(InputError, match=message):
        read(data, **options)


def test_dicts_need_no_frame_library():
    code = (
        "import sys, alkit; assert alkit.read([{'text': 'a'}])[0].text == 'a';"
        "assert not {'pandas', 'polars', 'datasets', 'pyarrow'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
