"""`alkit init` and `alkit add`."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from alkit._contracts.errors import InputError
from alkit._contracts.wording import counted
from alkit._frontends.cli.classes import SHOWN, classes_from, listed, mistyped, news_of
from alkit._frontends.cli.console import note, plugin_option, say, start_of
from alkit._frontends.cli.screening import (
    about_option,
    how_to_start,
    only_for_screening,
    screening_of,
)
from alkit._frontends.cli.settings import choice_options, note_second_looks

if TYPE_CHECKING:
    from alkit._project.first_look import FirstLook
    from alkit._project.importing import Added
    from alkit._project.workspace import Additions

_OF_TEXTS = "text", "Copies, which share one label", "Blank texts, left out"
_OF_RECORDS = (
    "record",
    "Duplicates, to check with alkit duplicates",
    "With no title or abstract, left out",
)


def _file_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in (
        click.option("--id", metavar="COL", help="Your own ids. A known one updates its row."),
        click.option(
            "--label",
            metavar="COL",
            multiple=True,
            help='The label column, or "none" for no labels. Repeat it for a column per class.',
        ),
        click.option(
            "--text",
            metavar="COL",
            multiple=True,
            help="The text column, by name or number. Repeat it to join several.",
        ),
        click.argument("files", nargs=-1, required=True, metavar="FILE..."),
        click.argument("project", type=click.Path(path_type=Path)),
    ):
        command = option(command)
    return command


@click.command()
@_file_options
@click.option(
    "--classes",
    metavar="A,B,C|FILE",
    help="Every class, or a file of their names and descriptions. Without it, new ones may appear.",
)
@click.option(
    "--task", metavar="NAME", help="single_label (the default), multi_label or screening."
)
@about_option
@choice_options
@click.option("--seed", type=int, help="The source of all randomness (0).")
@plugin_option
def init(
    project: Path,
    files: tuple[str, ...],
    text: tuple[str, ...],
    label: tuple[str, ...],
    id: str | None,
    classes: str | None,
    about: str | None,
    stopping: tuple[str, ...],
    **choices: Any,
) -> None:
    """Create PROJECT from files of texts, with or without labels."""
    from alkit._project import Workspace

    choices |= {
        "classes": classes_from(classes),
        "stopping": stopping or None,
    }
    with Workspace.create(project, **choices) as additions:
        report, count = _add_files(additions, files, (text, label, id), None)
        if not count:
            raise InputError("the files hold no text. Name the text column with --text.")
        screening = additions.is_screening()
        if about is not None:
            if not screening:
                raise only_for_screening("--about")
            additions.describe_review(about)
        names, options = additions.classes(), additions.suit_model()
        look, waiting = additions.first_look(), additions.count_second_looks()
    say(report)
    if screening:  # A few known records of one class are no oddity here.
        say("\n".join(_first_look(look._replace(oddities=[]))))
        with Workspace(project) as workspace:
            say(f"Created {project}. {how_to_start(screening_of(workspace, 'alkit init'))}")
        return
    say("\n".join(_first_look(look)))
    for option, value in options.items():
        say(f"For these texts, the model's {option} is {value}.")
    say(f"Created {project}, with {f'the classes {listed(names)}' if names else 'no classes yet'}.")
    note_second_looks(waiting)
    if waiting and len(files) > 1 and classes is None:
        say(
            "A class that first comes in a later file is unknown for the earlier files' texts. If "
            "they simply lack it, make the project again and list every class with --classes."
        )


@click.command()
@_file_options
@click.option("--classes", metavar="A,B|FILE", help="Classes to add or describe first.")
@click.option("--annotator", metavar="NAME", help="Who gave the labels, where a file does not say.")
@click.option("--machine", metavar="NAME", help="The model that made the labels, if not people.")
@click.option("--relevant", is_flag=True, help="For screening: these records are all relevant.")
@click.option("--undo", is_flag=True, help="With --relevant: take back the labels that it gave.")
@plugin_option
def add(
    project: Path,
    files: tuple[str, ...],
    text: tuple[str, ...],
    label: tuple[str, ...],
    id: str | None,
    classes: str | None,
    annotator: str | None,
    machine: str | None,
    relevant: bool,
    undo: bool,
) -> None:
    """Add new texts to PROJECT, or labels that come back from a batch."""
    from alkit._project import Workspace

    if machine is not None and (annotator or relevant):
        raise click.UsageError("--annotator and --relevant are for people's labels, not --machine.")
    if undo and not relevant:
        raise click.UsageError("--undo takes back only the labels of --relevant. Give both.")
    if undo:
        _take_back(project, files, text, id)
        return
    with Workspace(project) as workspace, workspace.adding() as additions:
        earlier = additions.classes()
        if (declared := classes_from(classes)) is not None:
            additions.declare(declared)
        news = list(news_of(additions.classes(), earlier))
        report, _ = _add_files(additions, files, (text, label, id), annotator, relevant, machine)
        waiting = additions.count_second_looks()
    say("\n".join([*news, report]))
    note_second_looks(waiting)


def _take_back(
    project: Path, files: tuple[str, ...], text: tuple[str, ...], id: str | None
) -> None:
    from alkit._project import Workspace
    from alkit._project.sources import Named

    with Workspace(project) as workspace:
        screening_of(workspace, "--relevant")
        with workspace.adding() as additions:
            scans = [additions.scan(file, Named(text or None, "none", id)) for file in files]
            count = sum(map(additions.take_back_relevant, scans))
    say(f"Took back {counted(count, 'label')}. Records with no other decision are to be screened.")


def _add_files(
    additions: "Additions",
    files: tuple[str, ...],
    given: tuple[tuple[str, ...], tuple[str, ...], str | None],
    annotator: str | None,
    relevant: bool = False,
    machine: str | None = None,
) -> tuple[str, int]:
    """What to tell the user, and how many items are new."""
    from alkit._project.sources import Named

    lines, count, named = [], 0, Named(given[0] or None, given[1] or None, given[2])
    screening = additions.is_screening()
    if relevant and not screening:
        raise only_for_screening("--relevant")
    for file in files:
        wanted = named._replace(label="none") if relevant else named
        records = additions.scan(file, wanted, machine=machine is not None)
        note(f"{file}: {' '.join(records.notes)}")
        earlier, noted = additions.classes(), len(records.notes)
        if relevant:
            added = additions.add_relevant(records, annotator)
        else:
            added = additions.add_file(records, named, annotator, machine)
        if late := records.notes[noted:]:
            note(f"{file}: {' '.join(late)}")
        if not screening and records.columns.text == ("title", "abstract"):
            note(f"{file}: To screen these records for a review, give alkit init --task screening.")
        count += added.items
        lines.append(f"{file}: {_report(added, screening)}")
        if relevant and added.outcome.labels > len(added.outcome.overruled):
            lines.append("  Known records count as found. For a mistake, repeat this with --undo.")
        for line in mistyped(added.classes, earlier) if earlier else ():
            lines.append(f"  {line}")
            lines.append("  To merge two classes, run alkit serve and open Progress.")
    return "\n".join(lines), count


def _first_look(look: "FirstLook") -> Iterator[str]:
    yield "\nThe first rows:"
    for own_id, label, text in look.rows:
        parts = {"id": own_id, "label": label, "text": text}
        yield "  " + "  ".join(f"{k}: {start_of(v)}" for k, v in parts.items() if v is not None)
    if any(look.counts.values()):
        yield "\nDistinct texts of each class:"
        by_size = sorted(look.counts.items(), key=lambda entry: -entry[1])
        yield from (f"{count:>7,}  {start_of(name)}" for name, count in by_size[:SHOWN])
        if len(by_size) > SHOWN:
            yield f"{'':>7}  and {len(by_size) - SHOWN:,} smaller classes"
    if look.oddities:
        yield "\nWorth a look:"
        yield from (f"  {start_of(oddity, 400)}" for oddity in look.oddities)
    yield ""


def _report(added: "Added", screening: bool) -> str:
    noun, copies, blanks = _OF_RECORDS if screening else _OF_TEXTS
    counts = {
        copies: added.copies,
        blanks: added.blanks,
        "Rows already in the project": added.known,
        "Known ids whose text changed, with any label to review in the page": added.updates.texts,
        "Known ids whose other columns changed": added.updates.fields,
        "Rows that repeat an earlier one's id and text": added.updates.repeated,
        "Rows that give one more label to an earlier one": added.joined,
        "Rows with a blank id, which no later file can update": added.updates.without_id,
        "Texts whose labels differ, to review in the page": added.outcome.conflicts,
        "Labels that were replaced in the project since, and stay so": added.outcome.outdated,
        "Labels that were only emptied, and so stay": added.outcome.cleared,
        "A machine's labels, left out as the audit needs a blind answer": added.outcome.swayed,
        "Known ids with another text than the project's, left out": added.other_texts,
        "Blank cells, taken as never asked": added.machine_blanks,
        "Notes saved": added.notes,
    }
    labels = counted(added.outcome.labels, "label")
    if added.machine_labels:
        labels = counted(added.machine_labels, "machine label")
    for stray, _ in added.strays.most_common(1):
        counts[f'Not one class, such as "{start_of(stray, 40)}"'] = added.strays.total()
    lines = [f"added {counted(added.items, noun)} and {labels}."]
    lines += [f"  {what}: {count:,}" for what, count in counts.items() if count]
    lines += [f"  {line}" for line in _to_look_at(added)]
    if added.classes:
        lines.append(f"  New classes: {listed(added.classes)}")
    return "\n".join(lines)


def _to_look_at(added: "Added") -> Iterator[str]:
    from alkit._project.screening.holds import some_ids

    if ids := added.outcome.overruled:
        what = "Labels that do not stand, since other answers outweigh them"
        yield f"{what}: {len(ids):,}{some_ids(ids)}"
    if ids := added.with_new_abstract:
        what = "Excluded on the title alone, and now with an abstract to read"
        yield f"{what}: {len(ids):,}{some_ids(ids)}. The page's Search view finds any by its id."
    if places := added.unmatched:
        what = "Rows that name no record, or several, left out"
        yield f"{what}: {len(places):,} ({listed(places)}). Correct their titles, or add a DOI."
    if added.unkept:
        yield f"Columns that were not kept: {listed(added.unkept)}"
