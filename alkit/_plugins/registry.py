"""Finding plugins by kind and name."""

import re
import threading
import warnings
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from importlib import metadata
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, Literal, TypeVar, overload

import pluggy

from alkit._contracts.errors import AlkitError, AlkitWarning, InputError, PluginError, suggest
from alkit._plugins.faults import files_of, place_of
from alkit._plugins.spec import NAME, Spec

if TYPE_CHECKING:  # Or listing plugins would wait for NumPy.
    from alkit._contracts.kinds import (
        DataSource,
        Encoder,
        Explainer,
        Exporter,
        Labeler,
        Metric,
        Model,
        MultiLabelModel,
        Oracle,
        StoppingRule,
        Strategy,
    )

_Strategy = TypeVar("_Strategy", bound="type[Strategy]")
_Model = TypeVar("_Model", bound="type[Model | MultiLabelModel]")
_Explainer = TypeVar("_Explainer", bound="type[Explainer]")
_StoppingRule = TypeVar("_StoppingRule", bound="type[StoppingRule]")
_DataSource = TypeVar("_DataSource", bound="type[DataSource]")
_Metric = TypeVar("_Metric", bound="type[Metric]")
_Encoder = TypeVar("_Encoder", bound="type[Encoder]")
_Exporter = TypeVar("_Exporter", bound="type[Exporter]")
_Labeler = TypeVar("_Labeler", bound="type[Labeler]")
_Oracle = TypeVar("_Oracle", bound="type[Oracle]")

# Each kind of plugin, and the method that it must have.
KINDS = {
    "strategy": "query",
    "model": "fit",
    "explainer": "explain",
    "stopping": "check",
    "dataset": "load",
    "metric": "measure",
    "oracle": "answer",
    "encoder": "encode",
    "exporter": "export",
    "labeler": "label",
}

FILE_MODULE_PREFIX = "alkit_file_"  # Names the module of a file given with --plugin.

hookimpl = pluggy.HookimplMarker("alkit")
"""Marks a package's `alkit_register(registry)`, found through the entry-point group `alkit`."""


class _Hooks:
    @pluggy.HookspecMarker("alkit")
    def alkit_register(self, registry: "Registrar") -> None:
        """Add plugins with `registry.add(kind, name, target)`."""


@dataclass(frozen=True)
class Entry:
    owner: str
    target: str | Callable[..., Any]
    gives_way: bool = False


class Registrar:
    """What a package's hook receives."""

    def __init__(self) -> None:
        self.added: list[tuple[str, str, str | Callable[..., Any], bool]] = []

    def add(
        self, kind: str, name: str, target: str | Callable[..., Any], *, gives_way: bool = False
    ) -> None:
        """Offer a plugin.

        Args:
            kind: Such as "strategy" or "model".
            name: Its name in specs.
            target: A class, or a "module:attribute" that is imported on first use.
            gives_way: Whether another plugin of this name takes its place, and is no clash. It is
                for a new name that people may already use for their own.

        Raises:
            AlkitError: The kind is unknown, or the name is malformed.
        """
        _check_name(kind, name)
        self.added.append((kind, name, target, gives_way))


