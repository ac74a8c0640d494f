"""Cache keys that never serve a vector made by the first release's reading of a text.

That release took "<pad>" in a text for the token, and read past a sentence encoder's limit. Other
texts keep their keys. The `tokenizers` library tells which is which, as it is quick to import.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

from alkit_plugins._torch import checkpoints, sources
from alkit_plugins._vectors.cache import text_key

_MOST_MARKERS = 8  # More than any tokenizer puts around a text.


def keys_for(checkpoint: str, texts: Sequence[str], limit: int | None) -> list[bytes]:
    """`limit` is the length at which a sentence encoder cuts texts, if it does."""
    file = sources.config_file(checkpoint).with_name("tokenizer.json")
    if not (file.is_file() or sources.folder_of(checkpoint)):
        _fetch_tokenizer(checkpoint, file)
    if not file.is_file():  # There is no telling, so no key is shared.
        return [text_key(text) + f"as text, {limit}".encode() for text in texts]
    with sources.explained(checkpoint):
        tokenizer, markers = _opened(file, checkpoints.revision(checkpoint))

    def key(text: str) -> bytes:
        suffix = "as text" if markers.search(text) else ""
        # A token spans at least a byte, so most texts need no counting.
        data = text.encode(errors="replace")
        may_be_cut = limit and len(data) + _MOST_MARKERS > limit
        if limit and may_be_cut and len(tokenizer.encode(data.decode())) > limit:
            suffix += f", {limit}"
        return text_key(text) + suffix.encode()

    return list(map(key, texts))


@lru_cache(maxsize=8)
def _fetch_tokenizer(checkpoint: str, place: Path) -> None:
    """All of its files: with that one alone in the cache, it would load with default settings."""
    checkpoints.load_tokenizer(checkpoint)


@lru_cache(maxsize=2)
def _opened(file: Path, revision: str) -> tuple[Any, re.Pattern[str]]:
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(str(file))
    tokenizer.no_truncation()
    tokenizer.no_padding()
    tokenizer.encode_special_tokens = True
    added = tokenizer.get_added_tokens_decoder().values()
    markers = [re.escape(token.content) for token in added if token.special]
    return tokenizer, re.compile("|".join(markers) or "(?!)", re.IGNORECASE)
