"""How often do the 95% intervals of `alkit shares` hold each class's true share of the items?

"projects" runs whole projects with `tfidf` and `margin`. "reference" draws audits from a pool that
`fusion` has predicted, and also needs `pip install ppi-python`. Both use training rows only.
"""

import random
from argparse import Namespace
from collections import Counter
from functools import cache, partial
from typing import Any

import numpy as np

import alkit
from alkit._contracts.estimates import wilson
from alkit._project.training import shares
from benchmarks.accuracy.behaviours import BEHAVIOURS, Job
from benchmarks.accuracy.run import DATASETS, hard_texts
from benchmarks.shared import datasets
from benchmarks.shared.claim import Claim, parser_for, table
from benchmarks.shared.scripted import project_for, resumed, shuffled

CLAIM = Claim(__file__)
RUNS, AUDITS, POOL, LABELS, RARE = 30, 40, 2_000, 300, 0.05
MOST_COPIED = 20
METHODS = (
    "alkit",
    "ppi-python",
    "the audit alone",
    f"alkit, the {MOST_COPIED} most copied labelled",
)


def copied_hard_texts(job: Job) -> None:
    texts, rng = list(job.truth)[:600], random.Random(0)
    [(first, _)] = Counter(job.truth.values()).most_common(1)
    hard = [text for text in texts if text in job.hard and job.truth[text] == first]
    more = [text for text in hard for _ in range(min(200, int(rng.paretovariate(0.8))))]
    job.project.add(texts + more)
    job.label()


def a_class_by_search(job: Job) -> None:
    wanted = sorted(set(job.truth.values()))[1]
    for item_id, text in enumerate(job.add(), 1):
        if job.truth[text] == wanted:
            job.project.label(item_id, wanted)
    job.label(100, 100)


PEOPLE = BEHAVIOURS | {
    "Searched out and labelled all of one class": a_class_by_search,
    "Hard texts of one class have up to 200 copies": copied_hard_texts,
}


def project(behaviour: str, seed: int) -> dict[str, Any]:
    dataset = DATASETS[seed % len(DATASETS)]
    hard, used = hard_texts(dataset)
    seed += 10_000 * list(PEOPLE).index(behaviour)
    truth = dict(row for row in shuffled(dataset, seed) if row[0] not in used)
    choices = {"classes": sorted(set(truth.values())), "strategy": "margin"}
    with project_for(seed, model="tfidf", **choices) as (opened, path):
        PEOPLE[behaviour](job := Job(opened, path, truth, hard))
        counts = Counter(job.truth[row["text"]] for row in opened.records())
        found = opened.shares()["classes"]
    ends = ([row[end] for row in found] for end in ("low", "high"))
    return judged(np.array([counts[row["name"]] for row in found]) / counts.total(), *ends)


def judged(true: Any, low: Any, high: Any) -> dict[str, float]:
    covered, rare = (np.array(low) - 1e-9 <= true) & (true <= np.array(high) + 1e-9), true < RARE
    widths = np.clip(high, 0, 1) - np.clip(low, 0, 1)
    parts = {"common": ~rare, "rare": rare}
    values = {"count": np.ones(len(true)), "covered": covered, "width": widths}
    return {f"{p} {v}": float(values[v][parts[p]].sum()) for p in parts for v in values}


def against_reference(dataset: str, size: int, *, copied: bool) -> dict[str, list[Any]]:
    from ppi_py import ppi_mean_ci

    truth, predicted = predictions(dataset)
    rng, found = np.random.default_rng(size), {method: [] for method in METHODS}
    for _ in range(AUDITS):
        order, copies = rng.permutation(len(truth)), np.ones(len(truth), int)
        if copied:
            copies = rng.zipf(2, len(truth)).clip(max=500)
        y, said, true = truth[order], predicted[order], np.average(truth[order], 0, copies)
        ours = [interval(copies, y, said, size, by_hand) for by_hand in (0, MOST_COPIED * copied)]
        weights = {"w": copies[:size], "w_unlabeled": copies[size:]}
        theirs = [
            np.ravel(
                ppi_mean_ci(y[:size, c], said[:size, c], said[size:, c], alpha=0.05, **weights)
            )
            for c in range(y.shape[1])
        ]
        alone = [wilson(count, size) for count in y[:size].sum(axis=0)]
        every = (ours[0], np.transpose(theirs), np.transpose(alone), ours[1])
        for method, ends in zip(METHODS, every, strict=True):
            found[method].append(judged(true, *ends))
    return found


def interval(copies: Any, y: Any, said: Any, size: int, most_copied: int) -> Any:
    marks = np.r_[y[:size], np.nan * y[size:]]
    also = size + np.argsort(-copies[size:])[:most_copied]
    marks[also] = y[also]
    pool = shares.pool_of(copies, np.arange(len(y)), marks, size)
    return np.array(shares.shares(pool, said, y[:size])[1:]) / copies.sum()


@cache
def predictions(dataset: str) -> tuple[Any, Any]:
    """The truth, and what `alkit shares` takes as a prediction, for the first eight classes."""
    rows = shuffled(dataset, 0)
    classes, pool = sorted({label for _, label in rows}), rows[LABELS : LABELS + POOL]
    classifier = alkit.Classifier(classes=classes).fit(*zip(*rows[:LABELS], strict=True))
    chances = classifier.predict_proba([text for text, _ in pool])
    truth = np.array([[label == name for name in classes] for _, label in pool], float)
    return truth[:, :8], ((chances + (chances == chances.max(axis=1, keepdims=True))) / 2)[:, :8]


def totals(runs: list[dict[str, float]]) -> dict[str, float]:
    return {key: round(sum(run[key] for run in runs), 3) for key in runs[0]}


def measure(options: Namespace) -> None:
    if "projects" in options.parts:
        found = {
            name: totals(
                resumed(CLAIM.raw / f"{number}.jsonl", options.runs, partial(project, name))
            )
            for number, name in enumerate(PEOPLE)
        }
        CLAIM.record_part("projects", runs=options.runs, rows=found)
    if "reference" in options.parts:
        found = {}
        for size, copied in ((40, False), (200, False), (200, True)):
            sets = [against_reference(d, size, copied=copied) for d in datasets.DATASETS.values()]
            for method in METHODS[: 3 + copied]:
                name = f"{size} audit texts{', with copies' * copied}: {method}"
                found[name] = totals([run for each in sets for run in each[method]])
        CLAIM.record_part("reference", runs=AUDITS * len(sets), rows=found)


def tables() -> dict[str, str]:
    def cells(found: dict[str, float], part: str) -> list[str]:
        count = found[f"{part} count"]
        return [
            f"{found[f'{part} covered'] / count:.1%}",
            f"{100 * found[f'{part} width'] / count:.1f}",
        ]

    firsts = {"projects": "What the person did", "reference": "Method"}
    return {
        name: table(
            [
                f"{firsts[name]} ({part['runs']} runs each)",
                "Covered",
                "Width",
                "Under 5%: covered",
                "Width",
            ],
            [
                [row, *cells(found, "common"), *cells(found, "rare")]
                for row, found in part["rows"].items()
            ],
        )
        for name, part in CLAIM.figures().items()
    }


if __name__ == "__main__":
    parser = parser_for(__doc__)
    parser.add_argument("--runs", type=int, default=RUNS, help="projects for each behaviour")
    parser.add_argument(
        "--parts", nargs="+", choices=("projects", "reference"), default=("projects", "reference")
    )
    CLAIM.main(parser, measure, tables)