class Registry:
    def __init__(self) -> None:
        self.claims: dict[tuple[str, str], dict[str, Entry]] = {}
        self.broken: dict[str, str] = {}

    def discover(self) -> None:
        """Load entry points one by one, so that a broken package takes no other with it."""
        for point in metadata.entry_points(group="alkit"):
            owner = point.dist.name if point.dist else point.module
            try:
                self.run_hook(point.load(), owner)
            except Exception as error:
                kind = "" if isinstance(error, AlkitError) else f"{type(error).__name__}: "
                self.broken[owner] = f"{kind}{error}"
                message = f'skipped the broken plugin package "{owner}" ({self.broken[owner]}).'
                warnings.warn(message, AlkitWarning, stacklevel=1)

    def run_hook(self, module: object, owner: str) -> None:
        manager, registrar = pluggy.PluginManager("alkit"), Registrar()
        manager.add_hookspecs(_Hooks)
        manager.register(module)
        if not manager.hook.alkit_register.get_hookimpls():
            raise PluginError("it has no function alkit_register marked with @alkit.hookimpl")
        manager.hook.alkit_register(registry=registrar)
        for kind, name, target, gives_way in registrar.added:
            self._claim(kind, name, Entry(owner, target, gives_way))

    def add(self, kind: str, name: str, entry: Entry) -> None:
        claims = self.claims.get((kind, name), {}).values()
        if others := [e.owner for e in claims if e.owner != entry.owner and not e.gives_way]:
            raise _clash(kind, name, [*others, entry.owner])
        self._claim(kind, name, entry)

    def _claim(self, kind: str, name: str, entry: Entry) -> None:
        self.claims.setdefault((kind, name), {})[entry.owner] = entry
        standing = self.standing(kind, name)
        if replaced := self.claims[kind, name].keys() - standing.keys():
            warnings.warn(
                f'the {kind} "{name}" of "{_as_known(min(standing))}" replaces the one in '
                f'"{min(replaced)}", also where that is a default. Rename it to have both.',
                AlkitWarning,
                stacklevel=1,
            )

    def standing(self, kind: str, name: str) -> dict[str, Entry]:
        """The claims that do not give way to another, by owner. Two are a clash."""
        claims = self.claims.get((kind, name), {})
        return {owner: entry for owner, entry in claims.items() if not entry.gives_way} or claims

    def names(self, kind: str) -> list[str]:
        return [name for of_kind, name in self.claims if of_kind == kind]

    def factory(self, kind: str, name: str) -> Callable[..., Any]:
        _check_kind(kind)
        if not (claims := self.standing(kind, name)):
            raise InputError(
                f'there is no {kind} "{name}". {suggest(name, self.names(kind))}\n'
                "If it is your own, import its module first, or give the command --plugin FILE.py."
            )
        if len(claims) > 1:
            raise _clash(kind, name, list(claims))
        [entry] = claims.values()
        if not isinstance(entry.target, str):
            return entry.target
        try:
            factory: Callable[..., Any] = resolve_name(entry.target)
        except Exception as error:
            raise PluginError(
                f'{kind} "{name}" of "{entry.owner}" cannot be loaded from {entry.target} '
                f"({error}). Correct that name, or install what it imports."
            ) from error
        return factory


_lock = threading.RLock()
_registry: Registry | None = None


def registry() -> Registry:
    global _registry
    with _lock:
        if _registry is None:
            _registry = Registry()
            _registry.discover()
        return _registry


@overload
def register(kind: Literal["strategy"], name: str) -> Callable[[_Strategy], _Strategy]: ...
@overload
def register(kind: Literal["model"], name: str) -> Callable[[_Model], _Model]: ...
@overload
def register(kind: Literal["explainer"], name: str) -> Callable[[_Explainer], _Explainer]: ...
@overload
def register(kind: Literal["stopping"], name: str) -> Callable[[_StoppingRule], _StoppingRule]: ...
@overload
def register(kind: Literal["dataset"], name: str) -> Callable[[_DataSource], _DataSource]: ...
@overload
def register(kind: Literal["metric"], name: str) -> Callable[[_Metric], _Metric]: ...
@overload
def register(kind: Literal["oracle"], name: str) -> Callable[[_Oracle], _Oracle]: ...
@overload
def register(kind: Literal["encoder"], name: str) -> Callable[[_Encoder], _Encoder]: ...
@overload
def register(kind: Literal["exporter"], name: str) -> Callable[[_Exporter], _Exporter]: ...
@overload
def register(kind: Literal["labeler"], name: str) -> Callable[[_Labeler], _Labeler]: ...
@overload
def register(kind: str, name: str) -> Callable[[Any], Any]: ...
def register(kind: str, name: str) -> Callable[[Any], Any]:
    """Returns a class decorator that makes a plugin available by name.

    A type checker holds the class to its kind's protocol, such as `Strategy`.

    ```python
    @alkit.register("strategy", "first")
    class First:
        def query(self, pool, n):
            return range(n)
    ```

    Args:
        kind: "strategy", "model", "explainer", "stopping", "dataset", "metric", "oracle",
            "encoder", "exporter" or "labeler".
        name: Its name in specs. Using it again from the same module replaces the class.

    Raises:
        AlkitError: The kind is unknown, or the name is malformed or another module's.
    """
    _check_name(kind, name)

    def add(factory: object) -> type:
        if not isinstance(factory, type):
            raise PluginError(f'{kind} "{name}" must be a class with a {KINDS[kind]} method.')
        registry().add(kind, name, Entry(factory.__module__, factory))
        return factory

    return add


def available(kind: str) -> list[str]:
    """Returns the names of all plugins of a kind, sorted.

    Args:
        kind: Such as "strategy" or "model".

    Raises:
        AlkitError: The kind is unknown.
    """
    _check_kind(kind)
    return sorted(registry().names(kind))


