"""The one writer: from rows to a file that appears whole or not at all."""

import errno
import gzip
import os
import shutil
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any

from alkit._contracts.errors import AlkitWarning, InputError, suggest
from alkit._drafts import draft_for
from alkit._io import tools
from alkit._io.formats import FORMATS, WRITERS, Writer, excel
from alkit._io.records import Label
from alkit._io.source import format_suffix
from alkit._io.values import plain

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def write(
    path: str | os.PathLike[str],
    rows: Iterable[Mapping[str, Any]],
    *,
    columns: Sequence[str] | None = None,
) -> int:
    """Stream rows to the format that the extension names, and return how many there were.

    Without `columns`, a table takes the first row's keys, and JSON keeps each row's own.
    """
    return _write(path, WRITERS[_suffix(path)], rows, columns)


def write_batch(
    path: str | os.PathLike[str],
    items: Iterable[tuple[Any, ...]],
    classes: Sequence[Label],
    tool: str = "spreadsheet",
) -> int:
    """Write items for labelling elsewhere, and return how many.

    An item is (id, text, suggestion, confidence, rank), and for a review its details. Where a text
    can have several labels, the suggestion is a list.
    """
    if tool not in tools.TOOLS:
        raise InputError(f'There is no tool "{tool}". {suggest(tool, tools.TOOLS)}')
    to_task, suffixes = tools.TOOLS[tool]
    suffix = _suffix(path, suffixes)
    writer = partial(excel.write, classes=classes) if suffix == ".xlsx" else WRITERS[suffix]
    tasks = (to_task(tools.Item(*item), classes) for item in items)
    return _write(path, writer, tasks, None)


def needs_columns(path: str | os.PathLike[str]) -> bool:
    """Whether the file's format takes every column up front."""
    suffix = format_suffix(Path(path).name)
    return all(format.needs_columns for format in FORMATS if suffix in format.writers)


def _suffix(path: str | os.PathLike[str], only: Sequence[str] | None = None) -> str:
    allowed = only or list(WRITERS)
    suffix = format_suffix(Path(path).name)
    if suffix not in allowed:
        raise InputError(f"Cannot write {path}: end its name in {' or '.join(allowed)}.")
    return suffix


def _write(
    path: str | os.PathLike[str],
    writer: Writer,
    rows: Iterable[Mapping[str, Any]],
    columns: Sequence[str] | None,
) -> int:
    remaining = iter(rows)
    first = list(islice(remaining, 1))
    names = list(columns or (first[0] if first else ["text"]))
    count = 0
    seen: set[str] = set()
    upstream: list[Exception] = []

    def prepared() -> Iterator[dict[str, Any]]:
        nonlocal count
        try:
            for row in chain(first, remaining):
                count += 1
                if columns:
                    yield {name: plain(row.get(name)) for name in columns}
                else:
                    seen.update(row)
                    yield plain(row)
        except Exception as error:
            upstream.append(error)
            raise

    try:
        with _replacing(Path(path).expanduser()) as file:
            writer(file, names, prepared())
    except (InputError, OSError, UnicodeEncodeError) as error:
        if error in upstream:  # It concerns the rows' source, not this file.
            raise
        cause = f"{error.strerror or error}." if isinstance(error, OSError) else error
        if isinstance(error, OSError) and error.errno in _NO_ROOM:
            cause = f"{cause} Free some disk space, there and in the folder for temporary files."
        if isinstance(error, UnicodeEncodeError):
            cause = f"row {count} holds half of a Unicode character. Remove it."
        raise InputError(f"Cannot write {path}: {cause}") from error
    if needs_columns(path) and (lost := sorted(seen.difference(names))):
        warnings.warn(
            f"{path} leaves out {', '.join(lost)}, which the first row lacks. "
            "Write .jsonl to keep every key.",
            AlkitWarning,
            stacklevel=3,
        )
    return count


@contextmanager
def _replacing(path: Path) -> Iterator[IO[bytes]]:
    """A file that takes the place of `path` only if the block ends well."""
    target = path.resolve()
    if not target.parent.is_dir():
        raise InputError(f"there is no folder {path.parent}. Create it first.")
    with draft_for(target) as draft:
        with draft.open("xb") as file:
            if target.is_file():
                shutil.copymode(target, draft)
            if path.suffix.lower() == ".gz":
                # xlsx is written by seeking back, which gzip cannot do.
                with TemporaryFile(dir=target.parent) as unpacked:
                    yield unpacked
                    unpacked.seek(0)
                    with gzip.GzipFile("", "wb", 6, file, mtime=0) as packed:
                        shutil.copyfileobj(unpacked, packed)
            else:
                yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
