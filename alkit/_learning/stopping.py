"""Asking a stopping rule."""

from collections.abc import Sequence
from typing import Any

from alkit._contracts.errors import PluginError
from alkit._contracts.stopping import Snapshot, Verdict
from alkit._plugins.registry import describe, resolve

DEFAULT_STOPPING = "stable"
FIXED_SAMPLE = 500


def verdict_of(rule: Any, history: Sequence[Snapshot]) -> Verdict:
    rule = resolve("stopping", rule)
    verdict = rule.check(tuple(history))
    if not isinstance(verdict, Verdict):
        raise PluginError(
            f"{describe('stopping', rule)} returned {type(verdict).__name__}. "
            "It must return alkit.Verdict(stop, reason)."
        )
    return Verdict(bool(verdict.stop), str(verdict.reason))
