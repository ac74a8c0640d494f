"""What a column is called, and what kind of thing it holds."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any

from alkit._contracts.errors import InputError, suggest
from alkit._io.table import Column, Table

ITEM_ID = "alkit_id"
ANNOTATOR = "annotator"
REVISION = "alkit_revision"
NO_LABEL = "none"


def names_in(words: str) -> frozenset[str]:
    return frozenset(words.split())


# Best first: a name in an earlier group wins over any in a later one.
TEXT_NAMES = (
    names_in("text"),
    names_in(
        "texts message sentence content body review comment comments tweet description utterance"
        " question query document abstract post feedback narrative"
        " texte texto testo tekst nachricht mensaje mensagem текст 文本 内容 テキスト 本文 텍스트"
    ),
)
_INCLUSION = (names_in("label_included final_included asreview_label"), names_in("included"))
INCLUSION_NAMES = frozenset().union(*_INCLUSION)
LABEL_NAMES = (
    names_in("label"),
    names_in("labels class"),
    *_INCLUSION,
    names_in(
        "category categories cats intent sentiment topic target tag tags emotion polarity"
        " classification kategorie klasse catégorie categorie classe étiquette categoría categoria"
        " clase etiqueta метка категория класс 标签 类别 ラベル 라벨"
    ),
)
USUAL_TEXT_NAMES = frozenset().union(*TEXT_NAMES)
USUAL_NAMES = USUAL_TEXT_NAMES.union(*LABEL_NAMES, ["id", ITEM_ID])
# Words in the name of a column that a machine filled.
_MACHINE = re.compile(
    r"llms?|ai|ml|auto|automated|automatic|machine|models?|classifier|clf|bot|generated|synthetic"
    r"|pred(s|ict|icts|icted|ictions?)?|suggest(s|ed|ions?)?|guess(ed)?|inferred|estimated"
    r"|pseudo(label)?s?|weak|silver|(zero|few)?shot|hat|yhat|ypred|probs?|proba|logits?"
    r"|(chat)?gpt\w*|openai|(claude|gemini|gemma|llama|mistral|qwen|deepseek)\d*|\w*bert|roberta"
    r"|setfit|vader|textblob|prelabel\w*"
)
LETTER = re.compile(r"[^\W\d_]")
_UNSPACED_SCRIPT = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]")
_DATE_OR_FRACTION = re.compile(r"-?\d+[-/.,:]\d+[-/.,:\dTZ +]*")
# The second "Labels", as our reader, pandas and polars name it.
_REPEAT = re.compile(r"(.+?)(?: \(\d+\)|\.\d+|_duplicated_\d+)")


def fold(name: Column) -> str:
    """A column name without its case, padding and style of joining words."""
    plain = unicodedata.normalize("NFKC", str(name)).replace("\ufeff", "")
    return re.sub(r"[\s_-]+", "_", plain.strip()).casefold()


def named(columns: Iterable[str], name: Column) -> str | None:
    matches = [column for column in columns if fold(column) == fold(name)]
    return str(name) if name in matches else next(iter(matches), None)


def repeats(columns: Sequence[str]) -> dict[str, tuple[str, ...]]:
    """Each name that a header has more than once, with all its columns."""
    found: dict[str, tuple[str, ...]] = {}
    for column in columns:
        if (match := _REPEAT.fullmatch(column)) and match[1] in columns:
            found[match[1]] = (*found.get(match[1], (match[1],)), column)
    return found


def stem(column: str) -> str:
    """The name without its number, as in "topic 2", or its mark as a repeat."""
    match = _REPEAT.fullmatch(column)
    return fold(match[1] if match else column).rstrip("0123456789").rstrip("_")


def is_prose(value: Any) -> bool:
    if not isinstance(value, str):
        return False
    start = value[:200]
    words = sum(bool(LETTER.search(word)) for word in start.split())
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


def words_in(column: str) -> set[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", " ", column)
    return set(re.split(r"[\W_]+", fold(spaced)))


def is_machine_made(column: str) -> bool:
    """Whether its name says so."""
    return any(map(_MACHINE.fullmatch, words_in(column)))
