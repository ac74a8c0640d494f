"""Sentences that decide a label, and how they are shown."""

import inspect
from collections.abc import Iterable, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from alkit._contracts.capabilities import Explanations, offers
from alkit._contracts.errors import AlkitError, InputError, PluginError, naming
from alkit._contracts.kinds import Explainer
from alkit._learning.access import ModelAccess
from alkit._learning.outputs import Outputs
from alkit._learning.validation import checked_sentences
from alkit._plugins.needs import require
from alkit._plugins.registry import describe, resolve


class Span(NamedTuple):
    """One sentence, `text[start:end]`.

    Attributes:
        start: Where it starts, in characters.
        end: Where it ends.
        score: How much it counts towards the label.
        salient: Whether it is highlighted.
    """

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
        return _as_html([self])


class Highlights(list[TextSpans]):
    """A list of `Span`s for each text. A notebook shows it, or any one item, highlighted."""

    def __getitem__(self, index: Any) -> Any:
        chosen = super().__getitem__(index)
        return Highlights(chosen) if isinstance(index, slice) else chosen

    def _repr_html_(self) -> str:
        return _as_html(self)

    def save(self, path: str | PathLike[str]) -> None:
        """Write the highlighted texts as one self-contained HTML page.

        Args:
            path: The file to write.

        Raises:
            AlkitError: The file cannot be written.
        """
        try:
            Path(path).write_text(_as_html(self, whole_page=True), encoding="utf-8")
        except OSError as error:
            raise AlkitError(f"cannot write {path} ({error.strerror}). Choose another.") from error


def _as_html(highlights: list[TextSpans], *, whole_page: bool = False) -> str:
    from jinja2 import Template

    source = Path(__file__).with_name("highlights.html").read_text(encoding="utf-8")
    template: Template = Template(source, autoescape=True, trim_blocks=True)
    return template.render(highlights=highlights, whole_page=whole_page)


def _explains_by_class(model: object) -> bool:
    method = getattr(model, "explanations", None)
    return callable(method) and "label" in inspect.signature(method).parameters


def _own(access: ModelAccess) -> Any:
    """It may depend on the task that the model was trained for, and need no sentence scores."""
    scores_sentences = offers(access.untrained, Explanations)
    model = access.model_for(Explanations) if scores_sentences else access.untrained
    if (own := getattr(model, "explainer", None)) is not None:
        return own
    fix = 'It cannot score sentences. Use a model that can, such as "fusion" or "tfidf".'
    if scores_sentences:
        fix = 'Name one, as in explainer="contribution", or use a model that has one.'
    raise InputError(f"{access.name} has no explainer of its own. {fix}")


def explain(
    texts: Sequence[str], access: ModelAccess, explainer: str | Explainer | None = None
) -> Highlights:
    plugin: Explainer = resolve("explainer", _own(access) if explainer is None else explainer)
    require("explainer", plugin, access.untrained, access.task)
    if access.explained is not None and not _explains_by_class(access.untrained):
        raise InputError(f"{access.name} has no highlights for each class. Leave label out.")
    with naming(name := describe("explainer", plugin)):
        given = plugin.explain(Outputs(texts, access))
    checked_sentences(given, texts, name)
    if any(len(span) != len(Span._fields) for spans in given for span in spans):
        raise PluginError(f"{name} must give each sentence as an alkit.Span. Fix it.")
    return Highlights(
        TextSpans((Span(int(a), int(b), float(s), bool(on)) for a, b, s, on in spans), text)
        for spans, text in zip(given, texts, strict=True)
    )
