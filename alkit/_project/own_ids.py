"""The user's own ids, by which a newer export updates the rows that a project has."""

import json
import re
from dataclasses import dataclass, replace
from typing import Any

from alkit._contracts.errors import InputError
from alkit._contracts.inputs import encodable
from alkit._io.columns import named
from alkit._io.reading import joined_text
from alkit._io.records import Record
from alkit._io.values import cell_text, plain, to_json
from alkit._project.labels import answers, changes
from alkit._project.labels.classes import Classes
from alkit._project.store import items, leases, settings, texts, versions
from alkit._project.store.file import Db

_WHOLE = re.compile(r"(-?[0-9]+)\.0+")
_ROUNDED = re.compile(r"[0-9]\.[0-9]+[eE]\+[0-9]+")
_MOMENT = re.compile(r"([0-9]{4}-[0-9]{2}-[0-9]{2})[T ]([0-9]{2}:[0-9:.+Z-]+)")
_LONGEST = 1_000
_FEWEST_TO_DOUBT = 5
_NEARLY_ALL = 0.9


@dataclass(frozen=True)
class IdColumn:
    """Where a file's ids are.

    Attributes:
        name: The column, if it is known.
        named: The user named it for this file. Otherwise it is the project's usual one.
        other_text: The file lacks the project's usual text columns.
        text: The columns that the file's text was read from.
        whole_text: Those that the project joins, if the file's are only some of them.
    """

    name: str | None = None
    named: bool = True
    other_text: bool = False
    text: tuple[str, ...] = ()
    whole_text: tuple[str, ...] = ()


@dataclass
class Updates:
    """Counts of rows.

    Attributes:
        known: Those with an id that the project has.
        texts: Known ids whose text changed.
        fields: Known ids of which only other columns changed.
        repeated: Those with the id and the text of an earlier row of the file.
        relabeled: Those of them that have another label.
        completed: Known ids whose text kept the parts that the file lacks.
        without_id: Those with a blank id, in a file that has ids.
    """

    known: int = 0
    texts: int = 0
    fields: int = 0
    repeated: int = 0
    relabeled: int = 0
    completed: int = 0
    without_id: int = 0

    def look_renumbered(self, fewest: int = _FEWEST_TO_DOUBT) -> bool:
        return self.texts >= fewest and self.texts > self.known / 2


def spelled(value: Any) -> str | None:
    """7, "7" and 7.0 are one id, since spreadsheets and pandas turn one into another."""
    value = plain(value)
    key = encodable(cell_text(value).strip())
    if isinstance(value, list | dict) or len(key) > _LONGEST:
        raise InputError(f"its id, {key[:40]}, is not a number or a short string. Check --id.")
    if _ROUNDED.fullmatch(key) or (isinstance(value, float) and abs(value) >= 2**53):
        raise InputError(
            f"its id, {key}, was rounded to a number and has lost digits. "
            "Export the ids again, as text."
        )
    return _without_point(key) or None


def _without_point(cell: str) -> str:
    return whole[1] if (whole := _WHOLE.fullmatch(cell)) else cell


