import gzip
import zipfile
from datetime import datetime

import openpyxl
import pytest

from alkit._contracts.errors import InputError
from alkit._io import Record, read, scan

PAIRS = [
    ("Where is my card, please?", "card"),
    ("The café was closed again", "NA"),
    ("I want my money back", "007"),
    ("My card has not arrived", "card"),
]
BODY = (
    '"Where is my card, please?",card\n'
    "The café was closed again,NA\n"
    "I want my money back,007\n"
    "My card has not arrived,card\n"
)
CSV = "text,label\n" + BODY


def separated(separator):
    return "".join(f"{text}{separator}{label}\n" for text, label in [("text", "label"), *PAIRS])


def pairs(records):
    return [(record.text, record.label) for record in records]


SAVED_AS = {
    "plain.csv": CSV,
    "windows.csv": CSV.replace("\n", "\r\n").encode("cp1252"),
    "old-mac.csv": CSV.replace("\n", "\r"),
    "marked.csv": CSV.encode("utf-8-sig"),
    "excel-unicode.txt": separated("\t").encode("utf-16"),
    "unmarked.tsv": separated("\t").encode("utf-16-le"),
    "semicolons.csv": separated(";"),
    "bars.csv": separated("|"),
    "declared.csv": "sep=~\n" + separated("~"),
    "titled.csv": "March report,\nExported by,Ada\n,\n" + CSV,
    "gaps.csv": CSV.replace("NA\n", "NA\n\n,\n  \n") + ",\n",
    "padded.csv": CSV.replace(",card", ", card ").replace("text,label", " TEXT , Label "),
    "joined.csv": CSV.replace("NA\n", "NA\ntext,label\n"),
    "other-names.csv": "Message,Category\n" + BODY,
    "unknown-names.csv": "Anliegen,Art\n" + BODY,
    "numbered-by-pandas.csv": "0,1\n" + BODY,
    "headerless.csv": BODY,
    "headerless-titled.csv": "# Exported today\n" + BODY,
    "headerless.txt": BODY,
    "table.txt": CSV,
    "table.xlsx": CSV,
    "packed.csv.gz": gzip.compress(CSV.encode()),
    "packed-in-secret.csv": gzip.compress(CSV.encode()),
}


@pytest.mark.parametrize("name", SAVED_AS)
def test_the_way_a_table_was_saved_makes_no_difference(saved, name):
    assert pairs(read(saved(name, SAVED_AS[name]))) == PAIRS


@pytest.mark.parametrize(
    ("text", "encoding"),
    [("Где моя карта, я жду её уже неделю", "cp1251"), ("カードがまだ届いていません", "cp932")],
)
def test_an_old_encoding_is_found_even_after_a_long_ascii_start(saved, text, encoding):
    content = "text;label\n" + f"{'plain words ' * 40};a\n" * 2500 + f"{text};b\n" * 5
    assert read(saved("a.csv", content.encode(encoding)))[-1].text == text


@pytest.mark.parametrize("text", ["Café", "It’s late", "naïve résumé", "I paid €20"])
def test_a_few_accents_are_read_as_western(saved, text):
    assert read(saved("a.csv", f"text,label\n{text},a\n".encode("cp1252")))[0].text == text


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8"])
@pytest.mark.parametrize("before", [0, 30_000])
def test_a_lone_apostrophe_is_read_wherever_it_comes(saved, encoding, before):
    content = "text,label\n" + "My card has not arrived,card\n" * before + "It doesn’t work,app\n"
    assert read(saved("a.csv", content.encode(encoding)))[-1].text == "It doesn’t work"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-be", "utf-32", "gbk", "cp932"])
@pytest.mark.parametrize("shift", range(3))
def test_a_sample_that_ends_inside_a_character_does_no_harm(saved, encoding, shift):
    text = "カードがまだ届いていません" if encoding == "cp932" else "我的卡还没有到，请帮我查一下"
    content = f"text,label\n{'a' * shift}b,a\n" + f"{text},a\n" * 6000
    assert read(saved("a.csv", content.encode(encoding)))[-1].text == text


