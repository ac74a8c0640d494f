"""The project's SQLite file: creating it, refusing what is not one, and transactions."""

import os
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path
from typing import Any

from alkit._contracts.errors import AlkitError, InputError
from alkit._drafts import draft_for
from alkit._project.store import migrations

Db = sqlite3.Connection

APPLICATION_ID = int.from_bytes(b"alkt")
_WAIT_SECONDS = 120  # Another process may be importing a million rows.
_CACHE_KIB, _BULK_CACHE_KIB = 16_000, 256_000


def one(db: Db, sql: str, *values: Any) -> Any:
    """The first value of the first row, or None."""
    row = db.execute(sql, values).fetchone()
    return None if row is None else row[0]


@contextmanager
def bulk(db: Db) -> Iterator[None]:
    """Keep the indexes in memory. New keys land all over them, and each miss rewrites a page."""
    db.execute(f"PRAGMA cache_size = -{_BULK_CACHE_KIB}")
    try:
        yield
    finally:
        db.execute(f"PRAGMA cache_size = -{_CACHE_KIB}")


class Store(AbstractContextManager["Store"]):
    """An existing project file, for any number of threads and processes."""

    def __init__(self, path: str | os.PathLike[str], *, name: Path | None = None) -> None:
        self.name = name or Path(path)
        self.path = Path(path).expanduser().resolve()
        self._idle: list[Db] = []
        self.closed = False
        # SQLite makes a second writer sleep and retry. Threads take turns faster on a lock.
        self._writing = threading.Lock()
        if not self.path.exists():
            raise InputError(f"there is no project {path}. Check the name, or run alkit init.")
        if not self.path.is_file():
            raise self._not_a_project()
        try:
            self._check()
        except BaseException:
            self.close()
            raise

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.closed = True
        while self._idle:
            self._idle.pop().close()

    @contextmanager
    def read(self) -> Iterator[Db]:
        """One consistent view. It neither waits for a writer nor holds one up."""
        with self._transaction("BEGIN") as db:
            yield db

    @contextmanager
    def write(self) -> Iterator[Db]:
        """All or nothing, and on disk when the block ends."""
        with self._writing, self._transaction("BEGIN IMMEDIATE") as db:
            yield db

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[Db]:
        if self.closed:
            raise AlkitError(f"the project {self.name} is closed. Open it again.")
        try:
            try:
                db = self._idle.pop()
            except IndexError:
                db = self._connect()
            try:
                db.execute(begin)
                yield db
                db.commit()
            finally:
                db.rollback()
                self._idle.append(db)
                if self.closed:
                    self.close()
        except (sqlite3.ProgrammingError, sqlite3.IntegrityError):
            raise
        except sqlite3.DatabaseError as error:
            raise self._explained(error) from error

    def _connect(self) -> Db:
        db = sqlite3.connect(
            f"{self.path.as_uri()}?mode=rw",
            uri=True,
            timeout=_WAIT_SECONDS,
            isolation_level=None,
            check_same_thread=False,
        )
        try:
            db.execute("PRAGMA synchronous = FULL")
            db.execute("PRAGMA trusted_schema = OFF")
            db.execute(f"PRAGMA cache_size = -{_CACHE_KIB}")
        except sqlite3.Error:
            db.close()
            raise
        return db

    def _check(self) -> None:
        with self.read() as db:
            if one(db, "PRAGMA application_id") != APPLICATION_ID:
                raise self._not_a_project()
            if (version := migrations.version(db)) > len(migrations.MIGRATIONS):
                raise InputError(f"{self.name} is from a newer alkit. Upgrade alkit to open it.")
            if one(db, "PRAGMA quick_check(1)") != "ok":
                raise self._damaged()
        if version < len(migrations.MIGRATIONS):
            with self.write() as db:
                migrations.migrate(db)

    def _explained(self, error: sqlite3.DatabaseError) -> AlkitError:
        code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF
        if code == sqlite3.SQLITE_NOTADB:
            return self._not_a_project()
        if code == sqlite3.SQLITE_CORRUPT:
            return self._damaged()
        fix = {
            sqlite3.SQLITE_BUSY: "Another program is writing to it. Try again when that ends.",
            sqlite3.SQLITE_FULL: "Free some disk space and try again.",
        }.get(code, "Check that the disk has room, and that the file and its folder are writable.")
        return AlkitError(f"cannot use {self.name} ({error}). Nothing was changed. {fix}")

    def _not_a_project(self) -> InputError:
        return InputError(
            f"{self.name} is not an alkit project. "
            "Give the file that alkit init made, before any file of texts."
        )

    def _damaged(self) -> InputError:
        return InputError(f"{self.name} is damaged, and was left as it is. Restore it from a copy.")


@contextmanager
def created(path: str | os.PathLike[str]) -> Iterator[Store]:
    """An empty project, which takes its name only if the block ends well."""
    target = Path(path).expanduser()
    taken = InputError(
        f"{path} already exists. Give a new name first, as in: alkit init NEW.alkit FILE. "
        "To add to a project, use alkit add."
    )
    if target.exists():
        raise taken
    if not target.parent.is_dir():
        raise InputError(f"there is no folder {target.parent}. Create it first.")
    if Path(f"{target}-wal").exists():  # SQLite would replay it into the new file.
        raise InputError(f"{path}-wal is left from an earlier project. Move it away first.")
    with draft_for(target) as draft:
        try:
            with closing(sqlite3.connect(draft)) as db:
                db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
            with Store(draft, name=Path(path)) as store:
                yield store
            # Only now, so that the first import is written once and is whole in the one file.
            with closing(sqlite3.connect(draft)) as db:
                db.execute("PRAGMA journal_mode = WAL")
        except sqlite3.OperationalError as error:
            raise AlkitError(f"cannot create {path} ({error}). Choose another folder.") from error
        try:
            os.link(draft, target)  # Unlike renaming, this never replaces a file.
        except OSError:
            if target.exists():
                raise taken from None
            draft.rename(target)  # The file system has no hard links.
