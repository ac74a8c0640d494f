import csv
import json
import sys

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from alkit._contracts.errors import AlkitWarning, InputError
from alkit._io import Record, read, write
from alkit._io.formats import parquet

SUFFIXES = [".csv", ".tsv", ".xlsx", ".jsonl", ".json", ".parquet"]
FORMULAS = ["=1+1", "+1", "-2+3", "@SUM(A1)", "\t=1", "\r=1", " =1", "＝1"]
AWKWARD = [
    *FORMULAS,
    *["'=1", "''=1", "'tis", "'", "-1", "'-1", " outer ", "a\r\nb\rc\n", "\x00\x1b\x0b\uffff"],
    *["_x000D_", "_x005F_", "_x000D\r", "#N/A", "007", '"a",b;c', "text", "sep=;", "a\u2028b"],
]


@pytest.mark.parametrize("suffix", [*SUFFIXES, ".csv.gz", ".jsonl.gz", ".xlsx.gz", ".parquet.gz"])
def test_awkward_texts_come_back_unchanged(tmp_path, suffix):
    path = tmp_path / f"a{suffix}"
    rows = [{"alkit_id": i, "text": t, "label": "=x", "=note": t} for i, t in enumerate(AWKWARD)]
    assert write(path, iter(rows)) == len(AWKWARD)
    assert list(read(path)) == [Record(t, "=x", {"=note": t}, i) for i, t in enumerate(AWKWARD)]


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_any_text_comes_back_unchanged_without_an_id(tmp_path, suffix):
    pieces = st.sampled_from([*"'=-\" ,;\t\r\n_1", "_x000D_"]) | st.integers(0, 0xD7FF).map(chr)
    texts = st.lists(pieces, min_size=1, max_size=8).map("".join).filter(str.strip)

    @settings(derandomize=True, max_examples=20, deadline=None, database=None)
    @given(st.lists(texts, min_size=1, max_size=10))
    def round_trip(texts):
        write(tmp_path / f"a{suffix}", [{"text": text} for text in texts])
        assert [record.text for record in read(tmp_path / f"a{suffix}")] == texts

    round_trip()


def test_csv_cells_do_not_start_formulas_but_numbers_stay_numbers(tmp_path):
    write(tmp_path / "a.csv", [{"text": text, "n": -1, "x": -1e-9} for text in FORMULAS])
    with (tmp_path / "a.csv").open(encoding="utf-8-sig", newline="") as file:
        assert list(csv.reader(file))[1:] == [[f"'{text}", "-1", "-1e-09"] for text in FORMULAS]


def test_xlsx_cells_are_text(tmp_path):
    write(tmp_path / "a.xlsx", [{"=header": text} for text in FORMULAS])
    sheet = openpyxl.load_workbook(tmp_path / "a.xlsx").active
    assert {cell.data_type for cell in sheet["A"]} == {"s"}


def test_other_people_s_apostrophes_are_left_alone(saved):
    assert read(saved("a.csv", "\ufefftext,label\n'=1,a\n"))[0].text == "'=1"


@pytest.mark.parametrize("start", ["", "sep=;\r\n"])
def test_our_file_is_unescaped_after_a_spreadsheet_saves_it(saved, start):
    path = saved("a.csv", f"{start}alkit_id;text;label\r\n4;'=1;food \r\n")
    assert list(read(path)) == [Record("=1", "food", {}, 4)]


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_predictions_are_not_read_back_as_labels(tmp_path, suffix):
    rows = [{"text": "a b c", "prediction": name, "confidence": 0.5} for name in "xyxy"]
    write(tmp_path / f"a{suffix}", rows)
    assert {record.label for record in read(tmp_path / f"a{suffix}")} == {None}


@pytest.mark.parametrize("suffix", [".jsonl", ".json", ".parquet"])
def test_typed_formats_keep_types_that_first_appear_late(tmp_path, monkeypatch, suffix):
    monkeypatch.setattr(parquet, "_GROUP_BYTES", 1000)
    rows = [{"text": "a", "label": None, "x": None}] * 600
    write(tmp_path / f"a{suffix}", [*rows, {"text": "b", "label": 3, "x": [1, {"k": "v"}]}])
    assert read(tmp_path / f"a{suffix}")[-1] == Record("b", 3, {"x": [1, {"k": "v"}]})


def test_numpy_values_and_nan_are_written_as_valid_json(tmp_path):
    import numpy as np

    write(tmp_path / "a.json", [{"text": np.str_("a"), "n": np.int64(2), "p": np.float32("nan")}])
    assert json.loads((tmp_path / "a.json").read_text()) == [{"text": "a", "n": 2, "p": None}]


def test_columns_select_and_order(tmp_path):
    write(tmp_path / "a.jsonl", [{"x": 1, "text": "a"}], columns=["text", "label"])
    assert (tmp_path / "a.jsonl").read_text() == '{"text": "a", "label": null}\n'


def test_a_table_warns_of_keys_that_it_leaves_out(tmp_path):
    with pytest.warns(AlkitWarning, match="leaves out late"):
        write(tmp_path / "a.csv", [{"text": "a"}, {"text": "b", "late": 1}])


@pytest.mark.parametrize("suffix", [*SUFFIXES, ".csv.gz"])
def test_a_failure_leaves_the_old_file_and_nothing_else(saved, suffix):
    def rows():
        yield {"text": "a"}
        raise InputError("The source broke.")

    path = saved(f"a{suffix}", "old")
    with pytest.raises(InputError, match=r"^The source broke"):
        write(path, rows())
    assert [(file, file.read_text()) for file in path.parent.iterdir()] == [(path, "old")]


@pytest.mark.parametrize(
    ("name", "message"), [("a.docx", r"end its name in \.csv"), ("absent/a.csv", "no folder")]
)
def test_a_bad_destination_is_refused(tmp_path, name, message):
    with pytest.raises(InputError, match=message):
        write(tmp_path / name, [{"text": "a"}])


def test_missing_pyarrow_names_its_install_command(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow.parquet", None)
    with pytest.raises(InputError, match=r'pip install "\.\[parquet\]"'):
        write(tmp_path / "a.parquet", [{"text": "a"}])
