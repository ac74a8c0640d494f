"""Tables as other programs write them."""

import csv
import io
import json
import subprocess
import sys
import zipfile

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from alkit._contracts.errors import InputError
from alkit._io import read

SAID = [("The lift was out of order", "Bad"), ("Kind staff at the desk", "Good")] * 2


def pairs(records):
    return [(record.text, record.label) for record in records]


@pytest.fixture(params=["csv", "utf-16", "xlsx", "pandas"])
def table(request, saved, tmp_path):
    def save(rows):
        if request.param == "xlsx":
            book = openpyxl.Workbook()
            for row in rows:
                book.active.append(row)
            book.save(tmp_path / "a.xlsx")
            return tmp_path / "a.xlsx"
        out = io.StringIO()
        if request.param == "utf-16":
            csv.writer(out, delimiter="\t").writerows(rows)
            return saved("a.tsv", out.getvalue().encode("utf-16"))
        csv.writer(out).writerows(rows)
        path = saved("a.csv", out.getvalue())
        return pd.read_csv(path) if request.param == "pandas" else path

    return save


NAMES = ["StartDate", "EndDate", "Finished", "ResponseId", "Q1", "Q2"]
QUESTIONS = ["Startdatum", "Enddatum", "Beendet", "Antwort-ID", "Your stay", "Feedback"]
IDS = [json.dumps({"ImportId": name}) for name in NAMES]
LEGACY = ["StartDate", "EndDate", "Finished", "ResponseID", *QUESTIONS[4:]]
QUALTRICS = {
    "three rows": [NAMES, QUESTIONS, IDS],
    "no ids": [NAMES, QUESTIONS],
    "no questions": [NAMES, IDS],
    "legacy": [["V8", "V9", "V10", "V1", "Q1", "Q2"], LEGACY, [i.replace('"', "'") for i in IDS]],
}


@pytest.mark.parametrize("kind", QUALTRICS)
def test_qualtrics_header_rows_are_no_texts(table, kind):
    rows = [["2025-03-01", "2025-03-02", n % 2, f"R_{n}", b, a] for n, (a, b) in enumerate(SAID)]
    data = table(QUALTRICS[kind] + rows)
    assert pairs(read(data)) == pairs(read(data, text="Q2", label="Q1")) == SAID
    if kind != "no questions":
        assert pairs(read(data, text="feedback", label="Your stay")) == SAID


def test_a_survey_whose_header_was_tidied_loses_no_response(table):
    rows = [["2025-03-01", "2025-03-02", 1, "R_abc", b, a] for a, b in SAID]
    assert pairs(read(table([NAMES, *rows]), text="Q2", label="Q1")) == SAID


def test_surveymonkey_s_questions_span_their_columns(table):
    data = table(
        [
            ["Respondent ID", "Collector ID", "Stay", "Used", "", "", "Why?"],
            [
                "",
                "",
                "Response",
                "Pool",
                "Gym, sauna",
                "Other (please specify)",
                "Open-Ended Response",
            ],
            [101, 7, "Bad", "Pool", "Gym, sauna", "", SAID[0][0]],
            [102, 7, "Good", "", "Gym, sauna", "The bar", SAID[1][0]],
        ]
    )
    assert pairs(read(data, text="Why?", label="Stay")) == SAID[:2]
    used = read(data, text="Why?", label="Used", id="Respondent ID")
    assert [(r.id, r.label) for r in used] == [
        ("101", ["Pool", "Gym, sauna"]),
        ("102", ["Gym, sauna"]),
    ]
    assert used[1].fields["Used - Other (please specify)"] == "The bar"


def test_jira_s_repeated_columns_are_one_field(table):
    data = table(
        [
            ["Summary", "Issue key", "Issue Type", "Labels", "Labels", "Description"],
            ["Slow page", "A-1", "Bug", "web", "speed", "It takes a minute"],
            ["New logo", "A-2", "Task", "", "", ""],
        ]
    )
    assert pairs(read(data)) == [("Slow page\n\nIt takes a minute", "Bug"), ("New logo", "Task")]
    for options in ({"label": "labels"}, {"task": "multi_label"}):
        assert [record.label for record in read(data, **options)] == [["web", "speed"], None]


