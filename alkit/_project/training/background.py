"""Training beside people who label, in a process of its own so that it never slows a key press."""

import json
import logging
import os
import subprocess
import sys
import threading
import warnings
from contextlib import suppress
from pathlib import Path
from typing import Self

from alkit._contracts.errors import AlkitWarning
from alkit._plugins import files

RETRY_SECONDS = 15.0

# Threads that spin while they wait take several times as long if a browser has one core.
_SHARING_CORES = {"OMP_WAIT_POLICY": "PASSIVE"}
_log = logging.getLogger("alkit")


class Background:
    """Runs `watcher` on the project for as long as the `with` block lasts.

    Attributes:
        training: Whether a round is under way.
        error: Why the latest round failed, or None. Labelling goes on with random texts.
    """

    def __init__(self, path: Path) -> None:
        self.training = False
        self.error: str | None = None
        self._path = path
        self._stopping = threading.Event()
        self._starting = threading.Lock()
        self._process: subprocess.Popen[str] | None = None
        self._thread = threading.Thread(target=self._run, name="alkit-background", daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        with self._starting:
            self._stopping.set()
            if self._process is not None:
                self._process.kill()  # A round that is cut short loses nothing.
        self._thread.join()

    def _run(self) -> None:
        while process := self._start():
            with process:
                assert process.stdin and process.stdout  # noqa: PT018
                with suppress(BrokenPipeError):
                    print(json.dumps(files.loaded), file=process.stdin, flush=True)
                for line in process.stdout:
                    self._hear(**json.loads(line))
                with suppress(BrokenPipeError):
                    process.stdin.close()
            if not self._stopping.is_set():
                self._hear(error="the training process died. It may have run out of memory.")
            self._stopping.wait(RETRY_SECONDS)

    def _start(self) -> "subprocess.Popen[str] | None":
        # -P, or a file in the user's folder could hide a library.
        command = [sys.executable, "-P", "-m", f"{__package__}.watcher", str(self._path)]
        with self._starting:
            if self._stopping.is_set():
                return None
            self._process = subprocess.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                text=True,
                # Bars would draw over the prompt.
                env=_SHARING_CORES | dict(os.environ) | {"TQDM_DISABLE": "1"},
                start_new_session=True,  # Ctrl+C is for this process, which then ends that one.
            )
        return self._process

    def _hear(self, training: bool = False, error: str | None = None, warning: str = "") -> None:
        if warning:
            warnings.warn(warning, AlkitWarning, stacklevel=1)
        elif training:
            self.training = True
        else:
            if error is not None and error != self.error:
                cause = " ".join(error.split())
                _log.warning("Training failed, and labelling goes on without it: %r", cause)
            self.training, self.error = False, error
