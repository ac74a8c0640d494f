"""The value of --classes: names, or a file of names and descriptions."""

import csv
import os
import re
import unicodedata
from pathlib import Path

_OTHER_COMMAS = re.compile("[，、،]")


def classes_from(given: str | None) -> list[str] | dict[str, str | None] | None:
    from alkit._io.class_list import SUFFIXES, read_classes

    if given is None:
        return None
    path = Path(given)
    exists = os.path.isfile(os.path.expanduser(given))  # noqa: PTH111, PTH113 (a long list is no path)
    if (path.suffix and exists) or (path.suffix.lower() in SUFFIXES and "," not in given):
        return read_classes(path.expanduser())
    return _names(given)


def _names(listing: str) -> list[str]:
    """Names as the reader spells labels. One that holds a comma goes in double quotes."""
    flat = unicodedata.normalize("NFC", listing).replace("\xa0", " ")
    if not {",", '"'} & set(flat):
        flat = _OTHER_COMMAS.sub(",", flat)
    rows = csv.reader(flat.splitlines(), skipinitialspace=True)
    return [name.strip() for row in rows for name in row if name.strip()]