@pytest.mark.parametrize(
    "text", ["plain", "BMW für alle", "a\x00", "\x1b[32ma\x1b[0m", '<meta charset="koi8-r">é']
)
def test_utf8_is_never_taken_for_anything_else(saved, text):
    records = read(saved("a.txt", text))
    assert (records[0].text, records.notes[0]) == (text, "Read as one text a line.")


def test_one_damaged_byte_does_not_garble_a_utf8_file(saved):
    content = "text\nГде моя карта\n".encode() + b"broken \xff here\n"
    with pytest.raises(InputError, match=r"mixes encodings.*broken"):
        read(saved("a.csv", content))


def test_records_are_a_sequence_with_other_columns_and_notes(saved):
    records = read(saved("a.csv", "id,Body,city,class\n007,Hello there,Cork,x\n8,,Bray,\n"))
    assert list(records) == [
        Record("Hello there", "x", {"id": "007", "city": "Cork"}),
        Record("", None, {"id": "8", "city": "Bray"}),
    ]
    assert (len(records), records[-1].text, len(records[:1])) == (2, "", 1)
    assert records.notes == [
        "Read as a table separated by commas.",
        'The text is in "Body".',
        'The label is in "class".',
    ]


def test_huge_cells_and_quoted_line_breaks_are_whole(saved):
    long = "word " * 100_000 + "end"
    records = read(saved("a.csv", f'text,label\n"one\r\n""two""",a\n{long},b\n'))
    assert pairs(records) == [('one\r\n"two"', "a"), (long, "b")]


def test_a_text_may_begin_with_a_quotation_mark_in_an_unquoted_file(saved):
    rows = [('"Jaws" is great', "a"), ('"never closed', "b"), ("plain", "a")]
    content = "text\tlabel\n" + "".join(f"{text}\t{label}\n" for text, label in rows)
    assert pairs(read(saved("a.tsv", content))) == rows


def test_one_column_keeps_its_unquoted_commas(saved):
    records = read(saved("a.csv", 'text\nHello, you there\n"Yes, I am"\nGood\n'))
    assert [record.text for record in records] == ["Hello, you there", "Yes, I am", "Good"]


def test_a_label_that_is_a_usual_column_name_does_not_make_a_header(saved):
    content = "question,How do I pay?\ncomment,That was very quick\nquestion,Where is it now?\n"
    assert [r.label for r in read(saved("a.csv", content))] == ["question", "comment", "question"]


def test_columns_are_named_in_any_case_or_numbered(saved):
    path = saved("a.csv", "Left,Right,Kind\none two three,four five six,x\n")
    assert pairs(read(path, text="right", label="KIND")) == [("four five six", "x")]
    assert pairs(read(path, text=1, label="3")) == [("one two three", "x")]


def test_a_column_that_only_looks_like_labels_is_offered_and_not_taken(saved):
    records = read(saved("a.csv", "text,city\na b c,Cork\nd e f,Bray\ng h i,Cork\n"))
    assert {record.label for record in records} == {None}
    assert 'If "city" holds labels' in records.notes[-1]


@pytest.mark.parametrize("header", ["alkit_id,text,label,suggestion", "alkit_id,text,x,suggestion"])
def test_a_suggestion_is_never_the_label(saved, header):
    records = read(saved("a.csv", f"{header}\n1,a b c,,food\n2.0,d e f,,food\n"))
    assert [(record.item_id, record.label) for record in records] == [(1, None), (2, None)]


def test_labels_that_look_the_same_are_one_and_near_misses_are_noted(saved):
    records = read(saved("a.csv", "text,label\na,caf\u00e9\nb,cafe\u0301\nc,Caf\u00e9\n"))
    assert [record.label for record in records] == ["café", "café", "Café"]
    assert records.notes[-1] == '"café" and "Café" are read as different labels.'


