"""Small files shaped as other programs write them. The texts are model-written."""

import json
from decimal import Decimal

import pytest

from alkit._contracts.errors import InputError
from alkit._io import read
from alkit._io.class_list import read_classes

A, B, C = "The boiler is loud at night", "My rent was taken twice", "The lift is stuck again"
PAIR = [(A, "x"), (B, "y")]
USER = {"user_id": "u", "status": "submitted"}


def rows_of(path, **options):
    return [(record.text, record.label) for record in read(path, **options)]


def annotated(text, *values):
    results = [{"from_name": next(iter(value)), "value": value} for value in values]
    return {"data": {"text": text}, "annotations": [{"result": results}]}


def issue(summary, description, kind):
    fields = {"summary": summary, "description": description, "issuetype": {"name": kind}}
    return {"id": "1", "key": "H-1", "fields": fields}


FILES = {
    "markdown.md": (f"| text | label |\n|:--|---|\n| {A} | x |\n| {B} | y |\n", PAIR),
    "psql.txt": (f" text | label\n------+------\n {A} | x\n {B} | y\n(2 rows)\n", PAIR),
    "sql_server.csv": (f"text,label\n{A},x\n{B},y\n\n(2 rows affected)\n", PAIR),
    "spark.csv": (
        'text,label\n"It says \\"no\\", twice",x\n"A \\"b\\"\nc \\"d\\"",y\n"C:\\",x\n',
        [('It says "no", twice', "x"), ('A "b"\nc "d"', "y"), ("C:\\", "x")],
    ),
    "last_separator.csv": (f'"text","label"\n"{A}","x",\n"{B}","y",\n', PAIR),
    "r_unlabeled.csv": (f'"text","label"\n"1","{A}",NA\n"2","{B}",NA\n', [(A, None), (B, None)]),
    "decimal_comma.csv": (f"text;label\n{A};1,0\n{B};2,0\n{C};\n", [(A, "1"), (B, "2"), (C, None)]),
    "form_with_times.csv": (
        f"Timestamp,Tell us what is wrong\n2025/01/02 9:00:00 AM GMT,{A}\n1/3/2025 10:00,{B}\n",
        [(A, None), (B, None)],
    ),
    "form_with_choices.csv": (
        f"What is it about?,Tell us what is wrong\nx,{A}\ny,{B}\nx,{C}\n",
        [*PAIR, (C, "x")],
    ),
    "comma.jsonl": (f'{{"text": "{A}", "label": ["x",],}}\n{{"text": "{B}", "label": "y"}}', PAIR),
    "github.jsonl": (
        [{"body": A, "labels": [{"id": 1, "name": "x"}]}, {"body": B, "labels": {"name": "y"}}],
        PAIR,
    ),
    "nested_choices.jsonl": (
        [annotated(A, {"choices": [["x", "y"]]}, {"rating": 5})],
        [(A, "x / y")],
    ),
    "rating.jsonl": ([annotated(A, {"rating": 4})], [(A, 4)]),
    "rating_without_its_choice.jsonl": (
        [annotated(A, {"choices": ["x"]}, {"rating": 5}), annotated(B, {"rating": 1})],
        [(A, "x"), (B, None)],
    ),
    "ids_and_a_last_separator.csv": (f'"id","text","label"\n1,"{A}","x",\n2,"{B}","y",\n', PAIR),
    "jira_with_a_topic.csv": (f"Key,Summary,Issue Type,topic\nH-1,{A},Bug,x\n", [(A, "x")]),
    "argilla_feedback.jsonl": (
        [
            {"text": text, "q": given, "q-suggestion": "y", "q-suggestion-metadata": {}}
            for text, given in ((A, [USER | {"value": "x"}]), (B, []))
        ],
        [(A, "x"), (B, None)],
    ),
    "jira_sheet.csv": (
        f"Key,Summary,Issue Type,Description\nH-1,Noise,Bug,{A}\n",
        [(f"Noise\n\n{A}", "Bug")],
    ),
    "jira.json": (
        json.dumps({"issues": [issue("Noise", A, "Bug"), issue("Rent", None, "Task")]}),
        [(f"Noise\n\n{A}", "Bug"), ("Rent", "Task")],
    ),
}


@pytest.mark.parametrize("name", FILES)
def test_a_file_gives_its_rows(saved, name):
    content, expected = FILES[name]
    assert rows_of(saved(name, content)) == expected


RECORDS = {
    "books.ris": f"TY  - CHAP\nCT  - Damp\nAB  - {A}\nER  - \nTY  - BOOK\nBT  - Noise\nER  - \n",
    "pmc.txt": f"PMC - PMC1\nTI  - Damp\nAB  - {A}\n\nPMC - PMC2\nPMID- 2\nTI  - Noise\n",
    "eric.nbib": f"OWN - ERIC\nTI  - Damp\nAB  - {A}\n\nOWN - ERIC\nTI  - Noise\n",
    "wos.txt": f"PT J\nZ2 Someone\nTI Damp\nAB {A}\nER\n\nPT J\nTI Noise\nER\nEF",
    "wos.csv": f"My search\n\nPT;AU;TI;AB\nJ;Ann;Damp;{A};\nJ;Bo;Noise;;\n",
    "scopus.csv": f"Titles,Abstract,EID\nDamp,{A},1\nNoise,[No abstract available],2\n",
    "tags.csv": f"TI,AB\nDamp,{A}\nNoise,\n",
    "spanish.csv": f"Título,Resumen\nDamp,{A}\nNoise,\n",
    "with_topics.csv": f"Title,Abstract,Tags\nDamp,{A},Ongoing study\nNoise,,\n",
}


