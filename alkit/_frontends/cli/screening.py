"""`alkit duplicates` and `alkit report`, and what other commands say of a screening project."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from alkit._contracts.errors import InputError
from alkit._frontends.cli.console import one_line, plugin_option, say

if TYPE_CHECKING:
    from alkit._project import Workspace
    from alkit._project.screening.desk import ScreeningDesk

_Figures = dict[str, Any]
_project_argument = click.argument("project", type=click.Path(path_type=Path))
about_option = click.option(
    "--about", metavar="TEXT", help="For screening: a sentence that describes the review."
)


@click.command()
@_project_argument
@click.option("--part", type=int, metavar="ID", multiple=True, help="This record is no duplicate.")
@click.option("--json", "as_json", is_flag=True, help="Print the pairs as JSON, with abstracts.")
def duplicates(project: Path, part: tuple[int, ...], as_json: bool) -> None:
    """List the records of a screening PROJECT that were taken for one paper."""
    from alkit._project import Workspace

    with Workspace(project) as workspace:
        screening = screening_of(workspace, "alkit duplicates")
        if part:
            screening.part(*part)
            say(f"Parted {', '.join(map(str, part))}. What has no decision yet is screened next.")
            return
        pairs, total = screening.duplicates()
    if as_json:
        say(json.dumps(pairs, indent=2))
        return
    for pair in pairs:
        say(f"The same {pair['matched_by']}:")
        say(
            "\n".join(
                [*_record("kept", pair["kept"]), *_record("duplicate", pair["duplicate"]), ""]
            )
        )
    how = " To part a wrong pair, give its duplicate's id to --part." if total else ""
    say(f"Duplicates: {total:,}.{how}")


@click.command()
@_project_argument
@click.option("--json", "as_json", is_flag=True, help="Print everything as one JSON object.")
@plugin_option
def report(project: Path, as_json: bool) -> None:
    """Print a screening PROJECT's counts for a PRISMA diagram, and its methods."""
    from alkit._project import Workspace

    with Workspace(project) as workspace:
        figures = screening_of(workspace, "alkit report").report()
    say(
        json.dumps(figures, indent=2)
        if as_json
        else "\n".join([*_flow(figures), *_methods(figures)])
    )


def screening_of(workspace: "Workspace", what: str) -> "ScreeningDesk":
    if (screening := workspace.desk.screening) is None:
        raise only_for_screening(what)
    return screening


def only_for_screening(what: str) -> InputError:
    return InputError(f"{what} is for screening. Create the project with --task screening.")


def how_to_start(screening: "ScreeningDesk") -> str:
    counts = screening.progress()["screening"]
    said = f"Records to screen: {counts['unread']:,}."
    if counts["relevant"] or screening.about():
        return said
    return (
        f"{said}\nNo relevant record is known yet, so the first ones will be a guess. To start "
        "better, add one with alkit add PROJECT FILE --relevant, or describe the review with "
        "alkit set PROJECT --about TEXT."
    )


def how_to_find_one(counts: _Figures, *, described: bool) -> Iterator[str]:
    """The commands for what the advice says in words that also suit the page."""
    if counts["unread"] and not counts["relevant"] and not counts["conflicts"]:
        yield "To add a known record: alkit add PROJECT FILE --relevant"
        if not described:
            yield "To describe the review: alkit set PROJECT --about TEXT"


def progress_lines(counts: _Figures) -> Iterator[str]:
    yield (
        "Screened: {screened:,} of {records:,} records ({relevant:,} relevant, "
        "{irrelevant:,} irrelevant). Duplicates removed: {duplicates:,}."
    ).format(**counts)
    if counts.get("hidden"):
        yield "Not shown until you decide them too: {hidden:,}.".format(**counts)
    if counts["finds"]:
        yield "Read since the last relevant record: {since_last_find:,}.".format(**counts)


def _record(role: str, record: _Figures) -> Iterator[str]:
    authors = (
        record["authors"][0] + " et al." * bool(record["authors"][1:]) if record["authors"] else ""
    )
    known = filter(None, (authors, record["year"], record["doi"], record["file"]))
    yield f"  {role:<9}{record['id']:>7}  {one_line(record['title'] or record['abstract'][:100])}"
    yield f"{'':<20}{one_line(' | '.join(known))}"


def _flow(figures: _Figures) -> Iterator[str]:
    counts = figures["counts"]
    rows = [
        ("Records identified", counts["identified"]),
        *((f"  from {one_line(s['name']) or 'Python'}", s["records"]) for s in figures["sources"]),
        ("Removed as duplicates", counts["duplicates"]),
        ("Removed for having no title or abstract", counts["blank"]),
        ("Not read (marked ineligible by automation, if you stop)", counts["unread"]),
        ("Records screened", counts["screened"]),
        ("  excluded", counts["irrelevant"]),
        ("  in conflict", counts["conflicts"]),
        ("  relevant (reports to be sought for retrieval)", counts["relevant"]),
    ]
    yield "Counts for a PRISMA diagram"
    yield from (f"{count:>9,}  {what}" for what, count in rows)


def _methods(figures: _Figures) -> Iterator[str]:
    counts, chosen = figures["counts"], figures["settings"]
    screeners, ranked_by = ", ".join(figures["screeners"]), figures["ranked_by"]
    if screeners and figures["screened_unnamed"]:
        screeners += ", and someone not named"
    rows = [
        ("Software", f"alkit {chosen['version']}, seed {chosen['seed']}"),
        ("Duplicates", "by DOI, and by normalised title and year"),
        *_used("Model", chosen["model"], ranked_by["model"]),
        *_used("Strategy", chosen["strategy"], ranked_by["strategy"]),
        *(
            ("Labeler", f"{name}, whose labels helped to rank {count:,} of the records read")
            for name, count in ranked_by["labeler"].items()
        ),
        ("Description", chosen["about"] or "none"),
        (
            "Imported",
            "{imported:,} decided, of which {imported_relevant:,} relevant".format(**counts),
        ),
        ("Screeners", screeners or "not named"),
        ("Read by two", f"{counts['screened_twice']:,}"),
        *(("Agreement", _agreement(pair)) for pair in figures["agreement"]),
        ("Stopping rule", ", ".join(chosen["stopping"])),
        ("Verdict", figures["advice"]),
    ]
    yield "\nFor the methods section"
    yield from (f"  {name:<15}{one_line(value)}" for name, value in rows)


def _used(kind: str, main: str, counts: dict[str, int]) -> list[tuple[str, str]]:
    if len(counts) < 2:
        return [(kind, main)]
    return [(kind, f"{spec}, for {n:,} of the records read") for spec, n in counts.items()]


def _agreement(pair: _Figures) -> str:
    kappa = "" if pair["kappa"] is None else f" (kappa {pair['kappa']:.2f})"
    return f"{' and '.join(pair['annotators'])} on {pair['agreed']:,} of {pair['texts']:,}{kappa}"
