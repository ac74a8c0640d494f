"""The report: one HTML page, the same in Markdown, and every round as CSV."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any

from alkit._io.formats import delimited
from alkit._reports.document import Block, Heading, Table, as_html, as_markdown, as_text
from alkit.bench._plan import FIRST_COLUMNS, LAST_COLUMNS
from alkit.bench._results import Folder, read_folder


@dataclass(frozen=True)
class Results:
    """What a run produced.

    Attributes:
        rows: One dict per round, as in `rounds.csv`.
        failures: The cause of each failed cell, by the cell's name.
        report: The path of the HTML page.
        summary: The first metric as plain-text tables.
    """

    rows: list[dict[str, Any]] = field(repr=False)
    failures: dict[str, str]
    report: Path
    summary: str = field(repr=False)


def report(folder: str | PathLike[str]) -> Results:
    """Write the report again.

    Args:
        folder: The results of a run, finished or not.

    Returns:
        The same as `run`.

    Raises:
        AlkitError: The folder holds no results, or those of a newer alkit.
    """
    path = Path(folder)
    results = read_folder(path)
    blocks = list(_blocks(results))
    (path / "report.html").write_text(as_html(results.suite["title"], blocks), encoding="utf-8")
    (path / "report.md").write_text(as_markdown(blocks, path), encoding="utf-8")

    names = dict.fromkeys(name for row in results.rows for name in row)
    metrics = [name for name in names if name not in FIRST_COLUMNS + LAST_COLUMNS]
    metrics += [  # A metric that no model could give keeps an empty column.
        name
        for name in results.suite["metrics"]
        if "(" not in name and not any(f"{each}_".startswith(f"{name}_") for each in metrics)
    ]
    columns = [*FIRST_COLUMNS, *metrics, *LAST_COLUMNS]
    rows = [{column: row.get(column) for column in columns} for row in results.rows]
    with (path / "rounds.csv").open("wb") as file:
        delimited.write(file, columns, rows, encoding="utf-8")  # Scripts trip on a byte-order mark.
    return Results(rows, results.failures, path / "report.html", _summary(results))


def _blocks(results: Folder) -> Iterator[Block]:
    from alkit.bench import _batch_tables, _quality_tables  # Matplotlib is slow to import.

    suite = results.suite
    yield Heading(1, suite["title"])
    start = f"{suite['initial_size']} random labels" if suite["initial_size"] else "no labels"
    yield (
        f"Models: {', '.join(suite['models'])}. From {start}, {suite['rounds']} rounds of "
        f"{suite['batch_size']}, retraining from scratch. Candidates per round: "
        f"{suite['candidates']}. Seeds: {', '.join(map(str, suite['seeds']))}."
    )
    if results.unfinished:
        yield (
            f"{len(results.unfinished)} cells are unfinished, so means cover only the seeds that "
            "have started, up to the round that all of those reached. Run the suite again."
        )
    if results.failures:
        yield Heading(2, "Failed cells")
        yield "These are left out of the comparisons."
        yield Table(["Cell", "Cause"], [list(pair) for pair in results.failures.items()], 2)
    for comparison in results.comparisons:
        yield Heading(2, comparison.dataset)
        yield "{classes} classes; a pool of {pool:,}; {test:,} to test.".format(**comparison.sizes)
        yield from _quality_tables.sections(comparison)
        yield from _batch_tables.sections(comparison)
    yield Heading(2, "Set-up")
    yield Table(["", ""], _setup(results), 2)


def _setup(results: Folder) -> list[list[str]]:
    rows = {
        (key.capitalize(), _described(header[key])): None
        for key in ("model", "strategy", "versions", "hardware")
        for header in results.headers
        if header.get(key)
    }
    notes = [["Warning", f"{where}: {said}"] for where, said in results.warnings.items()]
    return [*map(list, rows), *notes]


def _described(value: str | dict[str, Any]) -> str:
    return value if isinstance(value, str) else ", ".join(f"{k} {v}" for k, v in value.items())


def _summary(results: Folder) -> str:
    from alkit.bench._quality_tables import score_table

    parts = []
    for comparison in results.comparisons:
        for column in comparison.columns("scores")[:1]:
            if table := score_table(comparison, column, most=3):
                parts.append(f"{comparison.dataset}\n{as_text(table)}\n")
    parts += [f"Warning: {where}: {said}" for where, said in results.warnings.items()]
    if results.unfinished:
        parts.append(f"{len(results.unfinished)} cells are unfinished. Run the suite again.")
    return "\n".join(parts)
