"""Five folds of the training labels, which show both the likely errors and the classes learnt.

Audit labels are left out. Correcting only those that the model disputes would flatter it.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from alkit._contracts.capabilities import Array, Label
from alkit._contracts.task import Answer, Task
from alkit._learning.classifier import Classifier
from alkit._project.labels.classes import Classes
from alkit._project.store import settings, texts
from alkit._project.store import suspects as suspects_table
from alkit._project.store.file import Store
from alkit._project.training import pins, rare_classes, suspects
from alkit._project.training.folds import MOST_LABELS, dealt, trained_without


def judge_rare_classes(store: Store) -> bool:
    """Run all folds now, if the advice waits for them. Returns whether it did."""
    with store.read() as db:
        due = rare_classes.are_due(db)
    if due:
        for _ in run(store, fewest_labels=0):
            pass
    return due


def run(store: Store, fewest_labels: int = suspects.FEWEST_LABELS) -> Iterator[None]:
    """Store what the folds show, pausing after each for other work."""
    with store.read() as db:
        classes, model, seed = Classes(db), pins.model_spec(db), settings.get(db, "seed")
        rows = texts.training_rows(db, MOST_LABELS)
    task, answers = classes.task, [classes.name(row.class_id) for row in rows]
    if not task.has_audit or len(rows) < fewest_labels or not task.can_train(answers):
        return
    occurring = set(task.classes_in(answers))
    names = {class_id: name for class_id, name in classes.names.items() if name in occurring}
    marks = task.indicators(answers, list(names.values()))
    probabilities, said, tested = np.zeros(marks.shape), np.zeros(marks.shape), 0
    for out, *predicted in held_out(task, [row.text for row in rows], marks, model, seed):
        probabilities[out], said[out] = predicted
        tested += out.sum()
        yield
    if tested < len(rows):
        return
    class_ids, doubted = list(names), suspects.of(task, probabilities, marks)
    found = [(rows[at].id, rows[at].class_id or 0, class_ids[c], score) for at, c, score in doubted]
    with store.write() as db:
        suspects_table.replace(db, found)
        rare_classes.record(db, model, class_ids, marks == 1, said == 1)


def held_out(
    task: Task, words: Sequence[str], marks: Array, model: str, seed: int
) -> Iterator[tuple[Array, Array, Array]]:
    """Each fold's rows, with the probabilities and the decisions of a model that lacks them.

    `marks` and the decisions are the task's indicators. The classes are numbered, not named.
    """
    numbers: list[Label] = list(range(max(2, marks.shape[1])))
    answers: list[Answer] = [
        task.answer(*([numbers[c] for c in np.flatnonzero(on)] for on in (row == 1, np.isnan(row))))
        for row in marks
    ]
    rarest = ((marks == 1) / (marks == 1).sum(axis=0)).argmax(axis=1)
    fold_of, every, used = dealt(rarest, seed), np.array(words, object), slice(marks.shape[1])
    untrained = Classifier(model=model, seed=seed, classes=numbers, task=task.name)
    for fold, classifier in enumerate(trained_without(untrained, words, answers, fold_of)):
        if classifier is not None:
            probabilities = classifier.predict_proba(every[out := fold_of == fold])
            said = task.indicators(classifier.task_.decide(probabilities, numbers), numbers)
            yield out, probabilities[:, used], said[:, used]
