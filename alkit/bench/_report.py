"""The report: one HTML page, the same in Markdown, its tables in LaTeX, and every round as CSV."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import groupby
from os import PathLike
from pathlib import Path
from typing import Any

from alkit._contracts.wording import counted
from alkit._io.formats import delimited
from alkit._reports import maths
from alkit._reports.document import Block, Heading, Table, as_html, as_markdown, as_text, reworded
from alkit._reports.latex import write_tables
from alkit.bench._plan import EXACT, FIRST_COLUMNS, LAST_COLUMNS
from alkit.bench._results import Folder, read_folder


@dataclass(frozen=True)
class Results:
    """What a run produced.

    Attributes:
        rows: One dict per round, as in `rounds.csv`.
        failures: The cause of each failed cell, by the cell's name.
        report: The path of the HTML page.
        summary: The report's opening sentence, and the first metric as plain-text tables.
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
    blocks, formulas = list(_blocks(results)), maths.formulas_in(results.suite["names"].values())
    readable = partial(maths.readable, formulas=formulas)
    shown = [reworded(block, readable) for block in blocks]
    (path / "report.html").write_text(as_html(results.suite["title"], shown), encoding="utf-8")
    (path / "report.md").write_text(as_markdown(shown, path), encoding="utf-8")
    write_tables(blocks, path / "tables", formulas)

    names = dict.fromkeys(name for row in results.rows for name in row)
    last = LAST_COLUMNS + results.setting_columns
    metrics = [name for name in names if name not in FIRST_COLUMNS + last]
    metrics += [  # A metric that no model could give keeps an empty column.
        name
        for name in results.suite["metrics"]
        if "(" not in name and not any(f"{each}_".startswith(f"{name}_") for each in metrics)
    ]
    columns = list(dict.fromkeys([*FIRST_COLUMNS, *metrics, *last]))
    rows = [{column: row.get(column) for column in columns} for row in results.rows]
    with (path / "rounds.csv").open("wb") as file:
        delimited.write(file, columns, rows, encoding="utf-8")  # Scripts trip on a byte-order mark.
    return Results(rows, results.failures, path / "report.html", _summary(results, readable))


def _blocks(results: Folder) -> Iterator[Block]:
    # Matplotlib is slow to import.
    from alkit.bench import (
        _batch_tables,
        _conclusion,
        _quality_tables,
        _setting_tables,
        _stopping_tables,
    )

    suite = results.suite
    yield Heading(1, suite["title"])
    yield _conclusion.opening(results)
    for dataset, notes in results.data_notes.items():
        yield from (f"Note on {results.shown(dataset)}: {note}" for note in notes)
    start = (
        f"{suite['initial_size']} {suite['initial']} labels"
        if suite["initial_size"]
        else "no labels"
    )
    yield (
        f"Models: {', '.join(map(results.shown, suite['models']))}. From {start}, "
        f"{counted(suite['rounds'], 'round')} of {' or '.join(map(str, results.batch_sizes))}, "
        f"retraining from scratch. Candidates per round: {suite['candidates']}. "
        f"Seeds: {', '.join(map(str, suite['seeds']))}."
    )
    if suite["oracles"] != [EXACT]:
        oracles = ", ".join(map(results.shown, suite["oracles"]))
        yield f"Oracles: {oracles}. The test texts keep their true labels."
    yield from (f"Left out: {pair}" for pair in results.left_out)
    if results.unfinished:
        yield (
            f"{_unfinished(results)}, so means cover only the seeds that "
            "have started, up to the round that all of those reached. Run the suite again."
        )
    if results.failures:
        yield Heading(2, "Failed cells")
        yield "A failed cell is left out of the comparisons. A failed rule is only not judged."
        yield Table(["Cell", "Cause"], [list(pair) for pair in results.failures.items()], 2)
    yield from _conclusion.overview(results)
    for _, settings in groupby(results.comparisons, lambda comparison: comparison.dataset):
        yield from _setting_tables.sections(results, list(settings))
    for comparison in results.comparisons:
        yield Heading(2, comparison.title, comparison.key)
        test = "; {test:,} to test" * bool(comparison.sizes["test"])
        yield ("{classes} classes; a pool of {pool:,}" + test + ".").format(**comparison.sizes)
        if "f1_micro" in comparison.columns("scores"):
            yield (
                "A text may have several classes. f1 is macro-F1, f1_micro is micro-F1, and "
                "accuracy counts a text only if all of its classes are right."
            )
        yield from _quality_tables.sections(comparison)
        yield from _stopping_tables.sections(comparison)
        yield from _batch_tables.sections(comparison)
    yield Heading(2, "Set-up")
    yield Table(["", ""], _setup(results), 2)


def _unfinished(results: Folder) -> str:
    count = len(results.unfinished)
    return f"{count} {'cell is' if count == 1 else 'cells are'} unfinished"


def _setup(results: Folder) -> list[list[str]]:
    rows = {
        (key.capitalize(), _described(header[key])): None
        for key in ("model", "strategy", "oracle", "versions", "hardware")
        for header in results.headers
        if header.get(key)
    }
    notes = [["Warning", f"{where}: {said}"] for where, said in results.warnings.items()]
    datasets = [["Data set", spec] for spec in results.suite["datasets"]]
    names = [["Name", f"{name} stands for {spec}"] for spec, name in results.suite["names"].items()]
    return [*datasets, *names, *map(list, rows), *notes]


def _described(value: str | dict[str, Any]) -> str:
    return value if isinstance(value, str) else ", ".join(f"{k} {v}" for k, v in value.items())


def _summary(results: Folder, readable: Callable[[str], str]) -> str:
    from alkit.bench._conclusion import opening
    from alkit.bench._quality_tables import score_table

    parts = [f"{opening(results)}\n"]
    for comparison in results.comparisons:
        arms = comparison.arms
        if len(results.suite["models"]) == 1:  # Nothing else here names the model.
            model = results.shown(results.suite["models"][0])
            arms = [replace(arm, name=f"{model} + {results.shown(arm.strategy)}") for arm in arms]
        for column in comparison.columns("scores")[:1]:
            if table := score_table(replace(comparison, arms=arms), column, most=3):
                rows = [list(map(readable, row)) for row in table.rows]  # Before they are aligned.
                parts.append(f"{comparison.title}\n{as_text(replace(table, rows=rows))}\n")
    parts += [f"Left out: {pair}" for pair in results.left_out]
    parts += [f"Warning: {where}: {said}" for where, said in results.warnings.items()]
    if results.unfinished:
        parts.append(f"{_unfinished(results)}. Run the suite again.")
    return readable("\n".join(parts))
