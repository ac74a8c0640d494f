"""The Hierarchical BERT paper's Table 1, and active learning with its model, from the stored cells.

python benchmarks/hbm_paper_tables.py
"""

from recording import finished, name_of, publish

from alkit.bench._quality_tables import spread

SIZES = [50, 200]
TITLES = {
    "movie_review": "Movie reviews",
    "multi_domain_sentiment": "Product reviews",
    "blog_gender": "Blogs",
    "bbc_politics_business": "BBC (Guardian)",
    "reuters_acq_earn": "Reuters",
    "newsgroups_mac_pc": "Newsgroups",
}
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


def comparisons(folder):
    return {name_of(each.dataset): each for each in finished(folder).comparisons}


def six_sets():
    for dataset, comparison in comparisons("hbm_six_sets").items():
        arms = {name_of(arm.model): arm for arm in comparison.arms}
        for at, size in enumerate(SIZES):
            cells = [
                f"{spread(arms[model].scores('auc', [size])[:, 0])} ({published[at]:.3f})"
                for model, published in zip(MODELS, PUBLISHED[dataset], strict=True)
            ]
            yield [TITLES[dataset], size, *cells]


def first_split():
    """Every model on the same 50 movie reviews."""
    for folder in ("hbm_six_sets", "hbm_as_published", "hbm_fine_tuned"):
        for arm in comparisons(folder)["movie_review"].arms:
            name = name_of(arm.model)
            settings = ", with the paper's settings" if "cues=False" in arm.model else ""
            aucs = arm.runs[0][0]["scores"]["auc"], PUBLISHED_ON_50_MOVIE_REVIEWS[name]
            yield [f"`{name}`{settings}", *(f"{auc:.3f}" for auc in aucs)]


def newsgroups():
    (arm,) = comparisons("hbm_newsgroups")["newsgroups_mac_pc"].arms
    yield ["`hbm`, with the paper's settings", spread(arm.scores("auc", [200])[:, 0])]


def active():
    for metric, title in (("auc", "AUC"), ("accuracy", "Accuracy")):
        for arm in comparisons("hbm_active")["movie_review"].arms:
            yield [title, f"`{arm.strategy}`", *map(spread, arm.scores(metric, arm.labels).T)]


if __name__ == "__main__":
    publish("hbm_six_sets", ["Data", "Labels", *(f"`{model}`" for model in MODELS)], six_sets())
    publish("hbm_newsgroups", ["Model", "AUC at 200 labels"], newsgroups())
    publish("hbm_first_split", ["Model", "Here", "The paper"], first_split())
    publish("hbm_active", ["Measure", "Strategy", "50 labels", "100", "150", "200"], active())
