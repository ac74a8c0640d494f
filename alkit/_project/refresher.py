"""The background thread that keeps a project's queue and figures fresh."""

import logging
import threading
import time
from collections.abc import Iterator
from typing import TYPE_CHECKING, Self

from alkit._contracts.errors import AlkitError
from alkit._project import queue, settings
from alkit._project.store import Store, one

if TYPE_CHECKING:
    from alkit._project.trainer import Trainer

QUEUE_SIZE = 50
LOW_QUEUE = 15
CHANGES_PER_ROUND = 10
QUIET_SECONDS = 3.0  # Fewer changes than a round's get their round after this long a pause.
_POLL_SECONDS = 0.25
_RETRY_SECONDS = 15.0
_EXIT_SECONDS = 10.0
_GROWTH_PER_SEARCH = 1.1

_log = logging.getLogger("alkit")


class Refresher:
    """Watches the file, so that it also notices what other processes do.

    Attributes:
        training: Whether a round is under way.
        error: Why the latest round failed, or None. Labelling goes on with random texts.
    """

    def __init__(self, store: Store) -> None:
        self.training = False
        self.error: str | None = None
        self._store = store
        self._trainer: Trainer | None = None
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, name="alkit-refresher", daemon=True)
        self._pool_is_short = False
        self._revision, self._changed_at = -1, 0.0
        self._search: Iterator[None] | None = None
        self._searched_labels = 0

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stopping.set()
        self._thread.join(_EXIT_SECONDS)  # A round that is cut short loses nothing.

    def step(self) -> bool:
        """Do the most urgent piece of work. False if there was none."""
        # Imported here, on the thread, so that scikit-learn does not delay the first text.
        from alkit._project import suspects
        from alkit._project.trainer import Trainer

        with self._store.read() as db:
            revision, changes = settings.revision(db), queue.changes_since_filled(db)
            low = queue.waiting(db) < LOW_QUEUE and not self._pool_is_short
        if revision != self._revision:
            self._revision, self._changed_at = revision, time.monotonic()
        quiet = time.monotonic() - self._changed_at >= QUIET_SECONDS
        due = changes is None or low or changes >= (1 if quiet else CHANGES_PER_ROUND)
        if due or self._trainer is None:
            self._trainer, self.training = self._trainer or Trainer(self._store), True
            try:
                self._trainer.refill(QUEUE_SIZE, hurry=changes is None)
            finally:
                self.training = False
            with self._store.read() as db:
                self._pool_is_short, self.error = queue.waiting(db) < LOW_QUEUE, None
                labels = one(db, "SELECT count(*) FROM texts WHERE class_id IS NOT NULL")
            if self._search is None and labels > self._searched_labels * _GROWTH_PER_SEARCH:
                self._search, self._searched_labels = suspects.search(self._store), labels
            return True
        encoded = self._trainer.encode_ahead()
        if self._search is None:
            return encoded
        search, self._search = self._search, None
        for _ in search:
            self._search = search
            break
        return True

    def _run(self) -> None:
        pause = 0.0
        while not self._stopping.wait(pause):
            try:
                pause = 0.0 if self.step() else _POLL_SECONDS
            except Exception as error:  # A plugin may raise anything, and people are labelling.
                ours = isinstance(error, AlkitError)
                cause = str(error) if ours else f"{type(error).__name__}: {error}"
                if cause != self.error and not self._stopping.is_set():
                    _log.warning("Training failed, and labelling goes on without it: %r", cause)
                self.error, pause = cause, _RETRY_SECONDS
