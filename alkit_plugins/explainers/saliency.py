"""Salient sentences from attention (Lu, Henchion, Bacher and Mac Namee, 2021)."""

from dataclasses import dataclass

from alkit import Explanations, Outputs, Span
from alkit_plugins.options import Share


@dataclass
class Saliency:
    """Highlight the sentences that receive nearly as much attention as the top one.

    Attributes:
        threshold: A sentence is salient above this share of the top score.
        layer: For `hbm`, one layer, from 0; -1 is the last. By default the mean of all,
            mixed with the word view's evidence.
        head: For `hbm`, one head, from 0. By default the mean of all.
    """

    threshold: Share = 0.9
    layer: int | None = None
    head: int | None = None

    version = 1
    needs = (Explanations,)

    def explain(self, outputs: Outputs) -> list[list[Span]]:
        chosen = {"layer": self.layer, "head": self.head}
        scored = outputs.explanations(**{k: v for k, v in chosen.items() if v is not None})
        return [self._marked(sentences) for sentences in scored]

    def _marked(self, sentences: list[tuple[int, int, float]]) -> list[Span]:
        top = max((score for _, _, score in sentences), default=0.0)
        return [Span(a, b, s, s > self.threshold * top or s == top) for a, b, s in sentences]
