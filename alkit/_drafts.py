"""Drafts: what is built beside its place before it moves in, and is cleared away after a kill.

A writer holds a lock for as long as its draft exists, and the system frees it if the writer dies.
"""

import hashlib
import re
import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

_NAME = re.compile(r"(\.alkit-[0-9a-f]{16})\.(?:tmp|lock)")
_SQLITE_SIDE_FILES = ("-journal", "-wal", "-shm")
# Release 1 took no locks, and some file systems have none.
_SECONDS_TO_WAIT_FOR_UNLOCKED = 3600


@contextmanager
def draft_for(target: Path, *, take_turns: bool = False) -> Iterator[Path]:
    """A free name beside `target`. The file or folder of that name is gone after the block.

    With `take_turns`, writers of the same target wait for each other.
    """
    from filelock import FileLock

    _sweep(target.parent)
    key = bytes(Path(target.name)) if take_turns else secrets.token_bytes()
    draft = target.with_name(f".alkit-{hashlib.sha256(key).hexdigest()[:16]}.tmp")
    lock = draft.with_suffix(".lock")
    with ExitStack() as held:
        with suppress(OSError):  # If the folder is at fault, writing the draft will say so.
            held.enter_context(FileLock(lock))
        try:
            _remove(draft)  # The writer that this one waited for may have been killed.
            yield draft
        finally:
            _remove(draft)
            with suppress(OSError):
                lock.unlink()


def _sweep(folder: Path) -> None:
    from filelock import FileLock

    stems = {match[1] for path in folder.glob(".alkit-*") if (match := _NAME.fullmatch(path.name))}
    for stem in stems:
        draft, lock = folder / f"{stem}.tmp", folder / f"{stem}.lock"
        with suppress(OSError):  # Its writer is running, or it is another user's.
            if lock.exists():
                with FileLock(lock, blocking=False):
                    _remove(draft)
                    lock.unlink()
            elif time.time() - draft.stat().st_mtime > _SECONDS_TO_WAIT_FOR_UNLOCKED:
                _remove(draft)


def _remove(draft: Path) -> None:
    shutil.rmtree(draft, ignore_errors=True)
    for suffix in (*_SQLITE_SIDE_FILES, ""):
        with suppress(OSError):
            Path(f"{draft}{suffix}").unlink()
