"""Report sections on the batches: the active-learning paper's Tables 2 to 4 and its Figure 2."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from alkit._reports import plots
from alkit._reports.document import Block, Heading, Table
from alkit.bench._plots import style
from alkit.bench._quality_tables import spread
from alkit.bench._results import Comparison
from alkit.bench._statistics import signed_rank_p

_PAPER = "Prabhu et al., 2021"


def sections(comparison: Comparison) -> Iterator[Block]:
    columns = comparison.columns("batch")
    biases = [c for c in columns if _metric(c) == "label_entropy" and f"{c}_set" in columns]
    papers = [c for c in columns if _metric(c) in ("diversity", "representativeness")]
    others = [c for c in columns if c not in papers and c.removesuffix("_set") not in biases]
    source = f", on the picking model's vectors ({_PAPER}, Table 2)"
    yield from _means(comparison, papers, "batch geometry", source)
    yield from _means(comparison, others, "batch metrics", "")
    for column in biases:
        yield from _class_bias(comparison, column)
    yield from _runtime(comparison)


def _metric(column: str) -> str:
    return column.partition("(")[0].strip()


def _means(comparison: Comparison, columns: list[str], key: str, source: str) -> Iterator[Block]:
    if not columns:
        return
    yield Heading(3, f"The batches: {' and '.join(columns)}", (key,))
    yield f"Means over rounds and seeds{source}."
    rows = [
        [arm.name, *(_mean(list(arm.batch_values(column).values())) for column in columns)]
        for arm in comparison.arms
    ]
    yield Table(["", *columns], rows)


def _class_bias(comparison: Comparison, column: str) -> Iterator[Block]:
    arms = [arm for arm in comparison.arms if arm.batch_values(column)]
    values = {arm.name: arm.batch_values(column) for arm in arms}
    rows = []
    for arm in arms:
        finals = [run[-1]["batch"].get(f"{column}_set") for run in arm.runs.values()]
        batches = np.array(list(values[arm.name].values()))
        rows.append([arm.name, spread(batches, 2), _mean([v for v in finals if v is not None], 2)])
    yield Heading(3, f"Class bias: {column}")
    yield (
        f"Higher is less biased, up to ln C = {np.log(comparison.sizes['classes']):.2f}. ∩Q is the "
        f"mean ± SD over batches, and ∩S the value for the final labelled set ({_PAPER}, Table 3)."
    )
    yield Table(["", "∩Q", "∩S"], rows)
    groups = {name: list(each.values()) for name, each in values.items()}
    shades = [style(comparison, arm)["color"] for arm in arms]
    yield plots.box_plots(f"{column} of each batch on {comparison.title}", column, groups, shades)

    tests = []
    for first, second in combinations(values, 2):
        pairs = values[first].keys() & values[second].keys()
        differences = np.array([values[second][at] - values[first][at] for at in sorted(pairs)])
        if len(differences) > 1:
            cells = [
                len(differences),
                f"{differences.mean():+.3f}",
                f"{signed_rank_p(differences):.4f}",
            ]
            tests.append([second, first, *map(str, cells)])
    if tests:
        yield (
            f"Wilcoxon's test, with batches paired by round ({_PAPER}). Rounds of one run are "
            "correlated, so these p-values are too small; rely on the tests across seeds."
        )
        yield Table(["This", "less this", "Batches", "Difference", "p"], tests, 2, key=("tests",))


def _runtime(comparison: Comparison) -> Iterator[Block]:
    rows = []
    for arm in comparison.arms:
        lines = [line for run in arm.runs.values() for line in run]
        picking = [line["query_seconds"] for line in lines if line["round"]]
        rows.append([arm.name, _mean(picking, 2), _mean([ln["fit_seconds"] for ln in lines], 2)])
    yield Heading(3, "Runtime")
    yield (
        f"Mean seconds per round ({_PAPER}, Table 4). Picking includes every model output that "
        "the strategy used, and no training or metric."
    )
    yield Table(["", "Picking", "Training"], rows)


def _mean(values: list[float], digits: int = 3) -> str:
    return f"{np.mean(values):.{digits}f}" if values else "–"
