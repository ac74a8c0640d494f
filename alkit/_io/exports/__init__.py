"""Other programs' tables, known by their columns whether they come as a file or as a frame."""

from collections.abc import Callable

from alkit._io.columns import REVISION
from alkit._io.exports import jira, surveys, twitter
from alkit._io.formats.bibliographic import tables as bibliographic
from alkit._io.table import Table, Wanted
from alkit._io.tools import argilla, doccano, label_studio_flat

# Each gives None for another program's table.
EXPORTS: tuple[Callable[[Table, Wanted], Table | None], ...] = (
    label_studio_flat.read,
    doccano.read,
    argilla.read,
    surveys.qualtrics,
    surveys.survey_monkey,
    jira.read,
    twitter.read,
    bibliographic.read,
)


def recognize(table: Table, wanted: Wanted) -> Table:
    if REVISION in table.columns:  # Our export still has the columns that its rows came with.
        return table
    return next(filter(None, (read(table, wanted) for read in EXPORTS)), table)
