"""Which sentence encoder can read a pool."""

import logging
import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

AUTO = "auto"
ENGLISH_ENCODER = "sentence-transformers/all-mpnet-base-v2"
MULTILINGUAL_ENCODER = "sentence-transformers/paraphrase-multilingual-mpnet-base-v2"
CHINESE_ENCODER = "sentence-transformers/LaBSE"

_FOREIGN_SHARE = 0.25
_CHARACTERS = 200
_LETTERS_PER_SYLLABLE = 3
_ADDRESS = re.compile(r"(?:https?://|www\.)[!-~]+")
# Those in Latin script on the multilingual encoder's card. Romanised Hindi is not among them.
_LATIN_LANGUAGES = frozenset(
    "ca cs da de es et fi fr gl hr hu id it ku lt lv ms nl no pl pt ro sk sl sq sr sv tr vi".split()  # noqa: SIM905
)
# Common in English alone. A pool that is full of them is spared the identifier's 100 MB.
_ENGLISH_WORDS = frozenset(
    "the and that with this you what how which from have it why who when where my your not".split()  # noqa: SIM905
)
_HAN, _KANA_OR_HANGUL = re.compile("[\u3400-\u9fff]"), re.compile("[\u3040-\u30ff\uac00-\ud7af]")
_log = logging.getLogger("alkit")


def encoder_for(texts: Sequence[str]) -> str:
    return _choose(tuple(text.strip()[:_CHARACTERS] for text in texts))


def in_other_script(text: str) -> bool:
    if text.isascii():
        return False
    plain = _ADDRESS.sub("", unicodedata.normalize("NFKC", text[:_CHARACTERS]))
    # Indian scripts write most vowels as marks.
    letters = [c for c in plain if c.isalpha() or ("\u0900" <= c <= "\u0eff" and not c.isdigit())]
    other = sum(c > "\u02ff" and not "\u1e00" <= c <= "\u1eff" for c in letters)
    # Or a product's name in Latin letters would outweigh the Chinese sentence around it.
    extra = (_LETTERS_PER_SYLLABLE - 1) * len(_HAN.findall(plain) + _KANA_OR_HANGUL.findall(plain))
    return other + extra > (len(letters) + extra) / 3


def is_english(texts: Sequence[str]) -> bool:
    """Whether an English encoder suits these texts."""
    worded = _worded([text.strip()[:_CHARACTERS] for text in texts])
    latin = [text for text in worded if not in_other_script(text)]
    foreign, enough = len(worded) - len(latin), _FOREIGN_SHARE * len(worded)
    english = sum(not _ENGLISH_WORDS.isdisjoint(text.lower().split()) for text in latin)
    if foreign <= enough and english < (1 - _FOREIGN_SHARE) * len(worded):
        foreign += _count_other_languages(latin)
    return foreign <= enough


def _worded(texts: Sequence[str]) -> list[str]:
    return [text for text in texts if any(map(str.isalpha, text))]


@lru_cache(maxsize=16)  # A benchmark asks again in every round.
def _choose(sample: tuple[str, ...]) -> str:
    if is_english(sample):
        _log.info("Chose the English encoder %s.", ENGLISH_ENCODER)
        return ENGLISH_ENCODER
    worded = _worded(sample)
    chinese = sum(bool(_HAN.search(text)) and not _KANA_OR_HANGUL.search(text) for text in worded)
    if chinese > len(worded) / 2:
        _log.warning("Chose the encoder %s (1.9 GB) for Chinese texts.", CHINESE_ENCODER)
        return CHINESE_ENCODER
    _log.warning(
        "Chose the multilingual encoder %s (1.1 GB), since many of the texts are not in English.",
        MULTILINGUAL_ENCODER,
    )
    return MULTILINGUAL_ENCODER


def _count_other_languages(texts: list[str]) -> int:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True, min_confidence=0.5)
    return sum(identifier.classify(text)[0] in _LATIN_LANGUAGES for text in texts)
