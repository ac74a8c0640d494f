"""The background process. It watches the file, so it also notices what other processes do."""

import gc
import json
import os
import sys
import threading
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from alkit._plugins import files
from alkit._plugins.faults import in_one_line
from alkit._project.labels.classes import task_of
from alkit._project.store import settings, texts
from alkit._project.store.file import Store
from alkit._project.training import cross_validation
from alkit._project.training.background import RETRY_SECONDS
from alkit._project.training.trainer import Trainer

QUEUE_SIZE = 50
LOW_QUEUE = 15
CHANGES_PER_ROUND = 10
QUIET_SECONDS = 3.0  # Fewer changes than a round's get their round after this long a pause.
_POLL_SECONDS, _RANKING_POLL_SECONDS = 0.25, 0.05
_GROWTH_PER_SEARCH = 1.1
_OBJECTS_PER_EARLY_COLLECTION = 100_000


class Watcher:
    """Decides what the trainer does next. `tell` hears when a round starts and ends."""

    def __init__(self, store: Store, tell: Callable[..., None] = lambda **_: None) -> None:
        self._store, self._tell, self._trainer = store, tell, Trainer(store)
        self._wanted = QUEUE_SIZE + 1  # So that the first step is a round.
        self._revision, self._changed_at = -1, 0.0
        self._search: Iterator[None] | None = None
        self._searched_labels = 0
        with store.read() as db:
            self._ranks = task_of(db).sought is not None
        self.pause = _RANKING_POLL_SECONDS if self._ranks else _POLL_SECONDS

    def step(self) -> bool:
        """Do the most urgent piece of work. False if there was none."""
        if self._ranks:
            return self._rank()
        with self._store.read() as db:
            revision, labels = settings.revision(db), texts.count_labeled(db)
            never_filled = settings.get(db, "queue_revision") is None
        if revision != self._revision:
            self._revision, self._changed_at = revision, time.monotonic()
        quiet = time.monotonic() - self._changed_at >= QUIET_SECONDS
        if self._trainer.is_due(self._wanted, 1 if quiet else CHANGES_PER_ROUND):
            self._tell(training=True)
            self._trainer.refill(QUEUE_SIZE, hurry=never_filled)
            if cross_validation.judge_rare_classes(self._store):  # That found the suspects too.
                self._search, self._searched_labels = None, labels
            self._tell(training=False)
            # A queue that is low even now has all that is left of the pool.
            self._wanted = 0 if self._trainer.is_due(LOW_QUEUE, sys.maxsize) else LOW_QUEUE
            if self._search is None and labels > self._searched_labels * _GROWTH_PER_SEARCH:
                self._search, self._searched_labels = cross_validation.run(self._store), labels
            return True
        encoded = self._trainer.encode_ahead()
        if self._search is None:
            return encoded
        search, self._search = self._search, None
        for _ in search:
            self._search = search
            break
        return True

    def _rank(self) -> bool:
        """Each label may change what a screener should read next, so each gets a round."""
        if not self._trainer.is_due(self._wanted):
            return False
        self._tell(training=True)
        self._trainer.refill(QUEUE_SIZE)
        self._tell(training=False)
        self._wanted = 0 if self._trainer.is_due(LOW_QUEUE, sys.maxsize) else LOW_QUEUE
        return True


def main(path: str) -> None:
    """Plugin files come on stdin, and news goes to stdout, a line of JSON each."""
    news = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # What a plugin prints is no news.

    def tell(**said: Any) -> None:
        with suppress(BrokenPipeError):  # The parent was killed, and this process follows.
            print(json.dumps(said), file=news, flush=True)

    def end_with_parent() -> None:
        sys.stdin.read()
        os._exit(0)

    files.load_only(json.loads(sys.stdin.readline() or "{}"))
    threading.Thread(target=end_with_parent, daemon=True).start()
    warnings.showwarning = lambda message, *_, **__: tell(warning=str(message))
    watcher = Watcher(Store(path), tell)
    # The first step imports large libraries. Looking for garbage among them wastes a second.
    usual = gc.get_threshold()
    gc.set_threshold(_OBJECTS_PER_EARLY_COLLECTION)
    while True:
        try:
            time.sleep(0 if watcher.step() else watcher.pause)
        except Exception as error:  # A plugin may raise anything, and people are labelling.
            tell(error=in_one_line(error, files.loaded))
            time.sleep(RETRY_SECONDS)
        gc.set_threshold(*usual)


if __name__ == "__main__":
    main(sys.argv[1])
