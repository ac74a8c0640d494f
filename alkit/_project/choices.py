"""What a user chooses for a project: its task, classes, specs, seed and shares."""

from collections.abc import Mapping, Sequence
from numbers import Real
from typing import Any

from alkit._contracts.capabilities import GivenClasses
from alkit._contracts.errors import InputError
from alkit._contracts.inputs import as_labels
from alkit._contracts.task import ONE_OF, SCREENING, Task, task_named
from alkit._learning.seeds import checked_seed
from alkit._plugins.former import restored
from alkit._plugins.needs import require, require_model
from alkit._plugins.registry import available, complete, make
from alkit._plugins.spec import Spec, with_options
from alkit._project.labels.classes import Classes, task_of
from alkit._project.serving import audit
from alkit._project.store import settings, texts
from alkit._project.store.file import Db


def choose(
    db: Db, *, task: str | None = None, classes: GivenClasses | None = None, **given: Any
) -> None:
    """Check and store the choices that are not None. A new project gets defaults for the rest."""
    chosen = {name: value for name, value in given.items() if value is not None}
    if (seed := settings.get(db, "seed")) is None:
        settings.put(db, "task", task_named(ONE_OF.name if task is None else task).name)
        chosen = _defaults(task_of(db)) | chosen
        if classes is None:
            classes = task_of(db).classes
    elif checked_seed(chosen.get("seed", seed)) != seed:
        raise InputError(f"this project's seed is {seed}, and cannot change. Leave seed out.")
    own = task_of(db)
    if task is not None and task_named(task) is not own:
        raise InputError(
            f'this project\'s task is "{own.name}", and cannot change. Leave task out, '
            "or export the labels and start a new project from them."
        )
    if "audit" in chosen and _checked("audit", chosen["audit"]):
        audit.check_possible(db)
    for name, value in chosen.items():
        if (checked := _checked(name, value)) != settings.get(db, name):
            for spec in checked if name == "stopping" else ():
                check_rule(spec, own)
            settings.put(db, name, checked)
            settings.advance(db)
            if name == "overlap" and own.needs_consensus:  # Also for what is read already.
                texts.draw_overlap_again(db, checked)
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
        require_model(model, own)
        require("strategy", strategy, model, own)
    if classes is not None:
        # A first list is of all classes. Later, one alone may be added or described.
        listed = [*classes] if isinstance(classes, Mapping) else classes
        names = as_labels(listed, "classes") if Classes(db).names else own.declare(classes)
        Classes(db).declare(names or ())
        if isinstance(classes, Mapping):
            Classes(db).declare(classes)


def check_rule(spec: str, task: Task) -> None:
    if task is not SCREENING and (name := Spec.parse(spec).name) in SCREENING.stopping:
        raise InputError(
            f'the stopping rule "{name}" is for screening, and cannot judge the task '
            f'"{task.name}". Use another, such as "{Spec.parse(task.stopping[0]).name}".'
        )


def chosen_model(db: Db) -> str:
    """The project's model, with the options that it chose for the texts."""
    return with_options(settings.get(db, "model"), settings.get(db, "suited"))


def _defaults(task: Task) -> dict[str, Any]:
    specs = {"model": task.model, "strategy": task.strategy, "stopping": task.stopping}
    return specs | {"seed": 0, "audit": audit.DEFAULT_SHARE * task.has_audit, "overlap": 0.0}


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
