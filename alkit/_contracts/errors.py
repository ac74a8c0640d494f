"""The errors that alkit raises, and the wording that they share."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches


class AlkitError(Exception):
    """Base of every error that alkit raises. The message names the cause and the way out."""


class InputError(AlkitError, ValueError):
    """An argument, a spec or a file that alkit cannot use."""


class PluginError(AlkitError):
    """A plugin broke its contract."""


class WrongTaskError(PluginError):
    """A plugin took each text to have one class. `deed` is how that showed."""

    def __init__(self, deed: str, who: str = "a plugin") -> None:
        super().__init__(deed, who)

    def __str__(self) -> str:
        deed, who = self.args
        return (
            f'{who} is written for one label a text: it {deed}. The task "multi_label" has '
            "alkit.Marginals and targets instead. Use another, or rewrite it with those."
        )


@contextmanager
def naming(who: str) -> Iterator[None]:
    """Say which plugin is written for another task, unless one that it called is named."""
    try:
        yield
    except WrongTaskError as error:
        if error.args[1] == "a plugin":
            error.args = (error.args[0], who)
        raise


class AlkitWarning(UserWarning):
    """Something that the user should know, though the work goes on."""


def suggest(name: object, choices: Iterable[object]) -> str:
    """A sentence that offers the nearest choice, or else lists them."""
    names = [str(choice) for choice in choices]
    by_lower_case = {choice.lower(): choice for choice in names}
    if close := get_close_matches(str(name).lower(), by_lower_case, n=1):
        return f'Did you mean "{by_lower_case[close[0]]}"?'
    if not names:
        return "There are none to choose from."
    return f"Choose from: {', '.join(names[:20])}{', ...' if len(names) > 20 else ''}."
