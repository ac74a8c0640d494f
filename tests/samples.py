"""Small generated texts, and a model whose outputs a test chooses."""

import random

import numpy as np

TOPICS = {
    "food": ["pizza", "rice", "curry", "naan", "lunch", "soup", "dosa", "cake"],
    "keys": ["key", "lock", "door", "spare", "ring", "flat", "gate", "fob"],
    "mail": ["parcel", "box", "letter", "stamp", "post", "packet", "courier", "envelope"],
}


def corpus(size, *, sentences=1, seed=0):
    """Distinct texts of uneven length, and their labels, which cycle through the topics."""
    rng, labels = np.random.default_rng(seed), [list(TOPICS)[i % 3] for i in range(size)]

    def sentence(label, number):
        return " ".join(
            [*rng.choice(TOPICS[label], rng.integers(2, 7)), f"{number}x."]
        ).capitalize()

    texts = [
        " ".join(sentence(label, number) for _ in range(rng.integers(1, sentences + 1)))
        for number, label in enumerate(labels)
    ]
    return texts, labels


class Lookup:
    """A model for the texts "0", "1", ..., whose outputs are rows of the arrays given."""

    def __init__(self, **outputs):
        for name, rows in outputs.items():
            setattr(self, name, lambda texts, rows=rows, **_: rows[[int(t) for t in texts]])
        if "dropout_samples" in outputs:
            samples = outputs["dropout_samples"]
            self.dropout_samples = lambda texts, **_: samples[:, [int(t) for t in texts]]

    def fit(self, data):
        self.class_count = len(data.classes)

    def probabilities(self, texts):
        return np.full((len(texts), self.class_count), 1 / self.class_count)


def picks_from(strategy, n, *, labeled=6, class_count=3, **outputs):
    """What a strategy picks when the first `labeled` rows have labels."""
    import alkit

    size = max(rows.shape[-2] if rows.ndim > 1 else len(rows) for rows in outputs.values())
    learner = alkit.Learner(
        [str(row) for row in range(size)],
        classes=range(class_count),
        model=Lookup(**outputs),
        strategy=strategy,
        candidates=None,
    )
    learner.teach(range(labeled), [row % class_count for row in range(labeled)])
    return learner.query(n)


def review(count, relevant, seed=0):
    """Records of a made-up review, as rows. The relevant ones, and only those, are about sleep."""
    rng, words = random.Random(seed), [f"term{number}" for number in range(300)]
    topics = ["sleep insomnia nap"] * relevant + ["soil crop harvest"] * (count - relevant)
    rng.shuffle(topics)
    return [
        {
            "title": f"A study of {topic.split()[0]} and {' '.join(rng.sample(words, 3))}",
            "abstract": f"We examined {topic} in {' '.join(rng.sample(words, 12))}.",
            "authors": f"Author{at}, A.; Other{at}, B.",
            "year": str(2000 + at % 25),
            "doi": f"10.5555/s{seed}.{at}",
        }
        for at, topic in enumerate(topics)
    ]


def tagged(size, *, seed=0):
    """Distinct texts with a sentence for each of their topics, and their lists of topics."""
    rng = np.random.default_rng(seed)
    labels = [[topic for topic in TOPICS if rng.random() < 0.4] for _ in range(size)]
    texts = [
        " ".join(
            [*(" ".join(rng.choice(TOPICS[t], 4)).capitalize() + "." for t in topics), f"N{n}."]
        )
        for n, topics in enumerate(labels)
    ]
    return texts, labels
