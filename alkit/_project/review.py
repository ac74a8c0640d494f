"""Looking back at texts and labels. Each list holds JSON-able rows of `id`, `text` and `label`."""

from collections import defaultdict
from itertools import combinations, groupby
from typing import Any

from alkit._contracts.estimates import kappa
from alkit._contracts.inputs import as_texts
from alkit._project.classes import Classes
from alkit._project.store import Db

Row = dict[str, Any]

_WORDS_IN_SQL = 8
_TEXT = "CROSS JOIN items i ON i.id = t.item_id"
SUSPECTS = (
    "FROM suspects s CROSS JOIN texts t ON t.id = s.text_id AND t.class_id = s.class_id"
    f" {_TEXT} WHERE NOT EXISTS (SELECT 1 FROM standing WHERE text_id = t.id AND kind = 'settle')"
)


def history(db: Db, annotator: str, limit: int) -> list[Row]:
    classes = Classes(db)
    rows = db.execute(
        "SELECT i.id, text, e.class_id, at FROM standing e"
        f" CROSS JOIN texts t ON t.id = e.text_id {_TEXT}"
        " WHERE e.annotator = ? AND kind != 'import' ORDER BY e.id DESC LIMIT ?",
        (annotator, limit),
    )
    return [_row(classes, *row) | {"at": at} for *row, at in rows]


def search(db: Db, words: str, limit: int) -> list[Row]:
    classes, wanted = Classes(db), as_texts([words])[0].casefold().split()
    found: list[Row] = []
    # SQLite folds the case of ASCII only, so it may rule out only the texts that are all ASCII.
    sieve = sorted(wanted, key=len, reverse=True)[:_WORDS_IN_SQL]
    holds = " AND ".join(["instr(lower(text), ?)"] * len(sieve)) or "TRUE"
    for row in db.execute(
        f"SELECT i.id, text, class_id FROM texts t {_TEXT}"
        f" WHERE length(text) != length(CAST(text AS BLOB)) OR {holds} ORDER BY t.id",
        sieve,
    ):
        if not wanted or len(found) >= limit:
            break
        if all(map(row[1].casefold().__contains__, wanted)):
            found.append(_row(classes, *row))
    return found


def conflicts(db: Db, limit: int) -> list[Row]:
    classes = Classes(db)

    def answers(text_id: int) -> list[Row]:
        given = db.execute(
            "SELECT annotator, class_id, max(id) FROM standing"
            " WHERE text_id = ? AND kind != 'skip' GROUP BY annotator",
            (text_id,),
        )
        return [{"annotator": name, "label": classes.name(said)} for name, said, _ in given]

    rows = db.execute(
        f"SELECT i.id, text, class_id, t.id FROM texts t {_TEXT} WHERE disputed LIMIT ?", (limit,)
    )
    return [_row(classes, *row) | {"answers": answers(text_id)} for *row, text_id in rows]


def likely_errors(db: Db, limit: int) -> list[Row]:
    classes = Classes(db)
    rows = db.execute(
        f"SELECT i.id, text, t.class_id, suggestion {SUSPECTS} ORDER BY score DESC LIMIT ?",
        (limit,),
    )
    found = [_row(classes, *row) | {"suggestion": classes.name(other)} for *row, other in rows]
    return [row for row in found if row["suggestion"] != row["label"]]  # Merged since.


def agreement(db: Db) -> list[Row]:
    """Cohen's kappa for each pair of annotators who labelled the same texts."""
    shared: dict[tuple[str, str], list[tuple[int, int]]] = defaultdict(list)
    rows = db.execute(
        "SELECT text_id, annotator, class_id FROM answers"
        " WHERE class_id IS NOT NULL AND annotator != '' ORDER BY text_id, annotator"
    )
    for _, answers in groupby(rows, key=lambda row: row[0]):
        for (_, first, one_class), (_, second, other_class) in combinations(answers, 2):
            shared[first, second].append((one_class, other_class))
    return [
        {
            "annotators": list(names),
            "texts": len(pairs),
            "agreed": sum(a == b for a, b in pairs),
            "kappa": kappa([a for a, _ in pairs], [b for _, b in pairs]),
        }
        for names, pairs in sorted(shared.items())
    ]


def _row(classes: Classes, item_id: int, text: str, class_id: int | None) -> Row:
    return {"id": item_id, "text": text, "label": classes.name(class_id)}
