"""`alkit status`."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from alkit._frontends.cli.console import one_line, plugin_option, say, start_of
from alkit._frontends.cli.screening import how_to_find_one, progress_lines

if TYPE_CHECKING:
    from alkit._project import Desk

_Figures = dict[str, Any]
_CONFLICTS_SHOWN, _CLASSES_SHOWN = 10, 5
_NAME_WIDTH = 24


@click.command()
@click.argument("project", type=click.Path(path_type=Path))
@click.option("--json", "as_json", is_flag=True, help="Print everything as one JSON object.")
@click.option("--stopping", metavar="SPEC", multiple=True, help="Advise by this rule instead.")
@plugin_option
def status(project: Path, as_json: bool, stopping: tuple[str, ...]) -> None:
    """Show PROJECT's progress, its accuracy, and whether to stop."""
    from alkit._project import Workspace

    with Workspace(project) as workspace:
        figures = workspace.status(stopping)
        if as_json:
            say(json.dumps(figures, indent=2))
            return
        blocks = ["\n".join(lines) for lines in _blocks(figures, workspace.desk)]
    say("\n\n".join(filter(None, blocks)))


def _blocks(figures: _Figures, desk: "Desk") -> Iterator[Iterable[str]]:
    conflicts = list(_conflicts(figures["conflicts"], desk.conflicts(limit=_CONFLICTS_SHOWN)))
    if screening := desk.screening:
        counts = figures["screening"]
        yield from (progress_lines(counts), _labelers(figures))
        # Here, every difference is on both classes.
        yield [*map(_agreement, figures["agreement"]), *conflicts]
        yield [figures["advice"], *how_to_find_one(counts, described=bool(screening.about()))]
    else:
        yield _progress(figures, several=desk.task.several)
        yield from (_classes(figures), _confusions(figures), _labelers(figures))
        yield [*_agreement_by_class(figures["agreement"]), *conflicts]
        yield [figures["advice"]]


def accuracy_in_brief(accuracy: _Figures | None) -> Iterator[str]:
    if accuracy is not None:
        estimated = accuracy["answered_enough"]
        if accuracy.get("headline") == "micro_f1":
            yield f"Micro-F1: {share_in_brief(accuracy['micro_f1'], estimated)}"
            yield f"All classes right: {share_in_brief(accuracy, estimated)}"
        else:
            yield f"Accuracy: {share_in_brief(accuracy, estimated)}"
        f1 = accuracy["macro_f1"]
        unseen = f1["unseen_classes"]
        lacking = f"; {unseen:,} of the classes never came up in the audit" if unseen else ""
        yield f"Macro-F1: {share_in_brief(f1, estimated and not unseen)}{lacking}"


def share_in_brief(share: _Figures, estimated: bool) -> str:
    interval = f"{share['low']:.1%} to {share['high']:.1%}"
    return f"{share['estimate']:.1%} (95% interval {interval})" if estimated else interval


def _progress(figures: _Figures, *, several: bool) -> Iterator[str]:
    counts = {"No class fits": figures["no_class"]}
    if several:  # There, "none" is a label like any other.
        aside = {"Set aside": figures["no_class"]} if figures["no_class"] else {}
        counts = {"Labelled with none of the classes": figures["empty_labels"]} | aside
    yield (
        "Labelled: {labeled:,} of {texts:,} distinct texts ({training_labels:,} for training, "
        "{audit_labels:,} held out). Skipped: {skipped:,}. "
    ).format(**figures) + " ".join(f"{what}: {count:,}." for what, count in counts.items())
    if changed := figures["changed"]:
        yield f"Changed since they were labelled: {changed:,}. See the page's Review view."
    if looks := figures["second_looks"]:
        yield f"Labelled before a class was added: {looks:,}. See alkit next --second-look."
    yield from accuracy_in_brief(figures["accuracy"])
    yield from filter(None, (figures["accuracy_in_words"], figures["automation_in_words"]))


def _confusions(figures: _Figures) -> Iterator[str]:
    if confusions := (figures["accuracy"] or {}).get("confusions", []):
        yield "The commonest mistakes in the audit:"
    for row in confusions:
        yield f"{row['count']:>7,}  {_mistake(row)}, as in: {start_of(row['text'], 80)}"


def _labelers(figures: _Figures) -> Iterator[str]:
    for labeler in figures["labelers"]:
        yield labeler["in_words"]
        if confusions := (labeler["accuracy"] or {}).get("confusions", []):
            yield "Its commonest mistakes in the audit:"
        yield from (f"{row['count']:>7,}  {_mistake(row)}" for row in confusions)


def _mistake(row: _Figures) -> str:
    if row["label"] is None:
        return f"{one_line(row['prediction'])} given wrongly"
    if row["prediction"] is None:
        return f"{one_line(row['label'])} missed"
    return f"{one_line(row['label'])} taken for {one_line(row['prediction'])}"


def _classes(figures: _Figures) -> Iterator[str]:
    scored = {row["name"]: row for row in (figures["accuracy"] or {}).get("classes", [])}
    if figures["classes"] and figures["accuracy"]:
        yield "Labels by class. For each class's share of the pool, run alkit shares."
    width = name_width(figures["classes"])
    for entry in figures["classes"]:
        shares = [
            f"{measure} {share_in_brief(share, share['answered_enough'])}".replace(
                "95% interval ", ""
            )
            for measure in ("recall", "precision")
            if (share := scored.get(entry["name"], {}).get(measure))
        ]
        name = one_line(entry["name"])
        yield f"{entry['count']:>7,}  {name:<{width}}  {', '.join(shares)}".rstrip()


def _agreement(pair: _Figures) -> str:
    kappa = "" if pair["kappa"] is None else f" (kappa {pair['kappa']:.2f})"
    names = " and ".join(map(one_line, pair["annotators"]))
    return f"{names} agree on {pair['agreed']:,} of {pair['texts']:,} texts{kappa}."


def _agreement_by_class(pairs: list[_Figures]) -> Iterator[str]:
    for pair in pairs:
        yield _agreement(pair)
        if disputed := [row for row in pair["classes"] if row["differ"]][:_CLASSES_SHOWN]:
            named = ", ".join(f"{one_line(row['name'])} ({row['differ']:,})" for row in disputed)
            yield f"  They differ most on: {named}"


def _conflicts(count: int, first: list[_Figures]) -> Iterator[str]:
    if first:
        yield f"Conflicts: {count:,}"
    for row in first:
        said = ", ".join(
            f"{a['annotator'] or 'unnamed'}: {_spelt(a['label'])}" for a in row["answers"]
        )
        yield f"{row['id']:>7}  {start_of(row['text'], 60)}  ({one_line(said)})"


def _spelt(label: object) -> object:
    if isinstance(label, list):
        return " + ".join(map(str, label)) or "none"
    return "no class" if label is None else label


def name_width(classes: list[_Figures]) -> int:
    return max([_NAME_WIDTH, *(len(one_line(row["name"])) for row in classes)])
