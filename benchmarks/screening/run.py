"""The screening defaults against ASReview's, and where `recall` stops them.

Both start from the same relevant and irrelevant record, and read in the same batches: 5 records,
or 4% of those read if that is more.
"""

import json
import math
import os
import subprocess
import sys
import tempfile
from bisect import bisect_left
from pathlib import Path

import numpy as np

import alkit
from benchmarks.shared.claim import Claim, parser_for, table

CLAIM = Claim(__file__)
REVIEWS = ["screen_kitchenham", "screen_nagtegaal", "screen_cohen_ace", "screen_cohen_adhd"]
SEEDS = range(100, 110)
TARGET = 0.95
PLAIN_CUT_OFFS = (0.01, 0.05)


def records_of(name):
    """Distinct and shuffled, since a file may list the relevant records first."""
    path = Path(os.environ["ALKIT_DATA"]) / name / "all.jsonl.gz"
    read = alkit.read(path, task="screening")
    distinct = list({" ".join(record.text.split()): record for record in read}.values())
    return [distinct[at] for at in np.random.default_rng(0).permutation(len(distinct))]


def batches(size):
    read, sizes = 2, {}
    while read < size:
        sizes[read] = max(5, read // 25)
        read += sizes[read]
    return sizes


def our_finds(texts, labels, first, seed):
    """The place of each relevant record in the order of reading, from 1."""
    learner, sizes = alkit.Learner(texts, task="screening", seed=seed), batches(len(texts))
    order, picks = [], first
    while True:
        learner.teach(picks, ["relevant" if labels[at] else "irrelevant" for at in picks])
        order += picks
        if labels[order].sum() == labels.sum():
            return (np.flatnonzero(labels[order]) + 1).tolist()
        picks = learner.query(sizes[len(order)])


def first_stop(finds, size, cut_off=None):
    """With a look after every label. Between two finds, the evidence only grows."""
    rule = alkit.make("stopping", "recall")
    answers = ["irrelevant"] * size
    for at in finds:
        answers[at - 1] = "relevant"

    def stops(read):
        picked = [False] * 2 + [True] * (read - 2)
        now = alkit.Snapshot(
            labels=read, answers=answers[:read], picked=picked, unlabeled=size - read
        )
        return rule.p_value(now) < cut_off if cut_off else rule.check([now]).stop

    # The rule asks for the last few records to be read, so those are left out of the search.
    for start, end in zip(finds, [*finds[1:], size - len(finds)], strict=True):
        looks = range(max(start, 3), end)
        if looks and stops(looks[-1]):
            return looks[bisect_left(looks, True, key=stops)]
    return size


def peer_runs(python, records, labels, firsts):
    job = {
        "records": [{key: r.fields[key] or "" for key in ("title", "abstract")} for r in records],
        "labels": labels.tolist(),
        "firsts": firsts,
        "batches": list(batches(len(records)).items()),
    }
    with tempfile.TemporaryDirectory() as folder:  # It leaves a cache file where it runs.
        command = [python, str(CLAIM.folder / "peer.py")]
        output = subprocess.check_output(command, input=json.dumps(job), text=True, cwd=folder)
    return json.loads(output)


def loss(finds, size):
    count = len(finds)
    return (sum(finds) - count * (count + 1) / 2) / (count * (size - count))


def measure(options):
    figures = {}
    for name in REVIEWS:
        records = records_of(name)
        labels = np.array([record.label == "relevant" for record in records], int)
        firsts = [
            [int(rng.choice(np.flatnonzero(labels == label))) for label in (1, 0)]
            for rng in map(np.random.default_rng, SEEDS)
        ]
        texts = [record.text for record in records]
        ours = [our_finds(texts, labels, *run) for run in zip(firsts, SEEDS, strict=True)]
        peer = peer_runs(options.peer_python, records, labels, firsts)
        for run in peer["runs"]:
            assert math.isclose(run["loss"], loss(run["finds"], len(texts))), "The losses differ."
        figures[name] = {
            "records": len(texts),
            "alkit": [" ".join(map(str, finds)) for finds in ours],
            "peer": [" ".join(map(str, run["finds"])) for run in peer["runs"]],
            "stops": [first_stop(finds, len(texts)) for finds in ours],
            "plain_stops": [
                float(np.mean([first_stop(finds, len(texts), cut_off) for finds in ours]))
                for cut_off in PLAIN_CUT_OFFS
            ],
        }
    CLAIM.record(reviews=figures, asreview=peer["version"])


def tables():
    ranking, stopping, means = [], [], []
    for name, review in CLAIM.figures()["reviews"].items():
        size, stops = review["records"], np.array(review["stops"])
        ours, peer = (np.array([r.split() for r in review[k]], int) for k in ("alkit", "peer"))
        losses = [np.array([loss(finds, size) for finds in runs]) for runs in (ours, peer)]
        needed = math.ceil(TARGET * ours.shape[1]) - 1
        reads = [runs[:, needed].mean() / size for runs in (ours, peer)]
        means.append([losses[0].mean(), losses[1].mean(), *reads])
        title = name.removeprefix("screen_")
        ahead = f"{np.sum(losses[0] < losses[1])} of {len(ours)}"
        ranking.append([title, f"{ours.shape[1]} of {size:,}", *_compared(*means[-1]), ahead])
        recalls = (ours <= stops[:, None]).mean(axis=1)
        read = f"{stops.mean() / size:.0%}"
        plain = [f"{stop / size:.0%}" for stop in review["plain_stops"]]
        stopping.append([title, read, f"{recalls.min():.1%}", *plain])
    ranking.append(["Mean", "", *_compared(*np.mean(means, axis=0)), ""])
    header = ["Review", "Relevant", "Loss", "ASReview's", "Ratio", "Read for 95%", "ASReview's"]
    others = [f"Read until p < {cut_off}" for cut_off in PLAIN_CUT_OFFS]
    return {
        "ranking": table([*header, "Runs with less loss"], ranking),
        "stopping": table(["Review", "Read at the stop", "Least recall", *others], stopping),
    }


def _compared(ours, peer, our_share, peer_share):
    losses = [f"{ours:.4f}", f"{peer:.4f}", f"{ours / peer:.2f}"]
    return [*losses, f"{our_share:.1%}", f"{peer_share:.1%}"]


if __name__ == "__main__":
    parser = parser_for(__doc__)
    parser.add_argument("--peer-python", default=sys.executable, help="a Python that has asreview")
    CLAIM.main(parser, measure, tables)
