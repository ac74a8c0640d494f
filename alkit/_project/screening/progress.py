"""How far a review has come, and whether its screeners can stop."""

from collections.abc import Sequence
from typing import Any

from alkit._contracts.task import SCREENING
from alkit._io.formats.bibliographic.decisions import RELEVANT
from alkit._plugins.spec import Spec
from alkit._project import advice
from alkit._project.labels import order
from alkit._project.labels.classes import Classes
from alkit._project.store import citations, items, readings, settings, texts
from alkit._project.store.file import Db
from alkit._project.store.readings import Reading

Figures = dict[str, Any]

NO_AUDIT = "Screening draws no audit, and gives no accuracy. The stopping rule speaks of recall."
_NONE_FOUND = (
    "No relevant record has been found yet. If you know one, search for it in the page and mark "
    "it, or add it with alkit add PROJECT FILE --relevant. Or describe the review in a sentence "
    "with alkit set PROJECT --about TEXT."
)
_STOP = "You can stop."
_NO_WORSE_THAN_RANDOM = (SCREENING.strategy, "random")
_IDS_NAMED = 5


def _tests_recall(spec: str) -> bool:
    return Spec.parse(spec).name in SCREENING.stopping


def progress(db: Db, rules: Sequence[str], read: list[Reading] | None = None) -> Figures:
    """The `screening` figures, each rule's verdict under `stopping`, and the `advice`."""
    read = order.as_read(db) if read is None else read
    counts = _counts(db, read)
    undecided = _undecided(db, counts)
    held = undecided + _awaited(db, counts)
    verdicts = advice.verdicts(rules, order.with_order(db, (), read), [])
    said = _advice(counts, verdicts, held, undecided=bool(undecided))
    if counts["unread"] and said.startswith(_STOP):
        said = " ".join([said, *_caveats(db, verdicts)])
    for verdict in verdicts:
        if verdict["stop"] and held:
            verdict.update(stop=False, reason=" ".join(held))
    return {"screening": counts, "stopping": verdicts, "advice": said}


def _counts(db: Db, read: list[Reading]) -> Figures:
    relevant = Classes(db).id_of(RELEVANT)
    here = [reading.class_id == relevant for reading in read if not reading.imported]
    finds = [position for position, found in enumerate(here, 1) if found]
    found, conflicts = sum(r.class_id == relevant for r in read), texts.count_disputed(db)
    for_two = settings.get(db, "overlap")
    blank = sum(source["blank"] for source in settings.get(db, "sources", []))
    return {
        "identified": items.count(db) + blank,
        "duplicates": citations.count_duplicates(db),
        "blank": blank,
        "records": texts.count(db),
        "screened": len(read) + conflicts,
        "relevant": found,
        "irrelevant": len(read) - found,
        "conflicts": conflicts,
        "unread": texts.count(db) - len(read) - conflicts,
        "awaiting_second": len(texts.awaiting_second_opinion(db)) if for_two else 0,
        "imported": len(read) - len(here),
        "imported_relevant": found - len(finds),
        "read": len(here),
        "finds": finds,
        "since_last_find": len(here) - max(finds, default=0),
    }


def _undecided(db: Db, counts: Figures) -> list[str]:
    """Each of these may hide a relevant record, whatever a rule says."""
    held = []
    if counts["conflicts"]:
        held.append(f"Conflicts to settle in the page's Review view: {counts['conflicts']:,}.")
    if changed := texts.count_carried(db):
        held.append(
            "Records that changed since their decision, to check in the page's Review view: "
            f"{changed:,}."
        )
    if ids := order.outstanding(db):
        held.append(
            "Records that were skipped, passed over or parted from a duplicate, and "
            f"need a decision: {_counted(ids)}."
        )
    return held


def _awaited(db: Db, counts: Figures) -> list[str]:
    """So may these, which are usual while several people screen."""
    held = []
    if ids := readings.still_out(db):
        held.append(
            "Records that went out earlier, and await a decision in a batch or in someone's page: "
            f"{_counted(ids)}."
        )
    if counts["awaiting_second"]:
        ids = sorted(texts.awaiting_second_opinion(db).values())
        held.append(f"Records that await a second screener: {_counted(ids)}.")
    return held


def _counted(ids: list[int]) -> str:
    named = ", ".join(map(str, ids[:_IDS_NAMED])) + (", ..." if ids[_IDS_NAMED:] else "")
    return f"{len(ids):,} (id {named})"


def _advice(counts: Figures, verdicts: list[Figures], held: list[str], *, undecided: bool) -> str:
    if not counts["records"]:
        return "Add the records of your searches with alkit add."
    if not counts["unread"]:
        if held:
            return " ".join(["Every record has been read once, but some are not settled.", *held])
        none = "" if counts["relevant"] else " None was relevant: check the searches."
        return f"{_STOP} Every record has been read.{none}"
    if not counts["relevant"]:
        return " ".join(["Keep screening.", _NONE_FOUND, *held])
    if not (met := [verdict["reason"] for verdict in verdicts if verdict["stop"]]):
        # While a record is undecided, the rule has little to add.
        reasons = [] if undecided else [verdict["reason"] for verdict in verdicts]
        return " ".join(["Keep screening.", *held, *reasons])
    if held:
        return " ".join(["Do not stop yet, though the rule is met by the decisions so far.", *held])
    return " ".join([_STOP, *met])


def _caveats(db: Db, verdicts: list[Figures]) -> list[str]:
    if not any(verdict["stop"] and _tests_recall(verdict["rule"]) for verdict in verdicts):
        return ["That says nothing of how many relevant records are still unread."]
    if (strategy := Spec.parse(settings.get(db, "strategy")).name) in _NO_WORSE_THAN_RANDOM:
        return []
    return [
        f'That holds only if the strategy "{strategy}" finds relevant records no later than a '
        f'random order would, as "{SCREENING.strategy}" is made to.'
    ]
