"""Asking a labeler about the texts that it has not been asked about."""

import threading
from collections import Counter
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from alkit._contracts.errors import InputError, PluginError
from alkit._contracts.inputs import is_whole
from alkit._contracts.kinds import Labeler
from alkit._contracts.progress import progress
from alkit._learning import labelers
from alkit._plugins.registry import resolve
from alkit._project.labels.classes import Classes
from alkit._project.machine.origins import check_same, name_of, origin_of
from alkit._project.machine.stored import checked_name, code_of
from alkit._project.serving import audit
from alkit._project.store import items, settings
from alkit._project.store import labelers as labelers_table
from alkit._project.store import machine_labels as table
from alkit._project.store.file import Db, Store

FIRST = 200  # Texts of the audit's reserve, and again of those that people have labelled.
MOST_IN_VAIN = 100
_FAILED = "prelabel_failed"


class Prelabeling:
    """One run. Each call's answers are on disk before that thread makes its next."""

    def __init__(
        self, store: Store, given: str | Labeler, n: int | None, name: str | None, *, retry: bool
    ) -> None:
        if not (n is None or (is_whole(n) and n >= 1)):
            raise InputError(f"n must be a whole number from 1, not {n!r}.")
        self._store, self._labeler = store, resolve("labeler", given)
        self._name = checked_name(name_of(self._labeler, given) if name is None else name)
        self._size = labelers.count_option(self._labeler, "batch_size", labelers.BATCH_SIZE)
        self._parallel = labelers.count_option(self._labeler, "parallel", 1)
        with store.read() as db:
            classes = Classes(db)
            described = classes.descriptions()
            earlier = labelers_table.named(db, self._name)
            settled = _settled(db, classes, earlier.id, retry) if earlier else set()
            tries = table.tries_in_vain(db, earlier.id) if earlier and retry else {}
            waiting = _waiting(db, settled, tries)
        if len(classes.names) < 2:
            raise InputError(
                "a labeler needs two classes or more to choose from. "
                "Give them with alkit set PROJECT --classes (classes= in Python)."
            )
        self._task, self._ids = classes.task, {name: i for i, name in classes.names.items()}
        self._classes = {name: described.get(name) for name in self._ids}
        self._origin = origin_of(self._labeler, self._classes)
        check_same(earlier, self._origin, self._task)
        # Those that have had more tries than the first are not left over: they have had their turn.
        self._waiting = sum(tries.get(i, 1) <= tries.get(waiting[0], 1) for i in waiting)
        self._wanted = waiting[:n]
        self._lock, self._stop, self._next = threading.Lock(), threading.Event(), 0
        self._asked, self._labeled, self._tokens = 0, 0, 0
        self._strays: list[Any] = []
        self._tokens_before, self._reasons_before = self._running_counts()

    def run(self) -> None:
        with progress("Prelabelling", len(self._wanted)) as bar:
            if self._parallel == 1:
                return self._work(bar)
            with ThreadPoolExecutor(self._parallel) as pool:
                try:
                    for worker in [pool.submit(self._work, bar) for _ in range(self._parallel)]:
                        worker.result()
                finally:  # Calls that are under way are paid for, so they end and are saved.
                    self._stop.set()

    def report(self) -> dict[str, Any]:
        """Of what was saved, also after an error."""
        reasons = self._running_counts()[1] - self._reasons_before
        if self._strays:
            reasons[f"not a class, such as {labelers.quoted(self._strays[0])}"] = len(self._strays)
        reasons["no reason given"] = self._asked - self._labeled - reasons.total()
        return {
            "labeler": self._name,
            "asked": self._asked,
            "labeled": self._labeled,
            "no_label": dict((+reasons).most_common()),
            "tokens": self._tokens,
            "left": max(0, self._waiting - self._asked),
        }

    def _work(self, bar: Any) -> None:
        try:
            while not self._stop.is_set() and (batch := self._take()):
                with self._store.read() as db:
                    words = items.words(db, batch)
                self._save(batch, self._ask(batch, words))
                bar.set_postfix_str(f"{self._tokens:,} tokens" * bool(self._tokens), refresh=False)
                bar.update(len(batch))
                self._check_not_in_vain()
        finally:
            self._stop.set()

    def _ask(self, batch: list[int], words: list[str]) -> labelers.Said:
        try:
            return labelers.ask(self._labeler, words, self._classes, self._task)
        except Exception:  # One text that always fails must not hold up the rest, run after run.
            with self._store.write() as db:
                earlier = [i for i in settings.get(db, _FAILED, []) if i not in batch]
                settings.put(db, _FAILED, [*earlier, *batch])
            raise

    def _check_not_in_vain(self) -> None:
        """Replies may cost money. Rules that are silent on most texts give no reason, and go on."""
        with self._lock:
            reasons = self._running_counts()[1] - self._reasons_before
            ends_early = not self._labeled and self._next < len(self._wanted)
        if ends_early and reasons.total() >= MOST_IN_VAIN:
            raise PluginError(
                f"stopped, because none of {reasons.total():,} replies gave a label (mostly: "
                f"{reasons.most_common(1)[0][0]}). Raise max_tokens and add --retry, or change "
                "the prompt and give a new --name (retry=True and name= in Python)."
            )

    def _take(self) -> list[int]:
        with self._lock:
            self._next += self._size
            return self._wanted[self._next - self._size : self._next]

    def _save(self, batch: list[int], said: labelers.Said) -> None:
        class_ids = [
            None if answer is None else [self._ids[name] for name in self._task.present_in(answer)]
            for answer in said.answers
        ]
        with self._lock:
            tokens = self._running_counts()[0] - self._tokens_before
            with self._store.write() as db:
                classes, offered = Classes(db), self._ids.values()
                codes = [
                    ids if ids is None else code_of(classes, ids, offered) for ids in class_ids
                ]
                # Another run may have begun under this name.
                check_same(labelers_table.named(db, self._name), self._origin, self._task)
                answers = zip(batch, codes, strict=True)
                table.put(db, self._name, self._origin, answers, tokens - self._tokens)
            self._asked, self._tokens = self._asked + len(batch), tokens
            self._labeled += len(batch) - class_ids.count(None)
            self._strays += said.strays

    def _running_counts(self) -> tuple[int, Counter[str]]:
        tokens, reasons = (getattr(self._labeler, name, None) for name in ("tokens", "no_label"))
        counted = Counter(dict(reasons) if isinstance(reasons, Mapping) else {})
        return int(tokens) if is_whole(tokens) else 0, counted


