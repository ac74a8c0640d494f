"""Asking for any number of classes: each line ticks or unticks some, and an empty one confirms."""

import re
from collections import defaultdict

import click

from alkit._contracts.capabilities import Label
from alkit._contracts.errors import InputError
from alkit._frontends.cli.asking import class_names
from alkit._frontends.cli.asking.one_label import OneLabel, Reply, pointing, underlined
from alkit._frontends.cli.console import say
from alkit._project import Item

_KEYS = (
    "To tick or untick, type {}. Put commas between several.\n"
    "Enter alone confirms, and - answers {}.\n"
    "/s skips, /u undoes, /q quits, /? lists the classes, and +name adds one.\n{}"
)


class LabelSets(OneLabel):
    _ticked: set[Label] | None = None
    """None until the model or the person has said something."""
    _listed: list[Label] | None = None
    _none_means = "that none of the classes applies"

    def keys(self) -> str:
        return _KEYS.format(class_names.how_to_name(self.desk), self._none_means, self._listing())

    def show(self, item: Item) -> None:
        self._list_if_changed()
        self._ticked = None if item.suggestion is None else set(item.suggestion)
        tags = defaultdict(list)
        for name, spans in item.class_highlights.items():
            for _, end in pointing(item.text, spans):
                tags[end].append(str(name))
        click.echo(f"\n{underlined(item.text, pointing(item.text, item.highlights), tags)}")
        if item.unknown:
            numbers = {c: f"{n} " for n, c in class_names.numbered(self.desk.classes()).items()}
            asked = (f"{numbers.get(name, '')}{name}" for name in item.unknown)
            say(f"Does it also belong to {' or '.join(asked)}? Tick it for yes, or type - for no.")

    def prompt(self, item: Item) -> str:
        if self._ticked is None:
            return "> "
        return f"[{', '.join(map(str, self._in_order())) or 'none'}] > "

    def reply(self, item: Item, typed: str) -> Reply:
        classes = self.desk.classes()
        if typed == "-" and typed not in classes:
            return self.reply_of_none(item)
        if named := _named(typed, classes):
            self._ticked = (self._ticked or set()) ^ named
        elif self._ticked is None:
            raise InputError("Nothing is ticked. Type a class, or - for none.")
        elif item.unknown and self._ticked.isdisjoint(item.unknown):
            asked = " or ".join(map(str, item.unknown))
            raise InputError(f"For yes, tick {asked} first. For no, type -.")
        return None if typed else self._in_order()

    def reply_with_new(self, name: str) -> Reply:
        self.desk.add_class(name)
        self._list_if_changed()
        self._ticked = (self._ticked or set()) | {class_names.chosen(name, self.desk.classes())}
        return None

    def reply_of_none(self, item: Item) -> Reply:
        """In a second look it denies only the classes that are asked about."""
        return [name for name in self._in_order() if item.unknown and name not in item.unknown]

    def closing(self) -> str:
        if not (waiting := self.desk.overview()["second_looks"]):
            return super().closing()
        return (
            f"{super().closing()}\nTexts that had a label before a class was added: {waiting:,}. "
            "To check them, run alkit label PROJECT --second-look."
        )

    def _list_if_changed(self) -> None:
        if self.desk.classes() != self._listed:
            say(f"\nThe classes are now:\n{self._listing()}")

    def _listing(self) -> str:
        """An answer speaks only of the classes that the person was shown."""
        self.desk.note_classes_shown(self.annotator)
        self._listed = self.desk.classes()
        return class_names.listing(self.desk)

    def _in_order(self) -> list[Label]:
        """A class that was renamed meanwhile comes last, and still counts."""
        places = {name: at for at, name in enumerate(self.desk.classes())}
        return sorted(self._ticked or (), key=lambda name: places.get(name, len(places)))


class SecondLooks(LabelSets):
    _none_means = "no, and leaves the text's other classes as they are"


def _named(typed: str, classes: list[Label]) -> set[Label]:
    """Commas part the names. So do semicolons, bars and spaces, unless they are part of a name."""
    parts = [typed] if typed in classes else _pieces(",", typed)
    for marks in ("[;|]", r"\s"):
        parts = [
            piece
            for part in parts
            for piece in ([part] if class_names.matching(part, classes) else _pieces(marks, part))
        ]
    return {class_names.chosen(name, classes) for name in parts}


def _pieces(marks: str, typed: str) -> list[str]:
    return [piece for part in re.split(marks, typed) if (piece := part.strip())]
