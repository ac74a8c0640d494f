"""Report sections that set one data set's batch sizes and oracles side by side."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from alkit._reports.document import Block, Heading, Table
from alkit.bench._quality_tables import difference, spread, why_undecided
from alkit.bench._results import Arm, Comparison, Folder
from alkit.bench._statistics import curve_mean

# By the method's name, the oracle and the batch size, and then by seed.
_Totals = dict[tuple[str, str, int], dict[int, float]]


def sections(results: Folder, comparisons: list[Comparison]) -> Iterator[Block]:
    first = comparisons[0]
    if len(comparisons) < 2 or not (columns := first.columns("scores")):
        return
    column = columns[0]
    yield Heading(2, f"{first.dataset_name}, side by side", (first.dataset, "side by side", column))
    if first.is_curve(column):
        yield from _by_area(results, comparisons, column)
    elif why := why_undecided(comparisons, column):
        yield f"These settings cannot be compared: {why}"
    else:
        totals = {
            (name, each.oracle, each.batch_size): by_seed
            for each in comparisons
            for name, by_seed in each.totals(column).items()
        }
        yield from _tables(totals, f"whole run's {column}")


def _by_area(results: Folder, comparisons: list[Comparison], column: str) -> Iterator[Block]:
    together = replace(comparisons[0], arms=[arm for each in comparisons for arm in each.arms])
    scored, labels = together.curves(column)
    if not any(line["round"] and line["labels"] in labels for line in _lines(scored)):
        yield _why_apart(results)
        return
    areas: _Totals = {}
    for each in comparisons:
        for arm in each.curves(column)[0]:
            heights = curve_mean(labels, arm.scores(column, labels))
            areas[arm.name, each.oracle, each.batch_size] = dict(
                zip(arm.runs, heights, strict=True)
            )
    area = (
        f"area under the {column} curve over the label counts that "
        f"all these settings reach ({', '.join(map(str, labels))})"
    )
    caution = " It is not comparable with the areas in other tables, which may cover other counts."
    yield from _tables(areas, area, caution)


def _tables(totals: _Totals, what: str, caution: str = "") -> Iterator[Block]:
    names, oracles, sizes = (list(dict.fromkeys(part)) for part in zip(*totals, strict=True))

    def cell(name: str, oracle: str, size: int) -> str:
        by_seed = totals.get((name, oracle, size))
        return spread(np.array(list(by_seed.values()))) if by_seed else "–"

    rows = [[n, str(s), *(cell(n, o, s) for o in oracles)] for n in names for s in sizes]
    yield Table(["", "Batch", *oracles], rows, note=f"The {what}: mean ± SD over seeds.{caution}")

    rows = []
    for (name, oracle, size), after in totals.items():
        before = totals.get((name, oracle, sizes[0]), {})
        if size != sizes[0] and (seeds := [seed for seed in after if seed in before]):
            pair = np.array([[after[seed], before[seed]] for seed in seeds])
            rows.append([name, oracle, str(size), *difference(*pair.T)])
    if rows:
        yield Heading(3, "Batch sizes")
        note = (
            f"Differences, paired by seed, in the {what}.{caution} "
            "Each interval holds for its row alone."
        )
        yield Table(
            ["", "Oracle", "Batch", f"Less batch {sizes[0]}", "95% interval"], rows, 2, note
        )


def _why_apart(results: Folder) -> str:
    sizes = results.batch_sizes
    rounds = math.lcm(*sizes) // min(sizes)
    if rounds > results.suite["rounds"]:
        divide = ", or use batch sizes that divide one another" * (math.lcm(*sizes) > max(sizes))
        return (
            "After the first labels, these settings never reach the same number of labels, so they "
            f"cannot be compared. Raise rounds to {rounds}{divide}."
        )
    finish = " Run the suite again to finish its cells." if results.unfinished else ""
    return f"These settings share no scored round yet, so they cannot be compared.{finish}"


def _lines(arms: list[Arm]) -> list[dict[str, int]]:
    return [line for arm in arms for run in arm.runs.values() for line in run]
