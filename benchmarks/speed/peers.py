"""The work of work.py, done by the peers at their best, or else in the obvious way."""

import warnings
from types import SimpleNamespace

import numpy as np
import torch

from alkit_plugins._torch import checkpoints, hardware
from benchmarks.speed import work
from benchmarks.speed.work import LABELS, PICKS, SUB_BATCHES, questions, timed

LARGE_BATCH = 128
DAL_EPOCHS, DAL_BATCH = 4, 256  # small-text's own epochs. alkit trains until 98%, which takes more.
PLAIN_EGL_TEXTS = 25


def _small_text_round(texts, y, labels):
    """The trained classifier, the unlabelled texts as it reads them, and the seconds."""
    from small_text import PredictionEntropy
    from small_text.integrations.pytorch.classifiers.base import AMPArguments
    from small_text.integrations.transformers.classifiers.classification import (
        TransformerBasedClassification,
        TransformerModelArguments,
    )
    from small_text.integrations.transformers.datasets import TransformersDataset
    from small_text.training.early_stopping import NoopEarlyStopping
    from small_text.training.model_selection import NoopModelSelection

    seconds, device = {}, hardware.device().type
    tokenizer = checkpoints.load_tokenizer(work.CHECKPOINT)
    longest = max(map(len, tokenizer(texts)["input_ids"]))
    data = TransformersDataset.from_arrays(texts, y, tokenizer, np.unique(y), longest)
    arguments = TransformerModelArguments(
        work.CHECKPOINT,
        train_batch_size=work.TRAINING_BATCH,
        predict_batch_size=LARGE_BATCH,
        show_progress_bar=False,
    )

    def trained(count):
        classifier = TransformerBasedClassification(
            arguments,
            num_classes=int(y.max()) + 1,
            num_epochs=1,
            lr=work.LEARNING_RATE,
            device=device,
            amp_args=AMPArguments(use_amp=device == "cuda", device_type=device),
            cache_dir=None,
        )
        # One text to validate on and no checkpoints, so that it does the training and no more.
        return classifier.fit(
            data[np.arange(count)],
            validation_set=data[[0]],
            early_stopping=NoopEarlyStopping(),
            model_selection=NoopModelSelection(),
        )

    trained(8)
    labeled, rest = np.split(np.arange(len(texts)), [labels])
    with timed(seconds, "round"):
        classifier = trained(labels)
        # Its strategies score the labelled texts too, so it is given the rest alone.
        pool, strategy = data[rest], PredictionEntropy()
        with timed(seconds, "scoring"):
            strategy.query(classifier, pool, np.arange(len(rest)), labeled[:0], y[:0], n=PICKS)
    return classifier, pool, seconds


def small_text_small_round():
    texts, y = questions()
    *_, seconds = _small_text_round(
        texts[: work.SMALL_POOL], y[: work.SMALL_POOL], work.SMALL_LABELS
    )
    return {"seconds": {"small_round": seconds["round"]}}


def small_text_distilbert():
    classifier, pool, seconds = _small_text_round(*questions(), LABELS)
    # The passes share one batch.
    size = LARGE_BATCH // work.PASSES
    classifier.predict_batch_size = classifier.transformer_model_args.predict_batch_size = size
    last = np.arange(len(pool))[-work.DBAL_TEXTS :]
    with timed(seconds, "dbal"):
        classifier.predict_proba(pool[last], dropout_sampling=work.PASSES)
    return {"seconds": seconds}


def plain_egl():
    """One forward pass per text, and a backward pass per class, on the first of the texts."""
    model, seconds, lengths = work.model_for_egl(), {}, []
    items = model.prepare(questions()[0][-work.EGL_TEXTS :][:PLAIN_EGL_TEXTS])
    network, parameters = model.network, list(model.network.parameters())
    with timed(seconds, "egl"):
        for ids in items:
            states = network.encoder.model(torch.tensor([ids], device=hardware.device()))[0]
            lengths.append(0.0)
            for log_p in network.head(network.neck(states[0, 0])).log_softmax(0):
                gradients = torch.autograd.grad(-log_p, parameters, retain_graph=True)
                square = sum(gradient.flatten() @ gradient.flatten() for gradient in gradients)
                lengths[-1] += (log_p.exp() * square).item()
    return {"seconds": {"egl": seconds["egl"] * work.EGL_TEXTS / len(items)}, "egl": lengths}


def _first_labeled(size):
    return np.where(np.arange(size) < LABELS, 0, np.nan)


def activeml_coreset():
    from skactiveml.pool import CoreSet

    points, seconds = work.many_vectors(), {}
    with timed(seconds, "coreset"):
        picks = CoreSet(random_state=0).query(points, _first_labeled(len(points)), batch_size=PICKS)
    return {"seconds": seconds, "coreset": picks.tolist()}


def activeml_dal():
    """Its greedy mode once per sub-batch, since its other mode trains again for every pick."""
    from skactiveml.classifier import SklearnClassifier
    from skactiveml.pool import DiscriminativeAL
    from sklearn.neural_network import MLPClassifier

    points, seconds = work.question_vectors(), {}
    network = MLPClassifier((256,) * 3, batch_size=DAL_BATCH, max_iter=DAL_EPOCHS, random_state=0)
    y, strategy = _first_labeled(len(points)), DiscriminativeAL(True, random_state=0)
    with timed(seconds, "dal"), warnings.catch_warnings(action="ignore"):
        for _ in range(SUB_BATCHES):
            picks = strategy.query(
                points, y, SklearnClassifier(network), None, PICKS // SUB_BATCHES
            )
            y[picks] = 0
    return {"seconds": seconds}


def small_text_dal():
    from small_text.integrations.pytorch.query_strategies.strategies import (
        DiscriminativeRepresentationLearning,
    )

    points, seconds = work.question_vectors(), {}
    model = SimpleNamespace(config=SimpleNamespace(hidden_size=points.shape[1]))
    classifier = SimpleNamespace(embed=lambda _: points, model=model)
    strategy = DiscriminativeRepresentationLearning(
        SUB_BATCHES,
        "greedy",
        mini_batch_size=DAL_BATCH,
        device=hardware.device().type,
        train_kwargs={"num_epochs": DAL_EPOCHS},
    )
    labeled, rest = np.split(np.arange(len(points)), [LABELS])
    torch.optim.Adam([torch.zeros(1)])  # Its first use imports much of torch.
    with timed(seconds, "dal"):
        strategy.query(classifier, None, rest, labeled, labeled % 2, n=PICKS)
    return {"seconds": seconds}
