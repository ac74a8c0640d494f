"""The rows that strategies and metrics are checked on, which have any field that is asked for."""

import zlib
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

# What a field holds, given the row's text and a number. A CSV file's numbers are read as text.
Form = Callable[[str, int], object]
FORMS: tuple[Form, ...] = (
    lambda text, number: number,
    lambda text, number: str(number),
    lambda text, number: f"Some words on this: {text}",
)


@dataclass
class MadeUpFields:
    form: Form = FORMS[0]
    asked: set[str] = field(default_factory=set)
    fits: bool | None = None  # Whether the plugin takes this form. None until that is in doubt.

    def row(self, **known: str) -> dict[str, Any]:
        def value(name: str) -> object:
            self.asked.add(name)
            return self.form(known["text"], 1 + zlib.crc32(f"{name} {known['text']}".encode()) % 4)

        return _Row(known, value)

    def explanation(self) -> str:
        names = ", ".join(sorted(map(repr, self.asked)))
        return (
            f"The checks make up the fields that it read ({names}), and tried them all as numbers "
            "from 1 to 4, as those digits in a string, and as sentences. Convert each with float() "
            "or str(). If it needs other values, try it in a benchmark on your own rows."
        )


class _Row(dict[str, Any]):
    def __init__(self, known: dict[str, str], value: Callable[[str], object]) -> None:
        super().__init__(known)
        self._value = value

    def __missing__(self, name: str) -> object:
        return self._value(name)
