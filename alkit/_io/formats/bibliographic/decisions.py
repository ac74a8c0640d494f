"""A screener's two decisions, and the ways that files spell them."""

import re
from typing import Any

from alkit._contracts.errors import InputError
from alkit._io.columns import fold
from alkit._io.ticks import flag, is_unanswered

RELEVANT, IRRELEVANT = "relevant", "irrelevant"
_SPELLINGS = {
    RELEVANT: "relevant include included inclusion in accept accepted asreview_relevant",
    IRRELEVANT: "irrelevant not_relevant exclude excluded exclusion out reject rejected"
    " asreview_irrelevant no_class_fits",
    None: "_1 _1.0 maybe unsure undecided unseen not_seen asreview_not_seen",
}
# A screener gives the reason for an exclusion. What follows "include" may be a doubt.
_REASONED = re.compile(r"(excluded?)\s*[-–:(,]\s*(?!.*(?:\?|includ))\w", re.IGNORECASE)
_MEANINGS = {word: meaning for meaning, words in _SPELLINGS.items() for word in words.split()}


def decision(label: Any, what: str = "its label") -> str | None:
    """None for a record that is still to be read."""
    if isinstance(label, list) and len(label) < 2:
        label = next(iter(label), None)
    if is_unanswered(label):
        return None
    said = fold(reasoned[1] if (reasoned := _REASONED.match(str(label))) else str(label))
    if said in _MEANINGS:
        return _MEANINGS[said]
    if (ticked := flag(label)) is None or str(label).strip().casefold() == "x":  # It may mean no.
        raise InputError(
            f"{what}, {str(label)[:40]!r}, is no decision. Write relevant or irrelevant, or 1 "
            "or 0. If the column holds something else, give --label none (label= in Python)."
        )
    return RELEVANT if ticked else IRRELEVANT
