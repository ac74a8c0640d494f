"""How a notebook shows a project, its status and its texts. The template escapes every value."""

from functools import cache
from pathlib import Path
from typing import Any

from alkit._project import Item

_MOST_ROWS = 100


class Status(dict[str, Any]):
    """A plain dict to everything but a notebook."""

    def _repr_html_(self) -> str:
        return rendered("status", self)


class Items(list[Item]):
    """A plain list to everything but a notebook."""

    def _repr_html_(self) -> str:
        shown = [item._repr_html_() for item in self[:_MOST_ROWS]]
        return rendered("items", shown, len(self))


class Found(list[dict[str, Any]]):
    """A search's rows, likewise."""

    def _repr_html_(self) -> str:
        return rendered("found", self[:_MOST_ROWS], len(self))


def rendered(macro: str, *values: Any) -> str:
    return str(getattr(_macros(), macro)(*values))


@cache
def _macros() -> Any:
    from jinja2 import Template

    source = Path(__file__).with_name("display.html").read_text(encoding="utf-8")
    return Template(source, autoescape=True, trim_blocks=True, lstrip_blocks=True).module
