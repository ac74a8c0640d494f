"""Ways in which people label. Each takes an empty project and the pool's texts with their labels.

A text is hard if a small model, trained on other texts, gets it wrong. People who avoid hard texts
thus avoid the model's errors, which is the worst case for an accuracy figure.
"""

from collections.abc import Callable, Container
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import alkit
from alkit._io import Record
from alkit._project import Workspace
from benchmarks.shared.scripted import answer

BATCHES = (60, 70, 70)


@dataclass
class Job:
    project: alkit.Project
    path: Path
    truth: dict[str, Any]
    hard: Container[str]

    def label(self, *sizes: int, skips: Callable[[str], bool] = lambda _: False) -> None:
        for size in sizes or BATCHES:
            answer(self.project, self.truth, size, skips)

    def add(self, size: int = 600) -> list[str]:
        self.project.add(texts := list(self.truth)[:size])
        return texts


def plain(job: Job) -> None:
    job.add()
    job.label()


def most_of_a_small_pool(job: Job) -> None:
    job.add(230)
    job.label()


def easy_texts_by_search(job: Job) -> None:
    for item_id, text in enumerate(job.add(), 1):
        if text not in job.hard and item_id % 2:
            job.project.label(item_id, job.truth[text])
    job.label(100, 100)


def easy_part_of_an_audit_batch(job: Job) -> None:
    job.add()
    job.label(60, 70)
    with Workspace(job.path) as workspace:
        batch = workspace.query(60, None, batch=True, audit_only=True)
    easy = [item for item in batch if item.text not in job.hard]
    job.project.add([Record(item.text, job.truth[item.text], item_id=item.id) for item in easy])


def skipping_hard_texts(job: Job) -> None:
    job.add()
    job.label(skips=lambda text: text in job.hard and len(text) % 2 == 0)


def junk(job: Job) -> None:
    job.truth |= {f"zzq {text[::-1]}": None for text in job.add(540)[:60]}
    job.project.add([text for text, label in job.truth.items() if label is None])
    job.label()


def imported_easy_labels(job: Job) -> None:
    texts = list(job.truth)[:600]
    chosen = {text for text in texts[::2] if text not in job.hard}
    job.project.add([Record(text, job.truth[text] if text in chosen else None) for text in texts])
    job.label(100, 100)


def other_topics(job: Job, *afterwards: int) -> None:
    texts, first = list(job.truth)[:600], sorted(set(job.truth.values()))[::2]
    job.project.add([text for text in texts if job.truth[text] in first])
    job.label(75, 75)
    job.project.add(texts)
    if afterwards:
        job.label(*afterwards)


def fifty_fold(job: Job) -> None:
    job.project.add([text for text in job.truth if text not in job.hard][:40])
    job.label(20, 20)
    job.add(2_000)
    job.label(20, 140)


BEHAVIOURS: dict[str, Callable[[Job], None]] = {
    "Plain labelling": plain,
    "Labelled most of a small pool": most_of_a_small_pool,
    "Labelled easy texts by search first": easy_texts_by_search,
    "Imported someone's labels for easy texts": imported_easy_labels,
    "A tenth of the pool is junk": junk,
    "Skipped half of the hard texts": skipping_hard_texts,
    "Returned only the easy part of an audit batch": easy_part_of_an_audit_batch,
    "Added texts on other topics": other_topics,
    "The same, and labelled 100 more": lambda job: other_topics(job, 100),
    "The pool grew fifty-fold": fifty_fold,
}
