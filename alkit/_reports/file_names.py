"""Names for a report's figures and tables, which depend only on what each shows."""

import hashlib
import re
from collections import Counter
from collections.abc import Sequence

_LONGEST_PART = 56

Key = tuple[str, ...]


def file_names(keys: Sequence[Key]) -> list[str]:
    """Keys that would share a name all gain a digest, so no name passes from one to another."""
    names = ["-".join(map(_part, key)) for key in keys]
    uses = Counter(names)
    return [
        name if name and uses[name] == 1 else f"{name}-{_digest(repr(key))}".lstrip("-")
        for name, key in zip(names, keys, strict=True)
    ]


def _part(text: str) -> str:
    slug = "-".join(re.findall("[a-z0-9]+", text.lower()))
    if len(slug) > _LONGEST_PART:  # Whole words from both ends, since a path ends in its name.
        first, last = slug[:25].rsplit("-", 1)[0], slug[-25:].split("-", 1)[-1]
        return f"{first}-{_digest(text)}-{last}"
    return slug if slug and text.isascii() else f"{slug}-{_digest(text)}".lstrip("-")


def _digest(text: str) -> str:
    return hashlib.sha256(ascii(text).encode()).hexdigest()[:6]
