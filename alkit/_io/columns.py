"""Choosing the text and label columns, by name or else by content."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Sequence
from statistics import fmean
from typing import Any

from alkit._contracts.errors import InputError, suggest
from alkit._io.table import Column, Table

ITEM_ID = "alkit_id"
ANNOTATOR = "annotator"
REVISION = "alkit_revision"
NO_LABEL = "none"


def _names(words: str) -> frozenset[str]:
    return frozenset(words.split())


# Best first: a name in an earlier group wins over any in a later one.
TEXT_NAMES = (
    _names("text"),
    _names(
        "texts message sentence content body review comment comments tweet description utterance"
        " question query document abstract post feedback narrative"
        " texte texto testo tekst nachricht mensaje mensagem текст 文本 内容 テキスト 本文 텍스트"
    ),
)
_HEADINGS = _names("subject title headline heading summary")
_INCLUSION = (_names("label_included final_included asreview_label"), _names("included"))
INCLUSION_NAMES = frozenset().union(*_INCLUSION)
LABEL_NAMES = (
    _names("label"),
    _names("labels class"),
    *_INCLUSION,
    _names(
        "category categories cats intent sentiment topic target tag tags emotion polarity"
        " classification kategorie klasse catégorie categorie classe étiquette categoría categoria"
        " clase etiqueta метка категория класс 标签 类别 ラベル 라벨"
    ),
)
USUAL_TEXT_NAMES = frozenset().union(*TEXT_NAMES)
USUAL_NAMES = USUAL_TEXT_NAMES.union(*LABEL_NAMES, ["id", ITEM_ID])
# A model's output and bookkeeping are neither text nor label, whatever they hold.
_ASIDE = _names(
    "suggestion suggested prediction predicted pred confidence probability score"
    " id annotator date time url count"
)
# Nor is a column the label if its name says that a machine filled it.
_MACHINE = re.compile(
    r"llms?|ai|ml|auto|automated|automatic|machine|models?|classifier|clf|bot|generated|synthetic"
    r"|pred(s|ict|icts|icted|ictions?)?|suggest(s|ed|ions?)?|guess(ed)?|inferred|estimated"
    r"|pseudo(label)?s?|weak|silver|(zero|few)?shot|hat|yhat|ypred|probs?|proba|logits?"
    r"|(chat)?gpt\w*|openai|(claude|gemini|gemma|llama|mistral|qwen|deepseek)\d*|\w*bert|roberta"
    r"|setfit|vader|textblob|prelabel\w*"
)
_YES = _names(
    "1 1.0 true t yes y x ✓ ✔ ✅ ☑ checked selected"
    " wahr vrai verdadero verdadeiro vero waar истина ja oui sí si sì sim да 是 はい"
)
_NO = {"not selected", "not checked"} | _names(
    "0 0.0 false f no n ☐ unchecked falsch faux falso onwaar ложь nein non nee não нет 否 いいえ"
)
_FLAGS = dict.fromkeys(_YES, True) | dict.fromkeys(_NO, False)
_NUMBER_FLAG = re.compile(r"([01])(?:[.,]0+)?(?:e\+?0+)?")
_UNANSWERED = _names("na n/a #n/a <na> nan null none ?")
_LETTER = re.compile(r"[^\W\d_]")
_UNSPACED_SCRIPT = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]")
_DATE_OR_FRACTION = re.compile(r"-?\d+[-/.,:]\d+[-/.,:\dTZ +]*")


def fold(name: Column) -> str:
    """A column name without its case, padding and style of joining words."""
    plain = unicodedata.normalize("NFKC", str(name)).replace("\ufeff", "")
    return re.sub(r"[\s_-]+", "_", plain.strip()).casefold()


def named(columns: Iterable[str], name: Column) -> str | None:
    matches = [column for column in columns if fold(column) == fold(name)]
    return str(name) if name in matches else next(iter(matches), None)


def is_prose(value: Any) -> bool:
    if not isinstance(value, str):
        return False
    start = value[:200]
    words = sum(bool(_LETTER.search(word)) for word in start.split())
    return words >= 3 or len(_UNSPACED_SCRIPT.findall(start)) >= 5


def holds_classes(values: Sequence[Any]) -> bool:
    """Whether filled cells are a few short names or whole numbers that repeat."""
    if not values or not all(isinstance(value, str | int) for value in values):
        return False
    distinct = {str(value) for value in values}
    return (
        len(distinct) < len(values)
        and len(distinct) <= max(4, len(values) * 0.6)
        and all(len(name) <= 60 and not _DATE_OR_FRACTION.fullmatch(name) for name in distinct)
    )


def flag(value: Any) -> bool | None:
    """Whether a cell is ticked, or None if it says something else."""
    if (tick := _FLAGS.get(said := _said(value))) is not None:
        return tick
    return number[1] == "1" if (number := _NUMBER_FLAG.fullmatch(said)) else None


def is_blank(value: Any) -> bool:
    return value is None or not _said(value)


def is_unanswered(value: Any) -> bool:
    """Whether a cell of a class's column is blank, or says something like "n/a"."""
    return is_blank(value) or _said(value) in _UNANSWERED


