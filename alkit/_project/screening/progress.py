"""How far a review has come, and whether its screeners can stop."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from enum import StrEnum
from itertools import compress
from typing import Any, NamedTuple

from alkit._contracts.stopping import Snapshot
from alkit._contracts.task import SCREENING
from alkit._io.formats.bibliographic.decisions import IRRELEVANT, RELEVANT
from alkit._plugins.spec import Spec
from alkit._project import advice
from alkit._project.labels import order
from alkit._project.labels.classes import Classes
from alkit._project.screening import blinding, rankers
from alkit._project.screening.holds import Hold, holds, some_ids
from alkit._project.store import answers, citations, items, settings, texts
from alkit._project.store.file import Db
from alkit._project.store.readings import Reading

Figures = dict[str, Any]

NO_AUDIT = "Screening draws no audit, and gives no accuracy. The stopping rule speaks of recall."
_NO_WORSE_THAN_RANDOM = (SCREENING.strategy, "random")


class Stage(StrEnum):
    """What a review needs next. The advice begins with its words."""

    EMPTY = "Add the records of your searches with alkit add."
    SCREEN = "Keep screening."
    SETTLE_TO_STOP = "Do not stop yet."
    SETTLE_THE_REST = "Every record has been read, but some are not settled."
    STOP = "You can stop."


class _Advice(NamedTuple):
    """The sentences that come `before` the holds, and `after` them."""

    stage: Stage
    before: Sequence[str] = ()
    after: Sequence[str] = ()


def _tests_recall(spec: str) -> bool:
    return Spec.parse(spec).name in SCREENING.stopping


def progress(db: Db, rules: Sequence[str], *, viewer: str | None = None) -> Figures:
    """The `screening` figures, each rule's verdict under `stopping`, the `stage` and the `advice`.

    For a `viewer`, all leave out the decisions that they are still to give their own for.
    """
    hidden = {} if viewer is None else blinding.hidden_from(db, viewer)
    read = [reading for reading in order.as_read(db) if reading.text_id not in hidden]
    counts, held = _counts(db, read, len(hidden)), holds(db, hidden)
    now = order.with_order(db, (), read)[-1]
    unread = sum(hold.size for hold in held if hold.undecided)
    to_come = False
    if hidden:
        skipped = [i for i, _ in answers.skipped_by(db, viewer or "", -1, 0, read_once=True)]
        put_off = set(hidden.values()).intersection(skipped)
        to_come = len(put_off) < len(hidden)
        held.append(_awaiting_viewer(len(hidden), put_off, named=bool(viewer)))
    # A forecast only. Nothing but the rules' verdicts on the real decisions leads to a stop.
    hoped = advice.verdicts(rules, [_if_irrelevant(now, unread, len(hidden))], []) if held else None
    verdicts = _verdicts(rules, now, held, for_viewer=viewer is not None)
    if to_come:
        advised = _Advice(Stage.SCREEN)
    elif hoped is None:
        advised = _advice(db, counts, verdicts, read, now.picked)
    else:
        advised = _advice_while_held(db, counts, hoped, held)

    def said(worded: Callable[[Hold], str]) -> str:
        return " ".join([advised.stage, *advised.before, *map(worded, held), *advised.after])

    return {
        "screening": counts,
        "stopping": verdicts,
        "stage": advised.stage,
        "advice": said(Hold.in_full),
        "advice_in_brief": said(Hold.in_brief),
    }


def _verdicts(
    rules: Sequence[str], now: Snapshot, held: list[Hold], *, for_viewer: bool
) -> list[Figures]:
    """None stops while a record is held. A viewer then waits only for the forecast."""
    not_yet = {"stop": False, "reason": " ".join(map(Hold.in_full, held))}
    if held and for_viewer:
        return [{"rule": rule} | not_yet for rule in rules]
    found = advice.verdicts(rules, [now], [])
    return [verdict | not_yet if held and verdict["stop"] else verdict for verdict in found]


def _counts(db: Db, read: list[Reading], hidden: int) -> Figures:
    relevant = Classes(db).id_of(RELEVANT)
    here = [reading.class_id == relevant for reading in read if not reading.imported]
    finds = [position for position, found in enumerate(here, 1) if found]
    found, conflicts = sum(r.class_id == relevant for r in read), texts.count_disputed(db)
    blank = sum(source["blank"] for source in settings.get(db, "sources", []))
    screened = len(read) + conflicts + hidden
    return {
        "identified": items.count(db) + blank,
        "duplicates": citations.count_duplicates(db),
        "blank": blank,
        "records": texts.count(db),
        "screened": screened,
        "relevant": found,
        "irrelevant": len(read) - found,
        "conflicts": conflicts,
        "unread": texts.count(db) - screened,
        "awaiting_second": len(texts.awaiting_second_opinion(db)),
        "imported": len(read) - len(here),
        "imported_relevant": found - len(finds),
        "read": len(here),
        "finds": finds,
        "since_last_find": len(here) - max(finds, default=0),
    } | ({"hidden": hidden} if hidden else {})


def _awaiting_viewer(count: int, skipped: set[int], *, named: bool) -> Hold:
    way_out = "Until you decide them, your counts and your curve leave them out."
    if skipped:
        way_out += " Those that you skipped are under Skipped in the page's Search view."
    if not named:
        way_out += " Give your name to be handed them."
    ids = skipped if len(skipped) == count else ()
    return Hold("Records that await you as their second screener", count, way_out, ids)


def _if_irrelevant(now: Snapshot, unread: int, hidden: int) -> Snapshot:
    """They come before every run here, so the real decisions can only do better."""
    return replace(
        now,
        answers=(*[IRRELEVANT] * (unread + hidden), *now.answers),
        picked=(*[False] * (unread + hidden), *now.picked),
        unlabeled=max(0, (now.unlabeled or 0) - unread),
        skipped=0,
    )


def _advice(
    db: Db, counts: Figures, verdicts: list[Figures], read: list[Reading], in_run: Sequence[bool]
) -> _Advice:
    if not counts["records"]:
        return _Advice(Stage.EMPTY)
    if not counts["unread"]:
        none = "" if counts["relevant"] else " None was relevant: check the searches."
        return _Advice(Stage.STOP, [f"Every record has been read.{none}", *_read_once(db)])
    if not counts["relevant"]:
        return _Advice(Stage.SCREEN, [_none_found(db)])
    if met := [verdict["reason"] for verdict in verdicts if verdict["stop"]]:
        doubts = [*_caveats(db, verdicts, compress(read, in_run)), *_missed(db, read, in_run)]
        return _Advice(Stage.STOP, [*met, *doubts, *_read_once(db)])
    return _Advice(Stage.SCREEN, [verdict["reason"] for verdict in verdicts])


def _advice_while_held(db: Db, counts: Figures, hoped: list[Figures], held: list[Hold]) -> _Advice:
    undecided = [hold.undecided for hold in held]
    if not counts["unread"]:
        return _Advice(Stage.SETTLE_THE_REST)
    others = counts["unread"] + counts["conflicts"] + counts.get("hidden", 0)
    if not counts["relevant"] and others > sum(hold.size for hold in held if hold.undecided):
        in_doubt = counts["conflicts"] or counts.get("hidden")
        why = "No record is agreed to be relevant yet." if in_doubt else _none_found(db)
        return _Advice(Stage.SCREEN, [why])
    if not any(verdict["stop"] for verdict in hoped):
        supposing = ["Supposing that the undecided ones are irrelevant:"] * any(undecided)
        return _Advice(Stage.SCREEN, after=[*supposing, *(each["reason"] for each in hoped)])
    to_do = "Settle these now: if that brings no new find, the rule is met."
    if all(undecided):
        to_do = "Decide these now: if they are irrelevant, you can stop."
    return _Advice(Stage.SETTLE_TO_STOP, [to_do])


def _none_found(db: Db) -> str:
    said = "No relevant record has been found yet. If you know one, search for it and mark it."
    described = RELEVANT in Classes(db).descriptions()
    return said if described else f"{said} Or describe the review in a sentence."


def _read_once(db: Db) -> list[str]:
    """A decision that came in a file is asked of no second screener."""
    share = settings.get(db, "overlap")
    count = share and sum(text.chance < share for text in texts.answered_once_at_most(db))
    return [f"Decided in a file, and so not read by two: {count:,}."] if count else []


def _caveats(db: Db, verdicts: list[Figures], run: Iterable[Reading]) -> list[str]:
    if not any(verdict["stop"] and _tests_recall(verdict["rule"]) for verdict in verdicts):
        return ["That says nothing of how many relevant records are still unread."]
    used = dict.fromkeys(Spec.parse(spec).name for spec in rankers.count(db, run)["strategy"])
    return [
        f'That holds only if the strategy "{strategy}" finds relevant records no later than a '
        f'random order would, as "{SCREENING.strategy}" is made to.'
        for strategy in used
        if strategy not in _NO_WORSE_THAN_RANDOM
    ]


def _missed(db: Db, read: list[Reading], in_run: Sequence[bool]) -> list[str]:
    """Finds that were not handed out, though by then half of the run had been read."""
    if not (run := list(compress(range(len(read)), in_run))):
        return []
    relevant = Classes(db).id_of(RELEVANT)
    late = [r for r in read[run[len(run) // 2] :] if r.class_id == relevant and r.turn is None]
    if not late:
        return []
    found = sum(reading.class_id == relevant for reading in read)
    ids = some_ids([texts.get(db, reading.text_id).item_id for reading in late])
    return [
        f"But relevant records turned up late and outside the ranking: {len(late):,}{ids}. "
        "The test only counts them as found, yet they show that some were being missed: without "
        f"them, recall is at most {math.ceil(100 * (found - len(late)) / found)}%. If that is "
        "below your target, do not rely on the test. Read on, and search for more like them."
    ]
