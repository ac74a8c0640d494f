"""Recording answers, and working out each text's label from them."""

import math
import time
from collections import Counter
from numbers import Real

from alkit._contracts.errors import InputError
from alkit._contracts.inputs import as_texts, is_whole
from alkit._project.classes import MAX_NAME_CHARS, Classes
from alkit._project.store import Db, one

UNNAMED = ""


def checked_annotator(name: object) -> str:
    if name is None:
        return UNNAMED
    if not isinstance(name, str) or len(name) > MAX_NAME_CHARS:
        raise InputError(f"an annotator's name is a string of up to {MAX_NAME_CHARS:,} characters.")
    return as_texts([name])[0].strip()


def text_id_of(db: Db, item_id: int) -> int:
    valid = is_whole(item_id) and 0 < item_id < 2**63
    text_id = one(db, "SELECT text_id FROM items WHERE id = ?", int(item_id)) if valid else None
    if text_id is None:
        raise InputError(
            f"there is no item {item_id!r}. Give the id of one of the project's items."
        )
    return int(text_id)


def record(
    db: Db,
    classes: Classes,
    text_id: int,
    annotator: str,
    kind: str,
    *,
    class_id: int | None = None,
    undoes: int | None = None,
    seconds: float | None = None,
) -> None:
    if seconds is not None and not (isinstance(seconds, Real) and 0 <= float(seconds) < math.inf):
        raise InputError(f"seconds must be a number, 0 or more, not {seconds!r}.")
    spent = None if seconds is None else float(seconds)
    db.execute(
        "INSERT INTO events VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)",
        (text_id, annotator, kind, class_id, undoes, spent, time.time()),
    )
    db.execute(
        "DELETE FROM leases WHERE text_id = ? AND (annotator = ? OR ?)",
        (text_id, annotator, class_id is not None),
    )
    recount(db, classes, text_id)


def recount(db: Db, classes: Classes, text_id: int) -> None:
    """The label is the annotators' majority, and the latest answer breaks a tie.

    A label that settles the text, or that names no annotator, overrules all before it.
    """
    answers: dict[str, int | None] = {}
    votes: dict[str, int] = {}
    for annotator, kind, class_id in db.execute(
        "SELECT annotator, kind, class_id FROM standing WHERE text_id = ? ORDER BY id", (text_id,)
    ).fetchall():
        if kind == "skip":
            answers.setdefault(annotator, None)
            continue
        if kind == "settle" or annotator == UNNAMED:
            votes.clear()
        votes.pop(annotator, None)
        votes[annotator] = classes.current(class_id)
        if kind != "settle":  # Settling is done knowing the others' answers: it is no agreement.
            answers[annotator] = votes[annotator]
    counts = Counter(votes.values())
    winner = max(reversed(votes), key=lambda name: counts[votes[name]], default=None)
    db.execute("DELETE FROM answers WHERE text_id = ?", (text_id,))
    db.executemany(
        "INSERT INTO answers VALUES (?, ?, ?)", [(text_id, *answer) for answer in answers.items()]
    )
    db.execute(
        "UPDATE texts SET class_id = ?, annotator = ?, disputed = ?,"
        " role = CASE role WHEN 'free' THEN 'picked' ELSE role END WHERE id = ?",
        (None if winner is None else votes[winner], winner, len(counts) > 1, text_id),
    )


def undo(db: Db, classes: Classes, annotator: str) -> int | None:
    """Take back the annotator's latest label or skip, and return its text's id."""
    latest = db.execute(
        "SELECT id, text_id FROM standing WHERE annotator = ? AND kind != 'import'"
        " ORDER BY id DESC LIMIT 1",
        (annotator,),
    ).fetchone()
    if latest is None:
        return None
    record(db, classes, latest[1], annotator, "undo", undoes=latest[0])
    return int(latest[1])


def recount_merged(db: Db, classes: Classes, gone: int) -> None:
    for (text_id,) in db.execute(
        "SELECT text_id FROM answers WHERE class_id = :gone"
        " UNION SELECT id FROM texts WHERE class_id = :gone"
        " UNION SELECT id FROM texts WHERE disputed",
        {"gone": gone},
    ).fetchall():
        recount(db, classes, text_id)
