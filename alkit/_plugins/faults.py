"""What went wrong in a plugin's code, in words that can be stored or sent to another process."""

import inspect
import sys
import traceback
import warnings
from collections.abc import Container, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from alkit._contracts.errors import AlkitError, AlkitWarning
from alkit._plugins.spec import Spec


@dataclass
class Faults:
    error: str | None = None
    warnings: list[str] = field(default_factory=list)


@contextmanager
def caught(files: Container[str | None]) -> Iterator[Faults]:
    """Keep the block's error and alkit's warnings, to be read once it has ended."""
    faults = Faults()
    with warnings.catch_warnings(record=True, action="always", category=AlkitWarning) as said:
        try:
            yield faults
        except Exception as error:  # A plugin may raise anything.
            faults.error = in_one_line(error, files)
    faults.warnings = [str(each.message) for each in said if each.category is AlkitWarning]


def in_one_line(error: BaseException, files: Container[str | None]) -> str:
    if isinstance(error, AlkitError):
        return str(error)
    return blamed(error, files) or located(error, files)


def blamed(error: BaseException, files: Container[str | None]) -> str | None:
    """An error under the name of the innermost plugin that was running, or None if none was.

    It is read from the traceback, so that an exception reaches Python callers as it was raised.
    """
    for frame, _ in reversed(list(traceback.walk_tb(error.__traceback__))):
        plugin = frame.f_locals.get("self")
        spec = inspect.getattr_static(plugin, "alkit_spec", None)
        if isinstance(spec, Spec) and spec.kind:
            return f'{spec.kind} "{spec.name}" raised {located(error, files_of(type(plugin)))}'
    ran = (frame.filename for frame in traceback.extract_tb(error.__traceback__))
    return f"a plugin raised {located(error, files)}" if any(f in files for f in ran) else None


def files_of(factory: object) -> set[str | None]:
    """The files that define a plugin's class and its bases."""
    owners = getattr(factory, "__mro__", [factory])
    modules = (sys.modules.get(getattr(owner, "__module__", "")) for owner in owners)
    return {getattr(module, "__file__", None) for module in modules}


def located(error: BaseException, files: Container[str | None]) -> str:
    """An unexpected error in one line."""
    place = "" if isinstance(error, SyntaxError) else place_of(error, files)
    cause = " ".join(str(error).split()).rstrip(".")
    return f"{type(error).__name__}: {cause}{f' ({place})' if place else ''}"


def place_of(error: BaseException, files: Container[str | None]) -> str:
    """A place in the author's files beats one in a library."""
    frames = traceback.extract_tb(error.__traceback__)
    theirs = [frame for frame in frames if frame.filename in files] or frames
    return f"{Path(theirs[-1].filename).name}, line {theirs[-1].lineno}" if theirs else ""
