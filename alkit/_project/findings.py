"""The audit's findings in words: what each figure covers, and what would narrow it."""

from typing import Any

from alkit._contracts.task import Task
from alkit._contracts.wording import counted

Figures = dict[str, Any]

AUDIT_BATCH = "alkit next PROJECT --audit --out FILE"
_FEW_COPIES = 0.01  # Of the rows. Were they all wrong, they would cost about a point.


def accuracy_in_words(
    accuracy: Figures | None, task: Task, audit_labels: int, *, can_train: bool
) -> str:
    if accuracy is None and not can_train:
        return (
            f"The accuracy is unknown. There is no audit figure yet, since training needs "
            f"{task.to_train}. Until then, only a model that reads class names, as fusion does, "
            "can suggest a class. Names that are mere codes need descriptions for that."
        )
    if accuracy is None and audit_labels:
        return "The accuracy is unknown. It is measured when the model is next trained."
    if accuracy is None:
        return (
            "The accuracy is unknown. It needs answers to audit texts. "
            f"They come as you label, or all at once from {AUDIT_BATCH}."
        )
    said = [f"On new texts like this project's, the model {_does(accuracy)}."]
    if incomplete := accuracy.get("incomplete", 0):
        said.append(
            f"{incomplete:,} of the audit's answers came before a class was added, which could go "
            "either way for them. To narrow the range, give those texts a second look."
        )
    if unknown := accuracy["unanswered"] - incomplete:
        said.append(
            f"{unknown:,} of {counted(accuracy['unanswered'] + accuracy['size'], 'audit text')} "
            f"{'is' if unknown == 1 else 'are'} unanswered and could go either way. "
            "To narrow the range, answer them. They may be open in a page, out in a batch, or "
            "skipped and listed in the page's Search view. "
            f"{AUDIT_BATCH} gives any others."
        )
    elif not incomplete:
        said.append(f"To narrow that, answer more audit texts: {AUDIT_BATCH} gives some.")
    if junk := accuracy["no_class"]:
        share = junk / (junk + accuracy["size"] + incomplete)
        said.append(
            f"The figure leaves out texts that fit no class, which were {share:.0%} of the audit."
        )
    if earlier := accuracy["earlier"]:
        said.append(f"On texts like those from before the addition, it {_does(earlier)}.")
    return " ".join(said)


def automation_in_words(
    accuracy: Figures | None, unlabeled: int, *, helped: bool, copies: float
) -> str:
    """Empty without an audit figure.

    `helped` says that the model learns from a machine too. `copies` is the share of the rows that
    repeat another's text.
    """
    if accuracy is None or (found := accuracy.get("automation")) is None:
        return ""
    if found["threshold"] is None:
        return _why_no_threshold(found, accuracy["unanswered"], unlabeled)
    said = "The audit shows that the predictions as a whole are at least 95% right."
    if found["threshold"]:
        share = found["share"]
        said = (
            f"Predictions with a confidence of {found['threshold']:.4f} or more are at least 95% "
            f"right. About {share['estimate']:.0%} of texts reach that ({share['low']:.0%} to "
            f"{share['high']:.0%}). It holds for this model: look again after more training."
        )
    said += " Each distinct text counts once."
    if copies > _FEW_COPIES:
        said += (
            f" But {copies:.0%} of this project's rows are copies, so far fewer rows may be right "
            "if the model errs on a much-copied text. Check the predictions for such texts: "
            "alkit shares PROJECT lists the unlabelled ones."
        )
    if helped:
        said += (
            " That is for new texts. It does not hold for the project's texts that the model "
            "learnt from a machine's label, since it may repeat the machine's mistakes."
        )
    return said


def _why_no_threshold(found: Figures, unanswered: int, unlabeled: int) -> str:
    if (more := found["more_answers"]) is None:
        return (
            "No confidence is high enough for the audit to show that predictions are 95% right, "
            "and more answers like these would not show it. Label more before you automate."
        )
    said = ["The audit is too small to show from what confidence predictions are 95% right."]
    answers = counted(more, "more audit answer")
    if more > unlabeled:
        answers += ", which is more than there are unlabelled texts"
    if found.get("at_best"):
        said.append(f"It takes at least {answers}. A few mistakes can make that several hundred.")
    else:  # People leave the hard texts open, which the forecast cannot know.
        said.append(f"If it goes on as it has, it takes about {answers}.")
    if unanswered:
        said.append(
            "Its open texts count as wrong until they are answered. No batch repeats one that you "
            "skipped: find it in the page's Search view."
        )
    return " ".join(said)


def shares_in_words(shares: Figures) -> str:
    if not (items := shares["items"]):
        return "Add some texts."
    said = [f"Shares are of all {counted(items, 'item')}, with every copy of a text counted."]
    if shares["labeled_items"] == items:
        return f"{said[0]} Every item has a label, so they are exact."
    if not shares["audit_size"]:
        said.append("With no audit answers, the ranges are only what the labels so far allow.")
    else:
        said.append(
            "They are the model's, corrected by its errors on "
            f"{counted(shares['audit_size'], 'audit text')}, with a 95% interval for each."
        )
    if unknown := shares["unanswered"]:
        said.append(f"Audit texts with no full answer ({unknown:,}) could go either way.")
    if shares["much_copied"]:
        said.append(
            "Some unlabelled texts have too many copies for the audit to speak for them. "
            "Find them in the page's Search view, and label them."
        )
    said.append(f"To narrow the ranges, answer more audit texts: {AUDIT_BATCH} gives some.")
    return " ".join(said)


def _does(accuracy: Figures) -> str:
    interval, size = between(accuracy), f"from {counted(accuracy['size'], 'audit text')}"
    if accuracy.get("headline") == "micro_f1":
        f1 = accuracy["micro_f1"]
        if not accuracy["answered_enough"]:
            return (
                f"has a micro-F1 of {between(f1)}, and gets all of a text's classes right "
                f"{interval} of the time (95% intervals)"
            )
        return (
            f"has a micro-F1 of about {f1['estimate']:.1%} (95% interval {between(f1)}, {size}), "
            f"and gets all of a text's classes right {interval} of the time"
        )
    if not accuracy["answered_enough"]:
        return f"is right {interval} of the time (95% interval)"
    return (
        f"is right about {accuracy['estimate']:.1%} of the time (95% interval {interval}, {size})"
    )


def between(share: Figures) -> str:
    return f"{share['low']:.1%} to {share['high']:.1%}"
