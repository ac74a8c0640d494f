"""Asking stopping rules about a cell's stored rounds. A run goes on whatever they say."""

from alkit._contracts.stopping import Snapshot
from alkit._contracts.task import Answer
from alkit._learning.stopping import verdict_of
from alkit._plugins.faults import caught
from alkit._plugins.files import loaded
from alkit._plugins.registry import make
from alkit.bench._split import Split
from alkit.bench._store import Json


def first_stop(spec: str, lines: list[Json], split: Split) -> Json:
    """The label count at which the rule fires, or None, with its reason; or else its error."""
    history: list[Snapshot] = []
    answers: list[Answer] = []
    picked: list[bool] = []
    stop: Json = {"labels": None, "reason": ""}
    with caught(loaded) as faults:
        rule = make("stopping", spec)
        for line in lines:
            truth = [split.pool[row][1] for row in line["picks"]]
            answers += map(split.restored, line["answers"]) if "answers" in line else truth
            picked += [line["round"] > 0] * len(truth)
            predictions = list(map(split.restored, line["predictions"]))
            now = Snapshot(
                labels=line["labels"],
                predictions=predictions,
                answers=tuple(answers),
                picked=tuple(picked),
                unlabeled=len(split.pool) - len(answers),
            )
            history.append(now)
            verdict = verdict_of(rule, history)
            stop = {"labels": line["labels"] if verdict.stop else None, "reason": verdict.reason}
            if verdict.stop:
                break
    return {"error": faults.error} if faults.error else stop
