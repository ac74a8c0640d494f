"""Listing the classes, and finding one by its number or a part of its name."""

from alkit._contracts.capabilities import Label
from alkit._contracts.errors import InputError, suggest
from alkit._frontends.cli.console import one_line
from alkit._project import Desk

_MATCHES_SHOWN = 10


def matching(typed: str, classes: list[Label]) -> list[Label]:
    if typed in (exact := numbered(classes) | {str(name): name for name in classes}):
        return [exact[typed]]
    wanted, folded = typed.casefold(), {name: str(name).casefold() for name in classes}
    return (
        [name for name in classes if folded[name] == wanted]
        or [name for name in classes if folded[name].startswith(wanted)]
        or [name for name in classes if wanted in folded[name]]
    )


def chosen(typed: str, classes: list[Label]) -> Label:
    if len(matches := matching(typed, classes)) == 1:
        return matches[0]
    if matches:
        raise InputError(f"Which one? {', '.join(map(str, matches[:_MATCHES_SHOWN]))}")
    raise InputError(f'No class matches. {suggest(typed, classes)} "+{typed}" adds it.')


def numbered(classes: list[Label]) -> dict[str, Label]:
    """None has a number if any is named by one."""
    if any(str(name).isdecimal() for name in classes):
        return {}
    return {str(number): name for number, name in enumerate(classes, 1)}


def how_to_name(desk: Desk) -> str:
    has_numbers = numbered(desk.classes())
    return "a class's number or part of its name" if has_numbers else "part of a class's name"


def listing(desk: Desk) -> str:
    classes = desk.classes()
    entries = [f"{n} {name}" for n, name in numbered(classes).items()] or list(map(str, classes))
    if not (descriptions := desk.descriptions()):
        return "   ".join(entries)
    said = (one_line(descriptions.get(name, "")) for name in classes)
    return "\n".join(f"{a}: {b}" if b else a for a, b in zip(entries, said, strict=True))
