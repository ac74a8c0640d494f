"""A report's tables as LaTeX files that need no package."""

import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path

from alkit._reports.document import Block, Heading, Table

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
  \smallskip\sbox0{\input{#2}}%
  \ifdim\wd0>\linewidth\resizebox{\linewidth}{!}{\usebox0}\else\usebox0\fi\end{minipage}}
\begin{document}
"""


def write_tables(blocks: Iterable[Block], folder: Path) -> None:
    """A file for each table of numbers, named after its headings, and `all.tex` to show them."""
    folder.mkdir(exist_ok=True)
    for file in folder.glob("*.tex"):  # A paper must not go on showing an earlier suite's table.
        if file.read_bytes().startswith(_MARK.encode()):
            file.unlink()
    headings: list[str] = []
    captions: dict[str, str] = {}
    for block in blocks:
        if isinstance(block, Heading) and block.level > 1:
            headings = [*headings[: block.level - 2], block.text]
        elif isinstance(block, Table) and block.words < len(block.header):
            name = stem = "-".join(map(_slug, headings))
            while name in captions:
                name = f"{stem}-{sum(each.startswith(stem) for each in captions) + 1}"
            captions[name] = escaped(". ".join(headings))
            _write(folder / f"{name}.tex", as_latex(block))
    body = "".join(f"\\fitted{{{caption}}}{{{name}.tex}}\n" for name, caption in captions.items())
    if body:
        _write(folder / "all.tex", f"{_DOCUMENT}{body}\\end{{document}}\n")


def as_latex(table: Table) -> str:
    """A `tabular`, with booktabs' rules if the paper loads that package."""

    def line(cells: list[str]) -> str:
        words, numbers = cells[: table.words], cells[table.words :]
        signed = [re.sub(r"(?<!\S)-(?=\d)", "$-$", escaped(cell)) for cell in numbers]
        return " & ".join([*map(escaped, words), *signed]) + r" \\"

    columns = "l" * table.words + "r" * (len(table.header) - table.words)
    lines = [rf"{{{_RULES}%", rf"\begin{{tabular}}{{{columns}}}", r"\toprule", line(table.header)]
    lines += [r"\midrule", *map(line, table.rows), r"\bottomrule", r"\end{tabular}}%"]
    return "\n".join(lines) + "\n"


def escaped(text: str) -> str:
    plain = "".join(map(_character, unicodedata.normalize("NFC", " ".join(text.split()))))
    return re.sub("-(?=-)", "-{}", plain)


def _character(character: str) -> str:
    if character in _SPECIAL:
        return _SPECIAL[character]
    if character.isascii() and character.isprintable():
        return character
    parts = unicodedata.normalize("NFD", character)
    letter, mark = parts[0], parts[1:]
    if letter.isascii() and letter.isalpha() and mark in _ACCENTS:
        return f"\\{_ACCENTS[mark]}{{{letter}}}"
    code = f"(U+{ord(character):04X})"
    # pdfLaTeX stops at other scripts. XeLaTeX and LuaLaTeX, which have \Umathchar, can set them.
    return (
        rf"\ifdefined\Umathchar {character}\else {code}\fi{{}}" if character.isprintable() else code
    )


def _slug(heading: str) -> str:
    return "-".join(re.findall("[a-z0-9]+", heading.lower()))[-70:].strip("-") or "table"


def _write(file: Path, content: str) -> None:
    file.write_text(_MARK + content, encoding="utf-8")
