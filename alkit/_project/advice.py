"""What a project tells people in words: what the accuracy covers, and whether they can stop."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from alkit._contracts.capabilities import Label
from alkit._contracts.errors import AlkitError
from alkit._contracts.estimates import wilson
from alkit._contracts.stopping import Snapshot
from alkit._learning.stopping import verdict_of
from alkit._plugins.former import restored
from alkit._plugins.registry import make

Figures = dict[str, Any]

ENOUGH_TO_JUDGE = 15
_AUDIT_BATCH = "alkit next PROJECT --audit --out FILE"
_RARE_SHARE = 0.05
_WIDE_INTERVAL = 0.2
_CLASSES_NAMED = 5


def rare(predictions: Sequence[int], class_ids: Collection[int]) -> list[int]:
    """The classes that the model gives to few texts, and to under half an even share."""
    counts, least = Counter(predictions), min(_RARE_SHARE, 0.5 / max(1, len(class_ids)))
    return [class_id for class_id in class_ids if counts[class_id] < least * len(predictions)]


def obstacles(
    training: Mapping[Label, int], rare_found: Mapping[Label, Sequence[int]], unmeasured: int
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
        found.append(
            "To find more of a class, search for its words in the page's Search view. "
            "If you do not need it, merge it into another in the Progress view."
        )
    if unmeasured:
        found.append(
            f"The {unmeasured:,} added texts are not measured yet. "
            f"Label on, or answer a batch from {_AUDIT_BATCH}."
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
                stop, reason = False, " ".join(held)
        except AlkitError as error:
            stop, reason = False, f"A stopping rule cannot run: {' '.join(str(error).split())}"
        found.append({"rule": spec, "stop": stop, "reason": reason})
    return found


def advice(figures: Figures, held: list[str]) -> str:
    if not figures["unlabeled"]:
        return "Every text has a label." if figures["texts"] else "Add some texts."
    rules, accuracy = figures["stopping"], figures["accuracy"]
    if not (reasons := [verdict["reason"] for verdict in rules if verdict["stop"]]):
        if figures["unlabeled"] == figures["skipped"]:
            return "Only skipped texts are left. Answer them in the page's Search view."
        if sum(bool(entry["count"]) for entry in figures["classes"]) < 2:
            return "Keep labelling. A model needs labels from two classes before it is measured."
        others = [rule["reason"] for rule in rules if rule["reason"] != " ".join(held)]
        return " ".join(["Keep labelling.", *held, *others])
    if accuracy is None or accuracy["high"] - accuracy["low"] > _WIDE_INTERVAL:
        reasons.append("More audit labels would show better how accurate the model is.")
    return " ".join(["You can stop.", *reasons, *held])


def accuracy_in_words(accuracy: Figures | None, trained_classes: int) -> str:
    """The figure, what it covers, and what would narrow it."""
    if accuracy is None and trained_classes < 2:
        return (
            "The accuracy is unknown. There is no audit figure yet, since fewer than two classes "
            "have training labels. Until then, any suggestion rests on the class names."
        )
    if accuracy is None:
        return (
            "The accuracy is unknown. It needs a model, and answers to audit texts. "
            f"They come as you label, or all at once from {_AUDIT_BATCH}."
        )
    said = [f"On new texts like this project's, the model {_is_right(accuracy)}."]
    if unknown := accuracy["unanswered"]:
        said.append(
            f"{unknown:,} of {unknown + accuracy['size']:,} audit texts "
            f"{'is' if unknown == 1 else 'are'} unanswered and could go either way. "
            "To narrow the range, answer them. They may be open in a page, out in a batch, or "
            "skipped and listed in the page's Search view. "
            f"{_AUDIT_BATCH} gives any others."
        )
    else:
        said.append(f"To narrow that, answer more audit texts: {_AUDIT_BATCH} gives some.")
    if junk := accuracy["no_class"]:
        share = junk / (junk + accuracy["size"])
        said.append(
            f"The figure leaves out texts that fit no class, which were {share:.0%} of the audit."
        )
    if earlier := accuracy["earlier"]:
        said.append(f"On texts like those from before the addition, it {_is_right(earlier)}.")
    return " ".join(said)


def _listed(parts: list[str]) -> str:
    more = len(parts) - _CLASSES_NAMED
    return ", ".join(parts[:_CLASSES_NAMED]) + (
        f", and so on for {more:,} more" if more > 0 else ""
    )


def _is_right(share: Figures) -> str:
    interval = f"{share['low']:.1%} to {share['high']:.1%}"
    if not share["answered_enough"]:
        return f"is right {interval} of the time (95% interval)"
    return (
        f"is right about {share['estimate']:.1%} of the time "
        f"(95% interval {interval}, from {share['size']:,} audit texts)"
    )
