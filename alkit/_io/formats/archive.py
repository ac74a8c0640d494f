"""ZIP archives: of documents, of one table, or from doccano."""

from collections.abc import Callable

from alkit._contracts.errors import InputError
from alkit._io.formats import documents
from alkit._io.formats.foreign import SAVE_AS, refuse_files
from alkit._io.source import Source
from alkit._io.table import Table, Wanted
from alkit._io.tools import doccano


def read(
    source: Source, wanted: Wanted, read_member: Callable[[Source, Wanted], Table]
) -> Table | None:
    if not source.is_zip:
        return None
    if "[Content_Types].xml" in source.members or "mimetype" in source.members:
        raise InputError(f"it is an office document, but not an xlsx workbook. {SAVE_AS}")
    refuse_files(source.members)
    names = sorted(name for name in source.members if not documents.is_clutter(name))
    if not names:
        raise InputError("it is empty.")
    if len(names) > 1 and sum(map(documents.is_document, names)) > len(names) / 2:
        return documents.read_archive(source, names)
    members = [source.member(name) for name in names]
    # doccano writes a file for every user, even one who has nothing to export.
    members = [member for member in members if member.head.strip(b"[] \r\n")] or members[:1]
    if len(members) == 1 or all(m.suffix in (".jsonl", ".json", ".csv") for m in members):
        if any(member.is_zip for member in members):
            raise InputError("it is an archive inside another. Unpack it first.")
        tables = {member.name: read_member(member, wanted) for member in members}
        if all(map(doccano.wrote, tables.values())):
            return doccano.join(tables)
        if len(members) == 1:
            return tables[members[0].name]
    raise InputError(
        f"it holds several files ({', '.join(names[:5])}). Unpack it and name the ones to read."
    )