def test_without_labels_nothing_is_ambiguous_and_every_column_is_kept(saved):
    path = saved("a.csv", "text,topic,intent\nhello,a,b\n")
    expected = [Record("hello", None, {"topic": "a", "intent": "b"})]
    assert list(scan(path, labels=False)) == list(read(path, label="none")) == expected


def test_scan_gives_rows_before_it_reaches_a_bad_one(saved):
    rows = iter(scan(saved("a.csv", "text,label\n" + "fine,a\n" * 600 + "one,too,many\n")))
    assert next(rows).text == "fine"
    with pytest.raises(InputError, match=r"a\.csv: line 602 has 3 cells"):
        list(rows)


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("", {}, "it is empty"),
        ("en,fr\none two three,un deux trois\n", {}, "the text could be in"),
        ("text,topic,intent\nhello,a,b\n", {}, 'could be in "topic" or "intent"'),
        ("id,label\n1,a\n2,b\n", {}, "no column holds text"),
        (CSV, {"text": "txet"}, 'Did you mean "text"'),
        (CSV, {"label": 3}, "number from 1 to 2"),
        (CSV, {"text": 1, "label": 1}, "both the text and the label"),
        (CSV + '"cut short,a\nmore,b\n', {}, "quotes on line 6"),
        (
            'text,label\nhello,"[""a"", ""b""]"\n',
            {"task": "single_label"},
            r"line 2 has several labels \(a, b\)",
        ),
        ("alkit_id,text\nseven,hello\n", {}, "not a whole number"),
        (b"%PDF-1.7", {}, "it is a PDF"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 4, {}, "not text"),
        (gzip.compress(CSV.encode())[:-12], {}, "cannot be unpacked"),
        (b"PK\x03\x04 cut short", {}, "cannot be unpacked"),
        (b"PAR1\x15 cut short", {}, "Parquet file is damaged"),
    ],
)
def test_a_bad_table_is_refused_with_its_cause(saved, content, options, message):
    with pytest.raises(InputError, match=message):
        read(saved("a.csv", content), **options)


def test_a_missing_file_is_refused_at_the_call(tmp_path):
    with pytest.raises(InputError, match="no such file"):
        scan(tmp_path / "absent.csv")


def test_a_workbook_is_read_as_its_author_sees_it(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Quarterly figures"])
    sheet = book.create_sheet("Data")
    sheet.append(["Tickets"])
    sheet.append([])
    sheet.append(["Text", "Label", "When"])
    sheet.append([" one_x000D_\ntwo ", 7, datetime(2024, 3, 1)])
    sheet.append(["'=quoted", 2.0, None])
    sheet["B4"].number_format = "000"
    book.save(tmp_path / "a.xlsx")
    records = read(tmp_path / "a.xlsx")
    assert list(records) == [
        Record("one\r\ntwo", "007", {"When": "2024-03-01"}),
        Record("'=quoted", "2", {"When": ""}),
    ]
    assert 'Sheets not read: "Sheet".' in records.notes


def test_a_formula_gives_its_saved_value_or_else_itself(tmp_path):
    book = openpyxl.Workbook()
    for row in (["text", "label"], ["=) thanks", "a"], [], ["=1+1", "=T(0)"], ["=SUM(A1)", "b"]):
        book.active.append(row)
    book.save(tmp_path / "script.xlsx")
    with (
        zipfile.ZipFile(tmp_path / "script.xlsx") as old,
        zipfile.ZipFile(tmp_path / "t.xlsx", "w") as new,
    ):
        for name in old.namelist():
            part = old.read(name).replace(b"<f>1+1</f>", b"<f>1+1</f><v>2</v>")
            new.writestr(name, part.replace(b"><f>T(0)</f>", b' t="str"><f>T(0)</f>'))
    rows = [(row.text, row.label) for row in read(tmp_path / "t.xlsx")]
    assert rows == [("=) thanks", "a"), ("2", None), ("=SUM(A1)", "b")]