@overload
def make(kind: Literal["strategy"], spec: str, **options: Any) -> "Strategy": ...
@overload
def make(kind: Literal["model"], spec: str, **options: Any) -> "Model": ...
@overload
def make(kind: Literal["explainer"], spec: str, **options: Any) -> "Explainer": ...
@overload
def make(kind: Literal["stopping"], spec: str, **options: Any) -> "StoppingRule": ...
@overload
def make(kind: Literal["dataset"], spec: str, **options: Any) -> "DataSource": ...
@overload
def make(kind: Literal["metric"], spec: str, **options: Any) -> "Metric": ...
@overload
def make(kind: Literal["oracle"], spec: str, **options: Any) -> "Oracle": ...
@overload
def make(kind: Literal["encoder"], spec: str, **options: Any) -> "Encoder": ...
@overload
def make(kind: Literal["exporter"], spec: str, **options: Any) -> "Exporter": ...
@overload
def make(kind: Literal["labeler"], spec: str, **options: Any) -> "Labeler": ...
@overload
def make(kind: str, spec: str, **options: Any) -> Any: ...
def make(kind: str, spec: str, **options: Any) -> Any:
    """Returns a new plugin, built from its spec. An encoder is built once, and then shared.

    Args:
        kind: Such as "strategy" or "model".
        spec: A name and any options, such as "dbal(passes=20)".
        **options: More options, which may be objects: `make("model", "fusion", encoder=mine)`.
            A model that was given an object cannot be saved.

    Raises:
        AlkitError: The kind, the name or an option is wrong, or the plugin cannot be built.
    """
    full = complete(kind, spec, options)
    factory = registry().factory(kind, full.name)
    if kind == "encoder" and full.is_literal():
        return _shared_encoder(factory, str(full))
    return _built(factory, full)


@lru_cache(maxsize=2)  # Every round builds its model anew, and an encoder may take long to load.
def _shared_encoder(factory: Callable[..., Any], spec: str) -> Any:
    return _built(factory, complete("encoder", spec))


def _built(factory: Callable[..., Any], full: Spec) -> Any:
    try:
        plugin = factory(**full.options)
    except AlkitError:
        raise
    except Exception as error:
        cause = f"{error} ({place_of(error, files_of(factory))})"
        raise PluginError(f'{full.kind} "{full.name}" cannot be built: {cause}') from error
    if full.is_literal():
        with suppress(AttributeError):  # A class with slots goes without, and cannot be saved.
            object.__setattr__(plugin, "alkit_spec", full)
    return plugin


def complete(kind: str, spec: str, options: dict[str, Any] | None = None) -> Spec:
    """The spec with every default filled in, as it is stored."""
    if not isinstance(spec, str):
        raise InputError(f'a {kind} spec is a string such as "name(option=1)", not {spec!r}.')
    parsed = Spec.parse(spec)
    parsed = Spec(parsed.name, parsed.options | (options or {}))
    return parsed.completed(kind, registry().factory(kind, parsed.name))


def resolve(kind: str, given: Any) -> Any:
    """A plugin instance from a spec or an instance."""
    if isinstance(given, type):
        raise InputError(f"{kind} takes a spec or an instance: write {given.__name__}().")
    plugin = make(kind, given) if isinstance(given, str) else given
    if not callable(getattr(plugin, KINDS[kind], None)):
        raise InputError(f"{describe(kind, plugin)} has no {KINDS[kind]} method. Add one.")
    return plugin


def spec_of(plugin: object) -> Spec | None:
    return getattr(plugin, "alkit_spec", None)


def describe(kind: str, plugin: object) -> str:
    """How messages name a plugin."""
    spec = spec_of(plugin)
    return f'{kind} "{spec.name if spec else type(plugin).__name__}"'


def _check_kind(kind: str) -> None:
    if kind not in KINDS:
        raise InputError(f'"{kind}" is no kind of plugin. {suggest(kind, KINDS)}')


def _check_name(kind: str, name: str) -> None:
    _check_kind(kind)
    if not re.fullmatch(NAME, name):
        raise InputError(f"{name!r} cannot name a plugin. Use letters, digits and underscores.")


def _as_known(owner: str) -> str:
    is_file = owner.startswith(FILE_MODULE_PREFIX)
    return f"{owner.removeprefix(FILE_MODULE_PREFIX)}.py" if is_file else owner


def _clash(kind: str, name: str, owners: list[str]) -> PluginError:
    both = " and ".join(f'"{_as_known(owner)}"' for owner in owners)
    return PluginError(f'{both} both claim the {kind} name "{name}". Rename or remove one.')
