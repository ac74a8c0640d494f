"""A labeler's figures in words."""

from collections.abc import Iterator
from typing import Any

from alkit._contracts.task import Task
from alkit._contracts.wording import counted
from alkit._project.findings import AUDIT_BATCH, between

Figures = dict[str, Any]

_TOO_GOOD = 30  # Audit texts in a row. Two people seldom agree on so many.


def in_words(labeler: Figures, task: Task) -> str:
    name, accuracy = labeler["name"], labeler["accuracy"]
    without = f", and gave {labeler['no_label']:,} no label" if labeler["no_label"] else ""
    said = [f'The labeler "{name}" labelled {counted(labeler["labeled"], "text")}{without}.']
    if task.sought is not None:
        said.append(
            f"It calls {labeler['unread_relevant']:,} of the unread records relevant. Its labels "
            "may change the order of reading, and never count as read or found."
        )
    elif accuracy is None:
        said.append(
            "Its accuracy is unknown. That needs people's answers to audit texts that it was asked "
            f"about: {AUDIT_BATCH} gives some."
        )
    else:
        said += [*_accuracy(accuracy, task), *_comparison(labeler["comparison"], task)]
    return " ".join([*said, *_use(labeler)])


def _use(labeler: Figures) -> Iterator[str]:
    if labeler["set_aside"]:
        yield (
            "The model does not learn from it at present, since it has not clearly agreed with "
            "people's training labels, or with a model of those."
        )
    elif labeler["helps"] is False:
        yield (
            "The model learns nothing from it at present, since the texts that it labelled are "
            "kept for the audit, or have a better label. Have it label more texts."
        )
    elif labeler["helps"] and not labeler["corrected"]:
        yield (
            "The model learns its mistakes too, until you label some of the texts that alkit "
            "picks. Audit answers never train."
        )


def _accuracy(accuracy: Figures, task: Task) -> Iterator[str]:
    def figure(share: Figures) -> str:
        interval = between(share)
        estimate = f"about {share['estimate']:.1%} (95% interval {interval})"
        return estimate if accuracy["answered_enough"] else interval

    right = "is right on"
    if task.headline == "micro_f1":
        right = f"has a micro-F1 of {figure(accuracy['micro_f1'])}, and all classes right for"
    yield f"It {right} {figure(accuracy)} of texts like this project's."
    if accuracy["correct"] == accuracy["size"] >= _TOO_GOOD:
        yield "If the audit's answers were copied from its labels, that figure means nothing."
    if accuracy["no_label"]:
        yield f"Audit texts that it gave no label count as wrong: {accuracy['no_label']:,}."
    if accuracy["may_be_blanks"]:
        answered = counted(accuracy["size"] + accuracy["never_asked"], "audit text")
        yield (
            f"Audit texts that its file left blank or lacked: {accuracy['never_asked']:,}. If it "
            f"failed on those, it is right on {accuracy['correct']:,} of {answered}."
        )
    elif accuracy["never_asked"]:
        yield (
            f"Audit texts that it was never asked about could go either way: "
            f"{accuracy['never_asked']:,}. Add its labels for them as you did the others. "
            "alkit prelabel asks about them first."
        )


def _comparison(paired: Figures | None, task: Task) -> Iterator[str]:
    if paired is None:
        yield "There is no model to compare it with yet."
        return
    why = "it has the higher micro-F1"
    if task.headline == "accuracy":
        why = "it is the more accurate"
        yield (
            "Of {both}, it got {only_labeler:,} right that the model got wrong, "
            "and {only_model:,} wrong that the model got right."
        ).format(both=counted(paired["texts"], "audit text"), **paired)
    if paired["better"]:
        yield f"For new texts, use the {paired['better']}: {why}."
    elif paired["left_out"]:
        yield (
            f"With {paired['left_out']:,} more that could go either way, "
            "the audit cannot tell which to use."
        )
    else:
        yield "The audit cannot tell which to use. More audit answers may."
