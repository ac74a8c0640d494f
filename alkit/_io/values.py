"""Bringing the values of any format down to plain ones."""

import json
import math
from collections.abc import Mapping
from datetime import date, time
from typing import Any


def plain(value: Any) -> Any:
    """The value as JSON can hold it."""
    if value is None or type(value) in (str, int, bool):
        return value
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, bytes):
        return value.decode("utf-8", "replace")
    if hasattr(value, "tolist"):  # NumPy's scalars and arrays.
        return plain(value.tolist())
    return str(value)


def to_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def cell_text(value: Any) -> str:
    """A plain value as the text of one cell."""
    if value is None:
        return ""
    return value if isinstance(value, str) else to_json(value)
