"""Each sentence's share in the predicted class."""

from dataclasses import dataclass

from alkit import Explanations, Outputs, Span
from alkit_plugins.options import Share


@dataclass
class Contribution:
    """Highlight the sentences that do most for the predicted class, or for the one asked about.

    A score is the sentence's share of all the evidence, and is negative if it speaks against.

    Attributes:
        threshold: A sentence is salient from this share of the top score.
    """

    threshold: Share = 0.7

    version = 1
    needs = (Explanations,)

    def explain(self, outputs: Outputs) -> list[list[Span]]:
        return [self._shares(sentences) for sentences in outputs.explanations()]

    def _shares(self, sentences: list[tuple[int, int, float]]) -> list[Span]:
        scores = [score for _, _, score in sentences]
        total, bar = sum(map(abs, scores)) or 1.0, self.threshold * max(scores, default=0.0)
        return [Span(a, b, s / total, s > 0 and s >= bar) for a, b, s in sentences]
