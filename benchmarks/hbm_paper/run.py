"""The Hierarchical BERT paper's Table 1, and active learning with its model.

`six_sets` and `as_published` need a glove.txt in the working folder: see glove_from_spacy.py.
`--datasets` and `--models` measure a part of `defaults`, and keep the rest of its results.
"""

from itertools import product

import pandas as pd

from alkit.bench._quality_tables import spread
from alkit.bench._suite import load_suite
from benchmarks.shared.claim import Claim, table
from benchmarks.shared.datasets import title_of
from benchmarks.shared.rounds import (
    by,
    by_name,
    curves,
    keep,
    kept,
    name_of,
    run_suite,
    suite_parser,
)

CLAIM = Claim(__file__)
SUITES = {path.stem: path for path in sorted(CLAIM.folder.glob("*.toml"))}
DEFAULTS = load_suite(SUITES["defaults"])
SIZES = [50, 200]
NETWORK = "hbm(words=False)"
MODELS = ["hbm", "roberta_svm", "fasttext_svm"]
# Lu, Henchion, Bacher and Mac Namee's mean AUC at 50 and 200 labels, in the order of MODELS.
PUBLISHED = {
    "movie_review": [(0.9139, 0.9638), (0.8743, 0.9449), (0.6653, 0.8260)],
    "multi_domain_sentiment": [(0.7669, 0.8913), (0.8317, 0.9190), (0.6694, 0.7471)],
    "blog_gender": [(0.6820, 0.7488), (0.5538, 0.7213), (0.6400, 0.6861)],
    "bbc_politics_business": [(0.9740, 0.9925), (0.9694, 0.9852), (0.9720, 0.9789)],
    "reuters_acq_earn": [(0.9825, 0.9990), (0.9838, 0.9930), (0.9757, 0.9862)],
    "newsgroups_mac_pc": [(0.6883, 0.9158), (0.5969, 0.7436), (0.7052, 0.8094)],
}
PUBLISHED_ON_50_MOVIE_REVIEWS = {
    "han": 0.7013,
    "roberta": 0.8878,
    **{model: aucs[0] for model, aucs in zip(MODELS, PUBLISHED["movie_review"], strict=True)},
}
PUBLISHED_TEN_SEEDS = ["0.914 ± 0.020", "0.942 ± 0.011", "0.957 ± 0.007", "0.964 ± 0.006"]


def without_words(built_in):
    """A built-in suite of the movie reviews, with hbm's network alone."""
    settings = load_suite(built_in).model_dump(exclude_unset=True)
    return settings | {"models": ["hbm(max_sentences=114, words=False)"]}


SUITES["ten_seeds"] = without_words("hbm_movie_review")


def measure(options):
    for name in options.suites:
        if name == "defaults":
            measure_defaults(options)
        else:
            keep(CLAIM, run_suite(SUITES[name], CLAIM.raw / name, options.workers), name)


def measure_defaults(options):
    for dataset, model in product(DEFAULTS.datasets, options.models):
        if name_of(dataset) in options.datasets:
            own = DEFAULTS.model_options.get(dataset, {}) if model == "hbm" else {}
            part = {"datasets": [dataset], "models": [model], "model_options": {dataset: own}}
            suite = DEFAULTS.model_dump(exclude_unset=True) | part
            folder = CLAIM.raw / "defaults" / f"{name_of(dataset)}_{model}"
            rounds, before = run_suite(suite, folder, options.workers), kept(CLAIM, "defaults")
            others = before[(before.dataset != dataset) | (before.model != model)]
            keep(CLAIM, pd.concat([others, rounds]), "defaults")


def spreads(rounds, metric):
    """By number of labels, the mean and SD over seeds."""
    return {labels: spread(scores) for labels, scores in curves(rounds, metric).items()}


def defaults_on(dataset):
    """The rounds of each model of defaults.toml that has been measured on this set."""
    rounds = kept(CLAIM, "defaults")
    return by(rounds[rounds.dataset.map(name_of) == dataset], "model")


def six_sets():
    for dataset, rounds in by_name(kept(CLAIM, "six_sets"), "dataset").items():
        aucs = {model: spreads(arm, "auc") for model, arm in by_name(rounds, "model").items()}
        defaults = defaults_on(dataset)
        for at, size in enumerate(SIZES):
            measured = [
                spreads(defaults[model], "auc")[size] if model in defaults else "Not measured"
                for model in DEFAULTS.models
            ]
            cells = [
                f"{aucs[model][size]} ({published[at]:.3f})"
                for model, published in zip(MODELS, PUBLISHED[dataset], strict=True)
            ]
            yield [title_of(dataset), size, *measured, *cells]


def first_split():
    """Every model on the same 50 movie reviews."""
    for suite in ("six_sets", "as_published", "fine_tuned"):
        rounds = by_name(kept(CLAIM, suite), "dataset")["movie_review"]
        for model, arm in by(rounds, "model").items():
            name = name_of(model)
            settings = ", with the paper's settings" if "cues=False" in model else ""
            title = model if "words=False" in model else name
            aucs = curves(arm, "auc").loc[0, 50], PUBLISHED_ON_50_MOVIE_REVIEWS[name]
            yield [f"`{title}`{settings}", *(f"{auc:.3f}" for auc in aucs)]


def newsgroups():
    yield ["`hbm`, with the paper's settings", spreads(kept(CLAIM, "newsgroups"), "auc")[200]]


def active():
    for metric, title in (("auc", "AUC"), ("accuracy", "Accuracy")):
        for strategy, arm in by(kept(CLAIM, "active"), "strategy").items():
            yield [title, f"`{strategy}`", *spreads(arm, metric).values()]


def ten_seeds():
    yield [f"`{NETWORK}`", *spreads(kept(CLAIM, "ten_seeds"), "auc").values()]
    yield ["The paper", *PUBLISHED_TEN_SEEDS]


def tables():
    models = [f"`{model}`" for model in (*DEFAULTS.models, NETWORK, *MODELS[1:])]
    return {
        "six_sets": table(["Data", "Labels", *models], six_sets()),
        "newsgroups": table(["Model", "AUC at 200 labels"], newsgroups()),
        "first_split": table(["Model", "Here", "The paper"], first_split()),
        "active": table(["Measure", "Strategy", "50 labels", 100, 150, 200], active()),
        "ten_seeds": table(["Labels", 50, 100, 150, 200], ten_seeds()),
    }


if __name__ == "__main__":
    parser = suite_parser(__doc__, list(SUITES))
    parser.add_argument("--datasets", nargs="+", choices=list(PUBLISHED), default=list(PUBLISHED))
    parser.add_argument("--models", nargs="+", choices=DEFAULTS.models, default=DEFAULTS.models)
    CLAIM.main(parser, measure, tables)
