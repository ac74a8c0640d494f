"""Guessing the text and label columns, by name or else by content."""

from collections.abc import Collection, Iterable, Sequence
from statistics import fmean
from typing import Any

from alkit._contracts.errors import InputError
from alkit._io.columns import (
    ITEM_ID,
    LABEL_NAMES,
    LETTER,
    NO_LABEL,
    TEXT_NAMES,
    USUAL_NAMES,
    USUAL_TEXT_NAMES,
    fold,
    holds_classes,
    is_machine_made,
    is_prose,
    named,
    names_in,
    repeats,
    stem,
    words_in,
)
from alkit._io.table import Table
from alkit._io.ticks import flag, is_unanswered, said_in

_HEADINGS = names_in("subject title headline heading summary")
# A model's output and bookkeeping are neither text nor label, whatever they hold.
_ASIDE = names_in(
    "suggestion suggested prediction predicted pred confidence probability score"
    " id annotator date time url count"
)


def choose_text(table: Table, taken: Collection[str]) -> str:
    columns = _left(table, taken)
    if exact := _called(columns, TEXT_NAMES[0]):
        return named(exact, "text") or exact[0]
    if len(columns) == 1 and not _called(columns, USUAL_NAMES - USUAL_TEXT_NAMES):
        return columns[0]
    usual = _called(columns, USUAL_TEXT_NAMES)
    others = [c for c in _eligible(columns) if c in usual or fold(c) not in USUAL_NAMES]
    prose = [column for column in others if _holds_prose(table.filled(column))]
    wordy = [column for column in others if _holds_words(table.filled(column))]
    candidates = (
        [column for column in usual if column in prose]
        or _mentioning(prose, USUAL_TEXT_NAMES)
        or prose
        or usual
        or wordy
    )
    length = {c: fmean([len(str(v)) for v in table.filled(c)] or [0]) for c in candidates}
    ranked = sorted(candidates, key=length.__getitem__, reverse=True)
    # A body beside its title is clear enough; two texts of like length are not.
    if len(ranked) == 1 or (ranked and length[ranked[0]] > 3 * length[ranked[1]]):
        return ranked[0]
    problem = f"the text could be in {_either(candidates)}" if ranked else "no column holds text"
    fix = "Name it with --text (text= in Python)."
    if taken and not ranked:
        fix += " Labels need their texts beside them, even with an id: join the text columns on."
    raise InputError(f"{problem}. {fix} {_listing(table)}")


def choose_label(
    table: Table, text: Sequence[str], taken: Collection[str], several: bool | None
) -> tuple[str, ...]:
    columns = _by_people(table, taken)
    candidates = next(filter(None, (_called(columns, names) for names in LABEL_NAMES)), [])
    if "label" in candidates:
        candidates = ["label"]
    elif several and _may_guess_label(table):
        called = _called_as_classes(table, taken)
        guessed = [] if table.has_every_class else flag_columns(table, taken)
        outranked = len(set(candidates).difference(called)) >= max(1, len(called))
        if (called or guessed) and not outranked:
            return tuple(c for c in table.columns if c in called or c in guessed)
    if not candidates and _may_guess_label(table):
        likely = class_columns(table, taken)
        if several:  # One that was passed over above does not hold the classes 0 and 1.
            likely = [column for column in likely if not _holds_flags(table, column)]
        candidates = _mentioning(likely, frozenset().union(*LABEL_NAMES))
        # Beside a plainly named text, a column such as "country" is more often not the label.
        if not candidates and USUAL_TEXT_NAMES.isdisjoint(map(fold, text)):
            candidates = likely
        if several and not candidates:
            candidates = numbered_labels(table, taken)
    if several and len(candidates) == 1 and _may_guess_label(table):
        # A second label is too rare to look like classes.
        alike = numbered_alike(table, taken, candidates[0])
        if not set(alike) <= set(repeats(table.columns).get(candidates[0], candidates)):
            candidates = alike
    if len(candidates) > 1:
        which = "each that holds labels" if several else "it"
        raise InputError(
            f"the label could be in {_either(candidates)}. Name {which} with --label (label= in "
            f'Python), or give "{NO_LABEL}". {_listing(table)}'
        )
    return tuple(candidates)


def numbered_alike(table: Table, taken: Collection[str], column: str) -> list[str]:
    """The column and its like, as in "topic 1" and "topic 2". A file with no header has none."""
    if stem(column) in ("", "column"):
        return [column]
    alike = (c for c in _by_people(table, taken) if stem(c) == stem(column))
    return [c for c in alike if c == column or table.filled(c)]


