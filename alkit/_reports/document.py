"""A report as a list of blocks, written as HTML, Markdown or plain text."""

import re
from base64 import b64encode
from collections.abc import Iterable
from dataclasses import dataclass
from html import escape
from pathlib import Path

from jinja2 import Template


@dataclass(frozen=True)
class Heading:
    level: int
    text: str


@dataclass(frozen=True)
class Table:
    """The first `words` columns hold words, and the rest numbers."""

    header: list[str]
    rows: list[list[str]]
    words: int = 1


@dataclass(frozen=True)
class Figure:
    description: str
    svg: bytes
    pdf: bytes


Block = Heading | Table | Figure | str


def as_html(title: str, blocks: Iterable[Block]) -> str:
    page = Path(__file__).with_name("report.html").read_text(encoding="utf-8")
    template: Template = Template(
        page, autoescape=True, trim_blocks=True, keep_trailing_newline=True
    )
    return template.render(title=title, blocks=blocks, b64encode=b64encode)


def as_markdown(blocks: Iterable[Block], folder: Path) -> str:
    """Figures are written to `folder`/figures."""
    parts, figures = [], 0
    for block in blocks:
        match block:
            case Heading(level, text):
                parts.append(f"{'#' * level} {_literal(text)}")
            case Figure(description, svg, pdf):
                figures += 1
                (folder / "figures").mkdir(exist_ok=True)
                (folder / "figures" / f"figure-{figures}.svg").write_bytes(svg)
                (folder / "figures" / f"figure-{figures}.pdf").write_bytes(pdf)
                parts.append(f"![{_literal(description)}](figures/figure-{figures}.svg)")
            case Table(header, rows, words):
                rule = ["---"] * words + ["---:"] * (len(header) - words)
                lines = [map(_literal, header), rule, *(map(_literal, row) for row in rows)]
                parts.append("\n".join(f"| {' | '.join(line)} |" for line in lines))
            case _:
                parts.append(_literal(block))
    return "\n\n".join(parts) + "\n"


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
