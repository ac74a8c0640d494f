"""Turning a file, packed or not, into bytes and then into text."""

import gzip
import io
import re
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import islice
from pathlib import Path, PurePath
from typing import IO, cast
from zipfile import ZipFile

import chardet

from alkit._contracts.errors import InputError
from alkit._io.limits import MAX_ROW_CHARS, check_unpacked_size, too_long

CHUNK = 1 << 16
_SAMPLE_BYTES = 100_000
# The cut is a multiple of four bytes long, so that UTF-16 and UTF-32 stay in step.
_ASCII_RUN = re.compile(rb"([\0-\x7f]{24})(?:[\0-\x7f]{4})+([\0-\x7f]{24})")
# A few accents fit any code page. Some English tips such a sample towards the commonest one.
_ENGLISH = b" The customer would like to know where the order is, and what it costs. "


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

    @property
    def is_zip(self) -> bool:
        return self.head.startswith((b"PK\x03\x04", b"PK\x05\x06"))

    @cached_property
    def encoding(self) -> str:
        era = chardet.EncodingEra.MODERN_WEB
        guess = chardet.detect(self._sample, prefer_superset=True, encoding_era=era)
        # chardet names none for ASCII that holds a NUL, or that begins as an image might ("BMW").
        encoding = guess["encoding"] or "utf-8"
        if not encoding.lower().startswith("utf"):
            _refuse_damaged_utf8(self._sample)
        return encoding

    @property
    def is_utf8(self) -> bool:
        """True of plain ASCII too, which chardet calls Windows-1252."""
        decode = partial(self._sample.decode, errors="replace")
        return decode(self.encoding) == decode("utf-8-sig")

    @cached_property
    def _sample(self) -> bytes:
        """The file without its long runs of ASCII, since chardet looks only at a start."""
        sample = b""
        for chunk in self.chunks():
            if not (sample and chunk.isascii() and sample[-1:].isascii()):
                sample += _ASCII_RUN.sub(rb"\1\2", chunk)
            if len(sample) > _SAMPLE_BYTES:
                return sample
        return sample + _ENGLISH

    @cached_property
    def opening(self) -> str:
        with self.text() as file:
            return file.read(4096).lstrip()

    @cached_property
    def first_lines(self) -> list[str]:
        """The first lines that are not blank, without their outer spaces."""
        return list(islice(filter(None, (line.strip() for _, line in self.lines())), 50))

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

    @cached_property
    def members(self) -> list[str]:
        with self.archive() as archive:
            return [member.filename for member in archive.infolist() if not member.is_dir()]

    def member(self, name: str) -> "Source":
        @contextmanager
        def open_member() -> Iterator[IO[bytes]]:
            with self.archive() as archive, archive.open(name) as file:
                yield file

        return Source(name, open_member)


def format_suffix(name: str) -> str:
    return PurePath(name.lower().removesuffix(".gz")).suffix


def _refuse_damaged_utf8(sample: bytes) -> None:
    """Other encodings seldom form valid UTF-8, and one bad byte must not garble all the rest."""
    text = sample.decode("utf-8", "replace")
    broken = text.count("\ufffd")
    if len(text) - len(text.encode("ascii", "ignore")) - broken > 2 * broken:
        sample.decode("utf-8")
