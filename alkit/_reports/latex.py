"""A report's tables as LaTeX files that need no package, and fit the line with graphicx."""

import re
import unicodedata
from collections.abc import Collection
from pathlib import Path

from alkit._reports import maths
from alkit._reports.document import Block, Table, filed

_MARK = "% Written by alkit, and replaced by the next report.\n"
_RULES = "".join(rf"\providecommand{{\{at}rule}}{{\hline}}" for at in ("top", "mid", "bottom"))
_SPECIAL = {
    **{sign: f"\\{sign}" for sign in "&%$#_{}"},
    **{sign: f"{{{sign}}}" for sign in "[]*"},  # A row's end would take them for its options.
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\textasciigrave{}",
    "'": r"\textquotesingle{}",
    '"': r"\texttt{\char34}",
    "±": r"$\pm$",
    "∩": r"$\cap$",
    "–": r"\textendash{}",
    "ß": r"\ss{}",
}
_ACCENTS = dict(zip("\u0300\u0301\u0302\u0303\u0308\u030c\u0327", "`'^~\"vc", strict=True))
_DOCUMENT = r"""\documentclass{article}
\usepackage{booktabs,graphicx}
\newcommand{\fitted}[2]{\par\bigskip\noindent\begin{minipage}{\linewidth}\raggedright#1\par
  \smallskip\input{#2}\end{minipage}}
\begin{document}
"""
_FIT = r"""\noindent\sbox0{\alkittable}%
\ifdim\wd0>\linewidth\sbox0{\footnotesize\setlength{\tabcolsep}{3pt}\alkittable}\fi
\ifdim\wd0>\linewidth\ifdefined\resizebox\sbox0{\resizebox{\linewidth}{!}{\usebox0}}\fi\fi"""
_MOST_SPREADS = 3  # More of "mean ± SD" in a row would shrink the type until it cannot be read.


def write_tables(blocks: list[Block], folder: Path, formulas: Collection[str] = ()) -> None:
    """A file for each table of numbers, and `all.tex` to show them. Only `formulas` are maths."""
    folder.mkdir(exist_ok=True)
    for file in folder.glob("*.tex"):  # A paper must not go on showing an earlier suite's table.
        if file.read_bytes().startswith(_MARK.encode()):
            file.unlink()
    tables = filed(
        blocks, lambda block: isinstance(block, Table) and block.words < len(block.header)
    )
    body = ""
    for at, block in enumerate(blocks):
        if isinstance(block, Table) and at in tables:
            name, caption = f"{tables[at].name}.tex", ". ".join(tables[at].headings)
            _write(folder / name, as_latex(block, formulas))
            body += f"\\fitted{{{escaped(caption, formulas)}}}{{{name}}}\n"
    if body:
        _write(folder / "all.tex", f"{_DOCUMENT}{body}\\end{{document}}\n")


def as_latex(table: Table, formulas: Collection[str] = ()) -> str:
    """A box with a `tabular` and its note, with booktabs' rules if the paper loads that package."""

    def line(cells: list[str]) -> str:
        words = [escaped(cell, formulas) for cell in cells[: table.words]]
        numbers = [escaped(cell, formulas) for cell in cells[table.words :]]
        return " & ".join([*words, *map(_with_minus, numbers)]) + r" \\"

    columns = "l" * table.words + "r" * (len(table.header) - table.words)
    lines = [rf"{{{_RULES}%", rf"\def\alkittable{{\begin{{tabular}}{{{columns}}}", r"\toprule"]
    lines += [line(table.header), r"\midrule", *map(line, _narrow_rows(table))]
    lines += [r"\bottomrule", r"\end{tabular}}%", _FIT]
    if not table.note:
        return "\n".join([*lines, "\\usebox0}%\n"])
    note = rf"\smallskip\footnotesize\raggedright {escaped(table.note, formulas)}\par"
    return "\n".join([*lines, rf"\parbox{{\wd0}}{{\usebox0\par{note}}}}}%" + "\n"])


def _with_minus(cell: str) -> str:
    return re.sub(r"(?<!\S)-(?=\d)", r"\\ensuremath{-}", cell)  # It may lie in a formula.


def _narrow_rows(table: Table) -> list[list[str]]:
    """In a wide table, each SD goes below its mean."""
    spread, words = re.compile(r" (± \S+)"), table.words
    if all(len(spread.findall(" ".join(row[words:]))) <= _MOST_SPREADS for row in table.rows):
        return table.rows
    rows = []
    for row in table.rows:
        rows.append([*row[:words], *(spread.sub("", cell) for cell in row[words:])])
        rows.append([""] * words + ["".join(spread.findall(cell)) for cell in row[words:]])
    return [row for row in rows if any(row)]


def escaped(text: str, formulas: Collection[str] = ()) -> str:
    parts = maths.pieces(unicodedata.normalize("NFC", " ".join(text.split())), formulas)
    parts[::2] = [re.sub("-(?=-)", "-{}", "".join(map(_character, part))) for part in parts[::2]]
    return "".join(parts)


def _character(character: str) -> str:
    if character in _SPECIAL:
        return _SPECIAL[character]
    if character.isascii() and character.isprintable():
        return character
    parts = unicodedata.normalize("NFD", character)
    letter, mark = parts[0], parts[1:]
    if letter.isascii() and letter.isalpha() and mark in _ACCENTS:
        return f"\\{_ACCENTS[mark]}{{{letter}}}"
    command = maths.COMMANDS.get(character)
    code = f"$\\{command}$" if command else f"(U+{ord(character):04X})"
    # pdfLaTeX stops at other scripts. XeLaTeX and LuaLaTeX, which have \Umathchar, can set them.
    return (
        rf"\ifdefined\Umathchar {character}\else {code}\fi{{}}" if character.isprintable() else code
    )


def _write(file: Path, content: str) -> None:
    file.write_text(_MARK + content, encoding="utf-8")
