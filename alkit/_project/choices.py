"""What a user chooses for a project: its classes, specs, seed and shares."""

from collections.abc import Mapping, Sequence
from numbers import Real
from typing import Any

from alkit._contracts.capabilities import GivenClasses
from alkit._contracts.errors import InputError
from alkit._contracts.inputs import as_classes
from alkit._learning.defaults import DEFAULT_MODEL, DEFAULT_STRATEGY
from alkit._learning.seeds import checked_seed
from alkit._learning.stopping import DEFAULT_STOPPING
from alkit._plugins.former import restored
from alkit._plugins.needs import require
from alkit._plugins.registry import available, complete, make
from alkit._plugins.spec import Spec, with_options
from alkit._project.labels.classes import Classes
from alkit._project.serving import audit
from alkit._project.store import settings
from alkit._project.store.file import Db


def choose(db: Db, *, classes: GivenClasses | None = None, **given: Any) -> None:
    """Check and store the choices that are not None. A new project gets defaults for the rest."""
    chosen = {name: value for name, value in given.items() if value is not None}
    if (seed := settings.get(db, "seed")) is None:
        chosen = _defaults() | chosen
    elif checked_seed(chosen.get("seed", seed)) != seed:
        raise InputError(f"this project's seed is {seed}, and cannot change. Leave seed out.")
    for name, value in chosen.items():
        if (checked := _checked(name, value)) != settings.get(db, name):
            settings.put(db, name, checked)
            settings.advance(db)
            if name == "model":
                settings.put(db, "pinned", {})  # Filled in when the model first loads.
                settings.put(db, "suited", None)
    if "audit" in chosen:
        audit.reserve(db)
    kinds = ("strategy", "model")
    # Of two missing plugins, one can be replaced at a time.
    at_hand = all(Spec.parse(settings.get(db, kind)).name in available(kind) for kind in kinds)
    if chosen.keys() & kinds and at_hand:
        strategy, model = (make(kind, restored(kind, settings.get(db, kind))) for kind in kinds)
        require("strategy", strategy, model)
    if classes is not None:
        names = as_classes(classes)
        Classes(db).declare(classes if isinstance(classes, Mapping) else names)


def chosen_model(db: Db) -> str:
    """The project's model, with the options that it chose for the texts."""
    return with_options(settings.get(db, "model"), settings.get(db, "suited"))


def _defaults() -> dict[str, Any]:
    specs = {"model": DEFAULT_MODEL, "strategy": DEFAULT_STRATEGY, "stopping": [DEFAULT_STOPPING]}
    return specs | {"seed": 0, "audit": audit.DEFAULT_SHARE, "overlap": 0.0}


def _checked(name: str, value: Any) -> Any:
    if name == "seed":
        return checked_seed(value)
    if name in ("model", "strategy"):
        return str(complete(name, value))
    if name == "stopping":
        several = isinstance(value, Sequence) and not isinstance(value, str)
        return [str(complete(name, spec)) for spec in (value if several else [value])]
    if not isinstance(value, Real) or not 0 <= float(value) <= 1:
        raise InputError(f"{name} is a share of the texts, from 0 to 1, not {value!r}.")
    return float(value)
