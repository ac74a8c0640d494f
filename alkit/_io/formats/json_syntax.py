"""JSON as people save it: with NaN, spare commas, raw tabs and halves of emoji."""

import json
import re
from collections.abc import Iterator
from itertools import accumulate
from typing import IO, Any

from alkit._contracts.errors import InputError
from alkit._io.limits import MAX_JSON_DEPTH, MAX_ROW_CHARS, too_long
from alkit._io.source import CHUNK
from alkit._io.values import plain, to_json

# The last string may be cut short.
_STRING = re.compile(r'("[^"\\]*+(?:\\.?[^"\\]*+)*+"?)', re.DOTALL)
_HALF_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")
_HALF = re.compile("[\ud800-\udfff]")
_LONG_NUMBER = re.compile(r"\d{4301}|[eE][-+]?\d{18}")
_SPARE_COMMA = re.compile(r",(?=\s*[\]}])")
_REPAIRS = {"NaN|-?Infinity": "null", r"\ufeff|,(?=\s*[,\]}])": "", r"}(?=\s*{)": "},"}
_DECODER = json.JSONDecoder(
    strict=False, parse_constant=lambda _: None, parse_float=lambda text: plain(float(text))
)


class CutShort(InputError):
    """The text ends in the middle of a value."""


def decode(text: str, place: str) -> tuple[Any, int]:
    """The value that the text begins with, and where it ends."""
    if text.count("[") + text.count("{") > MAX_JSON_DEPTH:
        _depth_after(_STRING.sub("", text), 0, place)
    try:
        try:
            value, end = _DECODER.raw_decode(text)
        except json.JSONDecodeError:
            value, end = _DECODER.raw_decode(without_spare_commas(text))
    except json.JSONDecodeError as error:
        near = text[max(0, error.pos - 20) : error.pos + 20]
        cause = error.msg.removesuffix(" at").removesuffix(" starting")
        kind = CutShort if cause == "Unterminated string" or error.pos >= len(text) else InputError
        raise kind(f"the JSON on {place} is not valid, near {near!r}. {cause}.") from None
    except ValueError:
        raise InputError(f"{place} has too long a number. Quote it.") from None
    if _HALF_ESCAPE.search(text):
        # Half an emoji, left where a text was cut, can be neither stored nor printed.
        value = json.loads(_HALF.sub("\ufffd", to_json(value)))
    return value, end


def without_spare_commas(text: str) -> str:
    """With a space for each, so that a place in it is the same place in the text."""
    parts = _STRING.split(text)
    parts[::2] = [_SPARE_COMMA.sub(" ", syntax) for syntax in parts[::2]]
    return "".join(parts)


def as_strict_array(file: IO[str], is_array: bool) -> Iterator[str]:
    """The file in pieces, as one array that keeps to the standard, for ijson reads nothing else.

    ijson also crashes on a very long number, and its memory grows with the square of the depth.
    """
    rest, end = ("", "") if is_array else ("[", "]")
    depth, place = -1, "a row"
    while True:
        more = file.read(max(CHUNK, len(rest)))
        parts = _STRING.split(rest + (more or end))
        if more:  # The last string, and what follows it, may go on.
            parts, rest = parts[:-2] or [""], "".join(parts[-2:])
            if len(rest) > MAX_ROW_CHARS:
                raise too_long("a value", MAX_ROW_CHARS)
        syntax, strings = '"'.join(parts[::2]), "".join(parts[1::2])
        depth = _depth_after(syntax, depth, place)
        if _LONG_NUMBER.search(syntax):
            raise InputError(f"{place} has too long a number. Quote it.")
        for lax, strict in _REPAIRS.items():
            syntax = re.sub(lax, strict, syntax)
        parts[::2] = syntax.split('"')
        if _is_lax(strings):
            parts[1::2] = [to_json(decode(s, place)[0]) if _is_lax(s) else s for s in parts[1::2]]
        yield "".join(parts)
        if not more:
            return


def _is_lax(string: str) -> bool:
    return not string.isprintable() or bool(_HALF_ESCAPE.search(string))


def _depth_after(syntax: str, depth: int, place: str) -> int:
    steps = (1 if bracket in "[{" else -1 for bracket in re.findall(r"[\[\]{}]", syntax))
    depths = list(accumulate(steps, initial=depth))
    if max(depths) > MAX_JSON_DEPTH:
        raise InputError(
            f"{place} is nested over the limit of {MAX_JSON_DEPTH} levels. Flatten it."
        )
    return depths[-1]
