"""Reading and writing users' files."""

from alkit._io.reading import read, scan
from alkit._io.records import Record, Records, Scan
from alkit._io.writing import write, write_batch

__all__ = ["Record", "Records", "Scan", "read", "scan", "write", "write_batch"]
