"""Training hbm's network on 200 movie reviews, against 50 epochs padded to 114 sentences.

Run it on a quiet machine. Padded epochs all cost the same, so one is timed and multiplied by 50.
"""

import time

import numpy as np

import alkit
from alkit_plugins.models.neural.hbm_network import Document
from benchmarks.shared.claim import Claim, parser_for

CLAIM = Claim(__file__)
PADDED, EPOCHS = 114, 50
ONE_WHOLE_EPOCH = "epochs=1, sentence_dropout=0, scale=False, words=False"
PAPER_NETWORK = "layers=4, widening=4, batch_size=4"


def padded(document):
    def fill(rows):
        return np.concatenate([rows, np.zeros((PADDED - len(rows), *rows.shape[1:]), rows.dtype)])

    return Document(fill(document.vectors), fill(document.cues))


def seconds_to_fit(model, data):
    started = time.perf_counter()
    model.fit(data)
    return time.perf_counter() - started


def main():
    parser_for(__doc__).parse_args()
    rows = alkit.make("dataset", "movie_review(train=200)").load().train
    classes, y = np.unique([row["label"] for row in rows], return_inverse=True)
    data = alkit.TrainingData([row["text"] for row in rows], y, list(classes), seed=0)
    default = alkit.make("model", f"hbm(max_sentences={PADDED}, words=False)")
    documents = [padded(document) for document in default.prepare(data.texts)]  # Fills the cache.
    figures = {"seconds": seconds_to_fit(default, data), "epochs": len(default.losses)}
    for name, options in {"same_network": "", "paper_network": PAPER_NETWORK}.items():
        model = alkit.make("model", f"hbm({ONE_WHOLE_EPOCH}, {options})")
        model.prepare = lambda texts: documents
        figures[f"{name}_padded_seconds"] = EPOCHS * seconds_to_fit(model, data)
        figures[f"share_of_{name}"] = figures["seconds"] / figures[f"{name}_padded_seconds"]
    CLAIM.record(**{name: round(value, 3) for name, value in figures.items()})


if __name__ == "__main__":
    main()
