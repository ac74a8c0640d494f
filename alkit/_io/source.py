"""Turning a file, packed or not, into bytes and then into text."""

import codecs
import gzip
import io
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path, PurePath
from typing import IO, cast
from zipfile import ZipFile

from alkit._contracts.errors import InputError
from alkit._io.limits import MAX_ROW_CHARS, check_unpacked_size, too_long

CHUNK = 1 << 20
# UTF-32 goes first, because its little-endian mark begins with that of UTF-16.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF8: "utf-8-sig",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}


@dataclass
class Source:
    """Bytes that can be read any number of times."""

    name: str
    open: Callable[[], AbstractContextManager[IO[bytes]]]

    @classmethod
    def at(cls, path: Path) -> "Source":
        plain = cls(path.name, lambda: path.open("rb"))
        if not plain.head.startswith(b"\x1f\x8b"):
            return plain
        unpacked = cls(path.name, lambda: cast(IO[bytes], gzip.open(path)))  # noqa: SIM115
        # The size that gzip records wraps at 4 GB and covers only its last member.
        size, packed = 0, path.stat().st_size
        for chunk in unpacked.chunks():
            size += len(chunk)
            check_unpacked_size(size, packed)
        return unpacked

    @property
    def suffix(self) -> str:
        return format_suffix(self.name)

    @cached_property
    def head(self) -> bytes:
        with self.open() as file:
            return file.read(4096)

    @cached_property
    def encoding(self) -> str:
        for mark, encoding in _MARKS.items():
            if self.head.startswith(mark):
                return encoding
        # Unmarked UTF-16 can pass for UTF-8 that is full of NULs.
        if self.head.count(0) > max(2, len(self.head) // 10):
            return _detect(self.head)
        decoder = codecs.getincrementaldecoder("utf-8")()
        try:
            for chunk in self.chunks():
                decoder.decode(chunk)
            decoder.decode(b"", final=True)
        except UnicodeDecodeError as error:
            return _detect(_evidence(error))
        return "utf-8"

    def chunks(self) -> Iterator[bytes]:
        with self.open() as file:
            yield from iter(partial(file.read, CHUNK), b"")

    @contextmanager
    def text(self) -> Iterator[IO[str]]:
        with self.open() as file, io.TextIOWrapper(file, self.encoding, newline="") as text:
            yield text

    def lines(self) -> Iterator[tuple[int, str]]:
        """Numbered lines, with their ends."""
        with self.text() as file:
            for number, line in enumerate(iter(partial(file.readline, MAX_ROW_CHARS + 1), ""), 1):
                if len(line) > MAX_ROW_CHARS:
                    raise too_long(f"line {number}", MAX_ROW_CHARS)
                yield number, line

    @contextmanager
    def archive(self) -> Iterator[ZipFile]:
        with self.open() as file, ZipFile(file) as archive:
            members = archive.infolist()
            # ZipFile never yields more than a member declares.
            check_unpacked_size(sum(m.file_size for m in members), file.seek(0, io.SEEK_END))
            if any(member.flag_bits & 1 for member in members):
                raise InputError("it is locked with a password. Unpack it first.")
            yield archive


def format_suffix(name: str) -> str:
    return PurePath(name.lower().removesuffix(".gz")).suffix


def _evidence(error: UnicodeDecodeError) -> bytes:
    """The lines around a byte that is not UTF-8."""
    around = error.object[max(0, error.start - 50_000) : error.start + 50_000]
    # Another encoding seldom forms valid UTF-8, and reading UTF-8 as one would garble it all.
    text = around.decode("utf-8", "replace")
    broken = text.count("\ufffd")
    if len(text) - len(text.encode("ascii", "ignore")) - broken > 2 * broken:
        raise error
    # Lines of plain ASCII would only drown the evidence.
    return b"\n".join(line for line in around.splitlines() if not line.isascii())


def _detect(sample: bytes) -> str:
    import chardet

    guess = chardet.detect(sample, prefer_superset=True)
    encoding = guess["encoding"]
    if encoding is None:
        raise InputError("it is not text. Save it as CSV, xlsx, JSON, JSONL or Parquet.")
    # A lone é or ’ fits any code page, so the commonest one is the better bet.
    if guess["confidence"] < 0.1 and "\ufffd" not in sample.decode("cp1252", "replace"):
        return "Windows-1252"
    return encoding