def numbered_labels(table: Table, taken: Collection[str]) -> list[str]:
    """Columns such as "label1" and "label2", if there are several and they name classes."""
    names = frozenset().union(*LABEL_NAMES)
    found = [c for c in _by_people(table, taken) if stem(c) in names and table.filled(c)]
    found = [c for c in found if stem(c) == stem(found[0]) and not _holds_flags(table, c)]
    return found if len(found) > 1 else []


def _may_guess_label(table: Table) -> bool:
    return table.guess_label and not table.ours and named(table.columns, ITEM_ID) is None


def flag_columns(table: Table, taken: Collection[str]) -> list[str]:
    """The columns of ones and zeros, if there are several: each may be a class."""
    # A few odd cells are for the reader to refuse, and must not hide a class.
    cells = {c: _answers(table, c) for c in _ticked(table, taken)}
    spelled = {
        column: set(map(said_in, found))
        for column, found in cells.items()
        if sum(flag(cell) is None for cell in found) <= max(1, len(found) / 10)
    }

    def is_remark(column: str) -> bool:
        """It only ever says "checked", or the like, in a word that no other column uses."""
        others = (words for other, words in spelled.items() if other != column)
        is_word = all(flag(word) and len(word) > 1 and word.isalpha() for word in spelled[column])
        return is_word and all(map(spelled[column].isdisjoint, others))

    flags = [column for column in spelled if not is_remark(column)]
    return flags if len(flags) > 1 else []


def _ticked(table: Table, taken: Collection[str]) -> list[str]:
    """The columns that mostly hold ones and zeros, or the like."""
    return [column for column in _by_people(table, taken) if _holds_flags(table, column)]


def unread_flags(table: Table, taken: Collection[str]) -> list[str]:
    """The same whatever their names say, since a class may be called "ai" or "time"."""
    return [column for column in _left(table, taken) if _holds_flags(table, column)]


def _called_as_classes(table: Table, taken: Collection[str]) -> list[str]:
    called = _called(_left(table, taken), frozenset(map(fold, table.classes)))
    return called if any(_holds_flags(table, column) for column in called) else []


def _holds_flags(table: Table, column: str) -> bool:
    cells = _answers(table, column)
    return 2 * sum(flag(cell) is not None for cell in cells) > len(cells)


def _answers(table: Table, column: str) -> list[Any]:
    return [value for value in table.filled(column) if not is_unanswered(value)]


def class_columns(table: Table, taken: Collection[str]) -> list[str]:
    """The columns whose content could be labels."""
    likely = [c for c in _by_people(table, taken) if holds_classes(table.filled(c))]
    # One value throughout is a constant, unless nothing else is there: files are often sorted.
    varied = [column for column in likely if len(set(table.filled(column))) > 1]
    return likely if len(table.columns) == 2 else varied


def other_texts(table: Table, text: str, taken: Collection[str]) -> list[str]:
    """The columns that could belong to a text that was guessed. "text" is seldom a mere part."""
    cells = {column: table.filled(column) for column in _by_people(table, taken)}
    return [
        column
        for column, filled in cells.items()
        if (fold(text) != "text" and _holds_prose(filled) and not holds_classes(filled))
        or (fold(column) in _HEADINGS and any(map(is_prose, filled)))
    ]


def _eligible(columns: Iterable[str]) -> list[str]:
    return [c for c in columns if not (words_in(c) & _ASIDE or c.startswith("__index_level_"))]


def _left(table: Table, taken: Collection[str]) -> list[str]:
    return [column for column in table.columns if column not in taken and column not in table.aside]


def _by_people(table: Table, taken: Collection[str]) -> list[str]:
    columns = _eligible(_left(table, taken))
    return [column for column in columns if not is_machine_made(column)]


def _called(columns: list[str], names: frozenset[str]) -> list[str]:
    return [column for column in columns if fold(column) in names]


def _mentioning(columns: list[str], names: frozenset[str]) -> list[str]:
    return [column for column in columns if words_in(column) & names]


def _holds_prose(values: list[Any]) -> bool:
    return sum(map(is_prose, values)) > len(values) / 3


def _holds_words(values: list[Any]) -> bool:
    words = [value for value in values if isinstance(value, str) and LETTER.search(value)]
    return len(words) > len(values) / 2 and not holds_classes(values)


def _either(columns: list[str]) -> str:
    return " or ".join(f'"{column}"' for column in columns[:20])


def _listing(table: Table) -> str:
    shown = [f'{number} "{name[:40]}"' for number, name in enumerate(table.columns[:30], 1)]
    return f"The columns are {', '.join(shown)}{', ...' if len(table.columns) > 30 else ''}."
