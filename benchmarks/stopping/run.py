"""When is a project told that it can stop, and is that right?

Whole projects with the default model and strategy label AG News's World and Sports, an easy and
balanced task, in batches of 25. In the rare case 1.5% of the pool is a third class, Business. The
chance that `target` passes by luck is simulated, since a real model's accuracy cannot be set.
"""

from argparse import Namespace
from functools import partial
from statistics import fmean, median
from typing import Any

import numpy as np

import alkit
from alkit_plugins.stopping.stable import Stable
from benchmarks.shared.claim import Claim, parser_for, table
from benchmarks.shared.scripted import answer, project_for, resumed, shuffled

CLAIM = Claim(__file__)
COMMON, RARE, RARE_SHARE = ("World", "Sports"), "Business", 0.015
POOL, NEW_PER_CLASS, BATCH, MOST_LABELS, RUNS = 2_000, 100, 25, 700, 5
RULES = {"unguarded": "`stable` with no guard", "stable": "`stable`", "target": "`target`"}
LUCK_RUNS, LUCK_TARGET, LUCK_AUDIT = 1_000, 0.9, 600


@alkit.register("stopping", "unguarded")
class Unguarded(Stable):
    is_budget = True


def run(rare: bool, seed: int) -> dict[str, Any]:
    """For each rule, the labels and the least class's recall when it first says to stop."""
    rows, rare_size = shuffled("ag_news", 0), round(POOL * RARE_SHARE) * rare
    sizes = dict.fromkeys(COMMON, (POOL - rare_size) // 2) | ({RARE: rare_size} if rare else {})
    texts = {name: [text for text, label in rows if label == name] for name in sizes}
    truth = {t: name for name in sizes for t in texts[name][NEW_PER_CLASS:][: sizes[name]]}
    stops: dict[str, Any] = {}
    with project_for(seed, classes=list(sizes), stopping=list(RULES)) as (project, _):
        project.add(list(truth))
        for labels in range(BATCH, MOST_LABELS + 1, BATCH):
            answer(project, truth, BATCH)
            for rule, verdict in zip(RULES, project.status()["stopping"], strict=True):
                if verdict["stop"] and rule not in stops:
                    said = {n: project.classifier.predict(texts[n][:NEW_PER_CLASS]) for n in sizes}
                    recall = min(fmean(each == name) for name, each in said.items())
                    stops[rule] = {"labels": labels, "least_recall": recall}
            if len(stops) == len(RULES):
                break
    return stops


def share_passed(accuracy: float, changed: float) -> float:
    """A look after every second audit text. At each, a new model redraws a share of the results."""
    rng, rule = np.random.default_rng(0), alkit.make("stopping", f"target(accuracy={LUCK_TARGET})")

    def passes() -> bool:
        right, history = rng.random(LUCK_AUDIT) < accuracy, []
        for size in range(2, LUCK_AUDIT + 1, 2):
            redrawn = rng.random(LUCK_AUDIT) < accuracy
            right = np.where(rng.random(LUCK_AUDIT) < changed, redrawn, right)
            correct = int(right[:size].sum())
            history.append(alkit.Snapshot(labels=5 * size, audit_size=size, audit_correct=correct))
            if rule.check(history):
                return True
        return False

    return fmean(passes() for _ in range(LUCK_RUNS))


def measure(_: Namespace) -> None:
    cases = {"Easy and balanced": False, "With a rare class": True}
    projects = {
        name: resumed(CLAIM.raw / f"{rare}.jsonl", RUNS, partial(run, rare))
        for name, rare in cases.items()
    }
    luck = {
        str(accuracy): [share_passed(accuracy, changed) for changed in (0, 0.05, 1)]
        for accuracy in (0.899, 0.95, 0.97)
    }
    CLAIM.record(projects=projects, luck=luck, luck_runs=LUCK_RUNS)


def tables() -> dict[str, str]:
    figures, rows = CLAIM.figures(), []
    for case, runs in figures["projects"].items():
        for rule, shown in RULES.items():
            stops = [each[rule] for each in runs if rule in each]
            labels, recalls = ([stop[key] for stop in stops] for key in ("labels", "least_recall"))
            cells = ["", ""]
            if stops:
                cells = [
                    f"{median(labels):.0f} ({min(labels)} to {max(labels)})",
                    f"{median(recalls):.0%} ({min(recalls):.0%} to {max(recalls):.0%})",
                ]
            rows.append([case, shown, f"{len(stops)} of {len(runs)}", *cells])
    header = ["Task", "Rule", "Told to stop", "Labels then", "Recall of the weakest class then"]
    models = ["The model stays the same", "It changes a little each round", "It changes wholly"]
    luck = [
        [f"{float(accuracy):.1%}", *(f"{share:.1%}" for share in shares)]
        for accuracy, shares in figures["luck"].items()
    ]
    return {"projects": table(header, rows), "luck": table(["True accuracy", *models], luck)}


if __name__ == "__main__":
    CLAIM.main(parser_for(__doc__), measure, tables)
