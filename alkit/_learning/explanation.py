"""Sentences that decide a label, and how they are shown."""

from collections.abc import Iterable, Sequence
from html import escape
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from alkit._contracts.errors import AlkitError, InputError, PluginError
from alkit._learning.outputs import ModelAccess, Outputs, checked_sentences
from alkit._plugins.needs import require
from alkit._plugins.registry import describe, resolve

_STYLE = "white-space:pre-wrap;overflow-wrap:anywhere;line-height:1.6;max-width:46em"


class Span(NamedTuple):
    """One sentence: `text[start:end]`, its score, and whether it is highlighted."""

    start: int
    end: int
    score: float
    salient: bool


class TextSpans(list[Span]):
    """One text's spans, which a notebook shows as the highlighted text."""

    def __init__(self, spans: Iterable[Span], text: str) -> None:
        super().__init__(spans)
        self.text = text

    def _repr_html_(self) -> str:
        parts, shown = [], 0
        for start, end, score, salient in self:
            tag, sentence = "mark" if salient else "span", escape(self.text[start:end])
            parts += [escape(self.text[shown:start]), f'<{tag} title="{score:.2f}">', sentence]
            parts.append(f"</{tag}>")
            shown = end
        body = "".join(parts) + escape(self.text[shown:])
        # The classes stop a notebook from reading dollar signs as mathematics.
        return f'<p class="tex2jax_ignore mathjax_ignore" dir="auto" style="{_STYLE}">{body}</p>'


class Highlights(list[TextSpans]):
    """A list of `Span`s for each text. A notebook shows it, or any one item, highlighted."""

    def __getitem__(self, index: Any) -> Any:
        chosen = super().__getitem__(index)
        return Highlights(chosen) if isinstance(index, slice) else chosen

    def _repr_html_(self) -> str:
        return "\n<hr>\n".join(spans._repr_html_() for spans in self)

    def save(self, path: str | PathLike[str]) -> None:
        """Write the highlighted texts as one self-contained HTML page."""
        page = (
            '<!doctype html>\n<meta charset="utf-8">\n'
            '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
            "<title>Highlights</title>\n<style>body{font:17px system-ui,sans-serif;max-width:46em;"
            f"margin:2em auto;padding:0 1em}}</style>\n{self._repr_html_()}\n"
        )
        try:
            Path(path).write_text(page, encoding="utf-8")
        except OSError as error:
            raise AlkitError(f"cannot write {path} ({error.strerror}). Choose another.") from error


def explain(texts: Sequence[str], access: ModelAccess, explainer: Any = None) -> Highlights:
    if explainer is None and (explainer := getattr(access.untrained, "explainer", None)) is None:
        raise InputError(
            f"{access.name} has no explainer of its own. "
            "Use a model that scores sentences, or name an explainer."
        )
    explainer = resolve("explainer", explainer)
    require("explainer", explainer, access.untrained)
    name, given = describe("explainer", explainer), explainer.explain(Outputs(texts, access))
    checked_sentences(given, texts, name)
    if any(len(span) != len(Span._fields) for spans in given for span in spans):
        raise PluginError(f"{name} must give each sentence as an alkit.Span. Fix it.")
    return Highlights(
        TextSpans((Span(int(a), int(b), float(s), bool(on)) for a, b, s, on in spans), text)
        for spans, text in zip(given, texts, strict=True)
    )
