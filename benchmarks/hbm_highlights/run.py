"""How often does hbm's top sentence overlap a rationale that people marked?

The suite is the built-in hbm_highlights, without the word view. The last layer's row comes from
hbm_paper's ten seeds, and the rows of the defaults from its suite `defaults`.
"""

from benchmarks.hbm_paper.run import CLAIM as PAPER
from benchmarks.hbm_paper.run import NETWORK, defaults_on, without_words
from benchmarks.shared.claim import Claim, table
from benchmarks.shared.rounds import curves, keep, kept, run_suite, suite_parser

CLAIM = Claim(__file__)
LABELS = 200


def measure(options):
    keep(CLAIM, run_suite(without_words("hbm_highlights"), CLAIM.raw, options.workers))


def share(rounds, metric):
    percents = 100 * curves(rounds, metric)[LABELS]
    return f"{percents.mean():.0f}% ± {percents.std():.1f}"


def tables():
    rounds, last_layer = kept(CLAIM), kept(PAPER, "ten_seeds")
    measured = [
        (f"The top one of `{model}`", arm, "rationales")
        for model, arm in defaults_on("movie_review").items()
    ]
    measured += [
        (f"The top one of `{NETWORK}`", rounds, "rationales"),
        ("The same by `saliency(layer=-1)`", last_layer, "rationales"),
        ("The last", rounds, "rationales_last"),
        ("A random one", rounds, "rationales_random"),
    ]
    rows = [[title, arm.seed.nunique(), share(arm, metric)] for title, arm, metric in measured]
    return {"table": table(["Sentence", "Seeds", "Overlaps a rationale"], rows)}


if __name__ == "__main__":
    CLAIM.main(suite_parser(__doc__), measure, tables)
