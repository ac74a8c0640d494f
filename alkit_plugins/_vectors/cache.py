"""Vectors on disk, shared between processes: one SQLite file per encoder and setting."""

import hashlib
import sqlite3
import warnings
import zlib
from collections.abc import Callable, Sequence
from contextlib import closing
from typing import TypeVar

import numpy as np

from alkit import AlkitWarning, cache_folder
from alkit_plugins._numeric.arrays import Array

_T = TypeVar("_T")
_KEYS_PER_QUERY = 900  # Below the smallest limit that SQLite has had on a statement's variables.
_DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def text_key(text: str) -> bytes:
    return hashlib.blake2b(text.encode(errors="surrogatepass"), digest_size=16).digest()


def rounded(vectors: Array) -> Array:
    """The values as stored. Callers use these, so that a cold and a warm run agree."""
    limit = np.finfo(np.float16).max
    halves: Array = np.clip(vectors, -limit, limit).astype(np.float16)
    return halves


class VectorCache:
    """Half-precision vectors by key. A damaged file is rebuilt; an unusable one is done without."""

    def __init__(self, *settings: object) -> None:
        name = hashlib.sha256(repr(settings).encode()).hexdigest()[:24]
        self.path = cache_folder() / "vectors" / f"{name}.sqlite"

    def get(self, keys: Sequence[bytes]) -> dict[bytes, Array]:
        def select(database: sqlite3.Connection) -> dict[bytes, Array]:
            found = {}
            for start in range(0, len(keys), _KEYS_PER_QUERY):
                part = keys[start : start + _KEYS_PER_QUERY]
                marks = ",".join("?" * len(part))
                query = f"SELECT key, vector, checksum FROM vectors WHERE key IN ({marks})"
                for key, vector, checksum in database.execute(query, part):
                    if isinstance(vector, bytes) and zlib.crc32(vector) == checksum:
                        found[key] = np.frombuffer(vector, np.float16)
            return found

        return self._use(select) or {}

    def put(self, keys: Sequence[bytes], vectors: Array) -> bool:
        """False if they could not be stored."""
        blobs = [vector.tobytes() for vector in rounded(vectors)]
        rows = [(key, blob, zlib.crc32(blob)) for key, blob in zip(keys, blobs, strict=True)]
        statement = "REPLACE INTO vectors VALUES (?, ?, ?)"
        return self._use(lambda database: database.executemany(statement, rows)) is not None

    def _use(self, action: Callable[[sqlite3.Connection], _T]) -> _T | None:
        try:
            try:
                return self._transaction(action)
            except sqlite3.DatabaseError as error:
                if getattr(error, "sqlite_errorcode", 0) & 0xFF not in _DAMAGED:
                    raise
                self.path.unlink(missing_ok=True)
                return self._transaction(action)
        except (sqlite3.Error, OSError):
            warnings.warn(
                f"cannot use the vector cache in {self.path.parent}, so texts will be encoded "
                "again each time. Free some space, or set ALKIT_CACHE to a writable folder.",
                AlkitWarning,
                stacklevel=1,
            )
            return None

    def _transaction(self, action: Callable[[sqlite3.Connection], _T]) -> _T:
        # A connection per use stays right across threads, forks and a deleted cache.
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(self.path, timeout=60)) as database, database:
            # Five usual vectors fill a page. Each new key rewrites a page, so larger is slower.
            database.execute("PRAGMA page_size = 8192")
            database.execute("PRAGMA synchronous = OFF")  # Checksums catch what a power cut tears.
            database.execute(
                "CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB, checksum)"
            )
            return action(database)
