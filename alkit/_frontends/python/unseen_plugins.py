"""Plugins that this program registered, and that the page's training process would not find."""

import re
from importlib import metadata

from alkit._contracts.errors import InputError
from alkit._plugins.registry import FILE_MODULE_PREFIX, registry

_TRAINING_KINDS = ("model", "strategy", "encoder", "explainer")


def refuse_unseen(*specs: object) -> None:
    """A spec may hold others among its options, as those of `mix` and `fusion` do."""
    named = {
        name for spec in specs for name in re.findall(r"""(?:^|['"])\s*(\w+)""", str(spec or ""))
    }
    points = metadata.entry_points(group="alkit")
    installed = {point.module.partition(".")[0] for point in points}
    installed |= {point.dist.name.partition(".")[0] for point in points if point.dist}
    for kind, name in registry().claims:
        seen = any(
            owner.partition(".")[0] in installed or owner.startswith(FILE_MODULE_PREFIX)
            for owner in registry().standing(kind, name)
        )
        if kind in _TRAINING_KINDS and name in named and not seen:
            raise InputError(
                f'the page trains in a process of its own, which does not see the {kind} "{name}" '
                "that you registered here. Install it as a package, or label with project.query "
                "and project.label instead of the page."
            )
