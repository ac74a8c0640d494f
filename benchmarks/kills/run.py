"""Kill a labelling process a hundred times, and count the acknowledged labels that are lost.

The child labels as fast as it can and prints each label once `Project.label` has returned. This
tests the death of a process, not of the machine.
"""

import random
import sqlite3
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import alkit
from benchmarks.shared.claim import Claim, parser_for

CLAIM = Claim(__file__)
KILLS = 100
TEXTS = 50_000

CHILD = """
import os, sys, alkit
project = alkit.Project(sys.argv[1])
for item_id in range(int(sys.argv[2]), int(sys.argv[3])):
    project.label(item_id, "ab"[item_id % 2], annotator="script")
    os.write(1, b"%d\\n" % item_id)
"""


def label_until_killed(path: Path, first: int, seconds: float) -> list[int]:
    command = [sys.executable, "-c", CHILD, str(path), str(first), str(TEXTS + 1)]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as child:
        assert child.stdout is not None
        acknowledged = child.stdout.readline()
        time.sleep(seconds)
        child.kill()
        acknowledged += child.stdout.read()
    if child.returncode != -9:
        raise SystemExit("The child ended before it was killed.")
    return [int(line) for line in acknowledged.split()]


def main() -> None:
    parser_for(__doc__).parse_args()
    rng, acknowledged, lost = random.Random(0), [0], set[int]()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "kills.alkit")
        with alkit.Project(path, classes=["a", "b"], model="tfidf") as project:
            project.add([f"text {number}" for number in range(TEXTS)])
        for _ in range(KILLS):
            acknowledged += label_until_killed(path, acknowledged[-1] + 1, rng.uniform(0, 0.05))
            with alkit.Project(path) as project:  # Opening also checks the file's structure.
                labels = project.labels()
            lost |= {i for i in acknowledged[1:] if labels.get(i) != "ab"[i % 2]}
    CLAIM.record(
        kills=KILLS,
        acknowledged=len(acknowledged) - 1,
        lost=len(lost),
        sqlite=sqlite3.sqlite_version,
    )
    sys.exit(bool(lost))


if __name__ == "__main__":
    main()
