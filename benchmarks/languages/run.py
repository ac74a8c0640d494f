"""Which multilingual encoder should fusion take, and is the default as good as one's own choice?"""

from benchmarks.shared.claim import Claim
from benchmarks.shared.model_table import model_table
from benchmarks.shared.rounds import keep, kept, run_suite, suite_parser

CLAIM = Claim(__file__)
SUITES = ["choice", "test"]


def measure(options):
    for name in options.suites:
        rounds = run_suite(CLAIM.folder / f"{name}.toml", CLAIM.raw / name, options.workers)
        keep(CLAIM, rounds, name)


def tables():
    return {name: model_table(kept(CLAIM, name), "f1") for name in SUITES}


if __name__ == "__main__":
    CLAIM.main(suite_parser(__doc__, SUITES), measure, tables)
