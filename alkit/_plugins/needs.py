"""Checking what a plugin needs against what a model gives, before anything loads or trains."""

from collections.abc import Iterable
from typing import Any

from alkit._contracts.capabilities import lacking, method_of
from alkit._contracts.errors import AlkitError, InputError, PluginError
from alkit._plugins.registry import describe, make, registry


def needs_of(kind: str, plugin: object, attribute: str = "needs") -> tuple[Any, ...]:
    needs = getattr(plugin, attribute, ())
    known = isinstance(needs, list | tuple | set | frozenset) and all(map(method_of, needs))
    if not known:
        raise PluginError(
            f"{describe(kind, plugin)} has {attribute} = {needs!r}. "
            "Give a list of capabilities, such as [alkit.Probabilities]. "
            "One of your own is a typing.Protocol with exactly one method."
        )
    return tuple(needs)


def cold_needs_of(strategy: object) -> tuple[Any, ...]:
    """What a strategy needs before a model can be trained."""
    attribute = "cold_needs" if hasattr(strategy, "cold_needs") else "needs"
    return needs_of("strategy", strategy, attribute)


def require(kind: str, plugin: object, model: object) -> None:
    if missing := lacking(model, needs_of(kind, plugin)):
        others = [name for name in registry().names(kind) if _fits(kind, name, model)]
        plural = "strategies" if kind == "strategy" else f"{kind}s"
        way_out = f"Use one of these {plural}: {', '.join(others)}." if others else "Use another."
        raise InputError(
            f"{describe(kind, plugin)} needs {in_words(missing)}, "
            f"which {describe('model', model)} cannot give.\n{way_out}"
        )


def in_words(capabilities: Iterable[Any]) -> str:
    return " and ".join(str(method_of(each)).replace("_", " ") for each in capabilities)


def _fits(kind: str, name: str, model: object) -> bool:
    try:
        return not lacking(model, needs_of(kind, make(kind, name)))
    except AlkitError:
        return False
