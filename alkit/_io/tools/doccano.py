"""doccano's tasks, and its ZIP of a file for each user."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from alkit._io.columns import ANNOTATOR, REVISION
from alkit._io.records import Label
from alkit._io.table import Row, Table, Wanted
from alkit._io.tools import spreadsheet
from alkit._io.tools.spreadsheet import Item, Task

# doccano's [] is no answer, and not all of its versions leave a mark of their own.
_MARK = "alkit_tool"


def to_task(item: Item, classes: Sequence[Label]) -> Task:
    # doccano would export a filled-in label as a person's, whether or not anyone saw it.
    task: Task = spreadsheet.to_task(item, classes) | {"label": [], _MARK: "doccano"}
    # Its importer puts rows through a DataFrame, where a null or a missing key becomes NaN.
    return {key: "" if value is None else value for key, value in task.items()}


def read(table: Table, _: Wanted) -> Table | None:
    if _MARK not in table.columns and not {"id", "label", "Comments"} <= set(table.columns):
        return None

    def rows() -> Iterator[Row]:
        for place, row in table.rows():
            yield place, {key: value for key, value in row.items() if key != _MARK}

    return replace(table.with_rows(rows), empty_is_blank=True, separators="#", aside={"Comments"})


def wrote(table: Table) -> bool:
    if REVISION in table.columns:
        return False
    return all(isinstance(row.get("label"), list) for row in table.sample) or (
        {"id", "label", "Comments"} <= set(table.columns)
    )


def join(tables: dict[str, Table]) -> Table:
    """The files of a ZIP as one table. doccano names each for its user, or else "all"."""

    def rows() -> Iterator[Row]:
        for name, table in tables.items():
            user = PurePosixPath(name).stem
            credit = {} if user == "all" else {ANNOTATOR: user}
            for place, values in table.rows():
                yield f'{place} of "{name}"', values | credit

    return replace(Table.of("a doccano export", rows, sparse=True), empty_is_blank=True)
