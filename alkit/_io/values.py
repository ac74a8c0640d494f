"""Bringing the values of any format down to plain ones."""

import json
import math
from collections.abc import Mapping
from datetime import date, time
from decimal import Decimal
from typing import Any

_PLAIN = frozenset((str, int, bool, type(None)))
_ENCODER = json.JSONEncoder(ensure_ascii=False)  # json.dumps would build one for each row.


def plain(value: Any) -> Any:
    """The value as JSON can hold it."""
    if type(value) in _PLAIN:
        return value
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None
    if isinstance(value, Mapping):
        return {str(k): v if type(v) in _PLAIN else plain(v) for k, v in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if type(value).__name__ in ("NAType", "NaTType"):  # pandas' missing values.
        return None
    if isinstance(value, str):
        return str.__str__(value)
    if isinstance(value, set | frozenset):
        return sorted(map(plain, value), key=str)
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, Decimal):
        return f"{value:f}"  # Its own spelling of zero may be 0E-10.
    if isinstance(value, bytes):
        return value.decode("utf-8", "replace")
    if hasattr(value, "tolist"):  # NumPy's scalars and arrays.
        return plain(value.tolist())
    return str(value)


def to_json(value: Any) -> str:
    return _ENCODER.encode(value)


def cell_text(value: Any) -> str:
    """A plain value as the text of one cell."""
    if isinstance(value, str):
        return value
    if value is None:
        return ""
    is_number = type(value) is int or (type(value) is float and math.isfinite(value))
    return repr(value) if is_number else to_json(value)  # The same digits, several times faster.
