"""Whether highlights fall where people marked the reasons for a label."""

from dataclasses import dataclass

import numpy as np

from alkit import Explanations
from alkit.bench import Round
from alkit_plugins.options import Count


@dataclass
class Rationales:
    """The share of texts whose top sentence overlaps a rationale.

    Beside it: the same for the last sentence, and the expected value for a random one. Rationales
    are a row's field `rationales`, a list of [start, end] offsets; rows without any are skipped.

    Attributes:
        limit: Score only this many test texts, a random sample.
        explainer: A spec. By default the model's own explainer.
    """

    limit: Count | None = None
    explainer: str | None = None

    version = 1
    needs = (Explanations,)

    def measure(self, round: Round) -> dict[str, float] | None:
        rows = [row for row in round.test_rows if row.get("rationales")][: self.limit]
        if not rows:
            return None
        explained = round.explain([row["text"] for row in rows], explainer=self.explainer)
        outcomes: list[list[float]] = []
        for row, spans in zip(rows, explained, strict=True):
            marked = row["rationales"]
            hits = [any(a < span.end and span.start < b for a, b in marked) for span in spans]
            top = int(np.argmax([span.score for span in spans]))
            outcomes.append([hits[top], hits[-1], sum(hits) / len(hits)])
        return dict(zip(("", "last", "random"), np.mean(outcomes, axis=0), strict=True))
