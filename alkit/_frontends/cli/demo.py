"""The `alkit demo` command."""

from pathlib import Path
from typing import cast

import click

from alkit._contracts.errors import AlkitError
from alkit._frontends.cli.bench import run_and_show
from alkit._frontends.cli.console import note, say
from alkit._frontends.cli.serve import LOOPBACK, port_option, serve_project

_OFFLINE_MODEL = "tfidf"
_NOTICE = "These orders are synthetic: a model wrote them."


@click.command()
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default="alkit-demo",
    show_default=True,
    help="The folder for the report, or for the project.",
)
@click.option("--serve", is_flag=True, help="Label the orders yourself, in a browser.")
@click.option("--model", metavar="SPEC", help="Another model, such as tfidf, which is offline.")
@port_option
def demo(out: Path, serve: bool, model: str | None, port: int) -> None:
    """Compare strategies on 600 sample delivery orders, and write a report."""
    if serve:
        project = sample_project(out, model)
        say(f"{_NOTICE} Your labels go to {project}.")
        serve_project(project, LOOPBACK, port)
        return
    say("The orders are synthetic: a model wrote and labelled them. The scores only show the loop.")
    run_and_show(_suite(model), out)


def _suite(model: str | None) -> dict[str, object]:
    """The demo's suite. With no network and no model named, it falls back on n-grams."""
    from alkit._contracts.capabilities import Features
    from alkit._plugins.registry import make
    from alkit.bench._suite import load_suite

    suite = load_suite("demo")
    if model is None:
        try:
            cast(Features, make("model", suite.models[0])).features(["Is the encoder at hand?"])
        except AlkitError as error:
            note(f"{error}\nGoing on with {_OFFLINE_MODEL}, which scores far lower here.")
            model = _OFFLINE_MODEL
    return suite.model_dump() | ({"models": [model]} if model else {})


def sample_project(folder: Path, model: str | None = None) -> Path:
    """The orders without their labels. A project from an earlier run is carried on."""
    from alkit._plugins.registry import make
    from alkit._project import Workspace

    if not (path := folder / "orders.alkit").exists():
        rows = make("dataset", "demo").load().train
        folder.mkdir(parents=True, exist_ok=True)
        classes = sorted({row["label"] for row in rows})
        with Workspace.create(path, classes=classes, model=model) as additions:
            additions.set_notice(_NOTICE)
            additions.add([row["text"] for row in rows])
    return path
