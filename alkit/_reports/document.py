"""A report as a list of blocks, written as HTML, Markdown or plain text."""

import re
from base64 import b64encode
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from html import escape
from pathlib import Path

from jinja2 import Template

from alkit._reports.file_names import Key, file_names


@dataclass(frozen=True)
class Heading:
    """Its `key`, or else its text, names the files of the figures and tables below it."""

    level: int
    text: str
    key: Key = ()


@dataclass(frozen=True)
class Table:
    """The first `words` columns hold words, and the rest numbers.

    The `note` goes with the table into a paper. A `key` sets it apart from another of its heading.
    """

    header: list[str]
    rows: list[list[str]]
    words: int = 1
    note: str = ""
    key: Key = ()


@dataclass(frozen=True)
class Figure:
    description: str
    svg: bytes
    pdf: bytes


Block = Heading | Table | Figure | str


@dataclass(frozen=True)
class Filed:
    name: str
    headings: list[str]


def filed(blocks: list[Block], wanted: Callable[[Block], bool]) -> dict[int, Filed]:
    """The file name and the headings of each wanted block, by its place."""
    above: list[Heading] = []
    keys, headings = [], {}
    for at, block in enumerate(blocks):
        if isinstance(block, Heading) and block.level > 1:
            above = [*above[: block.level - 2], block]
        elif wanted(block):
            parts = [part for heading in above for part in heading.key or [heading.text]]
            keys.append((*parts, *(block.key if isinstance(block, Table) else ())))
            headings[at] = [heading.text for heading in above]
    return {at: Filed(n, headings[at]) for at, n in zip(headings, file_names(keys), strict=True)}


def reworded(block: Block, change: Callable[[str], str]) -> Block:
    match block:
        case Heading():
            return replace(block, text=change(block.text))
        case Figure():
            return replace(block, description=change(block.description))
        case Table():
            header, *rows = [list(map(change, row)) for row in [block.header, *block.rows]]
            return replace(block, header=header, rows=rows, note=change(block.note))
        case _:
            return change(block)


def as_html(title: str, blocks: Iterable[Block]) -> str:
    page = Path(__file__).with_name("report.html").read_text(encoding="utf-8")
    template: Template = Template(
        page, autoescape=True, trim_blocks=True, keep_trailing_newline=True
    )
    return template.render(title=title, blocks=blocks, b64encode=b64encode)


def as_markdown(blocks: list[Block], folder: Path) -> str:
    """Figures are written to `folder`/figures, in place of those of the last `report.md`."""
    _remove_figures(folder)
    parts, figures = [], filed(blocks, lambda block: isinstance(block, Figure))
    for at, block in enumerate(blocks):
        match block:
            case Heading(level, text):
                parts.append(f"{'#' * level} {_literal(text)}")
            case Figure(description, svg, pdf):
                name = figures[at].name
                (folder / "figures").mkdir(exist_ok=True)
                (folder / "figures" / f"{name}.svg").write_bytes(svg)
                (folder / "figures" / f"{name}.pdf").write_bytes(pdf)
                parts.append(f"![{_literal(description)}](figures/{name}.svg)")
            case Table(header, rows, words, note):
                parts += [_literal(note)] if note else []
                rule = ["---"] * words + ["---:"] * (len(header) - words)
                lines = [map(_literal, header), rule, *(map(_literal, row) for row in rows)]
                parts.append("\n".join(f"| {' | '.join(line)} |" for line in lines))
            case _:
                parts.append(_literal(block))
    return "\n\n".join(parts) + "\n"


def _remove_figures(folder: Path) -> None:
    """A paper must not go on showing an earlier suite's figure."""
    if (last := folder / "report.md").is_file():
        for name in re.findall(
            rb"(?m)^!\[.*\]\(figures/([a-z0-9-]+)\.svg\)\r?$", last.read_bytes()
        ):
            for kind in ("svg", "pdf"):
                (folder / "figures" / f"{name.decode()}.{kind}").unlink(missing_ok=True)


def _literal(text: str) -> str:
    special = r"[\\`*\[\]|]|(?<![^\W_])_|_(?![^\W_])"
    return re.sub(special, r"\\\g<0>", escape(" ".join(text.split()), quote=False))


def as_text(table: Table) -> str:
    lines = [table.header, *table.rows]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join(
        "  ".join(
            cell.ljust(width) if index < table.words else cell.rjust(width)
            for index, (cell, width) in enumerate(zip(line, widths, strict=True))
        )
        for line in lines
    )
