"""Text as a search compares it: without case or accents."""

import re
import unicodedata

# Accents, and the optional points of Hebrew and Arabic. The vowel signs of Indic scripts and
# Thai are marks too, but they tell words apart. The page's word-marks.js folds the same way.
_ACCENTS = re.compile("[\u0300-\u036f\u0591-\u05bd\u05c1\u05c2\u0640\u064b-\u065f\u0670]")
_UNDECOMPOSED = {"ø": "o", "ł": "l", "đ": "d", "\u0131": "i", "æ": "ae", "œ": "oe"}


def folded(text: str) -> str:
    if text.isascii():
        return text.lower()
    text = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold())
    for letter, plain in _UNDECOMPOSED.items():
        text = text.replace(letter, plain)
    return unicodedata.normalize("NFC", text)  # Or a Korean syllable would match part of another.
