"""A user's own labelled data."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import alkit
from alkit import AlkitError, AlkitWarning, Dataset
from alkit_plugins.datasets.advice import for_a_suite, gives_advice
from alkit_plugins.datasets.source import Rows, Source


@dataclass
class File(Source):
    """One labelled file or folder of documents, or a folder that holds `train.*` and `test.*`.

    Attributes:
        text: The text column, or several to join, where it cannot be found by itself.
        label: The same for the label column, or one for each class.
        task: By default the suite's, or else "single_label".
    """

    path: str
    text: str | int | list[str | int] | None = None
    label: str | int | list[str | int] | None = None
    task: str = "single_label"

    def read(self) -> Dataset:
        path = Path(self.path).expanduser()
        train, test = self._part(path, "train"), self._part(path, "test")
        whole = train or self._part(path, "all") or path
        parts = {
            each: self._records(each) for each in ([train, test] if train and test else [whole])
        }
        _check_blanks(path, [record for records in parts.values() for record in records])
        rows, *others = (_rows(each, records) for each, records in parts.items())
        test_rows = others[0] if others else None
        # A CSV file reads 1 as a string where a JSON file beside it reads a number.
        if len({type(name) for row in [*rows, *(test_rows or [])] for name in _classes(row)}) > 1:
            rows, test_rows = _as_strings(rows), test_rows and _as_strings(test_rows)
        return Dataset(rows, test_rows)

    def _part(self, folder: Path, name: str) -> Path | None:
        entries = sorted(folder.iterdir()) if folder.is_dir() else []
        found = [entry for entry in entries if entry.name.lower().partition(".")[0] == name]
        if len(found) > 1:
            raise AlkitError(f"{folder} holds both {found[0].name} and {found[1].name}. Keep one.")
        return found[0] if found else None

    def _records(self, path: Path) -> Sequence[Any]:
        try:
            records = alkit.read(path, text=self.text, label=self.label, task=self.task)
        except AlkitError as error:
            raise type(error)(for_a_suite(str(error), self.task)) from error.__cause__
        for doubt in filter(gives_advice, [records.doubt or "", *records.notes]):
            message = f"in {path.name}: {for_a_suite(doubt, self.task)}"
            warnings.warn(message, AlkitWarning, stacklevel=1)
        return records


def _check_blanks(path: Path, records: Sequence[Any]) -> None:
    """Without the texts that have no class, the scores would be far too high."""
    # In a project's export, a blank is known to be no answer.
    labels = [each.label for each in records if each.text.strip() and each.item_id is None]
    if None in labels and [] not in labels and any(isinstance(each, list) for each in labels):
        raise AlkitError(
            f"{labels.count(None):,} of the {len(labels):,} texts in {path.name} have a blank "
            'label, which may mean "no class" or "not labelled". Write [] for a text with no class '
            "(or 0 in each class's column), and remove the rows that are not labelled."
        )


def _rows(path: Path, records: Sequence[Any]) -> Rows:
    rows = [
        {**record.fields, "text": record.text, "label": record.label}
        for record in records
        if record.label is not None and record.text.strip()
    ]
    if not rows:
        raise AlkitError(
            f"{path} has no labelled texts, and a benchmark needs them. If it does have "
            f"labels, name their column: file(path={str(path)!r}, label='...')."
        )
    if skipped := len(records) - len(rows):
        message = f"left out {skipped} rows of {path.name} that lack a text or a label, "
        message += f"and kept {len(rows)}."
        if isinstance(rows[0]["label"], list):
            message += " For a text with no class, write []."
        warnings.warn(message, AlkitWarning, stacklevel=1)
    return rows


def _as_strings(rows: Rows) -> Rows:
    def spelt(label: object) -> object:
        return list(map(str, label)) if isinstance(label, list) else str(label)

    return [{**row, "label": spelt(row["label"])} for row in rows]


def _classes(row: Mapping[str, Any]) -> list[object]:
    return row["label"] if isinstance(row["label"], list) else [row["label"]]
