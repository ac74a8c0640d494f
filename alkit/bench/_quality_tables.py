"""Report sections on how good the classifiers are."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from alkit._contracts.capabilities import Array
from alkit._contracts.wording import counted
from alkit._reports.document import Block, Heading, Table
from alkit.bench import _plots
from alkit.bench._results import Comparison
from alkit.bench._statistics import curve_mean, half_interval, holm, ranks, signed_rank_p

_MOST_COLUMNS = 6


def sections(comparison: Comparison) -> Iterator[Block]:
    columns = comparison.columns("scores")
    curves = [column for column in columns if comparison.is_curve(column)]
    finals = [column for column in columns if column not in curves]
    for column in curves:
        yield from _learning_curves(comparison, column)
    yield from _whole_runs(comparison, finals)
    for column in dict.fromkeys(columns[:1] + finals):
        yield from _paired_tests(comparison, column)
    if curves:
        yield from _labels_to_match(comparison, curves[0])


def _learning_curves(comparison: Comparison, column: str) -> Iterator[Block]:
    yield Heading(3, f"Learning curves: {column}", ("learning curves", column))
    if comparison.curves(column)[0]:
        if any(len(arm.runs) > 1 for arm in comparison.arms):
            yield "Lines are means over seeds, and bands their 95% intervals."
        yield _plots.learning_curves(comparison, column)
    if table := score_table(comparison, column):
        yield "Mean ± SD over seeds, with ranks in brackets. Area is the curve's mean height."
        yield table
    else:
        yield f"No round has {column} for every method and seed. rounds.csv has what there is."


def _whole_runs(comparison: Comparison, columns: list[str]) -> Iterator[Block]:
    if not columns:
        return
    yield Heading(3, "Scores of the whole run", ("whole run",))
    lower = " and ".join(column for column in columns if comparison.direction(column) < 0)
    yield "Mean ± SD over seeds." + (f" Lower is better for {lower}." if lower else "")
    yield _final_table(comparison, columns)
    yield from filter(None, (why_undecided([comparison], column) for column in columns))


def _final_table(comparison: Comparison, columns: list[str]) -> Table:
    def cell(finals: Array) -> str:
        known = np.isfinite(finals)
        return spread(finals) if known.all() else f"known in {known.sum()} of {len(known)}"

    rows = [[arm.name, *(cell(arm.finals(c)) for c in columns)] for arm in comparison.arms]
    return Table(["", *columns], rows)


def why_undecided(comparisons: list[Comparison], column: str) -> str:
    """Empty unless some run lacks this score of a whole run."""
    waiting = [(each, line) for each in comparisons for line in each.undecided(column)]
    if not waiting:
        return ""
    cells = sum(len(arm.runs) for each in comparisons for arm in each.arms)
    said = f"{column} is not known in {len(waiting)} of {counted(cells, 'cell')}"
    if all(line["labels"] >= each.sizes["pool"] for each, line in waiting):
        return f"{said}, though the whole pool is labelled. The metric does not suit this data."
    rounds = max(each.rounds_to_finish(line) for each, line in waiting)
    return f"{said}. Run the suite with rounds = {rounds} or more, which labels the whole pool."


def score_table(comparison: Comparison, column: str, most: int = _MOST_COLUMNS) -> Table | None:
    if not comparison.is_curve(column):
        return _final_table(comparison, [column])
    arms, labels = comparison.curves(column)
    if not labels:
        return None
    shown = np.unique(np.linspace(0, len(labels) - 1, most).round().astype(int))
    scores = [arm.scores(column, labels) for arm in arms]
    means = np.array([each.mean(axis=0) for each in scores]).round(12)
    rows = [
        [
            arm.name,
            *(f"{spread(each[:, at])} ({places[at]:g})" for at in shown),
            f"{places.mean():.2f}",
            f"{curve_mean(labels, each).mean():.3f}",
        ]
        for arm, each, places in zip(
            arms, scores, ranks(comparison.direction(column) * means), strict=True
        )
    ]
    return Table([column, *(f"{labels[at]} labels" for at in shown), "Average rank", "Area"], rows)


def spread(values: Array, digits: int = 3) -> str:
    mean = f"{values.mean():.{digits}f}"
    return f"{mean} ± {values.std(ddof=1):.{digits}f}" if len(values) > 1 else mean


def difference(after: Array, before: Array) -> list[str]:
    """The mean of paired differences, and its 95% interval."""
    mean, half = (after - before).mean(), half_interval(after - before)
    return [f"{mean:+z.3f}", f"{mean - half:+.3f} to {mean + half:+.3f}" if len(after) > 1 else "–"]


def _paired_tests(comparison: Comparison, column: str) -> Iterator[Block]:
    totals = comparison.totals(column)
    if len(arms := [arm for arm in comparison.arms if arm.name in totals]) < 2:
        return

    rows, p_values = [], []
    for first, second in combinations(arms, 2):
        before, after = totals[first.name], totals[second.name]
        pairs = np.array([[after[seed], before[seed]] for seed in before if seed in after])
        if len(pairs) > 1 and (first.model == second.model or first.strategy == second.strategy):
            p_values.append(signed_rank_p(pairs[:, 0] - pairs[:, 1]))
            rows.append([second.name, first.name, str(len(pairs)), *difference(*pairs.T)])
    yield Heading(3, f"Paired tests on {comparison.measure(column)}", ("paired tests", column))
    if not rows:
        yield "These need at least two seeds."
        return
    seeds = max(len(arm.runs) for arm in arms)
    floor = f" With {seeds} seeds, p cannot be below {2 / 2**seeds:g}." if seeds < 6 else ""
    lower = " Lower is better." if comparison.direction(column) < 0 else ""
    yield (
        "Each seed gives one difference. p is Wilcoxon's signed-rank test, and Holm's correction "
        f"allows for the number of rows.{floor}{lower}"
    )
    for row, p, corrected in zip(rows, p_values, holm(p_values), strict=True):
        row += [f"{p:.4f}", f"{corrected:.4f}"]
    yield Table(
        ["This", "less this", "Seeds", "Difference", "95% interval", "p", "Holm p"], rows, 2
    )


def _labels_to_match(comparison: Comparison, column: str) -> Iterator[Block]:
    rows = []
    for arm in comparison.arms:
        if (full := comparison.full.get(arm.model)) is None:
            continue
        goals = [run[0]["scores"].get(column) for run in full.runs.values()]
        goal = np.array(goals, float).mean()
        means = arm.scores(column, arm.labels).mean(axis=0)
        reached = np.array(arm.labels)[comparison.direction(column) * (means - goal) >= 0]
        needed = [f"not within {arm.labels[-1]}", ""]
        if len(reached):
            needed = [str(reached[0]), f"{1 - reached[0] / comparison.sizes['pool']:.0%}"]
        rows.append([arm.name, f"{goal:.3f}", *needed])
    if rows:
        yield Heading(3, "Labels needed to match a full-data run", ("labels needed", column))
        yield f"The first round whose mean {column} reaches that of training on the whole pool."
        yield Table(["", f"Full-data {column}", "Labels needed", "Labels saved"], rows)
