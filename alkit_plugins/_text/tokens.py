"""Texts as token ids, cut to a limit."""

from collections.abc import Sequence
from typing import Any, NamedTuple

_MOST_REMEMBERED = 50_000


class Tokenized(NamedTuple):
    ids: list[int]
    was_cut: bool


class Tokens:
    """Tokenises new texts in one call, which is several times quicker, and remembers the first."""

    def __init__(self, tokenizer: Any, limit: int) -> None:
        self._tokenizer, self._limit = tokenizer, limit
        self._known: dict[str, Tokenized] = {}

    def of(self, texts: Sequence[str]) -> list[Tokenized]:
        found = {text: self._known[text] for text in texts if text in self._known}
        if new := [text for text in dict.fromkeys(texts) if text not in found]:
            encoded = self._tokenizer(new, return_special_tokens_mask=True, verbose=False)
            cut = map(self._cut, encoded["input_ids"], encoded["special_tokens_mask"])
            found.update(zip(new, cut, strict=True))
            if len(self._known) < _MOST_REMEMBERED:
                self._known.update(found)
        return [found[text] for text in texts]

    def _cut(self, ids: list[int], special: list[int]) -> Tokenized:
        if len(ids) <= self._limit:
            return Tokenized(ids or [0], False)
        closing = special[::-1].index(0)
        return Tokenized(ids[: self._limit - closing] + ids[len(ids) - closing :], True)
