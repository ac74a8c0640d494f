"""Are bf16 and int8 safe as defaults? Their picks, and training in bf16, against fp32's.

Without bf16 instructions, products are emulated as the hardware does them: bf16 operands, an fp32
sum, and a bf16 result. That shows the rounding, and says nothing of speed.
"""

import os
from contextlib import contextmanager, nullcontext

import numpy as np
import torch
from sklearn.metrics import f1_score
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_map_only

import alkit
from alkit_plugins._numeric.arrays import entropy, margin_uncertainty
from alkit_plugins._torch import hardware
from benchmarks.precision import int8
from benchmarks.shared.claim import Claim, parser_for, table
from benchmarks.speed.work import LABELS, questions

CLAIM = Claim(__file__)
MODEL, SEEDS = "distilbert(epochs=3, learning_rate=1e-4)", (0, 1, 2)
SCORED, SCORED_BY_EGL, TESTED, TOP = 1500, 400, 500, 100
NATIVE = hardware.precision() == "bf16"


class EmulatedProducts(TorchDispatchMode):
    PRODUCTS = (torch.ops.aten.mm, torch.ops.aten.addmm, torch.ops.aten.bmm)

    def __torch_dispatch__(self, operation, types, args=(), kwargs=None):
        if operation.overloadpacket in self.PRODUCTS and args[0].dtype == torch.bfloat16:
            widened = tree_map_only(torch.Tensor, torch.Tensor.float, args)
            return operation(*widened, **(kwargs or {})).bfloat16()
        return operation(*args, **(kwargs or {}))


@contextmanager
def precision(name):
    os.environ["ALKIT_PRECISION"] = name
    with EmulatedProducts() if name == "bf16" and not NATIVE else nullcontext():
        yield


def picks_kept(score):
    """How many of fp32's top picks are bf16's too."""
    tops = []
    for name in ("fp32", "bf16"):
        with precision(name):
            tops.append(set(np.argsort(-score())[:TOP]))
    return len(set.intersection(*tops))


def measure(options):
    if not options.only_int8:
        measure_bf16()
    sets = int8.measure()
    del os.environ["ALKIT_PRECISION"]
    CLAIM.record_part("int8", sets=sets)


def measure_bf16():
    texts, y = questions()
    pool, f1 = texts[LABELS : LABELS + SCORED], {"bf16": [], "fp32": []}
    for name, scores in f1.items():
        for seed in SEEDS:
            with precision(name):
                tuned = alkit.Classifier(model=MODEL, seed=seed).fit(texts[:LABELS], y[:LABELS])
                predicted = tuned.predict(texts[-TESTED:])
            scores.append(round(f1_score(y[-TESTED:], predicted, average="macro"), 3))
    fusion = alkit.Classifier().fit(texts[:LABELS], y[:LABELS])
    scores = {
        "distilbert, entropy": lambda: entropy(tuned.predict_proba(pool)),
        "distilbert, egl": lambda: tuned.model_.gradient_lengths(
            pool[:SCORED_BY_EGL], scope="all", squared=True
        ),
        "fusion, margin": lambda: margin_uncertainty(fusion.predict_proba(pool)),
    }
    kept = {name: picks_kept(score) for name, score in scores.items()}
    CLAIM.record(emulated=not NATIVE, f1_by_seed=f1, top_picks_kept=kept)


def tables():
    figures = CLAIM.figures()
    picks = [
        [f"`{name}`".replace(", ", "`, `"), count]
        for name, count in figures["top_picks_kept"].items()
    ]
    f1 = [
        [name, ", ".join(f"{score:.3f}" for score in scores)]
        for name, scores in figures["f1_by_seed"].items()
    ]
    return {
        "picks": table(["Model and strategy", f"Of fp32's top {TOP} picks, bf16 keeps"], picks),
        "training": table(["Precision", "DistilBERT's macro-F1, by seed"], f1),
        "int8": int8.as_table(figures["int8"]["sets"]),
    }


if __name__ == "__main__":
    parser = parser_for(__doc__)
    parser.add_argument("--only-int8", action="store_true", help="keep the stored bf16 figures")
    CLAIM.main(parser, measure, tables)
