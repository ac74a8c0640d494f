"""The table of formats. A new format is a file in this folder and a row in `FORMATS`."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import IO, Any, NamedTuple

from alkit._contracts.errors import InputError
from alkit._io.formats import (
    archive,
    delimited,
    documents,
    excel,
    fasttext,
    foreign,
    json_document,
    json_lines,
    lines,
    parquet,
    trec,
)
from alkit._io.formats.bibliographic import embase, pubmed, ris, ris_writing, web_of_science
from alkit._io.source import Source
from alkit._io.table import Table, Wanted

Writer = Callable[[IO[bytes], list[str], Iterable[dict[str, Any]]], None]


class Format(NamedTuple):
    # Gives None for a file of another format. It goes by content, since extensions mislead.
    read: Callable[[Source, Wanted], Table | None]
    writers: Mapping[str, Writer] = {}
    is_text: bool = True
    # A table is written with every column up front, whereas JSON keeps each row's own keys.
    needs_columns: bool = True


def open_table(path: Path, wanted: Wanted) -> Table:
    if path.is_dir():
        return documents.read_folder(path)
    if path.exists() and not path.is_file():
        raise InputError("it is a pipe or a device. Save its content to a file first.")
    return _open(Source.at(path), wanted)


def _open(source: Source, wanted: Wanted) -> Table:
    for format in FORMATS:
        if table := format.read(source, wanted):
            if format.is_text and not source.is_utf8:
                table.format += f", in {source.encoding}"
            return table
    raise InputError("it is empty.")


# The first reader that knows a file reads it.
FORMATS = (
    Format(excel.read, {".xlsx": excel.write}, is_text=False),
    Format(partial(archive.read, read_member=_open), is_text=False),
    Format(parquet.read, {".parquet": parquet.write}, is_text=False),
    Format(foreign.refuse),
    Format(ris.read, {".ris": ris_writing.write}, needs_columns=False),
    Format(pubmed.read),
    Format(web_of_science.read),
    Format(embase.read),
    Format(json_lines.read, {".jsonl": json_lines.write}, needs_columns=False),
    Format(json_document.read, {".json": json_document.write}, needs_columns=False),
    Format(trec.read),
    Format(fasttext.read),
    Format(
        delimited.read, {".csv": delimited.write, ".tsv": partial(delimited.write, separator="\t")}
    ),
    Format(lines.read),
)
WRITERS = dict(sorted(writer for format in FORMATS for writer in format.writers.items()))
