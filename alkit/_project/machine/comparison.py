"""What the audit says of each labeler, and how it compares with the model on the same texts."""

from collections import Counter
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from alkit._contracts.estimates import share, sign_test
from alkit._contracts.task import Answer, Task
from alkit._learning import f1
from alkit._project.labels.classes import Classes
from alkit._project.serving import audit
from alkit._project.store import labelers as labelers_table
from alkit._project.store import machine_labels as table
from alkit._project.store import settings
from alkit._project.store.classes import NO_CLASS
from alkit._project.store.file import Db

if TYPE_CHECKING:
    from alkit._learning.machine_labels import Corrected

Figures = dict[str, Any]

_CONFUSIONS = 5
_LEVEL = 0.05
_LATEST_ROUND = "machine_round"


def note_round(
    db: Db, scores: Mapping[int, f1.Score], helpers: "Corrected", label_count: int, edition: int
) -> None:
    """How the model did on each audit text, and what it made of the labelers."""
    noted = {"helpers": helpers.labelers, "set_aside": helpers.set_aside, "labels": label_count}
    settings.put(db, _LATEST_ROUND, noted | {"scores": list(scores.items()), "edition": edition})


def labelers(db: Db, classes: Classes, *, model_measured: bool) -> list[Figures]:
    if not (known := labelers_table.every(db)):
        return []
    task, rows = classes.task, audit.sample(db).counted
    size = sum(row.class_id != NO_CLASS for row in rows)  # A text that fits none leaves the audit.
    latest = settings.get(db, _LATEST_ROUND, {})
    is_current = latest.get("edition") == table.edition(db)
    model = {i: tuple(score) for i, score in latest.get("scores", ())} if model_measured else {}
    answers = {row.id: classes.name(row.class_id) for row in rows if row.class_id}
    truth = {i: answer for i, answer in answers.items() if not task.unknown_in(answer)}
    figures = []
    for labeler in known:
        counts = [(classes.name(c), n, unread) for c, n, unread in table.counts(db, labeler.id)]
        said = {
            i: classes.name(code)
            for i, code in table.said_of(db, labeler.id, list(truth))
            if not classes.unknown(code)  # Or it was never asked about a class that came later.
        }
        outcomes = {i: f1.outcome(task, truth[i], answer) for i, answer in said.items()}
        # With no label it is wrong even about a text that has no class.
        own = {
            i: (0, max(1, o.score[1])) if said[i] is None else o.score for i, o in outcomes.items()
        }
        helps = labeler.name in latest["helpers"] if is_current else None
        accuracy = _accuracy(task, size, len(truth), said, outcomes) if said else None
        if accuracy and accuracy["never_asked"] and labeler.origin.has_blanks:
            # The blanks may be its failures, without which an estimate would flatter.
            accuracy |= {"answered_enough": False, "may_be_blanks": True}
        figures.append(
            {
                "name": labeler.name,
                "labeled": sum(count for answer, count, _ in counts if answer is not None),
                "no_label": sum(count for answer, count, _ in counts if answer is None),
                "unread_relevant": task.sought
                and sum(unread for answer, _, unread in counts if answer == task.sought),
                "tokens": labeler.tokens,
                "helps": helps,
                "set_aside": is_current and labeler.name in latest["set_aside"],
                "corrected": bool(helps and latest["labels"]),
                "accuracy": accuracy,
                "comparison": _paired(task, own, model, size, _LEVEL / len(known)),
            }
        )
    return figures


def _accuracy(
    task: Task,
    size: int,
    answered: int,
    said: Mapping[int, Answer | None],
    outcomes: Mapping[int, f1.Outcome],
) -> Figures:
    """A text with no label is not right. One that it was never asked about is unknown."""
    given = [outcomes[i] for i, answer in said.items() if answer is not None]
    made = Counter(mistake for outcome in given for mistake in f1.mistakes(outcome))
    right, unknown = sum(not (o.missed or o.extra) for o in given), size - len(said)
    usual = max(1, round(sum(len(o.found + o.extra) for o in given) / max(1, len(given))))
    return share(right, len(said), unknown) | {
        "headline": task.headline,
        "micro_f1": f1.micro(Counter(outcomes.values()), [usual] * unknown),
        "unanswered": size - answered,
        "never_asked": answered - len(said),
        "may_be_blanks": False,
        "no_label": len(said) - len(given),
        "confusions": [
            {"label": label, "prediction": guess, "count": count}
            for (label, guess), count in made.most_common(_CONFUSIONS)
        ],
    }


def _paired(
    task: Task,
    labeler: Mapping[int, f1.Score],
    model: Mapping[int, f1.Score],
    size: int,
    level: float,
) -> Figures | None:
    """On the headline measure. A lead must hold even if every text left out went against it."""
    if not (pairs := [(labeler[i], model[i]) for i in sorted(labeler.keys() & model.keys())]):
        return None
    ahead = sum(not own[1] and bool(other[1]) for own, other in pairs)
    behind = sum(not other[1] and bool(own[1]) for own, other in pairs)
    left_out = size - len(pairs)

    def leads(wins: int, losses: int, scores: list[tuple[f1.Score, f1.Score]]) -> bool:
        if task.headline == "micro_f1":
            return f1.lead(scores, left_out) < level
        return wins > losses + left_out and sign_test(wins, losses + left_out) < level  # McNemar's.

    better = None
    if leads(ahead, behind, pairs):
        better = "labeler"
    elif leads(behind, ahead, [(other, own) for own, other in pairs]):
        better = "model"
    counts = {
        "texts": len(pairs),
        "only_labeler": ahead,
        "only_model": behind,
        "left_out": left_out,
    }
    return counts | {"better": better}
