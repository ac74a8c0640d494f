"""Records from literature databases. Every title, abstract and name here is model-written."""

import csv
import io
import json
import os
import random
from pathlib import Path

import pytest
import rispy

from alkit._contracts.errors import InputError
from alkit._io import read, write

TITLE, ABSTRACT = "Tea and memory in older adults", "We gave tea to ninety people. Recall rose."
TEXTS = [f"{TITLE}\n\n{ABSTRACT}", "A note on kettles"]
RIS = f"""TY  - JOUR
TI  - {TITLE}
AU  - Ames, A.
AU  - Bell, B.
AB  - {ABSTRACT}
PY  - 2019
DO  - 10.5555/tea
ER  - \n
TY  - JOUR
TI  - A note on kettles
ER  - \n"""
PUBMED = f"""PMID- 1
DP  - 2019 Mar
TI  - {TITLE}
LID - S01 [pii]
LID - 10.5555/tea [doi]
AB  - We gave tea to ninety
      people. Recall rose.
FAU - Ames, A.
AD  - First
      place.
FAU - Bell, B.
AD  - Second place.

PMID- 2
BTI - A note on kettles
"""
WOS = f"""FN Clarivate Analytics Web of Science
VR 1.0
PT J
AU Ames, A.
   Bell, B.
TI Tea and memory in
   older adults
AB {ABSTRACT}
PY 2019
DI 10.5555/tea
ER

PT J
TI A note on kettles
ER

EF"""
WOS_TABS = (
    "PT\tAU\tTI\tID\tAB\tPY\tDI\r\n"
    f"J\tAmes, A.; Bell, B.\t{TITLE}\t\t{ABSTRACT}\t2019\t10.5555/tea\t\r\n"
    "J\t\tA note on kettles\t\t\t\t\t\r\n"
)
SCOPUS = (
    "Authors,Title,Year,Source title,DOI,Abstract,Document Type,EID\n"
    f'"Ames, A.; Bell, B.",{TITLE},2019,Teas,10.5555/tea,{ABSTRACT},Article,2-s2.0-1\n'
    "[No author name available],A note on kettles,,Teas,,[No abstract available],Article,2-s2.0-2\n"
)
EMBASE = (
    '"SEARCH QUERY","tea AND memory"\n\n"-------"\n\n'
    '"Title","Original Title","Author Names","Source","Abstract","Emtree Medical Index Terms",DOI\n'
    f'"{TITLE}","","Ames, A.; Bell, B.","Teas (2019) 4:2","{ABSTRACT}","tea, human",10.5555/tea\n'
    '"A note on kettles","","","Teas","","tea, human",\n'
)
EMBASE_BY_ROW = (
    f'"TITLE","{TITLE}"\n"AUTHOR NAMES","Ames, A.","Bell, B."\n"PUBLICATION YEAR","2019"\n'
    f'"ABSTRACT","{ABSTRACT}"\n"DOI","10.5555/tea"\n\n"TITLE","A note on kettles"\n'
)
FILES = {
    "plain.ris": RIS,
    "misnamed.csv": RIS,
    "old_tags.txt": RIS.replace("TI ", "T1 ").replace("AB ", "N2 ").replace("AU ", "A1 "),
    "dated.ris": RIS.replace("PY  - 2019", "Y1  - 2019/03//"),
    "linked.ris": RIS.replace("- 10.5555", "- https://doi.org/10.5555"),
    "one_space.ris": RIS.replace("  - ", " - "),
    "dashes.ris": RIS.replace("AB  -", "AB  \u2013"),
    "wrapped.ris": RIS.replace("ninety ", "ninety\n").replace("memory ", "memory\n      "),
    "endnote.txt": RIS.replace("AU  - Bell", "Bell"),
    "ovid.ris": "1.\n" + RIS.replace("ER  - \n\n", "ER  -\nNL  - Teas\n\nLink to it: x\n\n2.\n"),
    "no_ends.ris": RIS.replace("ER  - \n", ""),
    "joined.ris": RIS.replace("\nTY", "\n\ufeffTY"),
    "type_second.ris": RIS.replace("TY  - JOUR", "ID  - 7\nTY  - JOUR"),
    "placeholder.ris": RIS.replace("kettles\n", "kettles\nAB  - No abstract available.\n"),
    "shelf_mark.ris": RIS.replace("ER  -", "LB  - box 4\nER  -"),
    "pubmed.nbib": PUBMED,
    "savedrecs.txt": WOS,
    "joined.txt": WOS.replace("\nPT J\nTI", "\nEF\ufeffFN Web of Science\nVR 1.0\nPT J\nTI"),
    "tabs.txt": WOS_TABS,
    "tabs_resaved.txt": WOS_TABS.replace("Ames, A.; Bell, B.", '"Ames, A.; Bell, B."'),
    "scopus.csv": SCOPUS,
    "embase.csv": EMBASE,
    "embase_by_row.csv": EMBASE_BY_ROW,
}


