import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from alkit._contracts.errors import InputError
from alkit._io import Record, read
from alkit._io.formats import json_syntax

ROWS = [{"text": "one", "label": 1}, {"text": "two", "label": 0}]
SHAPES = {
    "lines.jsonl": ROWS,
    "lines.txt": ROWS,
    "array.json": json.dumps(ROWS, indent=2),
    "array.jsonl": json.dumps(ROWS),
    "printed.jsonl": "\n".join(json.dumps(row, indent=2) for row in ROWS),
    "wrapped.json": json.dumps({"description": "My data", "data": ROWS}),
    "keyed.json": json.dumps({"a": ROWS[0], "b": ROWS[1]}),
    "lists.json": '{"text": ["one", "two"], "label": [1, 0]}',
    "pandas.json": '{"text": {"0": "one", "1": "two"}, "label": {"0": 1.0, "1": 0.0}}',
}


@pytest.mark.parametrize("name", SHAPES)
def test_every_usual_shape_gives_the_same_rows(saved, name):
    records = read(saved(name, SHAPES[name]))
    assert [(r.text, r.label, type(r.label)) for r in records] == [("one", 1, int), ("two", 0, int)]


@pytest.mark.parametrize(
    "content",
    [
        '["one", "two"]',
        '"one"\n"two"\n',
        '["text", "id"]\n["one", 1]\n["two", 2]\n',
        '{"columns": ["text"], "data": [["one"], ["two"]]}',
    ],
)
def test_rows_may_be_strings_or_lists(saved, content):
    assert [record.text for record in read(saved("a.json", content))] == ["one", "two"]


def test_other_keys_arrive_as_they_are(saved):
    row = {"spans": [{"at": 1}], "message": " hi ", "label": ["a"], "note": None}
    assert list(read(saved("a.jsonl", [row]))) == [
        Record(" hi ", "a", {"spans": [{"at": 1}], "note": None})
    ]


@pytest.mark.parametrize("form", ["{}\n", "[{}]"])
def test_what_python_writes_but_cannot_store_is_made_safe(saved, form):
    row = r'{"text": "\ude00 NaN,] \ud83d\u0041", "label": NaN, "x": [1e999, -Infinity]}'
    (record,) = read(saved("a.json", form.format(row)))
    assert record == Record("\ufffd NaN,] \ufffdA", None, {"x": [None, None]})


@pytest.mark.parametrize(
    "content",
    [
        '[{"text": "a"},\n{"text": "b\tc\nd"},\n]',
        '[{"text": "a"}\n{"text": "b\tc\nd"}]',
        '[{"text": "a"}]\n\ufeff[{"text": "b\\tc\\nd"}]',
        '{"text": "a"},\n{"text": "b\tc\nd"},\n',
        '{"text": "a"}\ufeff{"text": "b\\tc\\nd"}',
        '{"text": "a"}\n{\n"text": "b\\tc\\nd"\n}',
        '{\n"text": "a"\n},\n{"text": "b\\tc\\nd"}',
    ],
)
def test_json_that_was_typed_or_joined_by_hand_is_read(saved, content):
    assert [record.text for record in read(saved("a.json", content))] == ["a", "b\tc\nd"]


def test_an_array_gives_what_the_standard_library_reads(saved, monkeypatch):
    words = st.lists(st.sampled_from([*'"\\,]}{ \n\té😀', "NaN", "\\ud83d"])).map("".join)
    numbers = st.integers(-(2**70), 2**70) | st.floats(allow_nan=False, allow_infinity=False)
    values = st.recursive(
        words | numbers | st.none(), lambda inner: st.lists(inner) | st.dictionaries(words, inner)
    )

    @settings(derandomize=True, max_examples=60, deadline=None, database=None)
    @given(st.lists(values, min_size=1, max_size=4), st.integers(1, 40), st.booleans())
    def same(values, chunk, escaped):
        monkeypatch.setattr(json_syntax, "CHUNK", chunk)
        rows = [{"text": "a", "x": value} for value in values]
        content = json.dumps(rows, ensure_ascii=escaped, indent=chunk % 2 or None)
        assert [record.fields["x"] for record in read(saved("a.json", content))] == values

    same()


def test_blank_texts_are_kept_and_empty_rows_are_not(saved):
    records = read(saved("a.jsonl", [{"text": " "}, {}, None, {"text": None}, {"id": 4}]))
    assert [record.text for record in records] == ["", "", ""]


@pytest.mark.parametrize("label", [None, "category"])
def test_a_label_key_may_first_appear_late(saved, label):
    path = saved("a.jsonl", [{"text": "a"}] * 600 + [{"text": "b", "category": "x"}])
    assert read(path, label=label)[-1].label == "x"


def test_values_that_straddle_the_buffer_are_whole(saved, monkeypatch):
    monkeypatch.setattr(json_syntax, "CHUNK", 7)
    rows = [{"text": "é😀" * n, "label": n, "ok": True, "x": -1.5e-9} for n in range(1, 40)]
    records = read(saved("a.json", json.dumps(rows)))
    assert [{"text": r.text, "label": r.label, **r.fields} for r in records] == rows


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"text": "a"}\n\n{"text": oops}\n', "line 3 is not valid"),
        ('[{"text": "a"}, {"text": "b"}', "ends before its closing"),
        ('{"text": "a", "label": ["x", "y"]}', "line 1 has several labels"),
        ('{"text": "a", "cats": {"x": 1.0, "y": 1.0}}', "several labels"),
        ('{"text": "a", "label": [[0, 1, "PER"]]}', "not a class name"),
        ('[{"text": ["a", "b"]}]', "row 1 is a list"),
        ('{"train": [{"text": "a"}], "test": [{"text": "b"}]}', '"train", "test"'),
        ("[1, 2]", "row 1 holds no object"),
        ("[]", "no rows"),
        ('[{"text": "a"},\n\n{"text": “é”}]', "line 3 is not valid, near"),
        ('{"text": "a"}\n{"text": "cut', "line 2 is not valid"),
        pytest.param(f'[{{"text": "a", "n": {"1" * 5000}}}]', "too long a number", id="digits"),
        ('[{"text": "a", "n": 1e9999999999999999999999}]', "too long a number"),
    ],
)
def test_bad_json_is_refused_with_its_place(saved, content, message):
    with pytest.raises(InputError, match=message):
        read(saved("a.json", content), task="single_label")
