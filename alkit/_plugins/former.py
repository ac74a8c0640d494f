"""Stored specs keep their behaviour when a plugin gains an option.

A stored spec names every option that its plugin had. One that it lacks came later, and takes the
value that the class gives it in `former_options`.
"""

from dataclasses import replace
from typing import Any

from alkit._contracts.errors import AlkitError
from alkit._plugins.registry import registry
from alkit._plugins.spec import Spec, parameters, with_options


def restored(kind: str, stored: str) -> str:
    """A stored spec as it has to be written today."""
    spec = Spec.parse(stored)
    later = {k: v for k, v in _former(kind, spec.name).items() if k not in spec.options}
    return with_options(stored, later)


def as_first_stored(kind: str, complete: str) -> str:
    """A spec without the later options that are at their former values."""
    spec = Spec.parse(complete)
    former = _former(kind, spec.name)
    kept = {k: v for k, v in spec.options.items() if k not in former or former[k] != v}
    return str(replace(spec, options=kept))


def _former(kind: str, name: str) -> dict[str, Any]:
    try:
        factory = registry().factory(kind, name)
    except AlkitError:  # Whoever builds the plugin says what is wrong.
        return {}
    values: dict[str, Any] = {}
    for owner in reversed(getattr(factory, "__mro__", [factory])):
        values |= vars(owner).get("former_options", {})
    return {option: values[option] for option in parameters(factory) if option in values}
