"""A labeler's figures in words."""

from collections.abc import Iterator
from typing import Any

from alkit._contracts.task import Task
from alkit._project.findings import AUDIT_BATCH

Figures = dict[str, Any]


def in_words(labeler: Figures, task: Task) -> str:
    name, accuracy = labeler["name"], labeler["accuracy"]
    without = f", and gave {labeler['no_label']:,} no label" if labeler["no_label"] else ""
    said = [f'The labeler "{name}" labelled {labeler["labeled"]:,} texts{without}.']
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
        said += [*_accuracy(accuracy, task), *_comparison(labeler["comparison"])]
    if labeler["helps"] is False:
        said.append("The model does not learn from it at present.")
    return " ".join(said)


def _accuracy(accuracy: Figures, task: Task) -> Iterator[str]:
    interval = f"{accuracy['low']:.1%} to {accuracy['high']:.1%}"
    if accuracy["answered_enough"]:
        interval = f"about {accuracy['estimate']:.1%} (95% interval {interval})"
    right = "has all classes right for" if task.several else "is right on"
    yield f"It {right} {interval} of texts like this project's."
    if accuracy["no_label"]:
        yield f"Audit texts that it gave no label count as wrong: {accuracy['no_label']:,}."
    if accuracy["never_asked"]:
        yield (
            f"Audit texts that it was never asked about could go either way: "
            f"{accuracy['never_asked']:,}. alkit prelabel asks about those first."
        )


def _comparison(paired: Figures | None) -> Iterator[str]:
    if paired is None:
        yield "There is no model to compare it with yet."
        return
    yield (
        "Of {texts:,} audit texts, only the labeler got {only_labeler:,} right, "
        "and only the model {only_model:,}."
    ).format(**paired)
    if paired["better"]:
        yield f"For new texts, use the {paired['better']}: it is the more accurate."
    elif paired["left_out"]:
        yield (
            f"With {paired['left_out']:,} more that could go either way, "
            "the audit cannot tell which to use."
        )
    else:
        yield "The audit cannot tell which to use. More audit answers may."
