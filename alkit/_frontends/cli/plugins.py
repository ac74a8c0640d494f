"""Commands about plugins."""

import click

from alkit._frontends.cli.console import plugin_option, say


@click.command()
@plugin_option
def plugins() -> None:
    """List the strategies, models and other plugins that are installed."""
    from alkit._plugins.registry import KINDS, registry

    found = registry()
    for kind in KINDS:
        say(kind)
        for name in found.names(kind):
            owners = list(found.standing(kind, name))
            say(f"  {name:<24}{' and '.join(owners)}{' clash' if len(owners) > 1 else ''}")
    for owner, cause in found.broken.items():
        say(f"broken: {owner} ({cause})")
