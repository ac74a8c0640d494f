"""Sentence boundaries, as offsets into the original text."""

import math
import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, pairwise, repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sentencex import get_sentence_boundaries

from alkit import AlkitWarning

MAX_CHARACTERS = 1000  # A longer run without a full stop is cut at spaces.
_PARAGRAPH = re.compile(r"\S[^\r\n]*(?:(?:\r\n|\r|\n)[^\S\r\n]*\S[^\r\n]*)*")
_LINE = re.compile(r"[^\r\n]+")
_ENDS_SENTENCE = re.compile(r"[.!?।॥。！？؟۔።։…][\s\"'”’)\]」』）]*$")
_WIDEST_WRAP = 160
# Scripts with abbreviations or stops of their own. The English rules serve the others.
_SCRIPTS = {
    "hi": re.compile("[\u0900-\u097f]"),
    "ru": re.compile("[\u0400-\u04ff]"),
    "el": re.compile("[\u0370-\u03ff]"),
}
_TYPED_DANDA = re.compile(r"(?<=[\u0900-\u097f ])\|(?= |$)")  # Many keyboards have no "।".
_HINDI_TITLE = re.compile(r"(?<!\S)(डॉ|डा|प्रो|श्री|पं|स्व|रु)\.")


@lru_cache(maxsize=20_000)
def split(text: str) -> tuple[tuple[int, int], ...]:
    """The (start, end) of each sentence, without outer white space. A blank text has none."""
    spans = []
    for paragraph in _PARAGRAPH.finditer(text):
        for start, end in _unwrapped_lines(text, *paragraph.span()):
            flat = re.sub(r"\s", " ", text[start:end]).encode(errors="replace").decode()
            for left, right in pairwise(sorted({0, len(flat), *_ends(flat)})):
                spans += [(start + a, start + b) for a, b in _pieces(flat, left, right)]
    return tuple(spans)


def sentences(text: str) -> list[str]:
    """Each sentence on one line. A blank text gives one empty sentence, so that it has a vector."""
    return [single_spaced(text[start:end]) for start, end in split(text)] or [""]


def first_sentences(texts: Sequence[str], limit: int) -> list[list[str]]:
    """Up to `limit` sentences of each text, with a warning if any text has more."""
    documents = [sentences(text) for text in texts]
    if cut := sum(len(document) > limit for document in documents):
        warnings.warn(
            f"cut {cut} of {len(texts)} texts to their first {limit} sentences. "
            "Raise max_sentences to read them whole.",
            AlkitWarning,
            stacklevel=1,
        )
    return [document[:limit] for document in documents]


def scored_spans(text: str, scores: Iterable[float]) -> list[tuple[int, int, float]]:
    """Every sentence with its score. Those that the model did not read score zero."""
    padded = chain(scores, repeat(0.0))
    return [(*span, float(score)) for span, score in zip(split(text), padded, strict=False)]


def spans_by_text(
    texts: Sequence[str],
    documents: Sequence[Sequence[str]],
    evidence: NDArray[Any],
    columns: Iterable[int],
) -> list[list[tuple[int, int, float]]]:
    """`evidence` has a row for each sentence of the documents. A text is scored by one column."""
    parts = np.split(evidence, np.cumsum([len(document) for document in documents])[:-1])
    return [
        scored_spans(text, part[:, column])
        for text, part, column in zip(texts, parts, columns, strict=True)
    ]


def _ends(flat: str) -> list[int]:
    scripts = () if flat.isascii() else _SCRIPTS.items()
    language = next((code for code, of in scripts if len(of.findall(flat)) > len(flat) / 3), "en")
    if language == "hi":  # One character for another, so that offsets hold.
        flat = _HINDI_TITLE.sub(r"\1_", _TYPED_DANDA.sub("।", flat))
    return [boundary["end_index"] for boundary in get_sentence_boundaries(language, flat)]


def _unwrapped_lines(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """A paragraph's lines, with those that were broken only to fit a width joined again."""
    matches = list(_LINE.finditer(text, start, end))
    lines = [match.group().rstrip() for match in matches]
    width = max(map(len, lines))
    wrapped = width <= _WIDEST_WRAP and not _one_sentence_a_line(lines, width)
    for (line, following), match in zip(pairwise(lines), matches, strict=False):
        was_full = len(line) + 1 + len(following.split()[0]) > 0.75 * width
        if not (wrapped and was_full):
            yield start, match.end()
            start = match.end()
    yield start, end


def _one_sentence_a_line(lines: list[str], width: int) -> bool:
    stops = [bool(_ENDS_SENTENCE.search(line[-20:])) for line in lines]
    if any(stops):
        return sum(stops[:-1]) > len(stops[:-1]) / 2
    return width < 40 or not any(line.lstrip()[0].islower() for line in lines)


def _pieces(flat: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """The span trimmed, and cut into even pieces if it is too long."""
    while end > start and flat[end - 1] == " ":
        end -= 1
    while start < end:
        if flat[start] == " ":
            start += 1
            continue
        size = math.ceil((end - start) / math.ceil((end - start) / MAX_CHARACTERS))
        stop = start + size
        if stop < end and (space := flat.rfind(" ", start + size // 2, stop + 1)) > 0:
            stop = space
        yield start, start + len(flat[start:stop].rstrip())
        start = stop


def single_spaced(text: str) -> str:
    """Most texts are so already, and a copy of one would have to be hashed anew."""
    if text.isprintable() and "  " not in text:
        return text.strip()
    return " ".join(text.split())
