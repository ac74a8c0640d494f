"""A text as it is handed out."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from html import escape
from typing import Any

from alkit._contracts.capabilities import Label
from alkit._learning.explanation import Span, TextSpans
from alkit._project.labels.classes import Classes
from alkit._project.store.queue import Pick


@dataclass(frozen=True)
class Item:
    """A text to label.

    Attributes:
        id: What to give to `Project.label`.
        text: The text as it was imported.
        suggestion: The model's class, or in a multi-label project its list of classes. None for an
            audit text, and while there is no model. In a second look, the text's present label.
        highlights: The sentences that most speak for the suggestion.
        confidence: The model's probability that the suggestion is right.
        class_highlights: In a multi-label project, the highlights of each suggested class.
        unknown: In a second look, the classes that nobody was asked about for this text.
    """

    id: int
    text: str
    suggestion: Any = None
    highlights: tuple[Span, ...] = ()
    confidence: float | None = None
    class_highlights: Mapping[Label, tuple[Span, ...]] = field(default_factory=dict, hash=False)
    unknown: tuple[Label, ...] = ()

    def _repr_html_(self) -> str:
        heading = f"Item {self.id}"
        if self.suggestion is not None:
            sure = "" if self.confidence is None else f" ({self.confidence:.0%})"
            heading += (
                f", {'labelled' if self.unknown else 'suggested'}: {_bold(self.suggestion)}{sure}"
            )
        if self.unknown:
            heading += f", to check for: {_bold(list(self.unknown))}"
        text = TextSpans(self.highlights, self.text)._repr_html_()
        return f'<p class="tex2jax_ignore mathjax_ignore">{heading}</p>{text}'


def picked(classes: Classes, item_id: int, text: str, pick: Pick) -> Item:
    spans, by_class = pick.highlights, {}
    if isinstance(spans, Mapping):
        by_class = {classes.names[classes.current(i)]: tuple(each) for i, each in spans.items()}
        # A sentence that speaks for several classes comes once, with its highest score.
        every = sorted(span for each in spans.values() for span in each)
        spans = list({span[:2]: span for span in every}.values())
    suggestion = classes.shown(pick.suggestion)
    return Item(item_id, text, suggestion, tuple(spans), pick.confidence, by_class)


def _bold(label: object) -> str:
    names = label if isinstance(label, list) else [label]
    return ", ".join(f"<b><bdi>{escape(str(name))}</bdi></b>" for name in names) or "none"
