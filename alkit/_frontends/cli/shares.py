"""`alkit shares`."""

import json
from pathlib import Path

import click

from alkit._frontends.cli.console import one_line, plugin_option, say, start_of
from alkit._frontends.cli.status import name_width, share_in_brief


@click.command()
@click.argument("project", type=click.Path(path_type=Path))
@click.option("--json", "as_json", is_flag=True, help="Print everything as one JSON object.")
@plugin_option
def shares(project: Path, as_json: bool) -> None:
    """Estimate each class's share of PROJECT's items."""
    from alkit._project import Workspace

    with Workspace(project) as workspace:
        figures = workspace.shares()
    if as_json:
        say(json.dumps(figures, indent=2))
        return
    rows = sorted(figures["classes"], key=lambda row: -(row["estimate"] or row["low"]))
    if figures["no_class"]:
        rows.append({"name": "(no class fits)"} | figures["no_class"])
    exact = figures["labeled_items"] == figures["items"]
    width = name_width(rows)
    for row in rows if figures["items"] else ():
        share = f"{row['low']:.1%}" if exact else share_in_brief(row, row["estimate"] is not None)
        say(f"{one_line(row['name']):<{width}}  {share}")
    say(f"\n{figures['in_words']}")
    for row in figures["much_copied"]:
        say(f"{row['copies']:>7,} copies of item {row['id']}: {start_of(row['text'], 60)}")