@pytest.mark.parametrize("name", RECORDS)
def test_records_keep_their_titles_and_abstracts(saved, name):
    rows = rows_of(saved(name, RECORDS[name]), task="screening")
    assert rows == [(f"Damp\n\n{A}", None), ("Noise", None)]


def test_a_table_of_records_says_which_part_it_lacks(saved):
    notes = read(saved("a.csv", f"Naslov,Abstract\nDamp,{A}\n"), task="screening").notes
    assert "No column is known to hold titles. If one does, name both with --text." in notes


def test_csl_json_gives_authors_and_a_year(saved):
    record = {"title": A, "author": [{"given": "B", "family": "A"}], "issued": {"raw": "2020"}}
    [found] = read(saved("a.json", json.dumps([record])), task="screening")
    assert (found.fields["authors"], found.fields["year"]) == (["A, B"], "2020")


@pytest.mark.parametrize(
    ("cell", "label"),
    [("Exclude - wrong age", "irrelevant"), ("n/a", None), ("\uff11", "relevant")],
)
def test_a_decision_is_read_as_typed(saved, cell, label):
    path = saved("a.csv", f"title,included\n{A},{cell}\n")
    assert rows_of(path, task="screening") == [(A, label)]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "version https://git-lfs.github.com/spec/v1\nsize 5\n", "git lfs pull"),
        ("a.bib", "@article{a,\n title={Damp}\n}\n", "BibTeX"),
        ("a.csv", f'text,labels\n{A},"[1, 0, 0]"\n{B},"[0, 1, 1]"\n', "lists of ones and zeros"),
        ("a.csv", f"text,tag 1,tag 2\n{A},a,\n{B},a,b\n{C},b,\n", '"tag 1" or "tag 2". Name each'),
    ],
)
def test_what_would_be_misread_is_refused(saved, name, content, cause):
    with pytest.raises(InputError, match=cause):
        read(saved(name, content), task="multi_label")


def test_a_folder_from_spark_is_not_one_blank_document(saved):
    saved("out/part-0.parquet", b"PAR1")
    with pytest.raises(InputError, match="name that file"):
        read(saved("out/_SUCCESS", "").parent)


def labels_of(saved, cells, **options):
    path = saved("a.jsonl", [{"text": A, "labels": cell} for cell in cells])
    return [record.label for record in read(path, task="multi_label", **options)]


@pytest.mark.parametrize("form", ["@ @", "@ + @", "@/@", "@ and @", "@;#@", "<@><@>", "{@,@}"])
def test_classes_may_be_joined_in_other_ways(saved, form):
    pairs = [["heat", "rent"], ["rent", "lift"]]
    cells = [form.replace("@", a, 1).replace("@", b) for a, b in pairs]
    found = labels_of(saved, [*cells, "heat", "lift", "no class fits"])
    assert found == [*pairs, ["heat"], ["lift"], []]


@pytest.mark.parametrize(
    "names",
    [
        ["card", "fee", "card fee"],
        ["card", "fee", "card fee", "fee card", "lost card", "late fee"],
        ["Bills", "Bills / Late", "Bills / Wrong", "C++", "C", "R&D"],
    ],
)
def test_a_loose_mark_with_no_proof_is_part_of_a_name(saved, names):
    assert labels_of(saved, names) == [[name] for name in names]


def test_known_classes_are_proof(saved):
    assert labels_of(saved, ["card fee"], classes=["card", "fee"]) == [["card", "fee"]]


@pytest.mark.parametrize(("yes", "no"), [("Selected", "Not Selected"), ("VERDADERO", "FALSO")])
def test_ticks_may_be_in_other_words(saved, yes, no):
    path = saved("a.csv", f"text,x,y\n{A},{yes},{no}\n{B},{no},{yes}\n")
    assert rows_of(path, label=["x", "y"]) == PAIR


def test_parquet_from_a_database_or_from_pandas_keeps_its_classes(tmp_path):
    arrow, parquet = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")

    def labels(columns, **features):
        metadata = {"huggingface": json.dumps({"info": {"features": features}})}
        table = arrow.table({"complaint": [A, B, C]} | columns, metadata=metadata)
        parquet.write_table(table, tmp_path / "a.parquet")
        return [record.label for record in read(tmp_path / "a.parquet")]

    decimals = arrow.array(map(Decimal, "101"), arrow.decimal128(38, 10))
    assert labels({"label": decimals}) == ["1", "0", "1"]
    assert labels({"team": list("xyx"), "__index_level_0__": [5, 5, 9]}) == list("xyx")
    names = {"_type": "ClassLabel", "names": ["x", "y"]}
    assert labels({"label": [1.0, None, 0.0]}, label=names) == ["y", None, "x"]


def test_classes_in_json_may_end_in_a_comma(saved):
    assert read_classes(saved("a.json", '{"x": "a, }", "y": null,}')) == {"x": "a, }", "y": None}
