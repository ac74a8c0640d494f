"""Asking whether a record is relevant, with its details and the rule's verdict."""

import re
from typing import Any

import click

from alkit._contracts.errors import InputError
from alkit._frontends.cli.asking.one_label import OneLabel, Reply
from alkit._frontends.cli.console import printable, say
from alkit._frontends.cli.screening import progress_lines
from alkit._io.formats.bibliographic.decisions import IRRELEVANT, RELEVANT
from alkit._project import Desk, Item
from alkit._project.screening.progress import Stage

_KEYS = (
    "Type r for relevant, or i for irrelevant. /note TEXT saves your note on the record.\n"
    "/s skips, /u undoes, /q quits, and /? shows this again."
)
_DECISIONS = {
    typed: decision
    for number, decision in enumerate((RELEVANT, IRRELEVANT), 1)
    for typed in (decision, decision[0], str(number))
}
_AUTHORS_NAMED = 6
_BETWEEN_WORDS = r"[\s\u2010-\u2015-]+"


class Screening(OneLabel):
    preparing = (
        "\nThe model is still preparing its ranking. You can start now:\n"
        "until it is ready, records come at random."
    )

    def __init__(self, desk: Desk, annotator: str | None) -> None:
        super().__init__(desk, annotator)
        assert desk.screening
        self._screening, self._advice = desk.screening, ""
        self._progress: dict[str, Any] = {}
        self._offered_again: set[int] = set()

    def keys(self) -> str:
        about = self._screening.about()
        return f"{_KEYS}\nThe review: {about}" if about else _KEYS

    def take(self, *, second_look: bool | None) -> list[Item]:
        """One's own skipped records come once more, when little or nothing else is left to do."""
        self._progress = self._screening.progress_for(self.annotator)
        skipped, _ = self.desk.skipped(self.annotator, limit=len(self._offered_again) + 1)
        self._offered_again &= {row["id"] for row in skipped}  # So that an undo brings one back.
        again = next((row for row in skipped if row["id"] not in self._offered_again), None)
        is_urgent = again and self._progress["stage"] is Stage.SETTLE_TO_STOP
        items = [] if is_urgent else super().take(second_look=second_look)
        if items or not again:
            return items
        self._offered_again.add(again["id"])
        say("\nYou skipped the next record, and the review cannot stop without it.")
        return [Item(again["id"], again["text"])]

    def show(self, item: Item) -> None:
        record = self._screening.details(item.id, self.annotator)
        # The counts would give away what the first screener has just decided.
        if not record["blind"]:
            say(f"\n{self._standing(repeat=False)}")
        title = record["title"]
        rest = item.text.removeprefix(title) if item.text.startswith(title) else ""
        click.echo(f"\nRecord {item.id}: {self._marked(title, bold=True) or '(no title)'}")
        if byline := _byline(record):
            say(byline)
        click.echo(self._marked(rest.strip() or record["abstract"].strip()) or "(no abstract)")
        for other in record["notes"]:
            say(f"Note by {other['annotator'] or 'unnamed'}: {other['note']}")
        if record["note"]:
            say(f"Your note: {record['note']}")
        if record["for_two"] and not self.annotator:
            say("This record is for two screeners. Give --annotator NAME, to tell the two apart.")

    def prompt(self, item: Item) -> str:
        return "r or i > "

    def reply(self, item: Item, typed: str) -> Reply:
        command, _, words = typed.partition(" ")
        if command == "/note":
            self._screening.set_note(item.id, words, self.annotator)
            say("The note is saved." if words else "You have no note on this record now.")
            return None
        if typed.casefold() not in _DECISIONS:
            raise InputError("Type r for relevant, i for irrelevant, or /note and your note.")
        return _DECISIONS[typed.casefold()]

    def reply_of_none(self, item: Item) -> Reply:
        raise InputError("Nothing was saved. Type i for irrelevant, or /note and your note.")

    def none_left(self) -> str:
        """The advice that follows gives the reason."""
        return "No text is left for you."

    def closing(self) -> str:
        self._progress = self._screening.progress_for(self.annotator)
        return f"{self._standing(repeat=True)}\nAll is saved."

    def _standing(self, *, repeat: bool) -> str:
        progress = self._progress
        counts, advice = " ".join(progress_lines(progress["screening"])), progress["advice"]
        is_news = advice != self._advice or progress["stage"] is Stage.STOP
        self._advice = advice
        return f"{counts}\n{advice}" if repeat or is_news else counts

    def _marked(self, text: str, *, bold: bool = False) -> str:
        colors = dict.fromkeys(self.desk.keywords(), "green")
        colors |= dict.fromkeys(self.desk.keywords(against=True), "red")
        keywords, text = sorted(colors, key=len, reverse=True), printable(text)
        either = "|".join(f"({_pattern(keyword)})" for keyword in keywords) or "(?!)"
        parts: list[tuple[str, str | None]] = []
        done = 0
        for found in re.finditer(rf"(?<!\w)(?:{either})(?!\w)", text, flags=re.IGNORECASE):
            color = colors[keywords[(found.lastindex or 1) - 1]]
            parts += [(text[done : found.start()], None), (found[0], color)]
            done = found.end()
        parts.append((text[done:], None))
        return "".join(click.style(part, fg=fg, bold=bold or None) for part, fg in parts if part)


def _pattern(keyword: str) -> str:
    """As in a database's search: * ends a word in any way, and a hyphen is a space."""
    words = (
        re.escape(word[:-1]) + r"\w*" if word[1:].endswith("*") else re.escape(word)
        for word in re.split(_BETWEEN_WORDS, keyword)
    )
    return _BETWEEN_WORDS.join(words)


def _byline(record: dict[str, Any]) -> str:
    named, others = record["authors"][:_AUTHORS_NAMED], len(record["authors"][_AUTHORS_NAMED:])
    authors = "; ".join(named) + f" and {others:,} more" * bool(others)
    doi = record["doi"] and f"doi:{record['doi']}"
    return " | ".join(filter(None, (authors, record["journal"], record["year"], doi)))
