import textwrap
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from alkit_plugins._text.sentences import MAX_CHARACTERS, sentences, single_spaced, split

PROSE = [
    "The parcel left the depot on Monday and should have reached Dr. Rao by the next morning.",
    "Nobody in the office had seen it.",
    "We asked the driver to look through the whole van again before he went home.",
]


def cut(text):
    return [text[start:end] for start, end in split(text)]


@pytest.mark.parametrize(
    "parts",
    [
        ["Loved it 😀👨‍👩‍👧.", "Would go again!", "Five 🌟"],
        ["मुझे दूध चाहिए।", "जल्दी भेजो।", "धन्यवाद"],
        ["这是一个句子。", "这是另一个。"],
    ],
)
@pytest.mark.parametrize("gap", [" ", "\r\n", "\r\n\r\n", " \n \n\t"])
def test_offsets_point_into_the_original_text(parts, gap):
    assert cut(gap + gap.join(parts) + gap) == parts


@pytest.mark.parametrize("width", [30, 40, 56, 72])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_hard_wrapped_lines_are_joined(width, newline):
    assert sentences(newline.join(textwrap.wrap(" ".join(PROSE), width))) == PROSE


@pytest.mark.parametrize(
    "lines",
    [
        ["two teens go to a party .", "what's the deal ?", "watch it and find out . . .", "bad ."],
        ["great phone", "battery is bad", "would buy again"],
        [line.rstrip(".") for line in PROSE],
        ["A headline", *PROSE[:1]],
    ],
)
def test_one_sentence_a_line_stays_so(lines):
    assert cut("\n".join(lines)) == lines


@pytest.mark.parametrize("text", [" ".join(["word"] * 5000), "字" * 5000])
def test_a_long_text_with_no_full_stop_is_cut_into_even_pieces(text):
    pieces = cut(text)
    assert all(MAX_CHARACTERS / 2 < len(piece) <= MAX_CHARACTERS for piece in pieces)
    assert (" " if " " in text else "").join(pieces) == text


@given(st.text(st.sampled_from(list('aB1 .?"()\n\r\t।😀\u0301\0\x85\u2028\ud800')), max_size=80))
def test_spans_are_ordered_trimmed_and_miss_no_character(text):
    spans, pieces = split(text), cut(text)
    assert all(a[1] <= b[0] for a, b in pairwise(spans))
    assert all(piece and piece == piece.strip() for piece in pieces)
    assert "".join("".join(pieces).split()) == "".join(text.split())


@given(st.text(" \t\n\x1c\x85\xa0\u2003\u200b\u3000aé", max_size=6))
def test_every_kind_of_space_becomes_one_plain_space(text):
    assert single_spaced(text) == " ".join(text.split())
