"""How often does hbm's top sentence overlap a rationale that people marked?

The suite is the built-in hbm_highlights. The last layer's row comes from hbm_paper's ten seeds.
"""

from benchmarks.hbm_paper.run import CLAIM as PAPER
from benchmarks.shared.claim import Claim, table
from benchmarks.shared.rounds import curves, keep, kept, run_suite, suite_parser

CLAIM = Claim(__file__)
LABELS = 200


def measure(options):
    keep(CLAIM, run_suite("hbm_highlights", CLAIM.raw, options.workers))


def share(rounds, metric):
    percents = 100 * curves(rounds, metric)[LABELS]
    return f"{percents.mean():.0f}% ± {percents.std():.1f}"


def tables():
    rounds = kept(CLAIM)
    rows = [
        ["The top one by `saliency`", share(rounds, "rationales")],
        ["The top one by `saliency(layer=-1)`", share(kept(PAPER, "ten_seeds"), "rationales")],
        ["The last", share(rounds, "rationales_last")],
        ["A random one", share(rounds, "rationales_random")],
    ]
    return {"table": table(["Sentence", "Overlaps a rationale"], rows)}


if __name__ == "__main__":
    CLAIM.main(suite_parser(__doc__), measure, tables)
