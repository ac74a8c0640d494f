"""One review through a real project, which is judged by a truth that the project never sees."""

import random
from contextlib import suppress
from functools import cache

from benchmarks.recall_stop.screeners import BEHAVIOURS, OverError, Review, two_screeners
from benchmarks.screening.run import records_of
from benchmarks.shared.scripted import project_for

REAL = ("screen_cohen_adhd", "screen_cohen_ace")
# At a target of 95%, so small a review could hardly stop too soon, whatever went wrong.
RECORDS, RELEVANT, TARGET = 150, 19, 0.8


def in_random_order(behaviour: str, seed: int) -> dict[str, bool]:
    """The records' words say nothing of their relevance.

    Every other run starts one find short of the target, as after a ranking that has run dry.
    """
    kinds = random.Random(seed).sample(range(RECORDS), RECORDS)
    truth = {f"Record r{at}": kind < RELEVANT for at, kind in enumerate(kinds)}
    known = [text for text in truth if truth[text]][: seed % 2 * int(TARGET * RELEVANT)]
    return _run(behaviour, seed, truth, TARGET, "random", known)


def with_the_defaults(behaviour: str, seed: int) -> dict[str, bool]:
    return _run(behaviour, seed, _published(REAL[seed % len(REAL)]), 0.95, "relevance", [])


@cache
def _published(name: str) -> dict[str, bool]:
    return {" ".join(r.text.split()): r.label == "relevant" for r in records_of(name)}


def _run(
    behaviour: str,
    seed: int,
    truth: dict[str, bool],
    target: float,
    strategy: str,
    known: list[str],
) -> dict[str, bool]:
    screen, seed = BEHAVIOURS[behaviour], seed + 10_000 * list(BEHAVIOURS).index(behaviour)
    choices = {"strategy": strategy, "stopping": f"recall(target={target})"}
    overlap = 0.5 * (screen is two_screeners)
    with project_for(seed, task="screening", overlap=overlap, **choices) as (project, _):
        review = Review(project, truth, target, random.Random(f"people {seed}"))
        if known:
            review.add(known, with_decisions=True)
        with suppress(OverError):
            screen(review)
            assert review.has_met_target(), "No record was handed out, and no stop was advised."
    return {"met": review.has_met_target()}
