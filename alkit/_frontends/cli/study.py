"""`alkit study`."""

from pathlib import Path

import click

from alkit._frontends.cli.console import note, plugin_option, say
from alkit._frontends.cli.predict import classifier_from
from alkit._frontends.cli.serve import host_option, port_option, run

_study_argument = click.argument("path", metavar="STUDY", type=click.Path(path_type=Path))


@click.group()
def study() -> None:
    """Measure whether highlights help people label."""


@study.command()
@_study_argument
@click.argument("source", metavar="PROJECT_OR_MODEL", type=click.Path(path_type=Path))
@click.argument("file")
@click.option("-n", type=click.IntRange(1), default=10, help="How many documents to draw (10).")
@click.option("--text", metavar="COL", help="FILE's text column, by name or number.")
@click.option("--label", metavar="COL", help="FILE's column of true labels.")
@click.option("--seed", type=click.IntRange(0), default=0, help="The source of all randomness (0).")
@plugin_option
def init(
    path: Path, source: Path, file: str, n: int, text: str | None, label: str | None, seed: int
) -> None:
    """Create STUDY from FILE's labelled documents, as a trained model highlights them."""
    from alkit._io import read
    from alkit._study.design import class_mismatch, design, has_contrast
    from alkit._study.file import check_new, create

    check_new(path)
    records = read(file, text=text, label=label)
    note(f"{file}: {' '.join(records.notes)}")
    classifier = classifier_from(source)
    create(path, chosen := design(records, classifier, n, seed))
    if mismatch := class_mismatch(list(map(str, classifier.classes_)), chosen.classes):
        note(f"Warning: {mismatch}")
    if flat := sum(not has_contrast(document) for document in chosen.documents):
        note(f"Warning: {flat} of the documents look the same to both groups.")
    say(f"Created {path}. Documents: {n}. Classes: {', '.join(chosen.classes)}.")


@study.command()
@_study_argument
@port_option
@host_option
def serve(path: Path, port: int, host: str) -> None:
    """Let people take part in STUDY, each in their own browser."""
    from alkit._frontends.web.server import Server
    from alkit._frontends.web.study import study_app
    from alkit._study.sitting import opened

    with opened(path) as sitting, Server(host, port) as server:
        run(server, study_app(sitting, server.token))


@study.command(context_settings={"show_default": True})
@_study_argument
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    required=True,
    help="The folder for the report.",
)
@click.option(
    "--min-accuracy",
    type=click.FloatRange(0, 1),
    default=0.6,
    help="Leave out anyone less accurate.",
)
@click.option(
    "--min-seconds",
    type=click.FloatRange(0),
    default=90,
    help="Leave out anyone who took less over all documents.",
)
@click.option(
    "--max-seconds",
    type=click.FloatRange(0),
    default=420,
    help="Leave out anyone who took more over one document.",
)
def report(path: Path, out: Path, **filters: float) -> None:
    """Compare the two groups' time and accuracy."""
    from alkit._study.analysis import Filters
    from alkit._study.file import Study
    from alkit._study.report import report

    say(report(Study.read(path), Filters(**filters), out))
    say(f"\nThe report is {out / 'report.html'}.")
