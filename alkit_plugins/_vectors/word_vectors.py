"""Word vectors from a fastText `.vec` or GloVe text file."""

import codecs
import json
import warnings
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

import numpy as np

from alkit import AlkitError, AlkitWarning
from alkit_plugins._numeric.arrays import Array

_PLACE = "vectors.json"


class WordVectors:
    """Keeps only each word's place in the file, which may hold millions, and reads on demand."""

    def __init__(self, path: Path) -> None:
        self.path, self.width = path, 0
        self._offsets: dict[bytes, int] = {}
        with path.open("rb") as file:
            offset = file.seek(3 if file.read(3) == codecs.BOM_UTF8 else 0)
            for line in file:
                start, offset = offset, offset + len(line)
                if not self.width:
                    fields = line.split()
                    if not fields or (len(fields) == 2 and all(map(bytes.isdigit, fields))):
                        continue  # fastText's header.
                    self.width = len(fields) - 1
                    self._parse(line)
                word, rest = [*line.split(maxsplit=1), b"", b""][:2]
                # GloVe has a few entries with spaces, such as ". . .", that no token can match.
                if rest and rest[0] in b"+-0123456789":
                    self._offsets.setdefault(word, start)
        if not self._offsets:
            raise self._unreadable()

    def lookup(self, words: Iterable[str]) -> dict[str, Array]:
        """The vectors of those of the words that the file has."""
        found, wanted = {}, set(words)
        with self.path.open("rb") as file:
            for word in wanted:
                if (offset := self._offsets.get(word.encode())) is not None:
                    file.seek(offset)
                    found[word] = self._parse(file.readline())
        if len(wanted) >= 20 and len(found) < len(wanted) / 20:
            warnings.warn(
                f"{self.path.name} knows only {len(found)} of these {len(wanted)} words. "
                "Use vectors in the texts' language, with lower-case words.",
                AlkitWarning,
                stacklevel=1,
            )
        return found

    def save_place(self, folder: Path) -> None:
        """A saved model names the file in full, so that it loads from any working folder."""
        (folder / _PLACE).write_text(json.dumps(str(self.path)), encoding="utf-8")

    def _parse(self, line: bytes) -> Array:
        try:
            vector = np.array(line.split()[1:], dtype=np.float32)
        except ValueError:
            raise self._unreadable() from None
        if len(vector) != self.width or self.width < 2 or not np.isfinite(vector).all():
            raise self._unreadable()
        return vector

    def _unreadable(self) -> AlkitError:
        return AlkitError(
            f"{self.path} is not a whole fastText .vec or GloVe text file: each line must hold a "
            "word and the same count of numbers. Unpack it first, and use the .vec, not the .bin."
        )


def open_vectors(name: str | None, *, saved_in: Path | None = None) -> WordVectors:
    path = Path(name or "").expanduser().resolve()
    if saved_in:
        used = Path(json.loads((saved_in / _PLACE).read_text(encoding="utf-8")))
        path = used if used.is_file() else path
    if not path.is_file():
        cause = f"there is no file {name}" if name else "this model needs word vectors"
        raise AlkitError(
            f"{cause}. Download a fastText .vec or GloVe text file, and give vectors='its path'."
        )
    return _indexed(path, path.stat().st_mtime_ns)


@lru_cache(maxsize=2)
def _indexed(path: Path, modified: int) -> WordVectors:
    return WordVectors(path)
