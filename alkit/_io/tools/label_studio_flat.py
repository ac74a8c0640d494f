"""Label Studio's JSON-MIN, CSV and TSV exports: a row for each annotation, the newest first."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from typing import Any

from alkit._io.columns import ANNOTATOR, LABEL_NAMES, fold
from alkit._io.label_cells import parsed
from alkit._io.table import Row, Table, Wanted
from alkit._io.tools.label_studio import classes_in, is_span, spans_refused
from alkit._io.values import cell_text

_ANNOTATION_ID = "annotation_id"
_BOOKKEEPING = {_ANNOTATION_ID, ANNOTATOR, "id", "created_at", "updated_at", "lead_time"}
_QUESTIONS = ("choice", "choices", "taxonomy")


def read(table: Table, wanted: Wanted) -> Table | None:
    own = {fold(column): column for column in table.columns if fold(column) in _BOOKKEEPING}
    if not own.keys() >= {_ANNOTATION_ID, ANNOTATOR, "id", "lead_time"}:
        return None

    def rows() -> Iterator[Row]:
        for _, task in groupby(table.rows(), key=lambda row: row[1].get(own["id"])):
            for place, row in sorted(task, key=lambda row: _age(row[1].get(own[_ANNOTATION_ID]))):
                yield place, {column: _with_paths(cell) for column, cell in row.items()}

    flat = table.with_rows(rows)
    spans = {
        c for row in flat.sample for c, cell in row.items() if any(map(is_span, _regions(cell)))
    }
    paths = {c for row in table.sample for c, cell in row.items() if _with_paths(cell) is not cell}
    others = [column for column in flat.columns if column not in spans]
    usual = [c for c in others if any(fold(c) in names for names in LABEL_NAMES)]
    asked = [c for c in others if c in paths or fold(c) in _QUESTIONS]
    if spans and not (wanted.label or usual or asked):
        raise spans_refused()
    return replace(
        flat,
        notes=[*table.notes, "It comes from Label Studio."],
        label=tuple(asked) if len(asked) == 1 and not usual else (),
        aside={*own.values(), *spans},
        separators="",
        answered_if=own[_ANNOTATION_ID],
    )


def _age(annotation_id: Any) -> tuple[int, str]:
    """Ids rise with time, and a spreadsheet leaves them alone, unlike dates."""
    number = cell_text(annotation_id).partition(".")[0]
    return len(number), number


def _regions(cell: Any) -> list[dict[str, Any]]:
    value = parsed(cell) if isinstance(cell, str) and cell.startswith("[{") else cell
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def _with_paths(cell: Any) -> Any:
    chosen = [region for region in _regions(cell) if "taxonomy" in region and not is_span(region)]
    return [name for region in chosen for name in classes_in(region)] if chosen else cell
