"""Cells that say yes, no or nothing, as in a column for each class."""

import re
import unicodedata
from typing import Any

from alkit._io.columns import names_in

_YES = names_in(
    "1 1.0 true t yes y x ✓ ✔ ✅ ☑ checked selected"
    " wahr vrai verdadero verdadeiro vero waar истина ja oui sí si sì sim да 是 はい"
)
_NO = {"not selected", "not checked"} | names_in(
    "0 0.0 false f no n ☐ unchecked falsch faux falso onwaar ложь nein non nee não нет 否 いいえ"
)
_FLAGS = dict.fromkeys(_YES, True) | dict.fromkeys(_NO, False)
_NUMBER_FLAG = re.compile(r"([01])(?:[.,]0+)?(?:e\+?0+)?")
_UNANSWERED = names_in("na n/a #n/a <na> nan null none ?")


def flag(value: Any) -> bool | None:
    """Whether a cell is ticked, or None if it says something else."""
    if (tick := _FLAGS.get(said := said_in(value))) is not None:
        return tick
    return number[1] == "1" if (number := _NUMBER_FLAG.fullmatch(said)) else None


def is_blank(value: Any) -> bool:
    return value is None or not said_in(value)


def is_unanswered(value: Any) -> bool:
    """Whether a cell of a class's column is blank, or says something like "n/a"."""
    return is_blank(value) or said_in(value) in _UNANSWERED


def said_in(value: Any) -> str:
    """The cell without its case and padding."""
    return unicodedata.normalize("NFKC", str(value)).strip().casefold()
