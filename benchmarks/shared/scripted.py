"""Whole projects, labelled by a script that knows a data set's published labels."""

import json
import logging
import random
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import alkit

Truth = Mapping[str, Any]

# Every label waits for the disk, so memory is much quicker where there is a folder for it.
_SCRATCH = "/dev/shm" if Path("/dev/shm").is_dir() else None


@cache
def _distinct(dataset: str) -> list[tuple[str, Any]]:
    rows = alkit.make("dataset", dataset).load().train
    return list({" ".join(row["text"].split()): row["label"] for row in rows}.items())


def shuffled(dataset: str, seed: int) -> list[tuple[str, Any]]:
    """Training rows only, each text once."""
    return random.Random(seed).sample(_distinct(dataset), len(_distinct(dataset)))


@contextmanager
def project_for(seed: int, **choices: Any) -> Iterator[tuple[alkit.Project, Path]]:
    logging.getLogger("alkit").setLevel(logging.ERROR)
    with tempfile.TemporaryDirectory(dir=_SCRATCH) as folder:
        path = Path(folder, "project.alkit")
        with alkit.Project(path, seed=seed, **choices) as project:
            yield project, path


def answer(
    project: alkit.Project, truth: Truth, n: int, skips: Callable[[str], bool] = lambda _: False
) -> None:
    """Deal with the next texts. One whose label is None fits no class."""
    for item in project.query(n):
        if skips(item.text):
            project.skip(item.id)
        elif truth[item.text] is None:
            project.no_class_fits(item.id)
        else:
            project.label(item.id, truth[item.text])


def resumed(path: Path, count: int, run: Callable[[int], dict[str, Any]]) -> list[dict[str, Any]]:
    """The outcomes of seeds 0 to `count` - 1, running those that the file lacks."""
    path.parent.mkdir(exist_ok=True)
    done = [json.loads(line) for line in path.read_text().splitlines()] if path.exists() else []
    for seed in range(len(done), count):
        done.append(run(seed))
        with path.open("a") as file:
            print(json.dumps(done[-1]), file=file)
    return done[:count]
