"""Telling labelers apart. Two under one name would be measured by whichever met the audit."""

import inspect
from collections.abc import Mapping
from hashlib import blake2b
from typing import Any

from alkit._contracts.capabilities import Label
from alkit._contracts.errors import InputError
from alkit._contracts.task import Task
from alkit._plugins.registry import spec_of
from alkit._plugins.spec import Spec, parameters
from alkit._project.store.labelers import Labeler, Origin

_NOT_SHAPING = ("parallel", "batch_size", "timeout", "retries", "api_key")


def name_of(labeler: object, given: object) -> str:
    """Other options make another labeler. Their values are not stored, as one may be a key."""
    if isinstance(name := getattr(labeler, "name", None), str):
        return name
    if (spec := spec_of(labeler)) is None:
        return type(labeler).__name__
    options = Spec.parse(given).options if isinstance(given, str) else spec.options
    return f"{spec.name}-{_hash(_shaping(spec.options), 3)}" if _shaping(options) else spec.name


def origin_of(labeler: object, classes: Mapping[Label, str | None]) -> Origin:
    own = getattr(labeler, "fingerprint", None)
    made_by = own if isinstance(own, str) else (_code(labeler), _shaping(_options(labeler)))
    offered = sorted(map(_hash, classes.items()))
    return Origin(_hash((type(labeler).__name__, made_by)), offered)


def check_same(earlier: Labeler | None, now: Origin, task: Task) -> None:
    if earlier is None:
        return
    then = earlier.origin
    if (then.fingerprint is None) != (now.fingerprint is None):
        source = "a file" if then.fingerprint is None else "prelabel"
        raise unlike(earlier.name, f"came from {source}", now)
    if then.fingerprint != now.fingerprint:
        raise unlike(earlier.name, "came from another labeler, prompt, code or options", now)
    # With several labels a text, a new class has it asked about every text again.
    is_widened = task.several and set(then.classes) < set(now.classes)
    if set(then.classes) != set(now.classes) and not is_widened:
        raise unlike(earlier.name, "were made with other classes or descriptions", now)


def unlike(name: str, why: str, now: Origin) -> InputError:
    option = "machine" if now.fingerprint is None else "name"
    return InputError(
        f'the labels under "{name}" {why}, and the accuracy of a mixture would mislead. '
        f"Give a new name with --{option} ({option}= in Python), or first delete them with "
        f'alkit prelabel PROJECT --forget "{name}".'
    )


def _code(labeler: object) -> str | None:
    try:
        return inspect.getsource(type(labeler))
    except (OSError, TypeError):  # It was typed at a prompt, or compiled.
        return None


def _options(labeler: object) -> dict[str, Any]:
    """Of an instance, only the plain ones count: a list or a dict may be a cache."""
    if spec := spec_of(labeler):
        return {"": spec.name} | spec.options
    kept = {name: getattr(labeler, name, None) for name in parameters(type(labeler).__init__)}
    return {name: value for name, value in kept.items() if isinstance(value, str | int | float)}


def _shaping(options: Mapping[str, Any]) -> list[tuple[str, Any]]:
    return sorted(option for option in options.items() if option[0] not in _NOT_SHAPING)


def _hash(value: object, size: int = 6) -> str:
    return blake2b(repr(value).encode(), digest_size=size).hexdigest()
