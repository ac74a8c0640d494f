"""A project's choices and counters."""

import json
from collections.abc import Sequence
from numbers import Real
from typing import Any

from alkit._contracts.errors import InputError
from alkit._learning.seeds import checked_seed
from alkit._learning.stopping import DEFAULT_STOPPING
from alkit._plugins.needs import require
from alkit._plugins.registry import complete, make
from alkit._project.store import Db, one

DEFAULT_AUDIT = 0.2


def get(db: Db, name: str, default: Any = None) -> Any:
    value = one(db, "SELECT value FROM settings WHERE name = ?", name)
    return default if value is None else json.loads(value)


def put(db: Db, name: str, value: Any) -> None:
    db.execute("INSERT OR REPLACE INTO settings VALUES (?, ?)", (name, json.dumps(value)))


def revision(db: Db) -> int:
    """A count of the changes that could alter a round."""
    return int(get(db, "revision", 0))


def advance(db: Db) -> None:
    put(db, "revision", revision(db) + 1)


def defaults() -> dict[str, Any]:
    from alkit._learning.classifier import DEFAULT_MODEL
    from alkit._learning.learner import DEFAULT_STRATEGY

    return {
        "model": DEFAULT_MODEL,
        "strategy": DEFAULT_STRATEGY,
        "stopping": [DEFAULT_STOPPING],
        "seed": 0,
        "audit": DEFAULT_AUDIT,
        "overlap": 0.0,
    }


def choose(db: Db, **given: Any) -> None:
    """Check and store the choices that are not None. A new project gets defaults for the rest."""
    chosen = {name: value for name, value in given.items() if value is not None}
    if (seed := get(db, "seed")) is None:
        chosen = defaults() | chosen
    elif checked_seed(chosen.get("seed", seed)) != seed:
        raise InputError(f"this project's seed is {seed}, and cannot change. Leave seed out.")
    for name, value in chosen.items():
        if (checked := _checked(name, value)) != get(db, name):
            put(db, name, checked)
            advance(db)
    if "model" in chosen or "strategy" in chosen:
        require("strategy", make("strategy", get(db, "strategy")), make("model", get(db, "model")))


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
