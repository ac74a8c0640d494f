"""Which classes a language model's reply names. It may be a bare name, JSON or prose."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from alkit._contracts.capabilities import Label
from alkit._contracts.errors import InputError
from alkit._io.formats.bibliographic.decisions import IRRELEVANT, RELEVANT

_THOUGHTS = re.compile(r"<think>.*?(</think>|$)", re.DOTALL)
_FENCE = re.compile(r"^```\w*\s|```$")
_KEYS = ("label", "labels", "class", "classes", "category", "categories", "answer")
_WRAPPING = "\"'`*“”‘’«».。 \t\r\n"
_NONE = ("none", "none of them", "none of these", "no class", "no classes")

# The patterns below read a reply in which each name has become a mark: <3> for the fourth.
_MARK = re.compile(r"\x02(\d+)\x03")
_M = r"\x02\d+\x03"
_QUOTATION = re.compile(r"\"[^\"\n]*\"|“[^”\n]*”")
_CLAUSE_END = re.compile(
    r"[.!?;]\"?\s+|[\n。]|\b(?:but|however|because|since|due to|as (?:it|they|the|this|there))\b"
    r"|\b(?=rather than|instead of)|,\s*(?=not\b)"
)
_DOUBT = r"unlikely|improbable|doubtful|unclear|uncertain|unsure|unknown|hardly|never"
_DENIAL = re.compile(
    r"\b(?:not|cannot|neither|nor|none|nothing|unable|rather than|instead of|far from|whether"
    rf"|{_DOUBT}|unless|(?:hard|difficult|impossible|fails?|too \w+|(?:less|least) likely) to"
    r"|doubt (?:that|it|this)|(?:no|little|low|insufficient) (?!doubt)\w+)\b|n['’]t\b"
)
# A class that is only asked about or defined, or is taken back at once.
_UNASSERTED = re.compile(
    rf"{_M}[^.!?;\n]*\?|(?:^|(?<=[.!?] ))to be {_M}"
    rf"|{_M}[\"*]*\s*[:=–(-][\s\"*]*(?:{_DOUBT}|maybe|not sure|probably not|n/a|0(?![.,]\d))\b"
)
_CONDITIONAL = re.compile(rf"{_M}[^.!?;,\n]* (?:if|unless)\b|\bif [^.!?;\n]*{_M}")
_JOINERS = r"(?:[\W\d_]|\b(?:and|or|possibly|potentially)\b)"
_ONLY_NAMES = re.compile(rf"{_JOINERS}*")
_VERDICT = re.compile(
    # A name may be a common word, such as "no", so it must stand where an answer would.
    r"(?:^|[:=,(]|\b(?:to|about|regarding|under|as|is|are|be|of|in|into|say|also|it['’]s))"
    rf"[\s*`'\"]*(?:(?:an?|the|clearly|mostly|probably) )?(?P<names>{_M}(?:{_JOINERS}*?{_M})*)"
    r"(?=\s*(?:$|[^\w\s])|\s+(?:and|or|as|to|for|category|class|news|article|text|review)\b)"
)
_YES_OR_NO = {"yes": True, "true": True, "no": False, "false": False}
_YES_OR_NO_TO = re.compile(
    rf"\x02(\d+)\x03[\"*]*\s*[:?=–-][\s\"*]*({'|'.join(_YES_OR_NO)})(?=[\"*]*(?:$|[\n.,;}}]| [-(]))"
)
_QUOTED = re.compile(rf"[\"“'*`]{_M}[.,]?[\"”'*`]")

_OTHER = {RELEVANT: IRRELEVANT, IRRELEVANT: RELEVANT}
_DECISIONS = dict.fromkeys(["include", "included", "accept", "accepted"], RELEVANT) | (
    dict.fromkeys(["exclude", "excluded", "reject", "rejected"], IRRELEVANT)
)
_OPENING = re.compile(
    rf"\W*(?:(?:decision|answer|label)\W+)?({'|'.join([*_DECISIONS, *_YES_OR_NO])})"
    r"[\"'`*”]*(?:$|[.,;!\n]| [–—(-])"
)


def classes_in_reply(reply: str, classes: Iterable[Label]) -> list[Label] | None:
    """Read a language model's reply as the labeler `chat` does.

    Args:
        reply: A class's name, JSON, or sentences in English.
        classes: The names that the model had to choose from.

    Returns:
        The classes that it gives: an empty list if it says "none", and None if it is unclear.

    Raises:
        AlkitError: The reply is not a string, or `classes` is one.
    """
    if not isinstance(reply, str):
        raise InputError(f"a reply is a string, not {reply!r:.40}. Leave missing replies out.")
    if isinstance(classes, str):
        raise InputError(f'classes is a list of names. Write classes=["{classes[:40]}"].')
    names = list(classes)
    reply = _FENCE.sub("", _THOUGHTS.sub("", reply).strip()).strip()
    if exact := _meant(reply, names):
        return exact
    if set(names) == set(_OTHER) and (decided := _decided(reply)):
        return [*decided] if len(decided) == 1 else None
    listed = _listed(reply)
    if listed == [] or _folded(reply) in _NONE:
        return []
    if listed is None:
        marked, meanings = _marked(reply, [n for n in names if _folded(n) not in _YES_OR_NO])
        if _YES_OR_NO_TO.search(marked):
            return _ticked(marked, meanings, names)
        found = _in_prose(reply, names)
    else:
        meant = [_meant(str(item), names) for item in listed]
        found = [name for each in meant for name in each] if all(meant) else []
    return list(dict.fromkeys(found)) or None


def _folded(name: object) -> str:
    return " ".join(re.sub(r"_|(?<=\w)-", " ", str(name).strip(_WRAPPING).casefold()).split())


def _meant(words: str, names: list[Label]) -> list[Label]:
    exact = [name for name in names if str(name) in (words, words.strip(_WRAPPING))]
    return exact or [name for name in names if _folded(words) == _folded(name) != ""]


def _decided(reply: str) -> set[Label]:
    """What a screener's own words say, such as "Exclude" or "No". Both classes, if they clash."""
    if isinstance(given := _json(reply), dict):
        return {name for key, value in given.items() if (name := _in_field(key, value))}
    if not (opening := _OPENING.match(words := reply.casefold())):
        return set()
    rest, names = words[opening.end() :], list[Label](_OTHER)
    said: set[Label] = {
        name for word, name in _DECISIONS.items() if re.search(rf"\b{word}\b", rest)
    }
    if RELEVANT in rest:
        said.update(_in_prose(rest, names) or names)
    return {*said, _decision(opening[1]) or ""}


