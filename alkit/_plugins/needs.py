"""Checking what a plugin needs against what a model gives, before anything loads or trains."""

from collections.abc import Iterable
from typing import Any

from alkit._contracts.capabilities import lacking, method_of, offers
from alkit._contracts.errors import AlkitError, InputError, PluginError
from alkit._contracts.task import Task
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


def needs_in(task: Task, kind: str, plugin: object) -> tuple[Any, ...]:
    own = task.needs_attribute
    return needs_of(kind, plugin, own if hasattr(plugin, own) else "needs")


def cold_needs_of(strategy: object, task: Task) -> tuple[Any, ...]:
    """What a strategy needs before a model can be trained."""
    if hasattr(strategy, "cold_needs"):
        return needs_of("strategy", strategy, "cold_needs")
    return needs_in(task, "strategy", strategy)


def require_model(model: object, task: Task) -> None:
    """Refuse a model that cannot predict for this task."""
    if offers(model, task.output):
        return
    name, method = describe("model", model), method_of(task.output)
    if not any(offers(model, each) for each in task.withheld):
        raise InputError(f"{name} has no {method} method. Add one.")
    raise InputError(
        f'{name} is not written for the task "{task.name}": it has no {method} method. '
        f'Use another, such as "{task.model}", or add one.'
    )


def require(kind: str, plugin: object, model: object, task: Task) -> None:
    needs, name = needs_in(task, kind, plugin), describe(kind, plugin)
    if any(each in task.withheld for each in needs):
        assumed = "exactly one class" if task.several else "several classes"
        cause = (
            f'{name} is not written for the task "{task.name}": it assumes {assumed} for each text.'
        )
    elif missing := lacking(model, needs):
        cause = f"{name} needs {in_words(missing)}, which {describe('model', model)} cannot give."
    else:
        return
    others = [other for other in registry().names(kind) if _fits(kind, other, model, task)]
    plural = "strategies" if kind == "strategy" else f"{kind}s"
    way_out = f"Use one of these {plural}: {', '.join(others)}." if others else "Use another."
    raise InputError(f"{cause}\n{way_out}")


def in_words(capabilities: Iterable[Any]) -> str:
    return " and ".join(str(method_of(each)).replace("_", " ") for each in capabilities)


def _fits(kind: str, name: str, model: object, task: Task) -> bool:
    try:
        needs = needs_in(task, kind, make(kind, name))
    except AlkitError:
        return False
    return not lacking(model, needs) and set(needs).isdisjoint(task.withheld)
