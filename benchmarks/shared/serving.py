"""Runs alkit's commands as a user would, for the benchmarks of the labelling page."""

import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

ALKIT = Path(sys.executable).with_name("alkit")


def command(*arguments):
    return subprocess.check_output([ALKIT, *map(str, arguments)], text=True)


def model_options(model):
    return [] if model is None else ["--model", model]


@contextmanager
def served(project, port=0):
    """Gives the page's address on loopback, and ends the server with `kill -9`."""
    line = [ALKIT, "serve", project, "--port", str(port)]
    with subprocess.Popen(line, stdout=subprocess.PIPE, text=True) as server:
        try:
            if not (announcement := server.stdout.readline()):
                raise SystemExit("The server did not start.")
            yield announcement.split()[-1]
        finally:
            server.kill()
