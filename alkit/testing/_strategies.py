"""What a strategy must do. Every round here is one that the core can really hand to it."""

from collections.abc import Sequence
from typing import Any

from alkit._contracts.capabilities import Features
from alkit._learning.pool import checked_picks
from alkit._plugins.needs import cold_needs_of, needs_in
from alkit.testing import _generators
from alkit.testing._pools import CANDIDATES, pool_for
from alkit.testing._stand_in import StandIn
from alkit.testing._subject import ORDINARY_Y, NotApplicable, Subject
from alkit.testing._texts import AWKWARD, LONG

_LONG_RUN = 100  # Rounds for a strategy whose attributes change, as a counter's would.


def valid_picks(subject: Subject) -> None:
    for seed in range(3):
        _ordinary_picks(subject, seed=seed)


def edge_sizes(subject: Subject) -> None:
    fix = "Cap counts, such as of neighbours or clusters, at what the pool holds."
    for size, n in [(1, 1), (2, 1), (2, 2), (9, 8), (9, 9), (60, 1)]:
        with subject.facing(f"picking {n} from a pool of {size}", fix):
            _picks(subject, StandIn(), texts=CANDIDATES[:size], n=n)
    with subject.facing("with two classes and one label for each", fix):
        _picks(subject, StandIn(class_count=2), y=(0, 1))
    with subject.facing("with very short, very long and non-Latin texts", "Accept any text."):
        _picks(subject, StandIn(), texts=(*AWKWARD, LONG), n=4)


def ties(subject: Subject) -> None:
    fix = "Guard against dividing by zero, and rule out what is already picked."
    with subject.facing("when every text has the same outputs", fix):
        _picks(subject, StandIn(tied=True))


def unseen_classes(subject: Subject) -> None:
    situation = "when some classes have no label and a probability of zero"
    with subject.facing(situation, "Allow for classes that pool.labeled.y lacks."):
        _picks(subject, StandIn(class_count=5, unseen=(0, 2, 4)), y=(1, 3) * 3)


def truthful_needs(subject: Subject) -> None:
    needs = needs_in(subject.task, "strategy", subject.unused)
    with subject.facing("on a model that gives only what needs lists"):
        _picks(subject, StandIn(only=needs))


def cold_start(subject: Subject) -> None:
    needs = cold_needs_of(subject.unused, subject.task)
    if not set(needs) <= {Features}:
        raise NotApplicable("it gives way to random picks until two classes have labels")
    fix = "Allow for that, or set cold_needs = [alkit.Probabilities] to start at random."
    for only in (None, needs):
        for situation, y, class_count in [
            ("with no labels yet", (), 3),
            ("with no labels and no classes yet", (), 0),
            ("with labels of one class only", (0, 0), 1),
        ]:
            with subject.facing(situation, fix):
                _picks(subject, StandIn(class_count, only=only), y=y)


def same_seed(subject: Subject) -> None:
    for seed in range(2):
        _generators.reseed(0)
        first = _ordinary_picks(subject, seed=seed)
        _generators.reseed(1)
        if _ordinary_picks(subject, seed=seed) != first:
            raise subject.fault(
                "picked differently in two runs with the same seed",
                "Draw all randomness from pool.rng, and keep no state in the class or module.",
            )


def no_state(subject: Subject) -> None:
    expected, used = _ordinary_picks(subject), subject.fresh()
    with subject.facing("when one instance serves several rounds", "Keep no state between calls."):
        _picks(subject, StandIn(seed=1), strategy=used, y=ORDINARY_Y[:6])
        later: list[list[int]] = []
        state = _state_of(used)
        while len(later) < 2 or (len(later) < _LONG_RUN and state != _state_of(used)):
            later.append(_picks(subject, StandIn(), strategy=used))
    if any(picks != expected for picks in later):
        raise subject.fault(
            "picked differently once it had served other rounds",
            "Keep no state between calls: a project, a benchmark and a worker build a new instance "
            "for each round. Read earlier rounds from pool.labeled.batches, and get their models "
            "with pool.refit.",
        )


def _state_of(strategy: object) -> str:
    return repr(getattr(strategy, "__dict__", None))


def global_generators(subject: Subject) -> None:
    fix = "Draw from pool.rng, or seed a generator of your own from it."
    subject.leaves_generators_alone(lambda: _ordinary_picks(subject), fix)


CHECKS = (
    valid_picks,
    edge_sizes,
    ties,
    unseen_classes,
    truthful_needs,
    cold_start,
    same_seed,
    no_state,
    global_generators,
)


def _ordinary_picks(subject: Subject, seed: int = 0) -> list[int]:
    with subject.facing("in an ordinary round"):
        return _picks(subject, StandIn(seed=seed))


def _picks(
    subject: Subject,
    model: StandIn,
    *,
    strategy: Any = None,
    texts: Sequence[str] = CANDIDATES,
    y: Sequence[int] = ORDINARY_Y,
    n: int = 8,
) -> list[int]:
    strategy = subject.fresh() if strategy is None else strategy
    pool = pool_for(subject, model, texts, y)
    return checked_picks(strategy.query(pool, n), n, len(pool), subject.name)
