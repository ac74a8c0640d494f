"""A study in progress: assigning participants, handing out documents, and timing answers."""

import secrets
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from alkit._contracts.errors import InputError
from alkit._learning.seeds import stream
from alkit._study.file import Answered, Joined, Participant, Study


class Sitting:
    """Times come from the server's clock, so that reloading the page does not reset them."""

    def __init__(self, study: Study, clock: Callable[[], float] = time.time) -> None:
        self._study, self._clock = study, clock
        self._lock = threading.Lock()

    def join(self) -> str:
        """Add a participant. Of each two in a row, a random one gets highlights."""
        design, key = self._study.design, secrets.token_urlsafe(12)
        with self._lock:
            number = len(self._study.participants)
            pair = stream(design.seed, "study groups", number // 2).permutation(2)
            order = stream(design.seed, "study order", number).permutation(len(design.documents))
            highlights, now = bool(pair[number % 2]), self._clock()
            self._study.append(
                Joined(participant=key, highlights=highlights, order=order.tolist(), at=now)
            )
        return key

    def turn(self, key: str) -> dict[str, Any]:
        """What the participant should see now. There is no `text` once they have finished."""
        design = self._study.design
        with self._lock:
            participant = self._participant(key)
            position, at = len(participant.answers), participant.next_document
        seen = {"participant": key, "position": position, "documents": len(design.documents)}
        if at is None:
            return seen
        document = design.documents[at]
        highlights = document.highlights if participant.joined.highlights else []
        return seen | {"text": document.text, "highlights": highlights, "classes": design.classes}

    def answer(self, key: str, position: int, label: str) -> None:
        """The first answer stands, so one that is sent twice does no harm."""
        if label not in self._study.design.classes:
            raise InputError(f"{label!r} is not one of the classes. Reload the page.")
        with self._lock:
            participant, now = self._participant(key), self._clock()
            if position != len(participant.answers) or (at := participant.next_document) is None:
                return
            shown = participant.answers[-1].at if participant.answers else participant.joined.at
            seconds = max(0.0, now - shown)
            self._study.append(
                Answered(participant=key, document=at, label=label, seconds=seconds, at=now)
            )

    def _participant(self, key: str) -> Participant:
        if key not in self._study.participants:
            raise InputError("you have not joined this study. Reload the page.")
        return self._study.participants[key]


@contextmanager
def opened(path: Path) -> Iterator[Sitting]:
    """For one server at a time, since two would write over each other."""
    Study.read(path)  # Refuses a wrong path before a lock file is left beside it.
    try:
        lock = FileLock(f"{path.resolve()}.lock").acquire(blocking=False)
    except Timeout:
        raise InputError(f"{path} is being served already. Stop that server first.") from None
    with lock:
        yield Sitting(Study.read(path))
