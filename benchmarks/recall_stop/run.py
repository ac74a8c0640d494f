"""How often `recall` meets its target in random order, which is the worst that it allows.

"sequences" gives the rule bare labels. "projects" has scripts screen in real projects, and goes by
the advice.

The counts of relevant records are the hardest for a target of 95%: one more, and one more could
be missed. The evidence is strongest just before a find, so looking there is looking after every
label.
"""

from functools import partial

import numpy as np

import alkit
from benchmarks.recall_stop.projects import in_random_order, with_the_defaults
from benchmarks.recall_stop.screeners import BEHAVIOURS
from benchmarks.shared.claim import Claim, parser_for, table
from benchmarks.shared.scripted import resumed

CLAIM = Claim(__file__)
HARDEST = (19, 39, 59, 119)
PROJECTS = {in_random_order: 200, with_the_defaults: 4}
PARTS = ("sequences", "projects")


def in_order(relevant, rng):
    """A behaviour gives the labels as read, which were picks, and how many had been added."""
    return relevant, np.ones(len(relevant), bool), np.full(len(relevant), len(relevant))


def imported(relevant, rng):
    known = rng.random(len(relevant)) < np.where(relevant, 0.4, 0.05)
    order = np.argsort(~known, kind="stable")
    return relevant[order], ~known[order], np.full(len(relevant), len(relevant))


def searched(relevant, rng):
    """A tenth are read out of turn, and searching finds relevant ones three times as often."""
    by_hand = rng.random(len(relevant)) < np.where(relevant, 0.3, 0.09)
    turns = np.arange(len(relevant)) * np.where(by_hand, rng.random(len(relevant)), 1)
    order = np.argsort(turns, kind="stable")
    return relevant[order], ~by_hand[order], np.full(len(relevant), len(relevant))


def added_late(relevant, rng):
    """A third of the records, richer in relevant ones, come when half of the others are read."""
    late = rng.random(len(relevant)) < np.where(relevant, 0.5, 0.33)
    early = np.flatnonzero(~late)
    first = early[: len(early) // 2]
    rest = rng.permutation(np.setdiff1d(np.arange(len(relevant)), first))
    present = np.where(np.arange(len(relevant)) < len(first), len(early), len(relevant))
    return relevant[np.r_[first, rest]], np.ones(len(relevant), bool), present


def ruled_out(relevant, rng):
    """The first picks fall one find short. Later, nine in ten of the irrelevant go by hand."""
    first = np.flatnonzero(relevant)[: int(0.95 * relevant.sum())]
    turns = rng.random(len(relevant))
    turns[first] = 0
    by_hand = ~relevant & (turns > 0.3) & (rng.random(len(relevant)) < 0.9)
    order = np.argsort(np.where(by_hand, 0.3, turns), kind="stable")
    return relevant[order], ~by_hand[order], np.full(len(relevant), len(relevant))


CASES = {
    "Every record read in turn": (in_order, HARDEST, 0.95, 0.95, 1000),
    "Labels imported first": (imported, HARDEST, 0.95, 0.95, 1000),
    "A tenth read out of turn": (searched, HARDEST, 0.95, 0.95, 1000),
    "Records added late": (added_late, HARDEST, 0.95, 0.95, 1000),
    "Many relevant records": (in_order, (399,), 0.95, 0.95, 300),
    "A lower target": (in_order, (9, 19, 49), 0.8, 0.95, 1000),
    "A higher confidence": (in_order, (19, 39), 0.95, 0.99, 2000),
    "Most irrelevant records ruled out by hand, midway": (ruled_out, HARDEST, 0.95, 0.95, 1000),
}


def stops_too_soon(rule, relevant, picked, present):
    answers, finds = np.where(relevant, "relevant", "irrelevant").tolist(), np.flatnonzero(relevant)
    for found, read in enumerate(finds.tolist()):
        if found >= rule.target * len(finds):
            break
        # A stop before an addition is judged by the records that were there, as in the first case.
        if found and present[read] == len(relevant):
            since = picked[:read] & (present[:read] == present[read])
            now = alkit.Snapshot(
                labels=read, answers=answers[:read], picked=since, unlabeled=len(relevant) - read
            )
            # No cut-off is above the risk, and p alone is much quicker than a verdict.
            if rule.p_value(now) < 1 - rule.confidence and rule.check([now]):
                return True
    return False


def sequences():
    figures = {}
    for number, (name, (behaviour, counts, target, confidence, runs)) in enumerate(CASES.items()):
        rule = alkit.make("stopping", f"recall(target={target}, confidence={confidence})")
        rng = np.random.default_rng(1000 + number)
        pools = (rng.permutation(1500) < counts[run % len(counts)] for run in range(runs))
        figures[name] = sum(stops_too_soon(rule, *behaviour(pool, rng)) for pool in pools)
    return figures


def projects():
    figures = {name: {} for name in BEHAVIOURS}
    for run, count in PROJECTS.items():
        for number, name in enumerate(BEHAVIOURS):
            runs = resumed(CLAIM.raw / f"{run.__name__}_{number}.jsonl", count, partial(run, name))
            figures[name][run.__name__] = {"met": sum(r["met"] for r in runs), "runs": count}
    return figures


def measure(options):
    if "sequences" in options.parts:
        CLAIM.record_part("sequences", misses=sequences())
    if "projects" in options.parts:
        CLAIM.record_part("projects", rows=projects())


def tables():
    rows = []
    for name, misses in CLAIM.figures()["sequences"]["misses"].items():
        _, counts, target, confidence, runs = CASES[name]
        asked, met = [f"{target:.0%}", f"{confidence:.0%}"], f"{1 - misses / runs:.1%}"
        rows.append([name, ", ".join(map(str, counts)), *asked, f"{runs:,}", met])
    people = [
        [name, *(f"{each['met']} of {each['runs']}" for each in found.values())]
        for name, found in CLAIM.figures()["projects"]["rows"].items()
    ]
    return {
        "table": table(["Case", "Relevant", "Target", "Confidence", "Runs", "Met"], rows),
        "projects": table(
            ["The screeners", "Met in random order", "Met with the defaults"], people
        ),
    }


if __name__ == "__main__":
    parser = parser_for(__doc__)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    CLAIM.main(parser, measure, tables)
