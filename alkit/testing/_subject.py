"""The plugin under test, and how its faults are worded."""

import copy
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from alkit._contracts.errors import AlkitError, PluginError
from alkit._learning.classifier import resolve_model
from alkit._plugins.registry import describe, resolve
from alkit.testing import _generators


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
            raise PluginError(
                f"{situation}, {self.name} raised {self._located(error)}. {fix}"
            ) from error

    def _resolve(self) -> Any:
        if self.kind == "model":
            return resolve_model(self._given)
        return resolve(self.kind, self._given)

    def _located(self, error: BaseException) -> str:
        """The author's own last line is of more use than one deep in a library."""
        modules = (sys.modules.get(base.__module__) for base in type(self.unused).__mro__)
        files = {getattr(module, "__file__", None) for module in modules}
        frames = traceback.extract_tb(error.__traceback__)
        frame = ([frame for frame in frames if frame.filename in files] or frames)[-1]
        cause = str(error).strip().partition("\n")[0].rstrip(".")
        return f"{type(error).__name__}: {cause} ({Path(frame.filename).name}, line {frame.lineno})"