def _said(value: Any) -> str:
    return unicodedata.normalize("NFKC", str(value)).strip().casefold()


def find(table: Table, column: Column) -> tuple[str, ...]:
    """The column that the user named or numbered, or the several that go by that name."""
    is_name = isinstance(column, str) or table.numbers_are_names
    if is_name and (match := named([*table.columns, *table.aliases], column)) is not None:
        columns = table.aliases.get(match, (match,))
        return (match,) if match in table.columns and match not in columns else columns
    if not str(column).isdecimal():
        names = dict.fromkeys([*table.columns, *table.aliases])
        raise InputError(f'it has no column "{column}". {suggest(column, names)}')
    if not 1 <= int(column) <= len(table.columns):
        raise InputError(
            f"it has no column {column}. Give a number from 1 to {len(table.columns)}."
        )
    return (table.columns[int(column) - 1],)


def choose_text(table: Table, taken: Collection[str]) -> str:
    columns = _left(table, taken)
    if exact := _called(columns, TEXT_NAMES[0]):
        return named(exact, "text") or exact[0]
    if len(columns) == 1 and not _called(columns, USUAL_NAMES - USUAL_TEXT_NAMES):
        return columns[0]
    usual = _called(columns, USUAL_TEXT_NAMES)
    others = [c for c in _eligible(columns) if c in usual or fold(c) not in USUAL_NAMES]
    prose = [column for column in others if _holds_prose(_filled(table, column))]
    wordy = [column for column in others if _holds_words(_filled(table, column))]
    candidates = (
        [column for column in usual if column in prose]
        or _mentioning(prose, USUAL_TEXT_NAMES)
        or prose
        or usual
        or wordy
    )
    length = {c: fmean([len(str(v)) for v in _filled(table, c)] or [0]) for c in candidates}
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
        return ("label",)
    if several and may_guess_label(table):
        called = _called_as_classes(table, taken)
        guessed = [] if table.has_every_class else flag_columns(table, taken)
        outranked = len(set(candidates).difference(called)) >= max(1, len(called))
        if (called or guessed) and not outranked:
            return tuple(c for c in table.columns if c in called or c in guessed)
    if not candidates and may_guess_label(table):
        likely = class_columns(table, taken)
        if several:  # One that was passed over above does not hold the classes 0 and 1.
            likely = [column for column in likely if not _holds_flags(table, column)]
        candidates = _mentioning(likely, frozenset().union(*LABEL_NAMES))
        # Beside a plainly named text, a column such as "country" is more often not the label.
        if not candidates and USUAL_TEXT_NAMES.isdisjoint(map(fold, text)):
            candidates = likely
        if several and len(candidates) == 1:  # A second label is too rare to look like classes.
            candidates = _numbered_alike(table, columns, candidates[0])
    if len(candidates) > 1:
        which = "each that holds labels" if several else "it"
        raise InputError(
            f"the label could be in {_either(candidates)}. Name {which} with --label (label= in "
            f'Python), or give "{NO_LABEL}". {_listing(table)}'
        )
    return tuple(candidates)


def _numbered_alike(table: Table, columns: list[str], column: str) -> list[str]:
    """The column and its like, as in "topic 1" and "topic 2". A file with no header has none."""
    stem = fold(column).rstrip("0123456789")
    alike = [c for c in columns if fold(c).rstrip("0123456789") == stem and _filled(table, c)]
    return [column] if stem == "column_" else alike


