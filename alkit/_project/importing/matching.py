"""Which of a project's texts a row is: by its words, or in a review by the paper that it cites."""

from collections.abc import Iterable
from hashlib import blake2b

from alkit._contracts.inputs import copy_key
from alkit._io.records import Record
from alkit._project.screening import intake
from alkit._project.screening.task import is_screening
from alkit._project.store import items, settings, texts, versions
from alkit._project.store.file import Db

# The row as it is to be stored, its key, its text's id if it has one, and whether the project has
# this very row. That last is None where only the row's cells can tell.
Match = tuple[Record, bytes, int | None, bool | None]

_KEY_STARTS = 1 << 22


class ByWords:
    """Copies are one text. It serves one file."""

    @property
    def only_labels(self) -> bool:
        """Whether a row that matches no text is to be left out."""
        return False

    def with_new_abstract(self) -> list[int]:
        """The items of a review that were excluded with no abstract, and now have one."""
        return []

    def __init__(self, db: Db) -> None:
        self._db = db
        salt = blake2b(str(settings.get(db, "seed")).encode(), digest_size=16).digest()
        self._salted = blake2b(digest_size=16, salt=salt)
        self._equal_items: dict[int, int] = {}
        # In a first import, a key whose start has not come yet needs no query.
        self._starts_seen = None if texts.last_id(db) else bytearray(_KEY_STARTS)

    def previewed(self, rows: Iterable[Record | str]) -> Iterable[Record | str]:
        """First, with all of the file's rows."""
        return rows

    def match(self, record: Record, new_id: int) -> Match:
        """`new_id` is the one that a new text would get."""
        key = self._key(record.text)
        if (seen := self._starts_seen) and not seen[start := int.from_bytes(key[:3]) % _KEY_STARTS]:
            seen[start] = True
            return record, key, None, None
        return record, key, texts.with_key(self._db, key), None

    def returned_to(self, record: Record) -> int | None:
        """The text of a row that this project may have written."""
        return texts.with_key(self._db, self._key(record.text))

    def has(self, text_id: int, fingerprint: int, occurrence: int) -> bool:
        """Whether that many equal items exist. Counting once keeps a much-copied text linear."""
        if (count := self._equal_items.get(fingerprint)) is None:
            count = items.count_equal(self._db, text_id, fingerprint)
        self._equal_items[fingerprint] = max(count, occurrence)
        return count >= occurrence

    def place(self, item_id: int, text_id: int) -> None:
        """Note the item that the latest row has become."""

    def finish(self, blanks: int, replaced: int) -> None:
        """Last, with the counts of blank rows, and of known ids whose text has changed."""

    def _key(self, text: str) -> bytes:
        digest = self._salted.copy()
        digest.update(copy_key(text).encode(errors="replace"))
        return digest.digest()


class _ByPaper(ByWords):
    """Two papers may have the same words, and one paper's records may not."""

    def __init__(self, db: Db, name: str, *, by_machine: bool) -> None:
        super().__init__(db)
        self._papers = intake.Intake(db, name, only_labels=by_machine)

    @property
    def only_labels(self) -> bool:
        return self._papers.only_labels

    def with_new_abstract(self) -> list[int]:
        return sorted(self._papers.with_new_abstract)

    def previewed(self, rows: Iterable[Record | str]) -> Iterable[Record | str]:
        rows = list(rows)
        records = (row if isinstance(row, Record) else Record(row) for row in rows)
        self._papers.preview([record for record in records if isinstance(record.text, str)])
        return rows

    def match(self, record: Record, new_id: int) -> Match:
        text_id, known = self._papers.match(record := self._papers.prepared(record))
        return record, self._key(f"{text_id or new_id} {record.text}"), text_id, known

    def returned_to(self, record: Record) -> int | None:
        return intake.returned_to(self._db, record)

    def has(self, text_id: int, fingerprint: int, occurrence: int) -> bool:
        return False  # An equal row that `match` did not know is another search's duplicate.

    def place(self, item_id: int, text_id: int) -> None:
        self._papers.place(item_id, text_id)

    def finish(self, blanks: int, replaced: int) -> None:
        self._papers.finish(blanks, replaced)


def matcher(db: Db, name: str = "", *, by_machine: bool = False) -> ByWords:
    """For the file of that name."""
    return _ByPaper(db, name, by_machine=by_machine) if is_screening(db) else ByWords(db)


def is_or_was(db: Db, item_id: int, text_id: int) -> bool:
    return items.text_id(db, item_id) == text_id or versions.was(db, item_id, text_id)
