"""Jira's table, which repeats a column's name for each value of a field."""

import re
from dataclasses import replace

from alkit._io.columns import named
from alkit._io.table import Table, Wanted

# The second "Labels", as our reader, pandas and polars name it.
_REPEAT = re.compile(r"(.+?)(?: \(\d+\)|\.\d+|_duplicated_\d+)")


def read(table: Table, wanted: Wanted) -> Table | None:
    def present(*names: str) -> tuple[str, ...]:
        return tuple(filter(None, (named(table.columns, name) for name in names)))

    if not present("Summary") or not present("Issue key", "Issue id", "Work item key"):
        return None
    repeats: dict[str, tuple[str, ...]] = {}
    for column in table.columns:
        if (match := _REPEAT.fullmatch(column)) and match[1] in table.columns:
            repeats[match[1]] = (*repeats.get(match[1], (match[1],)), column)
    own = present("label", "class", "category")  # Someone added it.
    kind = present("Issue Type", "Work type")
    return replace(
        table,
        notes=[*table.notes, "It comes from Jira."],
        text=() if present("text") else present("Summary", "Description"),
        label=(own or (present("Labels") if wanted.several else kind))[:1],
        aliases=repeats,
        guess_label=False,
    )