def may_guess_label(table: Table) -> bool:
    return table.guess_label and not table.ours and named(table.columns, ITEM_ID) is None


def flag_columns(table: Table, taken: Collection[str]) -> list[str]:
    """The columns of ones and zeros, if there are several: each may be a class."""
    # A few odd cells are for the reader to refuse, and must not hide a class.
    cells = {c: _answers(table, c) for c in ticked(table, taken)}
    spelled = {
        column: set(map(_said, found))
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


def ticked(table: Table, taken: Collection[str]) -> list[str]:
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
    return [value for value in _filled(table, column) if not is_unanswered(value)]


def class_columns(table: Table, taken: Collection[str]) -> list[str]:
    """The columns whose content could be labels."""
    likely = [c for c in _by_people(table, taken) if holds_classes(_filled(table, c))]
    # One value throughout is a constant, unless nothing else is there: files are often sorted.
    varied = [column for column in likely if len(set(_filled(table, column))) > 1]
    return likely if len(table.columns) == 2 else varied


def look_alikes(table: Table, column: str) -> tuple[str, str] | None:
    """Two of the sample's labels that differ only as slips of typing do."""
    first: dict[str, str] = {}
    for value in _filled(table, column):
        if isinstance(value, str):
            label = unicodedata.normalize("NFC", " ".join(value.split()))
            key = unicodedata.normalize("NFKC", label).casefold().rstrip(".")
            if first.setdefault(key, label) != label:
                return first[key], label
    return None


def placeholder(table: Table, column: str) -> str | None:
    """A label in the sample that some programs write for none."""
    marks = ("NA", "N/A", "n/a", "#N/A", "<NA>", "nan", "NaN", "NULL", "null", "None", "\\N")
    return next((value for value in _filled(table, column) if value in marks), None)


def _words(column: str) -> set[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", " ", column)
    return set(re.split(r"[\W_]+", fold(spaced)))


def _eligible(columns: Iterable[str]) -> list[str]:
    return [c for c in columns if not (_words(c) & _ASIDE or c.startswith("__index_level_"))]


def _left(table: Table, taken: Collection[str]) -> list[str]:
    return [column for column in table.columns if column not in taken and column not in table.aside]


def is_machine_made(column: str) -> bool:
    """Whether its name says so."""
    return any(map(_MACHINE.fullmatch, _words(column)))


def other_texts(table: Table, text: str, taken: Collection[str]) -> list[str]:
    """The columns that could belong to a text that was guessed. "text" is seldom a mere part."""
    cells = {column: _filled(table, column) for column in _by_people(table, taken)}
    return [
        column
        for column, filled in cells.items()
        if (fold(text) != "text" and _holds_prose(filled) and not holds_classes(filled))
        or (fold(column) in _HEADINGS and any(map(is_prose, filled)))
    ]


def _by_people(table: Table, taken: Collection[str]) -> list[str]:
    columns = _eligible(_left(table, taken))
    return [column for column in columns if not is_machine_made(column)]


def _called(columns: list[str], names: frozenset[str]) -> list[str]:
    return [column for column in columns if fold(column) in names]


def _mentioning(columns: list[str], names: frozenset[str]) -> list[str]:
    return [column for column in columns if _words(column) & names]


def _filled(table: Table, column: str) -> list[Any]:
    return [value for row in table.sample if (value := row.get(column)) not in (None, "")]


def _holds_prose(values: list[Any]) -> bool:
    return sum(map(is_prose, values)) > len(values) / 3


def _holds_words(values: list[Any]) -> bool:
    words = [value for value in values if isinstance(value, str) and _LETTER.search(value)]
    return len(words) > len(values) / 2 and not holds_classes(values)


def _either(columns: list[str]) -> str:
    return " or ".join(f'"{column}"' for column in columns[:20])


def _listing(table: Table) -> str:
    shown = [f'{number} "{name[:40]}"' for number, name in enumerate(table.columns[:30], 1)]
    return f"The columns are {', '.join(shown)}{', ...' if len(table.columns) > 30 else ''}."
