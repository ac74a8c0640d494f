"""What a project tells people about whether they can stop."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from alkit._contracts.capabilities import Label
from alkit._contracts.errors import AlkitError
from alkit._contracts.estimates import wilson
from alkit._contracts.stopping import Snapshot
from alkit._contracts.task import Answer, Task
from alkit._learning.stopping import verdict_of
from alkit._plugins.former import restored
from alkit._plugins.registry import make
from alkit._project.findings import AUDIT_BATCH

Figures = dict[str, Any]

ENOUGH_TO_JUDGE = 15
_RARE_SHARE = 0.05
_WIDE_INTERVAL = 0.2
_CLASSES_NAMED = 5


def rare(task: Task, predictions: Sequence[Answer], names: Collection[Label]) -> list[Label]:
    """The classes that the model gives to few texts, and to under half an even share."""
    counts = Counter(name for answer in predictions for name in task.present_in(answer))
    least = min(_RARE_SHARE, 0.5 / max(1, len(names)))
    return [name for name in names if counts[name] < least * len(predictions)]


def obstacles(
    task: Task,
    training: Mapping[Label, int],
    rare_found: Mapping[Label, Sequence[int]],
    unmeasured: int,
) -> list[str]:
    """Why no figure can show yet that the work is done.

    `training` counts each class's labels. `rare_found` has, for each rare class, how many of its
    labelled texts a model found when trained without them, and of how many.
    """
    found = []
    if scarce := sorted((n, str(name)) for name, n in training.items() if n < ENOUGH_TO_JUDGE):
        named = _listed([f'"{name}" has {count}' for count, name in scarce])
        found.append(
            f"A class needs {ENOUGH_TO_JUDGE} labels outside the audit to be judged: {named}."
        )
    elif unlearnt := [name for name, counts in rare_found.items() if wilson(*counts)[0] < 0.5]:
        named = _listed(['"{}" ({} of {})'.format(name, *rare_found[name]) for name in unlearnt])
        found.append(
            "The model may miss most texts of a rare class. Of the labelled ones that it was "
            f"tested on, it found too few of {named}."
        )
    if found:
        found.append("To find more of a class, search for its words in the page's Search view.")
    if found and not task.several:
        found.append("If you do not need it, merge it into another in the Progress view.")
    if unmeasured:
        found.append(
            f"The {unmeasured:,} new or changed texts are not measured yet. "
            f"Label on, or answer a batch from {AUDIT_BATCH}."
        )
    return found


def verdicts(rules: Sequence[str], history: Sequence[Snapshot], held: list[str]) -> list[Figures]:
    """No rule says to stop while there are obstacles, unless it only limits the effort."""
    found = []
    for spec in rules:
        try:
            verdict = verdict_of(rule := make("stopping", restored("stopping", spec)), history)
            stop, reason = verdict.stop, verdict.reason
            if stop and held and not getattr(rule, "is_budget", False):
                stop, reason = False, " ".join([reason, *held])
        except AlkitError as error:
            stop, reason = False, f"A stopping rule cannot run: {' '.join(str(error).split())}"
        found.append({"rule": spec, "stop": stop, "reason": reason})
    return found


def advice(
    figures: Figures, held: list[str], task: Task, training: Mapping[Label, int], *, can_train: bool
) -> str:
    if not figures["unlabeled"]:
        if waiting := figures["second_looks"]:
            return (
                f"Keep labelling. Texts that lack an answer for some class: {waiting:,}. "
                "Give them a second look, in the page or with alkit label PROJECT --second-look."
            )
        return "Every text has a label." if figures["texts"] else "Add some texts."
    rules, vague = figures["stopping"], _vagueness(figures["accuracy"], task)
    if reasons := [verdict["reason"] for verdict in rules if verdict["stop"]]:
        return " ".join(["You can stop.", *reasons, *vague, *held])
    if figures["unlabeled"] == figures["skipped"]:
        return "Only skipped texts are left. Answer them in the page's Search view."
    if not can_train:
        return f"Keep labelling. Before it is measured, a model needs {task.to_train}."
    reasons, ending = [verdict["reason"] for verdict in rules], " " + " ".join(held)
    met = [reason for reason in reasons if held and reason.endswith(ending)]
    # A model that has learnt one class of two may be accurate, and yet of no use.
    most_are_judged = 2 * sum(n >= ENOUGH_TO_JUDGE for n in training.values()) > len(training)
    if met and most_are_judged and not figures["unmeasured"]:
        first = "The stopping rule is met, but some classes are in doubt."
        last = "A class with few texts in the pool may stay so. Label on if those classes matter."
        return " ".join([first, *(each.removesuffix(ending) for each in met), *vague, *held, last])
    return " ".join(["Keep labelling.", *held, *(each for each in reasons if each not in met)])


def _vagueness(accuracy: Figures | None, task: Task) -> list[str]:
    headline = accuracy and accuracy.get(task.headline, accuracy)
    if headline and headline["high"] - headline["low"] <= _WIDE_INTERVAL:
        return []
    return ["More audit labels would show better how accurate the model is."]


def _listed(parts: list[str]) -> str:
    more = len(parts) - _CLASSES_NAMED
    return ", ".join(parts[:_CLASSES_NAMED]) + (
        f", and so on for {more:,} more" if more > 0 else ""
    )
