"""What went wrong in a plugin's code, in words that can be stored or sent to another process."""

import traceback
import warnings
from collections.abc import Container, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from alkit._contracts.errors import AlkitError, AlkitWarning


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
            faults.error = str(error) if isinstance(error, AlkitError) else located(error, files)
    faults.warnings = [str(each.message) for each in said if each.category is AlkitWarning]


def located(error: BaseException, files: Container[str | None]) -> str:
    """An unexpected error in one line. A place in the author's files beats one in a library."""
    frames = traceback.extract_tb(error.__traceback__)
    theirs = [frame for frame in frames if frame.filename in files] or frames
    place = f" ({Path(theirs[-1].filename).name}, line {theirs[-1].lineno})" if theirs else ""
    cause = " ".join(str(error).split()).rstrip(".")
    return f"{type(error).__name__}: {cause}{'' if isinstance(error, SyntaxError) else place}"