def _in_field(key: str, value: object) -> str | None:
    if _folded(key) in (*_KEYS, "decision"):
        return _decision(value)
    name, ticked = _decision(key), _YES_OR_NO.get(_folded(value))
    if name is None or ticked is None:
        return None
    return name if ticked else _OTHER[name]


def _decision(word: object) -> str | None:
    if (word := _folded(word)) in _YES_OR_NO:
        return RELEVANT if _YES_OR_NO[word] else IRRELEVANT
    return (_DECISIONS | {name: name for name in _OTHER}).get(word)


def _json(reply: str) -> Any:
    try:
        return json.loads(reply)
    except (ValueError, RecursionError):
        return None


def _listed(reply: str) -> list[Any] | None:
    given = _json(reply)
    if isinstance(given, dict):
        if given and all(isinstance(value, bool) for value in given.values()):
            return [key for key in given if given[key]]
        return _as_list(next((given[key] for key in given if key.lower() in _KEYS), None))
    return given if isinstance(given, list) else None


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _ticked(marked: str, meanings: list[list[Label]], names: list[Label]) -> list[Label] | None:
    """For a reply that says yes or no to each class that it names, as "Relevant: no" does."""
    answers = _YES_OR_NO_TO.findall(marked)
    if set(_MARK.findall(marked)) != {mark for mark, _ in answers}:
        return None  # What it means by the other classes would be a guess.
    ticked = [name for mark, word in answers if _YES_OR_NO[word] for name in meanings[int(mark)]]
    if set(names) == set(_OTHER) and len(answers) == 1 and not ticked:
        return [name for name in names if name not in meanings[int(answers[0][0])]]
    return list(dict.fromkeys(ticked))


def _in_prose(reply: str, names: list[Label]) -> list[Label]:
    """The first clause that gives a class decides. Later ones explain it, or plainly add one."""
    marked, meanings = _marked(reply, names)
    # A long quotation is the text itself.
    marked = _QUOTATION.sub(lambda quoted: quoted[0] if _is_list(quoted[0]) else '""', marked)
    marked = _UNASSERTED.sub(_unmarked, marked)
    if set(names) == set(_OTHER):  # Elsewhere an "if" mostly adds a second class to the first.
        marked = _CONDITIONAL.sub(_unmarked, marked)
    marks: list[str] = []
    for clause in _CLAUSE_END.split(marked):
        if _is_list(clause):
            marks += _MARK.findall(clause)
        else:
            affirmed = _DENIAL.split(clause)[0]
            marks += _given_in(affirmed, quoted_only=bool(marks) and "also" not in affirmed)
    return [name for mark in marks for name in meanings[int(mark)]]


def _unmarked(words: re.Match[str]) -> str:
    return _MARK.sub("it", words[0])


def _is_list(words: str) -> bool:
    return bool(_ONLY_NAMES.fullmatch(_MARK.sub(" ", words)))


def _given_in(clause: str, *, quoted_only: bool) -> Iterator[str]:
    places = [match[0] for match in _QUOTED.finditer(clause)]
    if not quoted_only:
        places += [match["names"] for match in _VERDICT.finditer(clause)]
    for place in places:
        yield from _MARK.findall(place)


def _marked(reply: str, names: list[Label]) -> tuple[str, list[list[Label]]]:
    """Longer names go first, so that "card" is not found in "card arrival"."""
    meanings: dict[str, list[Label]] = {}
    for name in names:
        if _folded(name):
            meanings.setdefault(_folded(name), []).append(name)
    if set(names) == set(_OTHER):
        meanings[f"not {RELEVANT}"] = [IRRELEVANT]
    spellings = sorted(meanings, key=len, reverse=True)
    either = "|".join("(" + r"[ _-]+".join(map(re.escape, s.split())) + ")" for s in spellings)
    plain = re.sub("[\x02\x03]", " ", reply.casefold())
    marked = re.sub(
        rf"(?<![\w-])(?:{either or '(?!)'})(?![\w-])",
        lambda match: f"\x02{(match.lastindex or 0) - 1}\x03",
        plain,
    )
    return marked, [meanings[spelling] for spelling in spellings]
