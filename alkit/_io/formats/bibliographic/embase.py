"""Embase's CSV with a row for each field. With a column for each, it is an ordinary table."""

import csv
import re
from collections.abc import Iterator

from alkit._contracts.errors import InputError
from alkit._io.formats.bibliographic import tagged
from alkit._io.formats.bibliographic.citation import cited
from alkit._io.source import Source
from alkit._io.table import Row, Table, Values, Wanted

FORMAT = "Embase records"
_START = re.compile(
    r'^[" ]*(?i:title)[" ]*([,;\t]).*\n+(?:.*\n+)?'
    r'[" ]*(?:AUTHOR\sNAMES|ORIGINAL\sTITLE|SOURCE)[" ]*\1',
    re.MULTILINE,
)


def read(source: Source, _: Wanted) -> Table | None:
    if not (start := _START.search(tagged.opening(source))):
        return None

    def rows() -> Iterator[Row]:
        place, record = "", Values()
        reader = csv.reader((line for _, line in source.lines()), delimiter=start[1], strict=True)
        try:
            for name, *cells in filter(None, reader):
                values = [cell.strip() for cell in cells if cell.strip()]
                if (name := name.strip()).upper() == "TITLE":
                    yield from [(place, record)] if place else []
                    place, record = f"line {reader.line_num}", {}
                if values:
                    record[name] = values if len(values) > 1 else values[0]
        except csv.Error as error:
            raise InputError(
                f"line {reader.line_num} is not CSV ({error}). Export it again."
            ) from None
        yield place, record

    return cited(Table.of(FORMAT, rows, sparse=True), FORMAT)
