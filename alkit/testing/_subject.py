"""The plugin under test, and how its faults are worded."""

import copy
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from alkit._contracts.capabilities import METHOD_OF, Pretrained, method_of, offers
from alkit._contracts.errors import AlkitError, InputError, PluginError, naming
from alkit._contracts.kinds import (
    Encoder,
    Explainer,
    Exporter,
    GivenModel,
    Labeler,
    Metric,
    StoppingRule,
    Strategy,
)
from alkit._contracts.task import ANY_OF, ONE_OF, Task
from alkit._learning.access import ModelAccess
from alkit._learning.given_model import resolve_model
from alkit._plugins.faults import blamed, files_of, located
from alkit._plugins.needs import in_words, needs_in, require
from alkit._plugins.registry import describe, make, resolve
from alkit.testing import _generators
from alkit.testing._fields import MadeUpFields
from alkit.testing._given_model import RealModel, registered_with
from alkit.testing._stand_in import StandIn
from alkit.testing._tasks import tasks_of

Checkable = Strategy | Explainer | GivenModel | StoppingRule | Metric | Encoder | Exporter | Labeler

ORDINARY_Y = (0, 1, 2) * 4


class NotApplicable(Exception):
    """The check is of something that this plugin does not offer."""


class Subject:
    def __init__(self, kind: str, given: Any, model: GivenModel | None = None) -> None:
        self.kind, self._given = kind, given
        with _generators.restored():
            self.unused = self._resolve()
        self.name = describe(kind, self.unused)
        self.tasks = tasks_of(kind, self.unused)
        self.task = self.tasks[0]
        self.given_model = model
        self._real = None if kind == "exporter" else self._real_model(model)
        if kind == "exporter" and model is None and self.own_needs():
            self._find_model(
                [ONE_OF, ANY_OF] if getattr(self.unused, "multi_label", False) else [ONE_OF]
            )
        self.fields = MadeUpFields()
        self.logits_work: bool | None = None  # None until a model's have been tried.

    def access(self, stand_in: StandIn, y: Sequence[int] = ORDINARY_Y) -> ModelAccess:
        """The model that the plugin meets, once the first texts have the classes `y`."""
        if self._real is None:
            return stand_in.access(self.task, trained=len(set(y)) > 1)
        if stand_in.tied:
            raise NotApplicable("a real model's outputs cannot be made equal")
        return self._real.access(self.task, stand_in, y)

    def fresh(self) -> Any:
        """An instance that no other check has used."""
        plugin = self._resolve()
        try:
            return copy.deepcopy(plugin)
        except Exception as error:
            if self.kind != "model":  # The core copies only models.
                return plugin
            raise self.fault(
                f"cannot be copied ({error})",
                "Each round trains a copy: open files, locks and the like in fit.",
            ) from error

    def fault(self, problem: str, fix: str) -> PluginError:
        return PluginError(f"{self.name} {problem}. {fix}")

    def repeats(self, work: Callable[[], object], what: str) -> None:
        _generators.reseed(0)
        first = work()
        _generators.reseed(1)
        if work() != first:
            raise self.fault(
                f"gave different {what} in two runs on the same input",
                "Give any randomness a fixed seed, and keep no state in the class or module.",
            )

    def leaves_generators_alone(self, work: Callable[[], object], fix: str) -> None:
        if touched := _generators.touched_by(work):
            raise self.fault(f"changed the global random generator of {touched}", fix)

    @contextmanager
    def facing(self, situation: str, fix: str = "Fix that line.") -> Iterator[None]:
        """Say in which situation an error arose. `fix` is for one that names no way out."""
        try:
            with naming(self.name):
                yield
        except NotApplicable:
            raise
        except AlkitError as error:
            raise PluginError(f"{situation}, {error}") from error
        except (Exception, SystemExit) as error:
            if "read-only" in str(error):
                fix = "Outputs are shared, so change a copy."
            elif self.fields.fits is False:
                fix = f"{fix} {self.fields.explanation()}"
            own = f"{self.name} raised {located(error, files_of(type(self.unused)))}"
            cause = (self._real and blamed(error, ())) or own
            raise PluginError(f"{situation}, {cause}. {fix}") from error

    def own_needs(self) -> list[Any]:
        """The capabilities that the plugin needs and that the checks cannot make up."""
        needs = getattr(self.unused, "needs", ())  # One that is malformed fails truthful_needs.
        listed = needs if isinstance(needs, list | tuple | set | frozenset) else ()
        made_up = [*METHOD_OF, Pretrained] if self.kind == "exporter" else METHOD_OF
        return [need for need in listed if method_of(need) and need not in made_up]

    def _find_model(self, tasks: Sequence[Task]) -> str:
        for task in tasks:
            if model := registered_with(task, needs_in(task, self.kind, self.unused)):
                return model
        raise InputError(
            f"{self.name} needs {in_words(self.own_needs())}, which the checks cannot make up. "
            "Give a model that has it, with --model or model=."
        )

    def _real_model(self, model: GivenModel | None) -> RealModel | None:
        if self.kind in ("model", "stopping", "encoder", "labeler"):
            if model is not None:
                raise InputError(f"{self.name} is checked on its own. Leave the other model out.")
            return None
        if model is None and self.own_needs():
            model = self._find_model([self.task])
        if model is None:
            return None
        real = RealModel(model, self.task)
        require(self.kind, self.unused, real.untrained, self.task)
        self.tasks = [task for task in self.tasks if offers(real.untrained, task.output)]
        return real

    def _resolve(self) -> Any:
        if self.kind == "model":
            built = make("model", self._given) if isinstance(self._given, str) else self._given
            return resolve_model(built, tasks_of("model", built)[0])
        return resolve(self.kind, self._given)
