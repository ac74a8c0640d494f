"""Exact EGL on DistilBERT, against a backward pass per text and class. Run on a quiet machine.

ALKIT_PRECISION=fp32 python benchmarks/egl_speed.py
"""

import time

import numpy as np
import torch
from recording import record

import alkit
from alkit_plugins.nn import hardware

SCORED, SCORED_SLOWLY = 300, 20


def backward_pass_per_text_and_class(model, texts):
    """The library's own forward pass, once per text."""
    network, scores = model.network, []
    for ids in model.prepare(texts):
        states = network.encoder.model(torch.tensor([ids], device=hardware.device()))[0]
        log_p, score = network.head(network.neck(states[0, 0])).log_softmax(0), 0.0
        for label_log_p in log_p:
            gradients = torch.autograd.grad(
                -label_log_p, [*network.parameters()], retain_graph=True
            )
            square = sum(gradient.flatten() @ gradient.flatten() for gradient in gradients)
            score += (label_log_p.exp() * square).item()
        scores.append(score)
    return np.array(scores)


def timed(score, texts):
    score(texts[:2])
    started = time.perf_counter()
    scores = score(texts)
    return scores, 1000 * (time.perf_counter() - started) / len(texts)


def main():
    rows = alkit.make("dataset", f"trec6(train={SCORED + 100})").load().train
    texts, labels = [row["text"] for row in rows], [row["label"] for row in rows]
    model = (
        alkit.Classifier(model="distilbert(epochs=2)").fit(texts[SCORED:], labels[SCORED:]).model_
    )
    ours, our_ms = timed(
        lambda batch: model.gradient_lengths(batch, scope="all", squared=True), texts[:SCORED]
    )
    plain, plain_ms = timed(
        lambda batch: backward_pass_per_text_and_class(model, batch), texts[:SCORED_SLOWLY]
    )
    record(
        "egl_speed",
        precision=hardware.precision(),
        milliseconds_per_text=round(our_ms, 1),
        plain_milliseconds_per_text=round(plain_ms, 1),
        speed_up=round(plain_ms / our_ms, 1),
        largest_relative_difference=float(np.abs(ours[:SCORED_SLOWLY] / plain - 1).max()),
    )


if __name__ == "__main__":
    main()
