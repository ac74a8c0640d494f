"""Qualtrics and SurveyMonkey, whose headers take several rows."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from alkit._io import grid
from alkit._io.columns import fold
from alkit._io.table import Row, Table, Values, Wanted
from alkit._io.values import cell_text

# What the survey records of its own accord, in lower case and without spaces.
_BOOKKEEPING = re.compile(
    r"(start|end|recorded)date|date(created|modified)|status|progress|finished|duration.*"
    r"|ipaddress|(response|respondent|collector)id|responseset|recipient.*|(first|last)name"
    r"|emailaddress|external(data)?reference|location(l|acc).*|distributionchannel|userlanguage"
    r"|customdata\d*"
)
_UNNAMED = re.compile(r"column \d+|Unnamed: \d+|_duplicated_\d+|")
_WHOLE_ANSWER = ("Response", "Open-Ended Response")


def qualtrics(table: Table, _: Wanted) -> Table | None:
    """Under the columns' names come the questions, and then, except in xlsx, import ids."""
    top = [{column: cell_text(cell) for column, cell in row.items()} for row in table.sample[:2]]
    ids = [at for at, row in enumerate(top) if grid.holds_import_ids(row.values())]
    has_questions = bool(top) and ids != [0] and (ids == [1] or _holds_questions(top[0]))
    if not ids and not has_questions:
        return None
    skipped = len(ids[:1]) + has_questions
    questions = top[0] if has_questions else {}
    return replace(
        table.with_rows(lambda: islice(table.rows(), skipped, None)),
        notes=[*table.notes, "It comes from Qualtrics, whose header takes several rows."],
        aliases={said: (column,) for column, said in reversed(questions.items()) if said},
        aside={c for c in table.columns if _is_bookkeeping(c) or _is_bookkeeping(questions.get(c))},
    )


def survey_monkey(table: Table, _: Wanted) -> Table | None:
    """A question is named above its first column, and the second row names each column's part."""
    if not table.sample or not _holds_parts(parts := table.sample[0]):
        return None
    questions: dict[str, list[str]] = {}
    question = ""
    for column in table.columns:
        question = question if _UNNAMED.fullmatch(column) and question else column
        questions.setdefault(question, []).append(column)
    names = {}
    for question, columns in questions.items():
        for column in columns:
            part = cell_text(parts.get(column))
            is_part = len(columns) > 1 and part and part not in _WHOLE_ANSWER
            names[column] = f"{question} - {part}" if is_part else column
    names = dict(zip(names, grid.unique(list(names.values())), strict=True))

    def rows() -> Iterator[Row]:
        for place, row in islice(table.rows(), 1, None):
            yield place, {names.get(column, column): cell for column, cell in row.items()}

    aliases = {
        question: tuple(names[c] for c in columns if "please specify" not in names[c].lower())
        for question, columns in questions.items()
        if names[question] != question
    }
    return replace(
        table.with_rows(rows),
        notes=[*table.notes, "It comes from SurveyMonkey, whose header takes two rows."],
        aliases={question: columns for question, columns in aliases.items() if columns},
        aside=set(filter(_is_bookkeeping, table.columns)),
    )


def _squeezed(name: str) -> str:
    return fold(name).replace("_", "")


def _is_bookkeeping(name: str | None) -> bool:
    return bool(name and _BOOKKEEPING.fullmatch(_squeezed(name)))


def _holds_questions(row: dict[str, str]) -> bool:
    """Whether words, in any language, stand where a response has its dates and its id."""
    marks = ("startdate", "enddate", "recordeddate", "responseid")
    cells = [cell for column, cell in row.items() if column.lower() in marks]
    in_words = all(cell and not re.search(r"\d|^R_", cell) for cell in cells)
    repeated = any(_squeezed(cell) in marks for cell in cells)
    return (in_words and (len(cells) > 2 or repeated)) or row.get("V1") == "ResponseID"


def _holds_parts(row: Values) -> bool:
    cells = {_squeezed(column): cell_text(cell) for column, cell in row.items()}
    ids = [cells[name] for name in ("respondentid", "collectorid") if name in cells]
    if any(ids):
        return False
    whole = set(_WHOLE_ANSWER).intersection(cells.values())
    return len(ids) == 2 or _WHOLE_ANSWER[1] in whole or bool(ids and whole)
