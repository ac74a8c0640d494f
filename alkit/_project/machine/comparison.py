"""What the audit says of each labeler, and how it compares with the model on the same texts."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from alkit._contracts.estimates import share, sign_test
from alkit._contracts.task import Answer
from alkit._learning import f1
from alkit._project.labels.classes import Classes
from alkit._project.machine.stored import decoder
from alkit._project.serving import audit
from alkit._project.store import machine_labels as table
from alkit._project.store import settings
from alkit._project.store.classes import NO_CLASS
from alkit._project.store.file import Db
from alkit._project.store.texts import Row

Figures = dict[str, Any]

_CONFUSIONS = 5
_LEVEL = 0.05
_LATEST_ROUND = "machine_round"


def note_round(db: Db, hits: Mapping[int, bool], helpers: list[str], edition: int) -> None:
    """Which audit texts the model got right, and which labelers it learnt from."""
    noted = {"hits": list(hits.items()), "helpers": helpers, "edition": edition}
    settings.put(db, _LATEST_ROUND, noted)


def labelers(db: Db, classes: Classes, *, model_measured: bool) -> list[Figures]:
    if not (known := table.labelers(db)):
        return []
    task, decoded, rows = classes.task, decoder(classes), audit.sample(db).counted
    latest = settings.get(db, _LATEST_ROUND, {})
    is_current = latest.get("edition") == table.edition(db)
    model_hits = dict(latest.get("hits", ())) if model_measured else {}
    answers = {row.id: classes.name(row.class_id) for row in rows if row.class_id}
    truth = {i: answer for i, answer in answers.items() if not task.unknown_in(answer)}
    figures = []
    for labeler in known:
        counts = [(decoded(each), n, unread) for each, n, unread in table.counts(db, labeler.id)]
        said = {i: decoded(stored) for i, stored in table.said_of(db, labeler.id, list(truth))}
        hits = {i: answer == truth[i] for i, answer in said.items()}
        accuracy = _accuracy(classes, rows, truth, said, hits) if hits else None
        figures.append(
            {
                "name": labeler.name,
                "labeled": sum(count for answer, count, _ in counts if answer is not None),
                "no_label": sum(count for answer, count, _ in counts if answer is None),
                "unread_relevant": task.sought
                and sum(unread for answer, _, unread in counts if answer == task.sought),
                "tokens": labeler.tokens,
                "helps": labeler.name in latest["helpers"] if is_current else None,
                "accuracy": accuracy,
                "comparison": _paired(hits, model_hits, rows, _LEVEL / len(known)),
            }
        )
    return figures


def _accuracy(
    classes: Classes,
    rows: list[Row],
    truth: Mapping[int, Answer],
    said: Mapping[int, Answer | None],
    hits: Mapping[int, bool],
) -> Figures:
    """A text with no label is not right. One that it was never asked about is unknown."""
    given = [(truth[i], answer) for i, answer in said.items() if answer is not None]
    made = Counter(m for pair in given for m in f1.mistakes(f1.outcome(classes.task, *pair)))
    return share(sum(hits.values()), len(hits), _size(rows) - len(hits)) | {
        "unanswered": _size(rows) - len(truth),
        "never_asked": len(truth) - len(hits),
        "no_label": len(hits) - len(given),
        "confusions": [
            {"label": label, "prediction": guess, "count": count}
            for (label, guess), count in made.most_common(_CONFUSIONS)
        ],
    }


def _paired(
    hits: Mapping[int, bool], model_hits: Mapping[int, bool], rows: list[Row], level: float
) -> Figures | None:
    """McNemar's exact test. It must hold even if every text that is left out went against it."""
    if not (both := hits.keys() & model_hits.keys()):
        return None
    ahead = sum(hits[i] > model_hits[i] for i in both)
    behind = sum(hits[i] < model_hits[i] for i in both)
    left_out, better = _size(rows) - len(both), None
    most, least = max(ahead, behind), min(ahead, behind) + left_out
    if most > least and sign_test(most, least) < level:
        better = "labeler" if ahead > behind else "model"
    counts = {"texts": len(both), "only_labeler": ahead, "only_model": behind, "left_out": left_out}
    return counts | {"better": better}


def _size(rows: list[Row]) -> int:
    """A text that fits no class leaves the audit."""
    return sum(row.class_id != NO_CLASS for row in rows)
