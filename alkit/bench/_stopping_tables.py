"""The report's section on where each stopping rule fires, and what that gives up."""

from collections.abc import Iterator

import numpy as np

from alkit._reports.document import Block, Heading, Table
from alkit.bench._quality_tables import spread
from alkit.bench._results import Arm, Comparison


def sections(comparison: Comparison) -> Iterator[Block]:
    arms, columns = comparison.arms, comparison.columns("scores")
    rules = dict.fromkeys(rule for arm in arms for rule in arm.stops)
    if not rules:
        return
    curves = [column for column in columns if comparison.is_curve(column)]
    column = next((name for name in ("f1", "found", *curves) if name in curves), "")
    rows = [
        [rule, arm.name, *_figures(arm, rule, column, comparison.direction(column))]
        for rule in rules
        for arm in arms
        if rule in arm.stops
    ]
    yield Heading(3, "Stopping rules", ("stopping rules", column) if column else ())
    header = ["Rule", "", "Fired in", "Labels", *([column, "Given up"] if column else [])]
    cost = (
        f'"Given up" is how much worse the score "{column}" is there than in the last round.'
        if column
        else 'To see what stopping there gives up, add a metric such as "found" or "f1".'
    )
    yield (
        "Where each rule first fires: mean ± SD over only the seeds in which it fired. "
        f"{cost} The pool has {comparison.sizes['pool']:,} texts."
    )
    yield Table(header, [row[: len(header)] for row in rows], 2)
    for rule in rules:
        stops = [stop for arm in arms for stop in arm.stops.get(rule, {}).values()]
        if all(stop["labels"] is None for stop in stops):
            yield f"{rule} never fired. In one run, its last reason was: {stops[-1]['reason']}"


def _figures(arm: Arm, rule: str, column: str, direction: int) -> list[str]:
    fired = []
    for seed, stop in arm.stops[rule].items():
        scores = {line["labels"]: line["scores"].get(column) for line in arm.runs[seed]}
        if stop["labels"] is not None:
            fired.append([stop["labels"], scores[stop["labels"]], scores[max(scores)]])
    share = f"{len(fired)} of {len(arm.stops[rule])}"
    if not fired:
        return [share, "–", "–", "–"]
    labels, then, last = np.array(fired, float).T
    if np.isnan(last - then).any():
        return [share, spread(labels, 0), "–", "–"]
    return [share, spread(labels, 0), spread(then), spread(direction * (last - then) + 0.0)]
