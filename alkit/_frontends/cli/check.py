"""The command that tests a plugin against its contract."""

import click

from alkit._frontends.cli.console import plugin_option, say


@click.command()
@click.argument("kind")
@click.argument("spec")
@click.option("--model", metavar="SPEC", help="A real model to check it on, not the stand-in.")
@plugin_option
def check(kind: str, spec: str, model: str | None) -> None:
    """Test a plugin against its contract.

    KIND is strategy, model, explainer, stopping, metric, encoder, exporter or labeler.

    \b
    alkit check strategy "dbal(passes=20)"
    alkit check model mine --plugin mine.py
    alkit check strategy mine --model my_model --plugin mine.py
    """
    from alkit.testing._runner import checks_for, raise_failures, run
    from alkit.testing._subject import Subject

    checks = checks_for(kind)
    subject, outcomes = Subject(kind, spec, model), []
    for outcome in run(checks, subject):
        outcomes.append(outcome)
        if outcome.skipped:
            say(f"skipped  {outcome.name} ({outcome.skipped})")
        else:
            say(f"{'FAILED' if outcome.failure else 'passed':<9}{outcome.name}")
    raise_failures(subject, outcomes)
