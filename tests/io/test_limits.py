import gzip
import zipfile

import pytest

from alkit._contracts.errors import InputError
from alkit._io import limits, read, source, write
from alkit._io.formats import json_document, json_syntax


def test_a_text_may_have_a_million_characters_and_no_more(saved):
    assert len(read(saved("a.jsonl", [{"text": "a" * 10**6}]))[0].text) == 10**6
    with pytest.raises(InputError, match="line 2 is over the limit of 1,000,000"):
        read(saved("a.csv", "text\n" + "a" * (10**6 + 1)))


@pytest.mark.parametrize("depth", [100, 100_000])
@pytest.mark.parametrize("form", ["{}", "[{}]"])
def test_deep_json_is_refused(saved, depth, form):
    with pytest.raises(InputError, match="limit of 100 levels"):
        read(saved("a.jsonl", form.format(f'{{"text": "a", "x": {"[" * depth}{"]" * depth}}}')))


@pytest.mark.parametrize("form", ["{}", "[{}]"])
def test_json_that_is_wide_or_just_within_the_depth_is_read(saved, form):
    content = f'{{"text": "a", "x": {"[" * 99}{"]" * 99}, "y": {[[1]] * 200}}}'
    assert len(read(saved("a.jsonl", form.format(content)))) == 1


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "a" * 5000),
        ("a.json", '{"text": "' + "a" * 5000),
        ("a.json", '{"data": [\n' + '{"text": "a"},\n' * 500),
    ],
    ids=["line", "string", "object"],
)
def test_an_endless_row_is_refused(saved, monkeypatch, name, content):
    for module in (source, json_document, json_syntax):
        monkeypatch.setattr(module, "MAX_ROW_CHARS", 1000)
    with pytest.raises(InputError, match="is over the limit of 1,000 "):
        read(saved(name, content))


@pytest.mark.parametrize("member", [None, "all.jsonl", "xl/workbook.xml"])
def test_a_file_that_unpacks_too_far_is_refused(saved, monkeypatch, member):
    monkeypatch.setattr(limits, "ALWAYS_UNPACKED_BYTES", 100_000)
    content = b"a\n" * 500_000
    path = saved("packed", gzip.compress(content))
    if member:
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr(member, content)
    with pytest.raises(InputError, match="100 times its size"):
        read(path)


def test_a_text_too_long_for_excel_is_refused_and_not_cut(tmp_path):
    write(tmp_path / "a.xlsx", [{"text": "a" * 32_767}])
    with pytest.raises(InputError, match=r"row 2 has a cell of 32,768 characters.*\.csv"):
        write(tmp_path / "a.xlsx", [{"text": "a" * 32_768}])
    assert read(tmp_path / "a.xlsx")[0].text == "a" * 32_767
