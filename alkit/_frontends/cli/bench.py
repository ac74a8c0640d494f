"""The `alkit-bench` command."""

import math
from pathlib import Path

import click

from alkit import __version__
from alkit._contracts.wording import counted
from alkit._frontends.cli.console import Commands, note, plugin_option, say
from alkit._frontends.cli.workers import worker_options

_FOLDER = click.Path(file_okay=False, path_type=Path)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="alkit-bench")
def main() -> None:
    """Compare strategies and models on labelled data."""


@main.command()
@click.argument("suite")
@click.option("--out", type=_FOLDER, help="The folder for results. Run again to resume.")
@worker_options
@click.option("--dry-run", is_flag=True, help="List the cells and incompatible pairs, and stop.")
@plugin_option
def run(
    suite: str, out: Path | None, workers: int | None, scheduler: str | None, dry_run: bool
) -> None:
    """Run SUITE, a TOML file or a built-in name, and write its report."""
    if dry_run:
        _show_plan(suite)
    elif out is None:
        raise click.UsageError("say where the results go, with --out FOLDER.")
    else:
        run_and_show(suite, out, workers=workers, scheduler=scheduler)


@main.command()
@click.argument("folder", type=_FOLDER)
def report(folder: Path) -> None:
    """Write the report again from the results in FOLDER, finished or not."""
    from alkit import bench

    results = bench.report(folder)
    say(f"{results.summary}\nReport: {results.report}")


@main.command("list")
@plugin_option
def list_() -> None:
    """List the built-in suites, and the names that a suite can use."""
    from alkit._plugins.registry import available
    from alkit.bench._suite import built_in_suites, load_suite

    say("suites")
    for name in built_in_suites():
        say(f"  {name:<20}{load_suite(name).title}")
    for kind in ("dataset", "model", "strategy", "oracle", "metric", "stopping"):
        say(f"{kind}\n  {', '.join(available(kind))}")


def run_and_show(
    suite: str | dict[str, object],
    out: Path,
    *,
    workers: int | None = None,
    scheduler: str | None = None,
) -> None:
    from alkit import bench

    try:
        results = bench.run(suite, out=out, workers=workers, scheduler=scheduler)
    except KeyboardInterrupt:
        note("\nFinished rounds are kept. Run the same command to go on.")
        raise
    say(f"{results.summary}\nReport: {results.report}")
    if results.failures:
        for cause in dict.fromkeys(results.failures.values()):
            note(cause)
        failed = counted(len(results.failures), "cell")
        raise click.ClickException(
            f"{failed} failed. Fix the cause and run again: the rest is kept."
        )


def _show_plan(name: str) -> None:
    from alkit._contracts.task import task_named
    from alkit.bench._plan import plan
    from alkit.bench._split import split
    from alkit.bench._suite import load_suite

    suite = load_suite(name)
    planned = plan(suite)
    pools = []
    for dataset, task in {cell.dataset: cell.task for cell in planned.cells}.items():
        source = planned.sources[dataset]
        if hasattr(source, "path"):  # A named data set might have to be downloaded.
            pools.append(len(split(source.load(), suite, suite.seeds[0], task_named(task)).pool))
    for cell in planned.cells:
        say(f"{cell.name}{'  (cannot run)' if cell.obstacle else ''}")
    rounds, labels = suite.rounds, suite.initial_size + suite.rounds * max(suite.batch_sizes)
    if measured := len(pools) == len(planned.sources):
        rounds = min(rounds, math.ceil((max(pools) - suite.initial_size) / min(suite.batch_sizes)))
        labels = min(labels, max(pools))
    say(
        f"{counted(len(planned.cells), 'cell')}, each of up to {counted(rounds, 'round')} and "
        f"{counted(labels, 'label')}{'' if measured else ', or until its pool runs out'}."
    )
    for pair in planned.left_out:
        say(f"Left out: {pair}")
    for problem in planned.problems:
        say(f"Incompatible: {problem}")
    if any(cell.obstacle for cell in planned.cells):
        raise click.ClickException("some cells cannot run. Change the pairs above.")
