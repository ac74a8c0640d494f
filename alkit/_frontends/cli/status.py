"""`alkit status`."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from alkit._frontends.cli.console import plugin_option, say

_Figures = dict[str, Any]
_CONFLICTS_SHOWN = 10
_SCOPES = {
    "rest": "It speaks of the rest of the pool: {population:,} unlabelled texts.",
    "earlier": "It speaks of {population:,} earlier texts. Label on to cover the added ones.",
    "held_out": "No unseen text is left to speak of, and new texts may be harder.",
}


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
    for lines in (_progress(figures), _classes(figures), _people(figures, conflicts)):
        if block := "\n".join(lines):
            say(f"{block}\n")
    say(figures["advice"])


def accuracy_in_words(accuracy: _Figures | None) -> str:
    if accuracy is None:
        return (
            "Accuracy: unknown. It needs a model, and labels for audit texts that the strategy has "
            "not picked since. alkit next --audit gives some."
        )
    return (
        f"Accuracy: {accuracy['estimate']:.1%} (95% interval {accuracy['low']:.1%} to "
        f"{accuracy['high']:.1%}), from an audit of {accuracy['size']:,}."
    )


def _progress(figures: _Figures) -> Iterator[str]:
    yield (
        "Labelled: {labeled:,} of {texts:,} distinct texts ({training_labels:,} for training, "
        "{audit_labels:,} held out). Skipped: {skipped:,}."
    ).format(**figures)
    yield accuracy_in_words(accuracy := figures["accuracy"])
    if accuracy:
        yield _SCOPES[accuracy["scope"]].format(**accuracy)


def _classes(figures: _Figures) -> Iterator[str]:
    scored = {row["name"]: row for row in (figures["accuracy"] or {}).get("classes", [])}
    for entry in figures["classes"]:
        shares = [
            f"{measure} {share['estimate']:.0%} ({share['low']:.0%} to {share['high']:.0%})"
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
        said = ", ".join(f"{a['annotator'] or 'unnamed'}: {a['label']}" for a in row["answers"])
        yield f"{row['id']:>7}  {_line(row['text'])[:60]}  ({_line(said)})"


def _line(text: object) -> str:
    return " ".join(str(text).split())
