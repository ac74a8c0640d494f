"""A project's class shares. This trains five models and reads much of the pool, unlike `status`."""

from typing import Any

import numpy as np

from alkit._contracts.capabilities import Array
from alkit._contracts.progress import progress
from alkit._learning.classifier import Classifier
from alkit._learning.seeds import stream
from alkit._learning.training import UNLABELED_SAMPLE
from alkit._project import findings
from alkit._project.labels.classes import Classes
from alkit._project.labels.marks import marks_of
from alkit._project.store import copies, items, settings, texts
from alkit._project.store.file import Db, Store
from alkit._project.training import pins, shares
from alkit._project.training.folds import FOLDS, MOST_LABELS, trained_without

Figures = dict[str, Any]

# With so many for each audit text, predicting the rest of a large pool would narrow little.
_PREDICTED_PER_AUDIT_TEXT, _FEWEST_PREDICTED, _MOST_PREDICTED = 50, 2_000, 20_000
_MOST_LEFT_OPEN = 0.02
_MUCH_COPIED_SHOWN, _EXAMPLE_CHARS = 20, 200


def class_shares(store: Store) -> Figures:
    pins.record(store)
    with store.read() as db:
        classes, audit_size = Classes(db), min(texts.count_in(db, "audit"), _MOST_PREDICTED)
        table = np.fromiter(copies.of_every_text(db), (np.int64, 4)).reshape(-1, 4)
        text_ids, item_ids, label_ids, counts = table.T
        distinct, kinds = np.unique(label_ids, return_inverse=True)
        marks = marks_of(classes, [None if i == copies.UNLABELED else i for i in distinct.tolist()])
        if classes.task.several:  # The empty list fits no class, unless one is unknown.
            marks[:, -1] = np.where((marks[:, :-1] == 1).any(axis=1), 0, 1 - marks[:, :-1].sum(1))
        pool = shares.pool_of(counts, kinds, marks, audit_size)
        is_open = np.isnan(marks.sum(axis=1))[kinds]
        over = np.flatnonzero(is_open & (counts > pool.cap))
        over = over[np.argsort(-counts[over], kind="stable")][:_MUCH_COPIED_SHOWN]
        much_copied = [
            {"id": int(item_ids[at]), "text": text[:_EXAMPLE_CHARS], "copies": int(counts[at])}
            for at, text in zip(over, items.words(db, text_ids[over].tolist()), strict=True)
        ]
        audited = marks[kinds[:audit_size]]
        answered = int((label_ids[:audit_size] != copies.UNLABELED).sum())
        wanted = answered and is_open.any()
        lesson = _Lesson(db, classes, text_ids, audit_size) if wanted else None
    predicted = lesson.predicted() if lesson else np.zeros_like(audited)
    estimate, low, high = shares.shares(pool, predicted, audited if lesson else audited[:0])
    # With one class a text, the estimates then add up to the whole.
    rest = (estimate - pool.counted) / np.maximum(pool.open, 1)
    rest = classes.task.normalize(rest[None] + 1e-12)[0]
    estimate = (pool.counted + rest * pool.open).clip(low, high)

    total, unknown = max(1, int(counts.sum())), np.isnan(audited).sum(axis=0)
    # People leave the hard texts unanswered, so an estimate from the others would mislead.
    sound = (unknown <= (audit_size - unknown) / 10) & (pool.open_over <= _MOST_LEFT_OPEN * total)
    *by_class, no_class = (
        {
            "estimate": estimate[at].item() / total if estimated else None,
            "low": low[at].item() / total,
            "high": high[at].item() / total,
        }
        for at, estimated in enumerate((sound & bool(lesson)) | (pool.open == 0))
    )
    names = classes.names.values()
    figures = {
        "items": int(counts.sum()),
        "labeled_items": int(counts[~is_open].sum()),
        "audit_size": answered,
        "unanswered": int(is_open[:audit_size].sum()),
        "classes": [{"name": name} | share for name, share in zip(names, by_class, strict=True)],
        "no_class": no_class if pool.counted[-1] else None,
        "much_copied": much_copied,
    }
    return figures | {"in_words": findings.shares_in_words(figures)}


class _Lesson:
    """All that the models need, read at once so that no transaction is open while they work.

    Each text is predicted by a model that never saw its label. Otherwise the labelled texts would
    have no errors, and the audit's errors would not be those of the pool.
    """

    def __init__(self, db: Db, classes: Classes, text_ids: Array, audit_size: int) -> None:
        size = np.clip(_PREDICTED_PER_AUDIT_TEXT * audit_size, _FEWEST_PREDICTED, _MOST_PREDICTED)
        self._words = items.words(db, text_ids[:size].tolist())
        rows, seed = texts.training_rows(db, MOST_LABELS), settings.get(db, "seed")
        fold_of = np.zeros(text_ids.max() + 1, int)
        fold_of[text_ids] = np.arange(len(text_ids)) % FOLDS
        self._labeled = [row.text for row in rows]
        self._answers = [classes.name(row.class_id) for row in rows]
        self._fold_of = fold_of[[row.id for row in rows]]
        unlabeled = stream(seed, "counting").permutation(text_ids)[:UNLABELED_SAMPLE]
        self._unlabeled = items.words(db, unlabeled.tolist())
        names, described = list(classes.names.values()), classes.descriptions()
        self._names = names
        self._untrained = Classifier(
            model=pins.model_spec(db),
            seed=seed,
            classes={name: described.get(name) for name in names} if len(names) > 1 else None,
            task=classes.task.name,
        )

    def predicted(self) -> Array:
        """Halfway between the probability and the decision, which suits sure and unsure models."""
        predicted = np.zeros((len(self._words), len(self._names) + 1))
        models = trained_without(
            self._untrained, self._labeled, self._answers, self._fold_of, self._unlabeled
        )
        with progress("Counting", len(self._words)) as bar:
            for fold, model in enumerate(models):
                words = self._words[fold::FOLDS]
                if model is not None:
                    chances = model.predict_proba(words)
                    said = model.task_.indicators(
                        model.task_.decide(chances, self._names), self._names
                    )
                    predicted[fold::FOLDS, :-1] = (chances + said) / 2
                    if model.task_.several:
                        none = (1 - chances).prod(axis=1) + (1 - said).prod(axis=1)
                        predicted[fold::FOLDS, -1] = none / 2
                bar.update(len(words))
        return predicted
