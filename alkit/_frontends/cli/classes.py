"""The value of --classes: names, or a file of names and descriptions."""

import csv
import os
import re
import unicodedata
import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from alkit._contracts.errors import AlkitWarning

SHOWN = 20
_OTHER_COMMAS = re.compile("[，、،]")
_DESCRIBED = re.compile(r"\S\s*(?::\s|：|[:=]\S*\s|\s[-–—](?:\s+\S+){3})")


def classes_from(given: str | None) -> list[str] | dict[str, str | None] | None:
    from alkit._io.class_list import SUFFIXES, read_classes

    if given is None:
        return None
    path = Path(given)
    exists = os.path.isfile(os.path.expanduser(given))  # noqa: PTH111, PTH113 (a long list is no path)
    if (path.suffix and exists) or (path.suffix.lower() in SUFFIXES and "," not in given):
        return read_classes(path.expanduser())
    names = _names(given)
    if described := next(filter(_DESCRIBED.search, names), None):
        warnings.warn(
            f'all of "{described[:80]}" is taken as a class\'s name. To describe classes, write '
            '"name: description" on each line of a file, and give --classes FILE.txt.',
            AlkitWarning,
            stacklevel=1,
        )
    return names


def listed(names: Sequence[Any]) -> str:
    more = f" and {len(names) - SHOWN:,} more" if len(names) > SHOWN else ""
    return ", ".join(map(str, names[:SHOWN])) + more


def mistyped(new: Sequence[Any], earlier: Sequence[Any]) -> Iterator[str]:
    """Lines about new classes that look like earlier ones, or like each other."""
    from alkit._project.labels.classes import slips, twins

    if alike := dict(twins(new)) | dict(slips(new[:SHOWN], earlier)):
        pairs = [f'"{name}" like "{meant}"' for name, meant in alike.items()]
        yield f"New classes that look mistyped: {listed(pairs)}"


def news_of(classes: Sequence[Any], earlier: Sequence[Any]) -> Iterator[str]:
    """Lines about the classes that --classes has added."""
    if new := classes[len(earlier) :]:
        yield f"New classes: {listed(new)}"
        yield from mistyped(new, earlier)
        yield "To rename one, or to merge it away into another, run alkit serve and open Progress."


def _names(listing: str) -> list[str]:
    """Names as the reader spells labels. One that holds a comma goes in double quotes."""
    flat = unicodedata.normalize("NFC", listing).replace("\xa0", " ")
    if not {",", '"'} & set(flat):
        flat = _OTHER_COMMAS.sub(",", flat)
    rows = csv.reader(flat.splitlines(), skipinitialspace=True)
    return [name.strip() for row in rows for name in row if name.strip()]
