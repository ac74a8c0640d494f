"""Telling a file's format from its content, since extensions mislead."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO

from alkit._contracts.errors import InputError
from alkit._io import delimited, documents, excel, json_text, lines, parquet, tools
from alkit._io.source import Source
from alkit._io.table import Table, Wanted

_FOREIGN_STARTS = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected Office file",
    b"%pdf-": "a PDF",
    b"sqlite format 3": "a database or a project",
    b"{\\rtf": "rich text",
    b"<?xml": "XML",
    b"<!doctype html": "a web page",
    b"<html": "a web page",
    b"\xfd7zxz": "packed with xz",
    b"bzh91ay": "packed with bzip2",
}
_SAVE_AS = "Save the texts as CSV, xlsx, JSON, JSONL or Parquet."


def open_table(path: Path, wanted: Wanted) -> Table:
    if path.is_dir():
        return documents.read_folder(path)
    if path.exists() and not path.is_file():
        raise InputError("it is a pipe or a device. Save its content to a file first.")
    source = Source.at(path)
    if source.head.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return _open_archive(source, wanted)
    if source.head.startswith(b"PAR1\x15"):
        return parquet.read(source)
    return _open_text(source, wanted)


def _open_archive(source: Source, wanted: Wanted) -> Table:
    with source.archive() as archive:
        names = [member.filename for member in archive.infolist() if not member.is_dir()]
    if "xl/workbook.xml" in names:
        return excel.read(source, wanted)
    if "[Content_Types].xml" in names or "mimetype" in names:
        raise InputError(f"it is an office document, but not an xlsx workbook. {_SAVE_AS}")
    names = sorted(name for name in names if not documents.is_clutter(name))
    if not names:
        raise InputError("it is empty.")
    if len(names) > 1 and sum(map(documents.is_document, names)) > len(names) / 2:
        return documents.read_archive(source, names)

    @contextmanager
    def open_member(name: str) -> Iterator[IO[bytes]]:
        with source.archive() as archive, archive.open(name) as file:
            yield file

    members = [Source(name, partial(open_member, name)) for name in names]
    # doccano writes a file for every user, even one who has nothing to export.
    members = [member for member in members if member.head.strip(b"[] \r\n")] or members[:1]
    if len(members) == 1 or all(m.suffix in (".jsonl", ".json", ".csv") for m in members):
        tables = {member.name: _open_text(member, wanted) for member in members}
        if all(map(tools.is_doccano, tables.values())):
            return tools.join_doccano(tables)
        if len(members) == 1:
            return tables[members[0].name]
    raise InputError(
        f"it holds several files ({', '.join(names[:5])}). Unpack it and name the ones to read."
    )


def _open_text(source: Source, wanted: Wanted) -> Table:
    for start, kind in _FOREIGN_STARTS.items():
        if source.head.lstrip().lower().startswith(start):
            raise InputError(f"it is {kind}. {_SAVE_AS}")
    if source.head[257:263] in (b"ustar\0", b"ustar ") or source.head.startswith(b"PK\x03\x04"):
        raise InputError("it is an archive inside another, or a tar archive. Unpack it first.")
    with source.text() as file:
        opening = file.read(4096)
    if json_text.recognizes(source, opening):
        table = json_text.read(source, wanted)
    else:
        table = _open_lines(source, wanted)
    if not source.encoding.startswith("utf-8"):
        table.format += f", in {source.encoding}"
    return table


def _open_lines(source: Source, wanted: Wanted) -> Table:
    first = list(islice((line.strip() for _, line in source.lines() if line.strip()), 50))
    if not first:
        raise InputError("it is empty.")
    if first[0].startswith("```") and source.suffix not in (".txt", ".md"):
        raise InputError("it begins with a code fence. Remove the lines of ``` around the data.")
    labeled = lines.read_labeled(source, first)
    if labeled and source.suffix not in delimited.SUFFIXES:
        return labeled
    table = delimited.read(source, wanted)
    if labeled and not (table and len(table.columns) > 1 and "__label__" not in first[0]):
        return labeled
    if table:
        return table
    if source.suffix in json_text.SUFFIXES:
        raise InputError(f"it is not JSON: it begins with {first[0][:40]!r}. Remove that line.")
    return lines.read_bare(source)
