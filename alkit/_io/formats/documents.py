"""One text a file, in a folder or a ZIP archive, with sub-folders as classes."""

import io
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from alkit._contracts.errors import InputError
from alkit._io.formats.foreign import refuse_files
from alkit._io.limits import MAX_TEXT_CHARS
from alkit._io.source import Source
from alkit._io.table import Row, Table

_SUFFIXES = ("", ".txt", ".text", ".md", ".rst", ".eml")
_NOT_DATA = ("readme", "license", "licence")
# No encoding spends more than four bytes on a character.
_MAX_BYTES = 4 * (MAX_TEXT_CHARS + 2)


def is_clutter(name: str) -> bool:
    path = PurePosixPath(name)
    hidden = any(part.startswith((".", "__MACOSX")) for part in path.parts)
    is_marker = path.name.startswith("_") and not path.suffix  # Such as Spark's _SUCCESS.
    return hidden or is_marker or path.stem.lower() in _NOT_DATA


def is_document(name: str) -> bool:
    suffix = PurePosixPath(name).suffix.lower()
    return suffix in _SUFFIXES or suffix[1:].isdecimal()


def read_folder(folder: Path) -> Table:
    found = (path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())

    def rows(names: list[str]) -> Iterator[Row]:
        for name in names:
            with (folder / name).open("rb") as file:
                yield _row(name, file)

    return _table("a folder of documents", [name for name in found if not is_clutter(name)], rows)


def read_archive(source: Source, members: list[str]) -> Table:
    # A folder that was zipped whole is not a class.
    root = members[0].partition("/")[0] + "/"
    root = root if all(member.startswith(root) for member in members) else ""

    def rows(names: list[str]) -> Iterator[Row]:
        with source.archive() as archive:
            for name in names:
                with archive.open(root + name) as file:
                    yield _row(name, file)

    return _table("a ZIP of documents", [member.removeprefix(root) for member in members], rows)


def _table(format: str, files: list[str], rows: Callable[[list[str]], Iterator[Row]]) -> Table:
    refuse_files(files)
    names = sorted(filter(is_document, files))
    if not names:
        raise InputError(
            "it holds no .txt or .md documents. To read a table inside it, name that file."
        )
    table = Table.of(format, partial(rows, names))
    if others := sorted(set(files) - set(names)):
        table.notes.append(f'Files not read as documents: {len(others):,}, such as "{others[0]}".')
    return table


def _row(name: str, file: IO[bytes]) -> Row:
    content = file.read(_MAX_BYTES)
    # A name that is not UTF-8 could not be stored.
    path = PurePosixPath(name.encode("utf-8", "replace").decode())
    try:
        text = content.decode(Source(name, lambda: io.BytesIO(content)).encoding)
    except (InputError, UnicodeError):
        cause = "is too long" if len(content) == _MAX_BYTES else "is not readable text"
        raise InputError(f'"{path}" {cause}. Move it out, or save it again as UTF-8.') from None
    text = text.replace("\r\n", "\n").strip()
    return f'"{path}"', {"text": text, "label": path.parent.name, "file": str(path)}