@pytest.mark.parametrize("saving", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("name", FILES)
def test_every_format_gives_the_same_records(saved, name, saving):
    content = (
        FILES[name] if saving == "utf-8" else FILES[name].replace("\r", "").replace("\n", "\r\n")
    )
    first, second = records = read(saved(name, content.encode(saving)))
    assert [(record.text, record.label) for record in records] == [(t, None) for t in TEXTS]
    common = ("title", "abstract", "authors", "year", "doi")
    expected = [TITLE, ABSTRACT, ["Ames, A.", "Bell, B."], "2019", "10.5555/tea"]
    assert [first.fields[field] for field in common] == expected
    assert [second.fields[field] for field in common] == ["A note on kettles", "", [], "", ""]


def test_repeated_wrapped_and_unknown_fields_are_kept(saved):
    assert read(saved("a.nbib", PUBMED))[0].fields["author_address"] == [
        "First place.",
        "Second place.",
    ]
    more = "SN  - 1\nSN  - 2\nZZ  - odd\nKW  - tea\nmilk\nPY"
    fields = read(saved("a.ris", RIS.replace("PY", more)))[0].fields
    assert [fields[name] for name in ("issn", "ris_ZZ", "keywords")] == [
        ["1", "2"],
        "odd",
        ["tea", "milk"],
    ]


def test_quotation_marks_in_web_of_science_s_table_swallow_no_record(saved):
    content = WOS_TABS.replace(ABSTRACT, '"Open').replace("kettles", 'kettles of 12"')
    texts = [record.text for record in read(saved("savedrecs.txt", content))]
    assert texts == [f'{TITLE}\n\n"Open', 'A note on kettles of 12"']


def test_asreview_s_notes_are_labels_however_late_the_first_comes(saved):
    notes = ["ASReview_not_seen"] * 600 + ["<p>ASReview_irrelevant</p>", "ASReview_relevant"]
    content = "".join(f"TY  - JOUR\nTI  - A\nN1  - {n}\nN1  - mine\nER  - \n" for n in notes)
    records = read(saved("out.ris", content))
    assert [record.label for record in records] == [None] * 600 + ["irrelevant", "relevant"]
    assert records[-1].fields["notes"] == ["mine"]


def test_for_screening_labels_become_decisions(saved):
    cells = ["1", "0.0", "Include", "excluded", "Not relevant", "yes", "-1", "maybe", ""]
    path = saved("a.csv", "title,included\n" + "".join(f"{TITLE},{cell}\n" for cell in cells))
    labels = [(record.label or "-")[0] for record in read(path, task="screening")]
    assert "".join(labels) == "ririir---"
    with pytest.raises(InputError, match="the label at line 2, 'x', is no decision"):
        read(saved("b.csv", f"title,label\n{TITLE},x\n"), task="screening")


def test_a_file_that_was_cut_off_is_pointed_out(saved):
    records = read(saved("cut.ris", RIS.removesuffix("ER  - \n")))
    assert len(records) == 2
    assert any("line 10" in note and "cut off" in note for note in records.notes)


def test_texts_that_look_a_little_like_tags_stay_texts(saved):
    lines = ["TY - thanks a lot", "OK - fine by me", "PT J is my trainer"]
    assert [record.text for record in read(saved("chat.txt", "\n".join(lines)))] == lines


def test_a_plain_table_is_one_of_records_only_for_screening(saved):
    path = saved("a.csv", f"title,abstract,type\n{TITLE},{ABSTRACT},a\nA note on kettles,NA,a\n")
    records = read(path, task="screening")
    assert [(record.text, record.label) for record in records] == [(t, None) for t in TEXTS]
    [odd] = read([{"title": TITLE, "year": "in press", "doi": "doi:10.5555/a"}], task="screening")
    assert [odd.fields[name] for name in ("year", "original_year", "doi")] == [
        "",
        "in press",
        "10.5555/a",
    ]
    with pytest.raises(InputError, match=r"no titles or abstracts.*Export the records again"):
        read(saved("b.csv", "doi,authors\n10.5555/a,Ames and the others\n"), task="screening")


@pytest.mark.parametrize("name", FILES)
def test_written_ris_keeps_every_value(saved, tmp_path, name):
    records = read(saved(name, FILES[name]))
    write(out := tmp_path / "out.ris", [r.fields | {"label": "relevant"} for r in records])
    assert [(record.text, record.label) for record in read(out)] == [(t, "relevant") for t in TEXTS]
    assert rispy.load(out)[0]["authors"] == ["Ames, A.", "Bell, B."]
    for record, written in zip(records, out.read_text().split("ER  - "), strict=False):
        for value in record.fields.values():
            assert all(part in written for part in (value if isinstance(value, list) else [value]))


def test_no_text_can_pose_as_a_tag_in_written_ris(tmp_path):
    rng, pieces = random.Random(0), ["\n", "\r", "\u2028", "ER  - ", "TY  - JOUR", "tea", " ", "é"]
    titles = ["a" + "".join(rng.choices(pieces, k=8)) + "z" for _ in range(100)]
    write(out := tmp_path / "out.ris", [{"title": t, t: t, "ris_ER": "x"} for t in titles])
    assert [record.text.split() for record in read(out)] == [title.split() for title in titles]


@pytest.fixture
def shared():
    folder = Path(os.environ.get("ALKIT_DATA", "")).parent
    if "ALKIT_DATA" not in os.environ or not (folder / "formats").is_dir():
        pytest.skip("needs the sample files beside ALKIT_DATA")
    return folder


@pytest.mark.parametrize(
    "name",
    [
        *("embase.ris", "ovid_psycinfo.ris", "proquest.ris", "pubmed_endnote.txt"),
        *("pubmed_zotero.ris", "rayyan_ris.txt", "web_of_science.txt"),
    ],
)
def test_real_ris_files_lose_no_record_and_no_line(shared, tmp_path, name):
    lines = (path := shared / "formats" / name).read_text("utf-8-sig").splitlines()
    records = read(path)
    titles = [line[6:].strip() for line in lines if line.startswith(("TI  - ", "T1  - "))]
    assert [record.fields["title"] for record in records] == titles
    assert all(record.fields["year"] and record.label is None for record in records)
    write(out := tmp_path / "out.ris", [record.fields for record in records])
    written = out.read_text("utf-8")
    assert [line for line in lines if line[2:6] == "  - " and line[6:].strip() not in written] == []


def test_a_real_embase_table(shared):
    path = shared / "formats" / "embase.csv"
    rows = list(csv.DictReader(io.StringIO(path.read_text("utf-8"))))
    records = read(path)
    assert [r.text for r in records] == [f"{r['Title']}\n\n{r['Abstract']}".strip() for r in rows]
    assert [records[0].fields[name] for name in ("authors", "year")] == [
        ["Liu R.", "Adler D.G."],
        "2014",
    ]


@pytest.mark.parametrize(
    "name", ["scopus.csv", "embase.csv", "references.ris", "pubmed.nbib", "savedrecs.txt"]
)
def test_the_sample_exports(shared, name):
    cases = json.loads((shared / "cases" / "cases.json").read_text("utf-8"))
    [rows] = [case["rows"] for case in cases if case["file"] == name]
    assert [[record.text, record.label] for record in read(shared / "cases" / name)] == rows
