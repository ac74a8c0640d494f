"""What --out may replace. No command loses a file that holds someone's work."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from alkit._contracts.errors import InputError
from alkit._frontends.cli.console import say

if TYPE_CHECKING:
    from alkit._project import Workspace
    from alkit._project.importing import Comparison


def check_apart(out: Path, source: Path, what: str = "the project itself") -> None:
    if out.exists() and source.exists() and out.samefile(source):
        raise InputError(f"{out} is {what}. Choose another name for --out.")


def check_spent(out: Path, workspace: "Workspace") -> None:
    """A batch may replace only an earlier one, and only once the project has its labels."""
    if _holds_something(out) and not ((found := _compared(out, workspace)) and found.own):
        raise InputError(f"{out} already holds something else. Choose another name for --out.")


@contextmanager
def keeping_work(
    out: Path, workspace: "Workspace | None", own_marks: set[str] | None = None
) -> Iterator[None]:
    """Refuse to replace labels that the project lacks, and keep a copy of a file that is not ours.

    A file with all of `own_marks` among its columns is the same command's earlier output.
    """
    if not _holds_something(out):
        yield
        return
    found = None if workspace is None else _compared(out, workspace)
    if (found and found.own and not found.foreign) or (own_marks and _has_columns(out, own_marks)):
        yield
        return
    stem, dot, ending = out.name.partition(".")
    names = (f"{stem}.original{n if n > 1 else ''}{dot}{ending}" for n in count(1))
    kept = next(path for path in map(out.with_name, names) if not path.exists())
    try:
        shutil.copy2(out, kept)
        yield
    except BaseException:
        kept.unlink(missing_ok=True)  # Writing is all or nothing, so the original is still there.
        raise
    say(f"{out} held something that alkit did not write. It is kept as {kept}.")


def _holds_something(out: Path) -> bool:
    return out.is_file() and out.stat().st_size > 0


def _compared(out: Path, workspace: "Workspace") -> "Comparison | None":
    try:
        found = workspace.compare(workspace.scan(out))
    except InputError:
        return None
    if found.new_labels:
        raise InputError(
            f"{out} holds labels that the project does not have ({found.new_labels:,}). "
            "If people gave them, bring them in with alkit add. If a machine did, add them with "
            "--machine NAME and delete the file. Or choose another name for --out."
        )
    return found


def _has_columns(out: Path, names: set[str]) -> bool:
    from alkit._io import scan

    with suppress(InputError):
        for record in scan(out, "text", labels=False):
            return names <= record.fields.keys()
    return False
