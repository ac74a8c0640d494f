"""alkit, small-text and scikit-activeml on the same weights, texts and threads.

Each piece of work runs in a process of its own, which gives its peak memory. alkit runs in its
default precision and in fp32. Run it on a quiet machine.
"""

import multiprocessing
import os
import resource
import sys
from concurrent.futures import ProcessPoolExecutor
from importlib.metadata import version

import numpy as np

from alkit_plugins._torch import hardware
from benchmarks.shared.claim import Claim, parser_for, table
from benchmarks.shared.laptop import held_to_avx2
from benchmarks.speed import peers, work

CLAIM = Claim(__file__)
# Each of alkit's runs, with the others' by name.
RUNS = {
    work.distilbert: {"small-text": peers.small_text_distilbert},
    work.egl: {"a backward pass per text and class": peers.plain_egl},
    work.coreset: {"scikit-activeml": peers.activeml_coreset},
    work.dal: {"scikit-activeml": peers.activeml_dal, "small-text": peers.small_text_dal},
    work.encoding: {},
}
TITLES = {
    "round": "A whole DistilBERT round",
    "small_round": "A small DistilBERT round",
    "scoring": "Scoring the pool",
    "dbal": "DBAL",
    "egl": "Exact EGL",
    "coreset": "Core-set",
    "dal": "DAL in CPU time",
    "encoding": "Encoding",
}
HEADER = ["Work", "alkit", "Against", "Its time", "Ratio", "Peak GB, alkit / it", "FLOP/s share"]


def measured(run, precision):
    os.environ["ALKIT_PRECISION"] = precision
    result = run()
    unit = 1 if sys.platform == "darwin" else 1024
    return result | {"gigabytes": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e9}


def apart(run, precision):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as child:
        return child.submit(measured, run, precision).result()


def row(task, precision, ours, others):
    seconds, share = ours["seconds"][task], ours.get("shares", {}).get(task)
    against, memory = ["", "", ""], f"{ours['gigabytes']:.1f}"
    if others:
        name, fastest = min(others.items(), key=lambda other: other[1]["seconds"][task])
        theirs = fastest["seconds"][task]
        against = [name, f"{theirs:.1f} s", f"{theirs / seconds:.1f}x"]
        memory += f" / {fastest['gigabytes']:.1f}"
    title = TITLES[task] + ("" if task == "coreset" else f", {precision}")
    return [title, f"{seconds:.1f} s", *against, memory, f"{share:.0%}" if share else ""]


def agreement(ours, theirs):
    if "coreset" in theirs:
        return {"coreset_picks_are_the_same": ours["coreset"] == theirs["coreset"]}
    if "egl" in theirs:
        ratios = np.divide(ours["egl"][: len(theirs["egl"])], theirs["egl"])
        return {"egl_largest_relative_difference": float(np.abs(ratios - 1).max())}
    return {}


def precisions(run):
    """fp32 last, since the peers' results are compared with it. Core-set has no other."""
    return dict.fromkeys(["fp32"] if run is work.coreset else [hardware.precision(), "fp32"])


def measure(options):
    if not options.only_avx2:
        work.question_vectors()  # Cached now, so that no run's memory includes the encoder.
    if options.only_dal:
        for name, result in compared(work.dal).items():
            CLAIM.record_part(name, **result)
        return
    if not options.only_avx2:
        measure_against_peers()
    with held_to_avx2():
        sides = {precision: apart(work.encoding, precision) for precision in ("fp32", "int8")}
    del sides["int8"]["shares"]  # Of fp32's limit, which says nothing here.
    CLAIM.record_part("encoding on AVX2", **sides)
    with held_to_avx2():
        ours, theirs = (
            apart(run, "fp32") for run in (work.small_round, peers.small_text_small_round)
        )
    CLAIM.record_part("small round on AVX2", alkit=ours, peer=theirs)


def compared(run):
    """The figures of each side of one run."""
    others = {name: apart(other, "fp32") for name, other in RUNS[run].items()}
    sides, figures = dict(others), {}
    for precision in precisions(run):
        ours = sides[f"alkit in {precision}"] = apart(run, precision)
    for side, result in sides.items():
        figures[f"{run.__name__}: {side}"] = {k: v for k, v in result.items() if k not in TITLES}
    for theirs in others.values():
        figures |= agreement(ours, theirs)
    return figures


def measure_against_peers():
    figures = {}
    for run in RUNS:
        figures |= compared(run)
    versions = {name: version(name) for name in ("small-text", "scikit-activeml")}
    CLAIM.record(peers=versions, **figures)


def tables():
    figures, rows = CLAIM.figures(), []
    for run, other_runs in RUNS.items():
        others = {name: figures[f"{run.__name__}: {name}"] for name in other_runs}
        for precision in ("bf16", "fp32"):
            if ours := figures.get(f"{run.__name__}: alkit in {precision}"):
                tasks = [task for task in TITLES if task in ours["seconds"]]
                rows += [row(task, precision, ours, others) for task in tasks]
    if sides := figures.get("small round on AVX2"):
        rows.append(
            row("small_round", "fp32 on AVX2", sides["alkit"], {"small-text": sides["peer"]})
        )
    if sides := figures.get("encoding on AVX2"):
        rows.append(row("encoding", "int8 on AVX2", sides["int8"], {"fp32 on AVX2": sides["fp32"]}))
    return {"table": table(HEADER, rows)}


if __name__ == "__main__":
    parser = parser_for(__doc__)
    parser.add_argument("--only-avx2", action="store_true", help="time only the rows on AVX2")
    parser.add_argument("--only-dal", action="store_true", help="time only DAL")
    CLAIM.main(parser, measure, tables)
