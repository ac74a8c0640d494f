"""`alkit predict`."""

import warnings
from collections.abc import Generator, Iterable, Iterator
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from alkit._contracts.errors import AlkitWarning
from alkit._frontends.cli.console import note, plugin_option, say
from alkit._frontends.cli.export_model import note_sources
from alkit._frontends.cli.overwriting import check_apart, keeping_work
from alkit._frontends.cli.workers import worker_options

if TYPE_CHECKING:
    from alkit._learning.classifier import Classifier
    from alkit._workers.prediction import Extras

_Row = dict[str, Any]
_ROWS_AT_ONCE, _CHARACTERS_AT_ONCE = 4_096, 4_000_000
_SHARDS_PER_CHUNK = 16  # Workers get less at once, so that a short file keeps them all busy.


@click.command()
@click.argument("source", metavar="PROJECT_OR_MODEL", type=click.Path(path_type=Path))
@click.argument("file", required=False)
@click.option("--out", type=click.Path(path_type=Path), required=True, help="The file to write.")
@click.option(
    "--text",
    metavar="COL",
    multiple=True,
    help="FILE's text column, by name or number. Repeat it to join several.",
)
@click.option("--id", metavar="COL", help="FILE's column of your own ids, which is kept.")
@click.option("--probabilities", is_flag=True, help="Add a column for each class.")
@click.option("--unfamiliar", is_flag=True, help="Flag texts that are unlike any labelled one.")
@worker_options
@plugin_option
def predict(
    source: Path,
    file: str | None,
    out: Path,
    text: tuple[str, ...],
    id: str | None,
    probabilities: bool,
    unfamiliar: bool,
    workers: int | None,
    scheduler: str | None,
) -> None:
    """Classify the texts in FILE, or else those of the project."""
    from alkit._io import needs_columns, scan, write
    from alkit._project import Workspace, exporting
    from alkit._workers.prediction import Extras

    predicted = partial(_predicted, source, workers, scheduler, Extras(probabilities, unfamiliar))
    check_apart(out, source)
    if file is None and source.is_dir():
        raise click.UsageError("a saved model has no texts of its own. Give a FILE after it.")
    if file is None and id is not None:
        raise click.UsageError("--id names a column of FILE. Give a FILE, or leave it out.")
    with ExitStack() as stack:
        # Opened first: if the project and the file are swapped, this says so.
        workspace = None if source.is_dir() else stack.enter_context(Workspace(source))
        if file is not None:
            check_apart(out, Path(file), "the file to classify")
            if workspace is None:
                records = scan(file, text or None, id=id, labels=False)
            else:
                records = workspace.scan(file, text, id=id, labels=False)
            note(f"{file}: {' '.join(records.notes)}")
            if records.doubt:
                warnings.warn(records.doubt, AlkitWarning, stacklevel=1)
            rows = (exporting.beside({"text": record.text}, record.fields) for record in records)
        elif workspace is not None:
            columns, items = stack.enter_context(workspace.exported())
            names = dict.fromkeys(columns if needs_columns(out) else ())
            rows = (names | row for row in items)
        stack.enter_context(keeping_work(out, workspace, {"prediction", "confidence"}))
        count = write(out, stack.enter_context(closing(predicted(rows))))
    say(f"Wrote {count:,} predictions to {out}.")


def classifier_from(source: Path) -> "Classifier":
    from alkit._learning.classifier import Classifier
    from alkit._project import Workspace

    if source.is_dir():
        return Classifier.load(source)
    with Workspace(source) as workspace:
        classifier = workspace.trainer.classifier()[0]
        note_sources(workspace, classifier)
        return classifier


def _predicted(
    source: Path, workers: int | None, scheduler: str | None, extras: "Extras", rows: Iterable[_Row]
) -> Generator[_Row, None, None]:
    """A blank text keeps its row, with no prediction."""
    from alkit._contracts.progress import progress
    from alkit._project.exporting import beside
    from alkit._workers import Inline, open_workers
    from alkit._workers.prediction import predictor

    with open_workers(workers, scheduler) as pool:
        classify = predictor(classifier := classifier_from(source), pool, extras)
        blank = dict.fromkeys(extras.columns(classifier))
        chunks = _chunks(rows, 1 if isinstance(pool, Inline) else _SHARDS_PER_CHUNK)
        shards = ((chunk, [row["text"] for row in chunk if row["text"]]) for chunk in chunks)
        with progress("Predicting", None) as bar:
            for chunk, predictions in pool.in_order(classify, shards):
                answers = iter(predictions)
                for row in chunk:
                    text = row.pop("text")
                    yield beside({"text": text} | (next(answers) if text else blank), row)
                bar.update(len(chunk))


def _chunks(rows: Iterable[_Row], divisor: int) -> Iterator[list[_Row]]:
    chunk: list[_Row] = []
    characters = 0
    for row in rows:
        chunk.append(row)
        characters += len(row["text"])
        if len(chunk) * divisor >= _ROWS_AT_ONCE or characters * divisor >= _CHARACTERS_AT_ONCE:
            yield chunk
            chunk, characters = [], 0
    yield chunk
