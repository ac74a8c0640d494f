"""What is said of an export, in its README.md and by the command."""

import json
from collections.abc import Iterator

from alkit._contracts.wording import counted
from alkit._learning.origin import Figures

_FEW_TEXTS = 300
_MOST_EXPECTED_LOSS = 0.08
_MOST_AUDIT_LOSS = 0.05


def brief(accuracy: Figures | None) -> Figures | None:
    """An audit's figure, without the users' texts that it quotes."""
    if accuracy is None:
        return None
    figure = accuracy.get(accuracy["headline"], accuracy)
    return {
        "measure": accuracy["headline"],
        "estimate": figure["estimate"] if accuracy.get("answered_enough", True) else None,
        "low": figure["low"],
        "high": figure["high"],
        "size": accuracy["size"] + accuracy.get("incomplete", 0),
    }


def doubts(card: Figures) -> list[str]:
    """Why a student may be much worse than its teacher."""
    if not (student := card["student"]):
        return []
    reasons = []
    ours, theirs = (
        (a or {}).get("estimate") for a in (card["accuracy"], student["teacher_accuracy"])
    )
    if ours is not None and theirs is not None and theirs - ours > _MOST_AUDIT_LOSS:
        reasons.append(f"it scores {ours:.1%} in the audit, against {theirs:.1%}")
    if student["expected_loss"] > _MOST_EXPECTED_LOSS:
        reasons.append(f"the two differ on {1 - student['agreement']:.0%} of the held-out texts")
    if student["texts"] < _FEW_TEXTS:
        reasons.append(f"it had only {counted(student['texts'], 'text')} to learn from")
    if not reasons:
        return []
    return [
        f"The exported student may be much worse than its teacher: {', and '.join(reasons)}. "
        "Export again with more unlabelled texts or a larger student, or keep to the teacher."
    ]


def scores(card: Figures) -> Iterator[str]:
    measure = "Accuracy" if card["thresholds"] is None else "Micro-F1"
    if not (student := card["student"]):
        yield f"{measure}: {_figure(card['accuracy'])}"
        return
    yield f"{measure} of the exported student: {_figure(card['accuracy'])}"
    yield f"{measure} of its teacher: {_figure(student['teacher_accuracy'])}"
    yield (
        f"They agree on {student['agreement']:.1%} of {counted(student['held_out'], 'text')} that "
        "the student did not learn from."
    )


def readme(card: Figures) -> str:
    count, student, checked = card["labels"], card["student"], card["checked"]
    labels = "an unrecorded number of labels" if count is None else counted(count, "label")
    trained = f"alkit trained the model `{card['model'].partition('(')[0]}` on {labels}."
    if helped := card["machine_labeled"]:
        trained += f" It also learnt from {counted(helped, 'text')} that a machine labelled."
    if student:
        trained += (
            " This folder holds its student: a small network that learnt to imitate it, given "
            f"{counted(student['texts'], 'text')}. It starts from `{student['checkpoint']}`, whose "
            "licence applies."
        )
    cuts = card["thresholds"] or [None] * len(card["classes"])
    classes = [
        json.dumps(name, ensure_ascii=False) + ("" if cut is None else f" above {cut:.3f}")
        for name, cut in zip(card["classes"], cuts, strict=True)
    ]
    several = card["thresholds"] is not None
    install = "pip install -r requirements.txt\n" if card["requires"] else ""
    close = f"within {checked['difference']:.1g} of" if checked["difference"] else "equal to"
    parts = [
        f"# A text classifier in the format {card['format']}",
        trained,
        *(f"**{doubt}**" for doubt in card["warnings"]),
        "\n".join(f"- {line}" for line in scores(card)),
        "## Classes",
        "A text has each class whose probability is above its threshold, and may have none."
        if several
        else "A text has one of these. They are in the order of the outputs.",
        "\n".join(f"    {line}" for line in classes),
        "## Use it",
        f'```sh\n{install}echo "A text to classify" | python predict.py\n```',
        "The command reads one text a line, so it cannot take a text of several lines, such as a "
        "subject and a body. Give those to `predict(texts)` in Python, joined as in training: "
        "alkit strips each column, leaves out blank ones, and puts a blank line between the rest.",
        "`predict.py` has `predict(texts)` and `probabilities(texts)`. Run without alkit on "
        f"{counted(checked['texts'], 'text')}, it gave probabilities {close} the "
        f"{'student' if student else 'classifier'}'s.",
    ]
    return "\n\n".join(parts) + "\n"


def _figure(accuracy: Figures | None) -> str:
    if accuracy is None:
        return "unknown without audit answers."
    interval = f"{accuracy['low']:.1%} to {accuracy['high']:.1%}"
    texts = counted(accuracy["size"], "audit text")
    if accuracy["estimate"] is None:
        return f"{interval}, on {texts}. Many others have no answer."
    return f"{accuracy['estimate']:.1%} (95% interval {interval}), on {texts}."