def _settled(db: Db, classes: Classes, labeler: int, retry: bool) -> set[int]:
    """The texts not to ask about again. An answer that lacks a later class is not among them."""
    return {
        text_id
        for text_id, code in table.said(db, labeler)
        if not (classes.task.unknown_in(classes.name(code)) if code else retry)
    }


def _waiting(db: Db, settled: set[int], tries: Mapping[int, int]) -> list[int]:
    """First what measures the labeler, then what shows its errors, then what it can teach.

    Texts on which a labeler has failed come after those, and last those with the most `tries`.
    """
    pool, reserved = table.pool_by_key(db), audit.reserve_size(db)
    counted = [i for i, role, _ in pool if role in audit.HELD_OUT]
    next_in_audit = [i for i, _, _ in pool[: min(reserved, FIRST)]]
    taught = [i for i, role, label in pool if role == "picked" and label][:FIRST]
    unlabeled = [i for i, _, label in pool[reserved:] if label is None]
    ordered = dict.fromkeys([*counted, *next_in_audit, *taught, *unlabeled, *(t[0] for t in pool)])
    failed = dict.fromkeys(i for i in settings.get(db, _FAILED, []) if i in ordered)
    waiting = [i for i in [*(i for i in ordered if i not in failed), *failed] if i not in settled]
    return sorted(waiting, key=lambda i: tries.get(i, 1))
