"""The half of `alkit export` that writes a classifier."""

from pathlib import Path
from typing import TYPE_CHECKING

from alkit._frontends.cli.console import note, say
from alkit._frontends.cli.status import accuracy_in_brief

if TYPE_CHECKING:
    from alkit._learning.classifier import Classifier
    from alkit._project import Workspace


def note_sources(workspace: "Workspace", classifier: "Classifier") -> None:
    if count := classifier.origin_.machine_count:
        note(
            f"This model learnt from {count:,} machine labels, and "
            f"{classifier.origin_.label_count:,} of people's. On those texts it may repeat the "
            "machine's mistakes with confidence, so the audit's figures hold only for other texts."
        )
    elif not workspace.desk.can_train():
        note(
            f"{classifier.task_.while_untrainable.capitalize()} outside the audit, so this model "
            "rests on the class names. It has no audit figure yet."
        )


def export_model(
    project: Path, folder: Path, train: str | None, format: str | None, student: str | None
) -> None:
    from alkit._plugins.registry import complete
    from alkit._project import Workspace

    other = None if train is None else str(complete("model", train))
    with Workspace(project) as workspace:
        if format is not None:
            _check_exportable(other or workspace.choose()["model"], folder, format, student)
        trained = [workspace.trainer.classifier()]
        if other is not None:
            trained.append(workspace.trainer.classifier(other))
        note_sources(workspace, trained[-1][0])
    if format is None:
        trained[-1][0].save(folder)
    for classifier, accuracy in trained:
        figures = list(accuracy_in_brief(accuracy)) or ["Accuracy: unknown without audit answers."]
        say("\n  ".join([str(classifier.model), *figures]))
    if format is not None:
        _export(trained[-1][0], folder, format, student)
        return
    say(f"Saved {'the second' if other else 'the classifier'} to {folder}.")


def _check_exportable(model: str, folder: Path, format: str, student: str | None) -> None:
    """Before any training."""
    from alkit._learning.export import must_distill
    from alkit._learning.export_folder import check_free
    from alkit._plugins.registry import make

    must_distill(make("exporter", format), make("model", model), student)
    check_free(folder)


def _export(classifier: "Classifier", folder: Path, format: str, student: str | None) -> None:
    from alkit._learning.export_card import scores

    card = classifier.export(folder, format, student=student)
    if card["student"]:
        heading = f"Distilled into {card['student']['checkpoint'].partition('@')[0]}"
        say("\n  ".join([heading, *scores(card)]))
    say(
        f"Exported to {folder}. Run without alkit, it gave the same probabilities on "
        f"{card['checked']['texts']} texts. Its README.md says how to use it."
    )
