"""The one place where a built-in model's logits become probabilities."""

from collections.abc import Sequence

from alkit_plugins._numeric.arrays import Array, softmax


class LogitModel:
    """A subclass gives `logits`, and passes any others that it computes through `activate`."""

    def logits(self, texts: Sequence[str]) -> Array:
        raise NotImplementedError

    def activate(self, logits: Array) -> Array:
        """The classes are on the last axis."""
        return softmax(logits)

    def probabilities(self, texts: Sequence[str]) -> Array:
        return self.activate(self.logits(texts))