class OwnIds:
    """One file's ids. With no `column`, its rows are told apart by their content alone."""

    def __init__(self, db: Db, column: IdColumn | None) -> None:
        self._db, self._column, self.updates = db, column, Updates()
        self._name: str | None = settings.get(db, "id_column")
        self._seen: dict[str, tuple[bytes, str]] = {}
        self._labels: dict[tuple[str, str | None], object] = {}
        self._moves: list[tuple[int, int, int]] = []
        self._unnamed, self._had_ids = 0, self._name is not None
        self._old_items, self._old_texts = items.count(db), texts.last_id(db)

    def completed(self, record: Record, place: str) -> Record:
        """A joined column that the file lacks keeps its value, as any other column does."""
        column = self._column
        if not (column and column.whole_text) or record.item_id is not None:
            return record
        if (own_id := spelled(self._given(record, record.fields)[0])) is None:
            return record
        if len(column.text) == 1:  # Kept as the other rows' parts are, for a later file's sake.
            record = replace(record, fields=record.fields | {column.text[0]: record.text})
        if (item := items.with_own_id(self._db, own_id)) is None:
            return record
        stored = json.loads(item.fields or "{}")
        before, given = (_parts(row, column.whole_text) for row in (stored, record.fields))
        if encodable(joined_text(before, column.whole_text, place)) != item.text:
            return record
        text = encodable(joined_text(before | given, column.whole_text, place))
        self.updates.completed += text != record.text
        return replace(record, text=text)

    def of(self, record: Record, key: bytes, place: str, fields: dict[str, Any]) -> str | None:
        """The row's id. `fields` then holds it in the project's column, for exports to carry."""
        if self._column is None:
            return None
        given, column = self._given(record, fields)
        if given is None or (own_id := spelled(given)) is None:
            self.updates.without_id += 1
            return None
        if self._name is None:
            self._name = column = column or _column_for(own_id, fields)
            self._adopt(self._name)
        if not self._column.named or record.id is None:
            self._unnamed += 1
        # The reader gives an id as a string, and its column keeps it as it was.
        as_given = fields.get(column or self._name, plain(given))
        if column != self._name:
            fields.pop(column or "", None)
        fields[self._name] = as_given if _holds(as_given, own_id) else own_id
        if (first := self._seen.get(own_id)) is None:
            self._seen[own_id] = key, place
        elif first[0] != key:
            raise InputError(
                f"its id, {own_id}, is also that of {first[1]}, which has another text. "
                "Keep one row for each id, or name another column with --id (id= in Python)."
            )
        else:
            self.updates.repeated += not record.annotator  # Tools repeat a row for each person.
        if record.label is not None:
            self._note_label(own_id, record)
        return own_id

    def update(self, item: items.Stored, text_id: int, text: str, fields: dict[str, Any]) -> bool:
        """Whether a known item was up to date. Columns that the file lacks keep their values."""
        self.updates.known += 1
        before = json.loads(item.fields or "{}")
        after = before | fields
        if text_id != item.text_id:
            self.updates.texts += 1
            versions.add(self._db, item.id)
            leases.note_change(self._db, item.text_id, item.id)
            self._moves.append((item.text_id, text_id, item.vote))
        elif text == item.text and _as_cells(after) == _as_cells(before):
            return True
        else:
            self.updates.fields += 1
        items.update(self._db, item.id, text_id, text, encodable(to_json(after)))
        return False

    def finish(self, classes: Classes) -> int:
        """Retire the texts that no item holds, and move their labels. Returns how many changed."""
        self._check_same_numbering()
        if self._had_ids and self._column is not None:
            self._check_not_doubled(classes)
        if not self._seen:
            self.updates.without_id = 0
        for text_id in {text_id for old, new, _ in self._moves for text_id in (old, new)}:
            if (item_id := items.first_of(self._db, text_id)) is None:
                texts.retire(self._db, text_id)
                answers.recount(self._db, classes, text_id)
            else:
                texts.hold(self._db, text_id, item_id)
        # Those with a label to give are found first, or a label could pass down a chain of rows.
        for old, new, vote in [m for m in self._moves if answers.ever_labeled(self._db, m[0])]:
            changes.carry(self._db, classes, old, new, [vote])
        return len(self._moves)

    def _given(self, record: Record, fields: dict[str, Any]) -> tuple[Any, str | None]:
        """The row's id as it stands, and its column."""
        # A labelling tool numbers the rows of a batch in its own way.
        if record.id is None and self._name and "suggestion" not in fields:
            column = named(fields, self._name) or self._name
            return fields.get(column), column
        return record.id, self._column.name if self._column else None

    def _note_label(self, own_id: str, record: Record) -> None:
        label = frozenset(record.label) if isinstance(record.label, list) else record.label
        self.updates.relabeled += (
            self._labels.setdefault((own_id, record.annotator), label) != label
        )

    def _adopt(self, column: str) -> None:
        """Rows that came before the column was named have their ids there too."""
        settings.put(self._db, "id_column", column)
        if column in settings.get(self._db, "columns", []):
            found = {}
            for item_id, fields in items.all_fields(self._db):
                try:
                    found[spelled(json.loads(fields).get(column))] = item_id
                except InputError:
                    continue
            items.set_own_ids(self._db, [(key, i) for key, i in found.items() if key])

    def _check_same_numbering(self) -> None:
        """Another source may well call its column "id" too, and count from 1."""
        fewest = 1 if self._column and self._column.other_text else _FEWEST_TO_DOUBT
        changed, known = self.updates.texts, self.updates.known
        if self._unnamed and self.updates.look_renumbered(fewest):
            raise InputError(
                f"nothing was added, because {changed:,} of the {known:,} rows with a known "
                f'"{self._name}" have another text. Check the text columns. To update the texts, '
                f'give --id "{self._name}" (id= in Python). To add new rows, give --id none.'
            )

    def _check_not_doubled(self, classes: Classes) -> None:
        """Rows whose ids were damaged or not found would all come in again, as copies."""
        added = items.texts_after(self._db, self._old_items)
        again = sorted(text_id for text_id in added if text_id <= self._old_texts)
        for text_id in again if self._seen else ():
            self._check_zeros(text_id)
        # In a review, another search is expected to find the same papers.
        if self.updates.known or len(again) < _FEWEST_TO_DOUBT or classes.task.sought:
            return
        before = texts.count(self._db) - len(added) + len(again)
        if len(again) >= _NEARLY_ALL * min(len(added), before) and not self._recur(again):
            raise InputError(
                f"nothing was added, because the project has {len(again):,} of these "
                f"{len(added):,} texts already, but none of their ids. {self._cause(again[0])} "
                "To add them as copies all the same, give --id none."
            )

    def _recur(self, text_ids: list[int]) -> bool:
        """Texts that had copies already, as a form's choices do, will come under new ids too."""
        copied = (len(self._old_and_new(text_id)[0]) > 1 for text_id in text_ids)
        return bool(self._seen) and 2 * sum(copied) > len(text_ids)

    def _check_zeros(self, text_id: int) -> None:
        old, new = self._old_and_new(text_id)
        bare = {item.own_id.lstrip("0"): item.own_id for item in old if item.own_id}
        for item in new:
            if item.own_id and (was := bare.get(item.own_id.lstrip("0"))):
                raise InputError(
                    f"nothing was added, because the project has the text of id {item.own_id} "
                    f"under the id {was}: one of them lost its leading zeros. Give the ids as the "
                    "project has them. pandas keeps the zeros with dtype=str."
                )

    def _cause(self, text_id: int) -> str:
        if self._seen:
            return f'The values of "{self._name}" have changed. Give the earlier ones.'
        old, new = self._old_and_new(text_id)
        ids = [item.own_id for item in old if item.own_id]
        for name, value in json.loads(new[0].fields or "{}").items():
            if any(_holds(value, own_id) for own_id in ids):
                return f'They seem to be in "{name}" now: give --id "{name}" (id= in Python).'
        return f'The rows have no "{self._name}". Name their ids with --id (id= in Python).'

    def _old_and_new(self, text_id: int) -> tuple[list[items.Stored], list[items.Stored]]:
        copies = list(items.with_text(self._db, text_id))
        old = [item for item in copies if item.id <= self._old_items]
        return old, [item for item in copies if item.id > self._old_items]


def _parts(fields: dict[str, Any], columns: tuple[str, ...]) -> dict[str, Any]:
    return {name: fields[found] for name in columns if (found := named(fields, name))}


def _holds(value: Any, own_id: str) -> bool:
    return _without_point(cell_text(value).strip()) == own_id


def _column_for(own_id: str, fields: dict[str, Any]) -> str:
    """For records that do not say which column their ids came from."""
    holding = (name for name, value in fields.items() if _holds(value, own_id))
    return next(holding, "own_id" if "id" in fields else "id")


def _as_cells(fields: dict[str, Any]) -> dict[str, str]:
    """So that the same export as CSV, as a workbook and as a DataFrame changes nothing."""
    cells = {name: cell_text(value) for name, value in fields.items()}
    return {name: _one_spelling(cell) for name, cell in cells.items() if cell}


def _one_spelling(cell: str) -> str:
    if moment := _MOMENT.fullmatch(cell):
        return f"{moment[1]} {moment[2]}".removesuffix(" 00:00:00")
    return _without_point(cell)
