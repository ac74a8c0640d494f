"""Every title, abstract and name here is model-written."""

import random

import pytest

import alkit
from tests.samples import review

TEA = "We gave green tea to ninety people for a month, and their recall of word lists rose."
SOIL = "Salt levels were measured across twelve orchards during two dry seasons."
PAPER = {"title": "Green tea and memory in older adults", "year": "2019", "abstract": TEA}
EDITORIAL = {"title": "Editorial", "year": "2019"}
AMES, BELL = {"authors": "Ames, Ann; Cole, C."}, {"authors": "Bell B."}
NO_ABSTRACT = {"abstract": ""}

SAME = {
    "a DOI however it is written": (
        PAPER | {"doi": "10.5555/Tea"},
        {"title": "Thé vert et mémoire", "year": "2020", "doi": "https://doi.org/10.5555/tea"},
    ),
    "case, accents, markup and punctuation": (
        PAPER,
        PAPER | {"title": "[GREEN-TEA & <i>mémory</i> in older adults]."},
    ),
    "Ovid's suffix": (PAPER, PAPER | {"title": PAPER["title"] + ". [References]."}),
    "one DOI only": (PAPER | {"doi": "10.5555/tea"}, PAPER),
    "no abstract in one": (PAPER, PAPER | NO_ABSTRACT),
    "a cut abstract": (PAPER, PAPER | {"abstract": TEA[:50] + "..."}),
    "names in another style": (PAPER | AMES | NO_ABSTRACT, PAPER | {"authors": "Ames A., Cole C."}),
    "no year, but one abstract": (PAPER, PAPER | {"year": ""}),
    "a short title by one author": ({"title": "Neck masses", "year": "2019"} | AMES,) * 2,
    "an editorial with one DOI": (EDITORIAL | {"doi": "10.5555/e"},) * 2,
    "an editorial on one page": (EDITORIAL | AMES | {"pages": "7-9"},) * 2,
    "a Chinese title": ({"title": "绿茶对老年人记忆力的影响研究", "year": "2019"},) * 2,
}
APART = {
    "identical editorials": (EDITORIAL, EDITORIAL),
    "one editor's editorials": (EDITORIAL | AMES, EDITORIAL | AMES),
    "editorials with their own abstracts": (
        EDITORIAL | {"abstract": TEA},
        EDITORIAL | {"abstract": SOIL},
    ),
    "editorials with one stock abstract": (
        EDITORIAL | {"abstract": TEA} | AMES,
        EDITORIAL | {"abstract": TEA} | BELL,
    ),
    "long stock titles": ({"title": "Reply to the letter to the editor", "year": "2019"},) * 2,
    "one text with two DOIs": (PAPER | {"doi": "10.5555/a"}, PAPER | {"doi": "10.5555/b"}),
    "one text in two years": (PAPER, PAPER | {"year": "2020"}),
    "one title by other authors": (PAPER | NO_ABSTRACT | AMES, PAPER | NO_ABSTRACT | BELL),
    "one title with other abstracts": (PAPER, PAPER | {"abstract": SOIL}),
    "two parts": (
        PAPER | {"title": "Tea and memory: part 1"},
        PAPER | {"title": "Tea and memory: part 2"},
    ),
    "a supplement's DOI": (
        PAPER | {"doi": "10.5555/supplement"},
        {"title": "Drip irrigation", "abstract": SOIL, "doi": "10.5555/supplement"},
    ),
}


@pytest.mark.parametrize("case", [*SAME, *APART])
def test_which_records_are_one_paper(new_review, case):
    pair = [dict(record) for record in (SAME | APART)[case]]
    for records in (pair, pair[::-1]):
        project = new_review(records)
        assert (project.status()["items"], project.status()["texts"]) == (2, 1 + (case in APART))
        assert len(project.screening.duplicates()[0]) == (case in SAME)
        assert project.add(records) == 0


def test_a_record_without_a_doi_does_not_join_two_that_differ_in_theirs(new_review):
    project = new_review([PAPER, PAPER | {"doi": "10.5555/a"}, PAPER | {"doi": "10.5555/b"}])
    assert [row["alkit_duplicate_of"] for row in sorted(project.records(), key=by_id)] == [
        None,
        1,
        None,
    ]


def by_id(row):
    return row["alkit_id"]


def test_shuffled_and_thinned_copies_find_their_own_papers(new_review):
    rng, papers = random.Random(0), review(80, 8)
    copies = [
        paper | {"title": paper["title"].upper(), rng.choice(["doi", "abstract", "authors"]): ""}
        for paper in papers
    ]
    rng.shuffle(rows := papers + copies)
    pairs, total = new_review(rows).screening.duplicates()
    assert total == 80
    assert all(p["kept"]["title"].lower() == p["duplicate"]["title"].lower() for p in pairs)
    assert all(pair["kept"]["abstract"] for pair in pairs)


def test_identical_texts_take_their_own_decisions_and_keep_them_through_an_export(new_review, run):
    project = new_review(["Editorial", "Editorial"])
    project.label(2, "relevant")
    run("export", project.path, "--out", "all.ris")
    project.add(alkit.read("all.ris"))
    assert (project.labels(), project.status()["items"]) == ({2: "relevant"}, 2)


@pytest.mark.parametrize("named", [1, 2])
def test_a_parted_record_is_read_next_and_the_decision_stays_with_the_one_read(new_review, named):
    project = new_review([PAPER, PAPER | {"title": PAPER["title"].upper()}, *review(50, 5)])
    project.label(1, "irrelevant")
    project.screening.part(named)
    assert project.labels() == {1: "irrelevant"}
    assert [item.id for item in project.query(1)] == [2]
    assert project.screening.duplicates() == ([], 0)
    with pytest.raises(alkit.AlkitError, match="has no duplicate"):
        project.screening.part(named)


def test_parting_gives_each_record_its_own_imported_label(new_review):
    project = new_review([PAPER | {"included": 1}, PAPER | NO_ABSTRACT | {"included": 0}])
    assert project.status()["conflicts"] == 1
    project.screening.part(2)
    assert (project.labels(), project.status()["conflicts"]) == (
        {1: "relevant", 2: "irrelevant"},
        0,
    )


def test_a_known_id_updates_its_record(new_review):
    project = new_review([])
    project.add([PAPER | NO_ABSTRACT | {"key": 1}, EDITORIAL | {"key": 2}], id="key")
    project.label(1, "relevant")
    assert project.add([PAPER | {"key": 1}, EDITORIAL | {"key": 2, "issue": 4}], id="key") == 0
    assert [(row["label"], row["abstract"]) for row in project.records()] == [
        ("relevant", TEA),
        (None, ""),
    ]
