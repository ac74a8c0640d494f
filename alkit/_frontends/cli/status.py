"""`alkit status`."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from alkit._frontends.cli.console import plugin_option, say

_Figures = dict[str, Any]
_CONFLICTS_SHOWN = 10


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
        conflicts = workspace.desk.conflicts(limit=_CONFLICTS_SHOWN)
    if as_json:
        say(json.dumps(figures, indent=2))
        return
    parts = (_progress, _classes, _confusions)
    for lines in (*(part(figures) for part in parts), _people(figures, conflicts)):
        if block := "\n".join(lines):
            say(f"{block}\n")
    say(figures["advice"])


def accuracy_in_brief(accuracy: _Figures | None) -> Iterator[str]:
    if accuracy is not None:
        estimated = accuracy["answered_enough"]
        yield f"Accuracy: {_share(accuracy, estimated)}"
        f1 = accuracy["macro_f1"]
        unseen = f1["unseen_classes"]
        lacking = f"; {unseen:,} of the classes never came up in the audit" if unseen else ""
        yield f"Macro-F1: {_share(f1, estimated and not unseen)}{lacking}"


def _share(share: _Figures, estimated: bool) -> str:
    interval = f"{share['low']:.1%} to {share['high']:.1%}"
    return f"{share['estimate']:.1%} (95% interval {interval})" if estimated else interval


def _progress(figures: _Figures) -> Iterator[str]:
    yield (
        "Labelled: {labeled:,} of {texts:,} distinct texts ({training_labels:,} for training, "
        "{audit_labels:,} held out). Skipped: {skipped:,}. No class fits: {no_class:,}."
    ).format(**figures)
    yield from accuracy_in_brief(figures["accuracy"])
    yield figures["accuracy_in_words"]


def _confusions(figures: _Figures) -> Iterator[str]:
    if confusions := (figures["accuracy"] or {}).get("confusions", []):
        yield "The commonest mistakes in the audit:"
    for row in confusions:
        mistake = f"{_line(row['label'])} taken for {_line(row['prediction'])}"
        yield f"{row['count']:>7,}  {mistake}, as in: {_start(row['text'], 80)}"


def _classes(figures: _Figures) -> Iterator[str]:
    scored = {row["name"]: row for row in (figures["accuracy"] or {}).get("classes", [])}
    for entry in figures["classes"]:
        shares = [
            f"{measure} {_share(share, share['answered_enough']).replace('95% interval ', '')}"
            for measure in ("recall", "precision")
            if (share := scored.get(entry["name"], {}).get(measure))
        ]
        yield f"{entry['count']:>7,}  {_line(entry['name']):<24}  {', '.join(shares)}".rstrip()


def _people(figures: _Figures, conflicts: list[_Figures]) -> Iterator[str]:
    for pair in figures["agreement"]:
        kappa = "" if pair["kappa"] is None else f" (kappa {pair['kappa']:.2f})"
        names = " and ".join(map(_line, pair["annotators"]))
        yield f"{names} agree on {pair['agreed']:,} of {pair['texts']:,} texts{kappa}."
    if conflicts:
        yield f"Conflicts: {figures['conflicts']:,}"
    for row in conflicts:
        said = ", ".join(
            f"{a['annotator'] or 'unnamed'}: {'no class' if a['label'] is None else a['label']}"
            for a in row["answers"]
        )
        yield f"{row['id']:>7}  {_start(row['text'], 60)}  ({_line(said)})"


def _start(text: str, width: int) -> str:
    line = _line(text)
    return line if len(line) <= width else f"{line[: width - 1]}…"


def _line(text: object) -> str:
    return " ".join(str(text).split())
