"""The plugin under test, and how its faults are worded."""

import copy
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from alkit._contracts.errors import AlkitError, PluginError
from alkit._contracts.kinds import Explainer, GivenModel, Strategy
from alkit._learning.classifier import resolve_model
from alkit._plugins.faults import located
from alkit._plugins.registry import describe, resolve
from alkit.testing import _generators

Checkable = Strategy | Explainer | GivenModel


class NotApplicable(Exception):
    """The check is of something that this plugin does not offer."""


class Subject:
    def __init__(self, kind: str, given: Any) -> None:
        self.kind, self._given = kind, given
        with _generators.restored():
            self.unused = self._resolve()
        self.name = describe(kind, self.unused)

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

    def leaves_generators_alone(self, work: Callable[[], object], fix: str) -> None:
        if touched := _generators.touched_by(work):
            raise self.fault(f"changed the global random generator of {touched}", fix)

    @contextmanager
    def facing(self, situation: str, fix: str = "Fix that line.") -> Iterator[None]:
        """Say in which situation an error arose. `fix` is for one that names no way out."""
        try:
            yield
        except AlkitError as error:
            raise PluginError(f"{situation}, {error}") from error
        except (Exception, SystemExit) as error:
            if "read-only" in str(error):
                fix = "Outputs are shared, so change a copy."
            modules = (sys.modules.get(base.__module__) for base in type(self.unused).__mro__)
            cause = located(error, {getattr(module, "__file__", None) for module in modules})
            raise PluginError(f"{situation}, {self.name} raised {cause}. {fix}") from error

    def _resolve(self) -> Any:
        if self.kind == "model":
            return resolve_model(self._given)
        return resolve(self.kind, self._given)
