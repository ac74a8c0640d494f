"""The default specs, apart from the code that trains, so that `alkit init` need not import it."""

from typing import TypeVar

_Given = TypeVar("_Given")


class _NotGiven(str):
    """Reads as the single-label default in a signature, and stands for each task's own."""

    __slots__ = ()


DEFAULT_MODEL: str = _NotGiven("fusion")
DEFAULT_STRATEGY: str = _NotGiven("auto")
DEFAULT_TASK: str = _NotGiven("single_label")  # It stands for a given classifier's.


def given_or(given: _Given, default: str) -> _Given | str:
    return default if isinstance(given, _NotGiven) else given
