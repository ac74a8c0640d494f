"""Jira's table, which repeats a column's name for each value of a field."""

from dataclasses import replace

from alkit._io.columns import LABEL_NAMES, named, repeats
from alkit._io.table import Table, Values, Wanted


def read(table: Table, wanted: Wanted) -> Table | None:
    if table.sample and all(map(_is_from_api, table.sample)):
        table = table.converted("Jira's JSON", _flattened)

    def present(*names: str) -> tuple[str, ...]:
        return tuple(filter(None, (named(table.columns, name) for name in names)))

    kind = present("Issue Type", "Work type", "issuetype")
    has_key = present("Issue key", "Issue id", "Work item key") or (kind and present("Key"))
    if not present("Summary") or not has_key:
        return None
    own = present("label", "class", *sorted(LABEL_NAMES[-1]))  # Someone added it.
    return replace(
        table,
        notes=[*table.notes, "It comes from Jira."],
        text=() if present("text") else present("Summary", "Description"),
        label=(own or (present("Labels") if wanted.several else kind))[:1],
        aliases=repeats(table.columns),
        guess_label=False,
    )


def _is_from_api(row: Values) -> bool:
    fields = row.get("fields")
    return "key" in row and isinstance(fields, dict) and "summary" in fields


def _flattened(issue: Values) -> list[Values]:
    """A field such as the status is an object, of which the table would show the name."""
    fields = issue.pop("fields").items()
    shown = {k: v.get("name", v) if isinstance(v, dict) else v for k, v in fields}
    return [
        {"Issue key": issue.pop("key")} | issue | shown | {"labels": shown.get("labels") or None}
    ]
