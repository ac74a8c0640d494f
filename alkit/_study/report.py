"""A study's report: one HTML page, the same in Markdown, and every answer as CSV."""

from collections.abc import Iterator
from pathlib import Path
from statistics import mean, median
from textwrap import shorten
from typing import Any

from alkit._io import write
from alkit._reports import plots
from alkit._reports.document import Block, Heading, Table, as_html, as_markdown, as_text
from alkit._study.analysis import Filters, Outcome, mann_whitney, outcomes
from alkit._study.file import Study

_TITLE = "Do highlights help?"
_GROUPS = {"highlights": True, "no highlights": False}
_COLUMNS = [
    *("participant", "highlights", "position", "document"),
    *("label", "true_label", "seconds", "left_out"),
]
_TOO_FEW = "There is nothing to compare until each group has a participant who is kept."


def report(study: Study, filters: Filters, folder: Path) -> str:
    """Returns the main tables as plain text."""
    everyone = outcomes(study, filters)
    groups = {
        name: [o for o in everyone if o.highlights == highlights and o.left_out is None]
        for name, highlights in _GROUPS.items()
    }
    counts = _counts(everyone, filters)
    tests = _tests(*groups.values()) if all(groups.values()) else None
    blocks: list[Block] = [
        Heading(1, _TITLE),
        f"Documents: {len(study.design.documents)}, in a random order for each participant. "
        f"Participants were assigned at random to highlights from {study.design.model}, or none.",
        Heading(2, "Participants"),
        counts,
        *([_TOO_FEW] if tests is None else _comparison(study, groups, tests)),
    ]
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "report.html").write_text(as_html(_TITLE, blocks), encoding="utf-8")
    (folder / "report.md").write_text(as_markdown(blocks, folder), encoding="utf-8")
    write(folder / "answers.csv", _answers(study, everyone), columns=_COLUMNS)
    return f"{as_text(counts)}\n\n{_TOO_FEW if tests is None else as_text(tests)}"


def _counts(everyone: list[Outcome], filters: Filters) -> Table:
    def row(name: str, those: list[Outcome]) -> list[str]:
        return [name, *(str(sum(o.highlights == on for o in those)) for on in _GROUPS.values())]

    rows = [
        row(f"Left out: {why}" if why else "Kept", [o for o in everyone if o.left_out == why])
        for why in [*filters.reasons, None]
    ]
    return Table(["Participants", *_GROUPS], [row("Joined", everyone), *rows])


def _tests(first: list[Outcome], second: list[Outcome]) -> Table:
    rows = []
    for name, measure, digits in (
        ("Total seconds", "total_seconds", 1),
        ("Accuracy", "accuracy", 3),
    ):
        samples = [[getattr(outcome, measure) for outcome in group] for group in (first, second)]
        u, p = mann_whitney(*samples)
        centers = [f"{mean(sample):.{digits}f} ({median(sample):.{digits}f})" for sample in samples]
        rows.append([name, *centers, f"{u:g}", f"{p:.3g}"])
    return Table(["Mean (median)", *_GROUPS, "U", "p"], rows)


def _comparison(study: Study, groups: dict[str, list[Outcome]], tests: Table) -> Iterator[Block]:
    documents = study.design.documents
    numbers = [str(at + 1) for at in range(len(documents))]
    seconds = {
        name: [[outcome.seconds[at] for outcome in group] for at in range(len(documents))]
        for name, group in groups.items()
    }
    yield Heading(2, "Time and accuracy")
    yield "Two-sided Mann-Whitney U tests, with one value for each participant."
    yield tests
    yield Heading(2, "Time on each document")
    yield plots.paired_box_plots("Seconds on each document, by group", "seconds", numbers, seconds)
    yield Table(
        ["Document", "Text", "Class", *(f"Median seconds, {name}" for name in groups)],
        [
            [numbers[at], shorten(document.text, 60), document.label]
            + [f"{median(times[at]):.1f}" for times in seconds.values()]
            for at, document in enumerate(documents)
        ],
        words=3,
    )


def _answers(study: Study, everyone: list[Outcome]) -> Iterator[dict[str, Any]]:
    pairs = zip(study.participants.values(), everyone, strict=True)
    for number, (participant, outcome) in enumerate(pairs, 1):
        for position, answer in enumerate(participant.answers, 1):
            truth = study.design.documents[answer.document].label
            where = (number, outcome.highlights, position, answer.document + 1)
            what = (answer.label, truth, round(answer.seconds, 3), outcome.left_out)
            yield dict(zip(_COLUMNS, where + what, strict=True))
