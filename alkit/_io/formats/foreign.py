"""Files that are refused by name, since as lines of text they would give nonsense."""

from alkit._contracts.errors import InputError
from alkit._io.source import Source
from alkit._io.table import Wanted

SAVE_AS = "Save the texts as CSV, xlsx, JSON, JSONL or Parquet."
_STARTS = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected Office file",
    b"%pdf-": "a PDF",
    b"sqlite format 3": "a database or a project",
    b"{\\rtf": "rich text",
    b"<?xml": "XML",
    b"<!doctype html": "a web page",
    b"<html": "a web page",
    b"\xfd7zxz": "packed with xz",
    b"bzh91ay": "packed with bzip2",
}


def refuse(source: Source, _: Wanted) -> None:
    for start, kind in _STARTS.items():
        if source.head.lstrip().lower().startswith(start):
            raise InputError(f"it is {kind}. {SAVE_AS}")
    if source.head[257:263] in (b"ustar\0", b"ustar "):
        raise InputError("it is a tar archive. Unpack it first.")
    if source.opening.startswith("```") and source.suffix not in (".txt", ".md"):
        raise InputError("it begins with a code fence. Remove the lines of ``` around the data.")
