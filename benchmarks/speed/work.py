"""The work that run.py times, and alkit's way of doing it.

Each function returns its seconds by task, and anything else that the table needs.
"""

import os
import tempfile
import time
from contextlib import contextmanager
from functools import cache
from unittest.mock import patch

import numpy as np
import torch

import alkit
from alkit_plugins._torch import checkpoints, hardware
from alkit_plugins._vectors.choosing import ENGLISH_ENCODER
from benchmarks.shared.datasets import shuffled

CHECKPOINT = "distilbert/distilbert-base-uncased"
LABELS, PICKS, SUB_BATCHES, PASSES = 500, 100, 5, 10
LEARNING_RATE, TRAINING_BATCH = 3e-5, 16
MODEL = f"distilbert(epochs=1, learning_rate={LEARNING_RATE}, batch_size={TRAINING_BATCH})"
SMALL_LABELS, SMALL_POOL = 100, 1000
DBAL_TEXTS, EGL_TEXTS, ENCODED_TEXTS = 200, 300, 2000


@cache
def questions():
    """TREC-6's distinct training questions, shuffled, and their classes as numbers."""
    label_of = {row["text"]: row["label"] for row in alkit.make("dataset", "trec6").load().train}
    texts = shuffled(label_of)
    return texts, np.unique([label_of[text] for text in texts], return_inverse=True)[1]


def question_vectors():
    """In the machine's own precision, so that every side gets the same ones, from the cache."""
    with patch.dict(os.environ):
        os.environ.pop("ALKIT_PRECISION", None)
        return alkit.make("model", "fusion").features(questions()[0])


def many_vectors():
    """100,000 seeded points of 768 dimensions, around 200 centres."""
    rng = np.random.default_rng(0)
    points = rng.standard_normal((100_000, 768), np.float32)
    points.reshape(-1, 200, 768)[:] += rng.standard_normal((200, 768), np.float32)
    return points


@contextmanager
def timed(seconds, task):
    clock = time.process_time if task == "dal" else time.perf_counter
    started = clock()
    yield
    if torch.cuda.is_available():
        torch.cuda.synchronize()
    seconds[task] = clock() - started


def matrix_product_rate():
    """FLOP/s at the precision in use, by the quicker of torch's two libraries."""
    dtype = torch.bfloat16 if hardware.precision() == "bf16" else torch.float32
    size = 2048 if hardware.device().type == "cpu" else 8192
    a, b, out = torch.randn(3, size, size, dtype=dtype, device=hardware.device())
    products = [lambda: torch.mm(a, b, out=out)]
    if hardware.onednn_type():
        # torch offers oneDNN's product under no public name.
        reorder = torch.ops.mkldnn._reorder_linear_weight  # noqa: SLF001
        linear = torch.ops.mkldnn._linear_pointwise  # noqa: SLF001
        packed = reorder(b, size)
        products.append(lambda: linear(a, packed, None, "none", [], ""))
    return 2 * size**3 / min(map(_median_seconds, products))


def _median_seconds(product):
    seconds = {}
    for repeat in range(15):
        with timed(seconds, repeat):
            product()
    return np.median(list(seconds.values()))


def token_counts(checkpoint, texts):
    return np.array(list(map(len, checkpoints.load_tokenizer(checkpoint)(texts)["input_ids"])))


def useful_operations(checkpoint, texts, *, first_token_only):
    """The layers' multiplications and additions that these texts need, with no padding."""
    depth, width = checkpoints.shape(checkpoint)
    tokens = token_counts(checkpoint, texts)
    layer = 24 * tokens * width**2 + 4 * tokens**2 * width
    last = (20 + 4 * tokens) * width**2 + 4 * tokens * width if first_token_only else layer
    return float(((depth - 1) * layer + last).sum())


def _round(texts, y, labels):
    """The trained model, and the seconds."""
    seconds = {}
    alkit.Classifier(model=MODEL).fit(texts[:8], y[:8])  # Imports and the first read of the files.
    with timed(seconds, "round"):
        learner = alkit.Learner(texts, model=MODEL, strategy="entropy", candidates=None)
        learner.teach(range(labels), y[:labels])
        model = learner.classifier.model_
        with timed(seconds, "scoring"):
            learner.query(PICKS)
    return model, seconds


def small_round():
    texts, y = questions()
    _, seconds = _round(texts[:SMALL_POOL], y[:SMALL_POOL], SMALL_LABELS)
    return {"seconds": {"small_round": seconds["round"]}}


def distilbert():
    (texts, y), before = questions(), matrix_product_rate()
    model, seconds = _round(texts, y, LABELS)
    rate = (before + matrix_product_rate()) / 2
    with timed(seconds, "dbal"):
        model.dropout_samples(texts[-DBAL_TEXTS:], passes=PASSES, seed=0)
    operations = useful_operations(CHECKPOINT, texts[LABELS:], first_token_only=True)
    return {"seconds": seconds, "shares": {"scoring": operations / seconds["scoring"] / rate}}


def model_for_egl():
    texts, y = questions()
    return alkit.Classifier(model=MODEL, classes=np.unique(y)).fit(texts[:100], y[:100]).model_


def egl():
    texts, model, seconds = questions()[0][-EGL_TEXTS:], model_for_egl(), {}
    with timed(seconds, "egl"):
        lengths = model.gradient_lengths(texts, scope="all", squared=True)
    return {"seconds": seconds, "egl": lengths.tolist()}


def encoding():
    texts, model, seconds = questions()[0][:ENCODED_TEXTS], alkit.make("model", "fusion"), {}
    with tempfile.TemporaryDirectory() as empty:
        os.environ["ALKIT_CACHE"] = empty
        model.features(["Load the weights."])
        before = matrix_product_rate()
        with timed(seconds, "encoding"):
            model.features(texts)
    rate = (before + matrix_product_rate()) / 2
    operations = useful_operations(ENGLISH_ENCODER, texts, first_token_only=False)
    return {
        "seconds": seconds,
        "shares": {"encoding": operations / seconds["encoding"] / rate},
        "tokens_per_second": round(
            token_counts(ENGLISH_ENCODER, texts).sum() / seconds["encoding"]
        ),
        "matrix_product_gflops": round(rate / 1e9),
    }


class _Vectors:
    """A model whose texts are row numbers."""

    def __init__(self, points):
        self.embeddings = lambda texts: points[list(map(int, texts))]

    def fit(self, data):
        pass

    def probabilities(self, texts):
        return np.full((len(texts), 2), 0.5)


class _Timed:
    """Times a strategy's own query, without the learner's work around it."""

    def __init__(self, task, spec):
        self.task, self.strategy, self.seconds = task, alkit.make("strategy", spec), {}
        self.needs = self.strategy.needs

    def query(self, pool, n):
        pool.embeddings()  # The peers are handed their matrix too.
        with timed(self.seconds, self.task):
            return self.strategy.query(pool, n)


def _picks_on(points, task, spec):
    texts, strategy = map(str, range(len(points))), _Timed(task, spec)
    learner = alkit.Learner(texts, model=_Vectors(points), strategy=strategy, candidates=None)
    learner.teach(range(LABELS), np.arange(LABELS) % 2)
    picks = learner.query(PICKS)
    return {"seconds": strategy.seconds, task: list(picks)}


def coreset():
    return _picks_on(many_vectors(), "coreset", "coreset")


def dal():
    torch.optim.Adam([torch.zeros(1)])  # Its first use imports much of torch.
    return _picks_on(question_vectors(), "dal", f"dal(sub_batches={SUB_BATCHES})")
