"""Do hbm's cues and dropouts help beyond the movie reviews that they were chosen on?"""

from benchmarks.shared.claim import Claim
from benchmarks.shared.model_table import model_table
from benchmarks.shared.rounds import keep, kept, run_suite, suite_parser

CLAIM = Claim(__file__)


def measure(options):
    keep(CLAIM, run_suite(CLAIM.folder / "suite.toml", CLAIM.raw, options.workers))


def tables():
    return {"table": model_table(kept(CLAIM), "auc")}


if __name__ == "__main__":
    CLAIM.main(suite_parser(__doc__), measure, tables)
