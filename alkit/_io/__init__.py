"""Reading and writing users' files."""

from alkit._io.reading import read, scan
from alkit._io.records import Columns, Record, Records, Scan
from alkit._io.writing import needs_columns, write, write_batch

__all__ = [
    "Columns",
    "Record",
    "Records",
    "Scan",
    "needs_columns",
    "read",
    "scan",
    "write",
    "write_batch",
]