FROM_R = {
    "write.csv": '"","text","label"\n"1","a ""b"", c","NA"\n"2","d",NA\n"3",NA,"EU"\n',
    "write.csv2": '"text";"n";"label"\r\n"a ""b"", c";1,5;"NA"\r\n"d";NA;NA\r\nNA;2;"EU"\r\n',
    "write.table": '"text" "label"\n"1" "a \\"b\\", c" "NA"\n"2" "d" NA\n"3" NA "EU"\n',
    "with tabs": '"text"\t"label"\n"1"\t"a ""b"", c"\t"NA"\n"2"\t"d"\tNA\n"3"\tNA\t"EU"\n',
    "readr": 'text,label\n"a ""b"", c","NA"\nd,NA\nNA,EU\n',
    "our batch": '"alkit_id","text","label"\n1,"a ""b"", c","NA"\n2,"d",NA\n3,NA,"EU"\n',
}


@pytest.mark.parametrize("writer", FROM_R)
def test_r_s_bare_na_is_no_value(saved, writer):
    assert pairs(read(saved("a.csv", FROM_R[writer]))) == [
        ('a "b", c', "NA"),
        ("d", None),
        ("", "EU"),
    ]


@pytest.mark.parametrize(
    ("content", "labels"),
    [
        ("text,label,stars\na,EU,NA\nb,NA,3\n", ["EU", "NA"]),
        ('text,label\n"a, b",EU\nc,NA\n', ["EU", "NA"]),
        ('text,label\n"a, b",EU\n"c, d",NA\n' + '"e, f",NA\n' * 30, ["EU"] + ["NA"] * 31),
        ('"text","label"\n"a","EU"\n"b","NA"\n', ["EU", "NA"]),
    ],
)
def test_elsewhere_na_is_a_class_and_the_notes_say_so(saved, content, labels):
    records = read(saved("a.csv", content))
    assert [record.label for record in records] == labels
    assert '"NA" is read as a class' in records.notes[-1]


@pytest.mark.parametrize(("name", "separator"), [("a.tsv", "\t"), ("a.csv", ",")])
@pytest.mark.parametrize("text_first", [True, False])
def test_two_stray_quotes_swallow_no_rows(saved, name, separator, text_first):
    rows = [
        ('"Handle with care', "a"),
        ("A plain one", "b"),
        ('A screen of 27"', "a"),
        ("End", "b"),
    ]
    lines = [row if text_first else row[::-1] for row in [("text", "label"), *rows]]
    assert pairs(read(saved(name, "".join(separator.join(x) + "\n" for x in lines)))) == rows


def test_blank_and_short_rows_do_not_hide_stray_quotes(saved):
    path = saved("a.tsv", 'text\tlabel\n  \n"Open\ta\nno label\n\nshut"\tb\n')
    assert pairs(read(path)) == [('"Open', "a"), ("no label", None), ('shut"', "b")]


def test_a_file_that_never_quotes_keeps_every_quotation_mark(saved):
    rows = [('"Open', "a"), ('shut"', "b"), ('"Whole"', "a"), ("plain", "b"), ("more", "a")]
    content = "text\tlabel\n" + "".join(f"{text}\t{label}\n" for text, label in rows)
    assert pairs(read(saved("a.tsv", content))) == rows


@pytest.mark.parametrize("separator", ",\t")
def test_a_text_of_several_lines_is_still_one(saved, separator):
    text = f"Hello{separator} you\nthere{separator} and\n\nbye"
    path = saved("a.csv", f'text{separator}label\n"{text}"{separator}a\n'.replace("\t you", " you"))
    assert pairs(read(path)) == [(text.replace("\t you", " you"), "a")]


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("order", [1, -1])
def test_a_quoted_file_with_a_mark_may_have_no_header(saved, separator, order):
    rows = [*SAID[:2], ("No towels in the room", "Bad"), ("A very quiet night", "Good")]
    lines = "".join(separator.join(f'"{cell}"' for cell in row[::order]) + "\n" for row in rows)
    assert pairs(read(saved("a.csv", lines.encode("utf-8-sig")))) == rows


