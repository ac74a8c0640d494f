"""Asking for one class. The other tasks change parts of this."""

from collections.abc import Iterable, Sequence
from typing import Any

import click

from alkit._contracts.capabilities import Label
from alkit._contracts.errors import InputError
from alkit._frontends.cli.asking import class_names
from alkit._frontends.cli.console import printable
from alkit._project import Desk, Item, NoLabel

Reply = Label | list[Label] | NoLabel | None
"""With None, the text is asked about again."""

_KEYS = (
    "Type {}. Enter takes the suggestion.\n"
    "/s skips, /n says that no class fits, /u undoes, /q quits, /? lists the classes,\n"
    "and +name adds one.\n{}"
)


class OneLabel:
    preparing = (
        "\nThe model is still preparing its picks and any suggestions. You can start now:\n"
        "until they are ready, texts come at random, with no suggestion."
    )

    def __init__(self, desk: Desk, annotator: str | None) -> None:
        self.desk, self.annotator = desk, annotator

    def keys(self) -> str:
        return _KEYS.format(class_names.how_to_name(self.desk), class_names.listing(self.desk))

    def take(self, *, second_look: bool | None) -> list[Item]:
        return self.desk.take(self.annotator, second_look=second_look)

    def show(self, item: Item) -> None:
        click.echo(f"\n{underlined(item.text, pointing(item.text, item.highlights))}")

    def prompt(self, item: Item) -> str:
        return "> " if item.suggestion is None else f"[{item.suggestion}] > "

    def reply(self, item: Item, typed: str) -> Reply:
        if typed:
            return class_names.chosen(typed, self.desk.classes())
        if item.suggestion is None:
            raise InputError("This text has no suggestion. Type a class.")
        suggestion: Label = item.suggestion
        return suggestion

    def reply_with_new(self, name: str) -> Reply:
        self.desk.add_class(name)
        return name

    def reply_of_none(self, item: Item) -> Reply:
        return NoLabel.NO_CLASS_FITS

    def none_left(self) -> str:
        return f"No text is left for you. {self.desk.why_none_left(self.annotator)}"

    def closing(self) -> str:
        return "Labelled: {labeled:,} of {texts:,} texts. All is saved.".format(
            **self.desk.overview()
        )


def pointing(text: str, spans: Iterable[Sequence[Any]]) -> list[tuple[int, int]]:
    """All of a text would point at nothing."""
    return [(start, end) for start, end, *_ in spans if text[start:end].strip() != text.strip()]


def underlined(
    text: str, spans: list[tuple[int, int]], tags: dict[int, list[str]] | None = None
) -> str:
    """`tags` are put after the spans that end at their places."""
    parts, done = [], 0
    for start, end in spans:
        marked = click.style(printable(text[max(start, done) : end]), bold=True, underline=True)
        parts += [printable(text[done:start]), marked]
        if tags and end in tags:
            parts.append(click.style(printable(f" [{', '.join(tags[end])}]"), dim=True))
        done = max(done, end)
    return "".join(parts) + printable(text[done:])
