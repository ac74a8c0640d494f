"""The data sets that several claims share, and what the manual calls each."""

import tomllib
from pathlib import Path

import numpy as np

import alkit
from benchmarks.shared.rounds import name_of

_TITLES = {
    "trec6": "TREC-6",
    "ag_news": "AG News",
    "banking77": "Banking77",
    "hinglish_top": "Hinglish-TOP",
    "tweeteval_emotion": "Emotion",
    "movie_review": "Movie reviews",
    "multi_domain_sentiment": "Product reviews",
    "blog_gender": "Blogs",
    "bbc_politics_business": "BBC (Guardian)",
    "reuters_acq_earn": "Reuters",
    "newsgroups_mac_pc": "Newsgroups",
    "sib200_hi": "SIB-200 Hindi",
    "thucnews_zh": "THUCNews Chinese",
}


def title_of(dataset: str) -> str:
    return _TITLES[name_of(dataset)]


LABELS_NEEDED = tomllib.loads((Path(__file__).parents[1] / "labels_needed/suite.toml").read_text())
DATASETS = {title_of(dataset): dataset for dataset in LABELS_NEEDED["datasets"]}


def shuffled(label_of: dict[str, str]) -> list[str]:
    return np.random.default_rng(0).permutation(np.array(list(label_of), object)).tolist()


def mixed_pool() -> tuple[list[str], dict[str, str]]:
    """The five pools' texts, shuffled, and each one's label, out of 99 or so."""
    label_of = {
        row["text"]: f"{name}: {row['label']}"
        for name, dataset in DATASETS.items()
        for row in alkit.make("dataset", dataset).load().train
    }
    return shuffled(label_of), label_of
