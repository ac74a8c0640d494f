"""A report as a list of blocks, written as HTML, Markdown or plain text."""

import base64
import re
from collections.abc import Iterable
from dataclasses import dataclass
from html import escape
from pathlib import Path

_STYLE = """
body{font:16px/1.55 system-ui,sans-serif;color:#1c2330;background:#fff;max-width:60rem;
margin:2.5rem auto;padding:0 1.2rem;overflow-wrap:anywhere}
h1{font-size:1.8rem;line-height:1.2}h3{margin:2rem 0 .2rem;font-size:1.1rem}
h2{margin-top:3rem;padding-bottom:.3rem;border-bottom:2px solid #1c2330}
p{color:#465062;margin:.4rem 0;max-width:48rem}img{max-width:100%;display:block;margin:.6rem 0}
div{overflow-x:auto}table{border-collapse:collapse;margin:.7rem 0;font-size:.92rem;
font-variant-numeric:tabular-nums;overflow-wrap:normal}
th,td{padding:.3rem .8rem;border-bottom:1px solid #e1e5ec;text-align:left}
th{border-bottom-color:#1c2330}.number{text-align:right;white-space:nowrap}
tbody tr:hover{background:#f3f6fb}
"""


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


Block = Heading | Table | Figure | str


def as_html(title: str, blocks: Iterable[Block]) -> str:
    return (
        '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{escape(title)}</title>\n<style>{_STYLE}</style>\n"
        + "\n".join(map(_html, blocks))
        + "\n</html>\n"
    )


def _html(block: Block) -> str:
    match block:
        case Heading(level, text):
            return f"<h{level}>{escape(text)}</h{level}>"
        case Figure(description, svg):
            source = f"data:image/svg+xml;base64,{base64.b64encode(svg).decode()}"
            return f'<img alt="{escape(description)}" src="{source}">'
        case Table(header, rows, words):

            def row(cells: list[str], tag: str) -> str:
                kinds = [""] * words + [' class="number"'] * (len(cells) - words)
                pairs = zip(kinds, cells, strict=True)
                return f"<tr>{''.join(f'<{tag}{k}>{escape(c)}</{tag}>' for k, c in pairs)}</tr>\n"

            body = "".join(row(cells, "td") for cells in rows)
            return (
                f"<div><table><thead>{row(header, 'th')}</thead><tbody>{body}</tbody></table></div>"
            )
        case _:
            return f"<p>{escape(block)}</p>"


def as_markdown(blocks: Iterable[Block], folder: Path) -> str:
    """Figures are written to `folder`/figures."""
    parts, figures = [], 0
    for block in blocks:
        match block:
            case Heading(level, text):
                parts.append(f"{'#' * level} {_literal(text)}")
            case Figure(description, svg):
                figures += 1
                (folder / "figures").mkdir(exist_ok=True)
                (folder / "figures" / f"figure-{figures}.svg").write_bytes(svg)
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
