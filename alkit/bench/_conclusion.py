"""The report's opening: which method won, or that the run cannot tell."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from alkit._contracts.capabilities import Array
from alkit._reports.document import Block, Heading, Table
from alkit.bench._quality_tables import difference, spread, why_undecided
from alkit.bench._results import Folder
from alkit.bench._statistics import least_lead

# With three, scores that are all or nothing agree by chance too often for Student's test.
FEWEST_SEEDS = 4
RISK = 0.05


@dataclass(frozen=True)
class Standings:
    """`totals` has shape (methods, seeds). `baselines` gives each method's own, by index."""

    names: list[str]
    totals: Array
    baselines: list[int]
    measure: str
    direction: int = 1
    settings: int = 1


def _column(results: Folder) -> str:
    """The first score, or "" if there is none."""
    return next((name for each in results.comparisons[:1] for name in each.columns("scores")), "")


def standings(results: Folder) -> Standings | None:
    """Each seed's total, averaged over the settings, for the methods and seeds that all have."""
    comparisons, column = results.comparisons, _column(results)
    if not column or any(each.undecided(column) for each in comparisons):
        return None
    tables = [comparison.totals(column) for comparison in comparisons]
    arms = [arm for arm in comparisons[0].arms if all(arm.name in table for table in tables)]
    if not arms:
        return None
    seeds = sorted(set.intersection(*(set(table[arm.name]) for table in tables for arm in arms)))
    totals = [[[table[arm.name][seed] for seed in seeds] for arm in arms] for table in tables]
    wanted = results.suite["baseline"] or "random"
    baselines = []
    for arm in arms:
        # The baseline strategy under the same model, or the baseline model under the same strategy.
        likeness = [
            (
                wanted in (other.strategy, other.model),
                other.model == arm.model and len(results.suite["strategies"]) > 1,
                other.strategy == arm.strategy and wanted == other.model,
            )
            for other in arms
        ]
        baselines.append(likeness.index(max(likeness)))
    names, direction = [arm.name for arm in arms], comparisons[0].direction(column)
    measure = comparisons[0].measure(column)
    return Standings(names, np.mean(totals, axis=0), baselines, measure, direction, len(tables))


def opening(results: Folder) -> str:
    table, column = standings(results), _column(results)
    if table is None or not table.totals.size:
        why = why_undecided(results.comparisons, column) or "it has no scores to compare."
        return f"This run cannot tell which is best: {why}"
    partial = " Some cells failed or are unfinished, so this covers only what the rest share."
    names = dict.fromkeys(arm.name for each in results.comparisons for arm in each.arms)
    left_out = ", ".join(name for name in names if name not in table.names)
    lacking = f" Left out, for lack of {column} in some setting: {left_out}."
    cut_short = results.unfinished or results.failures.keys() - results.failed_rules
    return sentence(table) + (partial if cut_short else "") + (lacking if left_out else "")


def sentence(table: Standings) -> str:
    """Any method could have come first, so each gets an equal part of the risk of a false claim."""
    names, scores, seeds = table.names, table.direction * table.totals, table.totals.shape[1]
    measure = table.measure
    if table.settings > 1:
        measure += f", averaged over {table.settings} settings"
    if len(names) == 1:
        return f"Only {names[0]} is compared, so there is no winner."
    best, second = np.argsort(-scores.mean(axis=1), kind="stable")[:2]
    rival = second if table.baselines[best] == best else table.baselines[best]
    gap = (scores[best] - scores[rival]).mean()
    lead = f"{names[rival]} by " + (f"{gap:.3f}" if gap >= 0.001 else "less than 0.001")
    if np.allclose(scores[best], scores):
        return f"This run cannot tell which is best: all are equal in {measure}."
    unsure = f"This run cannot tell which is best: {names[best]} leads {lead} in {measure}"
    if seeds < FEWEST_SEEDS:
        return f"{unsure}, but that takes at least {FEWEST_SEEDS} seeds, and it has {seeds}."
    least = least_lead((scores[best] - scores).T, RISK / len(names))
    close = [name for at, name in enumerate(names) if at != best and least[at] <= 0]
    if gap < 0.001:
        return f"{unsure}, which is too little to matter."
    allowing = f"allowing for picking the best of {len(names)}"
    if least[rival] <= 0 or (close and rival != table.baselines[best]):
        return f"{unsure}, which over {seeds} seeds could be chance, {allowing}."
    claim = (
        f"{lead} in {measure} (by at least {np.floor(least[rival] * 1000) / 1000:.3f}, with "
        f"{1 - RISK:.0%} confidence over {seeds} seeds, {allowing})"
    )
    if close:
        return f"{names[best]} beat {claim}, but this run cannot tell it from {', '.join(close)}."
    return f"{names[best]} won: it beat {'every other, among them ' * (len(names) > 2)}{claim}."


def overview(results: Folder) -> Iterator[Block]:
    if (table := standings(results)) is None or len(table.names) < 2 or not table.totals.size:
        return
    rows = []
    for at, (name, baseline) in enumerate(zip(table.names, table.baselines, strict=True)):
        lead = ["baseline", ""] if at == baseline else difference(*table.totals[[at, baseline]])
        rows.append([name, spread(table.totals[at]), *lead])
    column = _column(results)
    if results.comparisons[0].is_curve(column):
        total, what = "Area", f"The area under the {column} curve, which is its mean height"
    else:
        total, what = column, f"Each run's {column}"
    yield Heading(2, "Overview", ("overview", column))
    yield (
        f"{what}: mean ± SD over seeds.{' Lower is better.' * (table.direction < 0)} "
        "Each interval holds for its row alone: unlike the opening sentence, it does not allow for "
        f"picking the best of {len(table.names)}."
    ) + (
        f" Each seed's figure is averaged over the {table.settings} settings below, and the order "
        "may differ in any one of them."
        if table.settings > 1
        else ""
    )
    if len(baselines := dict.fromkeys(table.names[at] for at in table.baselines)) > 1:
        yield f"Each row's baseline is the one of {', '.join(baselines)} that is most like it."
    yield Table(["", total, "Less the baseline", "95% interval"], rows)