def test_parquet_from_hugging_face_gives_the_names_of_its_classes(tmp_path):
    names = {"_type": "ClassLabel", "names": ["a", "b", "a,b"]}
    features = {"label": names, "tags": {"_type": "List", "feature": names}}
    data = pa.table({"text": ["x", "y"], "label": [2, -1], "tags": [[0, 1], []]})
    metadata = {"huggingface": json.dumps({"info": {"features": features}})}
    pq.write_table(data.replace_schema_metadata(metadata), path := tmp_path / "a.parquet")
    assert [record.label for record in read(path)] == ["a,b", None]
    assert [record.label for record in read(path, label="tags")] == [["a", "b"], []]


def test_nanoseconds_need_no_pandas(tmp_path):
    at, ns = 1_700_000_000_123_456_789, pa.timestamp("ns")
    columns = {
        "text": ["x"],
        "at": pa.array([at], ns),
        "took": pa.array([1001], pa.duration("ns")),
        "clock": pa.array([1001], pa.time64("ns")),
        "log": pa.array([[{"at": at}]], pa.list_(pa.struct([("at", ns)]))),
    }
    pq.write_table(pa.table(columns), path := tmp_path / "a.parquet")
    code = (
        "import sys, alkit\n"
        "class Absent:\n"
        "    def find_spec(name, *_):\n"
        "        if name == 'pandas': raise ModuleNotFoundError(name)\n"
        "sys.meta_path.insert(0, Absent); print(alkit.read(sys.argv[1])[0].fields['log'])"
    )
    done = subprocess.run([sys.executable, "-c", code, path], capture_output=True, text=True)
    assert done.stdout == "[{'at': '2023-11-14T22:13:20.123456'}]\n", done.stderr


@pytest.mark.parametrize(
    ("name", "content", "named"),
    [
        (
            "a.yaml",
            "# Ours\nnlu:\n  # first\n  - synonym: box\n    examples: |\n    - crate\n",
            "Rasa",
        ),
        ("a.txt", 'version: "2.0"\nnlu:\n- intent: hi\n  examples: |\n    - hello\n', "Rasa"),
        ("a.md", "## intent:greet\n- hello\n- hi there\n", "Rasa"),
        ("a.json", '{\n "rasa_nlu_data": {"common_examples": []}}', "Rasa"),
        ("a.yml", 'version: "3.1"\nintents:\n  - greet\n', "Rasa"),
        ("a.yml", "- text: hello\n  label: a\n", "YAML"),
        ("a.js", 'window.YTD.like.part1 = [ {"like": {}} ]', "Twitter"),
        ("2013_01.js", "Grailbird.data.tweets_2013_01 = \n []", "Twitter"),
    ],
)
def test_files_that_would_be_nonsense_as_lines_are_refused_by_name(saved, name, content, named):
    with pytest.raises(InputError, match=f"it is .*{named}"):
        read(saved(name, content))


def test_a_table_may_quote_rasa(saved):
    path = saved("a.csv", 'text\n"Why does this fail?\nnlu:\n- intent: hi\n  examples: |"\n')
    assert len(read(path)) == 1


def test_the_advice_for_a_twitter_archive_works(saved, tmp_path):
    script = 'window.YTD.tweets.part0 = [{"tweet": {"id": "5", "full_text": "Tea &amp; cake"}}]'
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("data/tweets.js", script)
    for whole in (tmp_path / "a.zip", saved("twitter/data/tweets.js", script).parents[1]):
        with pytest.raises(InputError, match=r'Twitter archive.*before the first "\["'):
            read(whole)
    (tweet,) = read(saved("a.json", script[script.index("[") :]), id="id")
    assert (tweet.text, tweet.id) == ("Tea & cake", "5")
