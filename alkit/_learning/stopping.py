"""Asking a stopping rule."""

from collections.abc import Sequence

from alkit._contracts.errors import PluginError
from alkit._contracts.kinds import StoppingRule
from alkit._contracts.stopping import Snapshot, Verdict
from alkit._plugins.registry import describe, resolve

FIXED_SAMPLE = 500


def verdict_of(rule: str | StoppingRule, history: Sequence[Snapshot]) -> Verdict:
    plugin: StoppingRule = resolve("stopping", rule)
    verdict = plugin.check(tuple(history))
    if not isinstance(verdict, Verdict):
        raise PluginError(
            f"{describe('stopping', plugin)} returned {type(verdict).__name__}. "
            "It must return alkit.Verdict(stop, reason)."
        )
    return Verdict(bool(verdict.stop), str(verdict.reason))
