import shutil

import pytest

from alkit._contracts.errors import InputError
from alkit._io import Record, read


@pytest.mark.parametrize(
    "texts",
    [
        ["Hello, where is it", "Hello, is it late", "Hi, I want a refund", "Hello, me again"],
        ["[URGENT] my card is gone", '"Quoted" and more', "{name} wrote this"],
        ["RE:invoice is late", "RE:order is wrong"],
        ["I sent you a", "text", "about that"],
    ],
)
def test_lines_of_prose_are_whole_texts(saved, texts):
    assert list(read(saved("a.txt", "\r\n".join(texts)))) == [Record(text) for text in texts]


def test_fasttext_labels_are_taken_from_either_end(saved):
    path = saved("a.txt", "__label__007 , one, two\nthree __label__b\nno label\n")
    assert list(read(path)) == [Record("one, two", "007"), Record("three", "b"), Record("no label")]


def test_several_fasttext_labels_are_refused(saved):
    with pytest.raises(InputError, match="line 2 has several labels"):
        read(saved("a.txt", "__label__a one\n__label__a __label__b two\n"), task="single_label")


def test_trec_gives_the_coarse_class_unless_asked_for_the_fine(saved):
    path = saved("a.label", "HUM:ind Who wrote this ?\n")
    assert list(read(path)) == [Record("Who wrote this ?", "HUM", {"fine": "HUM:ind"})]
    assert read(path, label="fine")[0].label == "HUM:ind"


@pytest.mark.parametrize("zipped", [False, True])
def test_sub_folders_are_classes(saved, tmp_path, zipped):
    saved("docs/good/1.txt", "First line\r\nsecond line\r\n")
    saved("docs/bad/20417", "The café was closed again today".encode("cp1252"))
    saved("docs/loose.md", "No class")
    for clutter in ("README.md", ".git/config", "good/photo.png"):
        saved(f"docs/{clutter}", "Not a document")
    path = tmp_path / "docs"
    records = read(shutil.make_archive(path, "zip", tmp_path, "docs") if zipped else path)
    assert list(records) == [
        Record("The café was closed again today", "bad", {"file": "bad/20417"}),
        Record("First line\nsecond line", "good", {"file": "good/1.txt"}),
        Record("No class", None, {"file": "loose.md"}),
    ]
    assert any("good/photo.png" in note for note in records.notes)


def test_a_folder_of_tables_is_refused(saved):
    with pytest.raises(InputError, match="name that file"):
        read(saved("data/train.csv", "text\nhello\n").parent)
