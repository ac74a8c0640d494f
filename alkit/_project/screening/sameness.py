"""Whether two records are one paper. A wrong pair hides a paper, so any doubt keeps them apart."""

import html
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from alkit._io.columns import fold
from alkit._io.formats.bibliographic.citation import Citation, cite
from alkit._io.values import cell_text
from alkit._project.labels.folding import folded

BY_DOI, BY_TITLE = "DOI", "title and year"

# A title of these words alone names a kind of page, and no paper.
_STOCK = (
    "a about abstract abstracts acknowledgement acknowledgements acknowledgment acknowledgments an"
    " and announcement announcements annual article author authors available board book brief by"
    " call case chief comment commentary comments conclusion conclusions contents correction"
    " corrections correspondence corrigendum cover discussion editor editorial editorials editors"
    " errata erratum for foreword from front guest highlights in index information introduction"
    " invited issue letter letters list matter meeting memoriam message news no not note notes"
    " notice obituary of on oral our overview papers poster posters preface presentations"
    " president proceedings reader readers rejoinder replies reply report respond responds"
    " response retraction review reviewers reviews s section session special summary table the"
    " this title to unknown untitled update volume"
)
_STOCK_WORDS = frozenset(_STOCK.split())
_LONG_TITLE_WORDS, _LONG_TITLE_LETTERS = 4, 12
_ALIKE, _UNLIKE = 0.8, 0.4
_FIRST_PAGES = ("start_page", "page_start", "first_page", "beginning_page", "pages")
_MARKUP = re.compile(r"</?(?:i|b|em|strong|sub|sup|inf|scp|italic)>", re.IGNORECASE)
# Scripts that leave no spaces count a word a character.
_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]|[^\s!-/:-@\[-`{-\xbf\u2000-\u2bff\u3000-\u303f]+")
_GREEK = {"\u03b1": "alpha", "β": "beta", "\u03b3": "gamma", "δ": "delta", "κ": "kappa"}
_SPELLED = str.maketrans({**_GREEK, "&": " and "})
# Ovid adds the first to a title, and Embase the second to a translated one.
_SUFFIX = re.compile(r"(?<=[.?])\s*\[[^\]]*\]\.?$")


def citation_of(text: str, fields: Mapping[str, Any]) -> Citation:
    """What the fields lack comes from the text, which is taken to begin with its title."""
    citation, text = cite(fields), text.strip()
    if citation.abstract:
        return citation
    title = citation.title or text.partition("\n\n")[0]
    rest = text.removeprefix(title) if text.startswith(f"{title}\n") else ""
    return citation._replace(title=title, abstract=rest.strip())


@dataclass(frozen=True)
class Paper:
    text: str
    fields: Mapping[str, Any]

    @cached_property
    def citation(self) -> Citation:
        return citation_of(self.text, self.fields)

    @cached_property
    def doi(self) -> str:
        return self.citation.doi.casefold()

    @cached_property
    def title(self) -> list[str]:
        return _words(_SUFFIX.sub("", self.citation.title))

    @cached_property
    def key(self) -> str:
        """The title without case, accents, punctuation, markup or spaces."""
        return "".join(self.title) or "".join(_words(self.citation.abstract))[:200]

    @cached_property
    def abstract(self) -> set[str]:
        return set(_words(self.citation.abstract))

    @cached_property
    def names(self) -> set[str]:
        """Databases order and shorten names in many ways, but keep the surname."""
        parts = (re.sub(r"\b[A-Z]{1,3}\b", "", name) or name for name in self.citation.authors)
        names = {word for part in parts for word in _words(part) if len(word) > 1}
        return names - {"anonymous", "anon", "et", "al", "de", "van", "der", "von"}

    @cached_property
    def first_page(self) -> str:
        pages = (cell_text(v) for name, v in self.fields.items() if fold(name) in _FIRST_PAGES)
        return next((found[0] for page in pages if (found := re.search(r"\d+", page))), "")


def matched_by(one: Paper, other: Paper) -> str | None:
    if one.doi and other.doi:
        return BY_DOI if one.doi == other.doi and not _only_share_a_doi(one, other) else None
    years = {one.citation.year, other.citation.year}
    if not one.key or one.key != other.key or len(years - {""}) > 1:
        return None
    return BY_TITLE if _bear_out_the_title(one, other, dated="" not in years) else None


def may_be(one: Paper, other: Paper) -> bool:
    """They share a title, and neither their authors nor their first pages tell them apart."""
    authors_differ = one.names and other.names and one.names.isdisjoint(other.names)
    pages_differ = len({one.first_page, other.first_page} - {""}) > 1
    return bool(one.title) and one.key == other.key and not (authors_differ or pages_differ)


def _only_share_a_doi(one: Paper, other: Paper) -> bool:
    """The abstracts of a conference often have the DOI of their supplement."""
    abstracts, titles = _overlap(one.abstract, other.abstract), _overlap(one.title, other.title)
    if one.key == other.key or (abstracts or 0) >= _ALIKE:
        return False
    if one.names and other.names and one.names.isdisjoint(other.names):
        return True
    return abstracts is not None and abstracts < _UNLIKE and (titles or 0) < _UNLIKE


def _bear_out_the_title(one: Paper, other: Paper, *, dated: bool) -> bool:
    """Each piece of evidence is True if it agrees, False if it differs, and None if it lacks."""
    overlap = _overlap(one.abstract, other.abstract)
    abstracts = None if overlap is None or _UNLIKE <= overlap < _ALIKE else overlap >= _ALIKE
    authors = bool(one.names & other.names) if one.names and other.names else None
    pages = one.first_page == other.first_page if one.first_page and other.first_page else None
    if one.title and all(word in _STOCK_WORDS or word.isdecimal() for word in one.title):
        # One editor writes many editorials a year.
        agreeing = abstracts or (dated and authors and pages)
        return bool(agreeing) and False not in (abstracts, authors, pages)
    if abstracts:
        return authors is not False or _is_long(one)
    if authors is False or pages is False:
        return False
    if not _is_long(one):
        return bool(authors) and dated and abstracts is None
    if authors:
        return dated or abstracts is None
    return overlap is None if dated else one.text == other.text


def _is_long(paper: Paper) -> bool:
    return len(paper.title) >= _LONG_TITLE_WORDS and len(paper.key) >= _LONG_TITLE_LETTERS


def _overlap(one: set[str] | list[str], other: set[str] | list[str]) -> float | None:
    """Of the shorter's words, since databases cut abstracts short and add copyright lines."""
    first, second = set(one), set(other)
    return len(first & second) / min(len(first), len(second)) if first and second else None


def _words(text: str) -> list[str]:
    return _WORD.findall(folded(_MARKUP.sub("", html.unescape(text))).translate(_SPELLED))
