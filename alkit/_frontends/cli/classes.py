"""The value of --classes: names, or a file of names and descriptions."""

import csv
import os
import unicodedata
from pathlib import Path


def classes_from(given: str | None) -> list[str] | dict[str, str | None] | None:
    from alkit._io.class_list import SUFFIXES, read_classes

    if given is None:
        return None
    path = Path(given)
    if path.suffix.lower() in SUFFIXES and ("," not in given or os.path.isfile(path)):  # noqa: PTH113 (a long list is no path)
        return read_classes(path.expanduser())
    return _names(given)


def _names(listing: str) -> list[str]:
    """Names as the reader spells labels. One that holds a comma goes in double quotes."""
    flat = unicodedata.normalize("NFC", listing).replace("\xa0", " ")
    rows = csv.reader(flat.splitlines(), skipinitialspace=True)
    return [name.strip() for row in rows for name in row if name.strip()]
