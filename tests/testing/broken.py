"""A sound plugin of each kind, and variants that each break the contract in one way."""

import pickle
import random
import threading
import zlib
from typing import ClassVar

import numpy as np
import torch

import alkit


class Strategy:
    needs = (alkit.Probabilities,)

    def query(self, pool, n):
        return pool.top(self.scores(pool), n)

    def scores(self, pool):
        return -pool.probabilities().max(axis=1)


class PicksTwice(Strategy):
    def query(self, pool, n):
        return [0] * n


class PicksOutside(Strategy):
    def query(self, pool, n):
        return range(len(pool), len(pool) - n, -1)


class Partitions(Strategy):
    def query(self, pool, n):
        return np.argpartition(-self.scores(pool), n)[:n]


class Standardizes(Strategy):
    def scores(self, pool):
        scores = super().scores(pool).astype(float)
        return scores if len(pool) == 1 else (scores - scores.min()) / np.ptp(scores)


class TakesLogOfZero(Strategy):
    def scores(self, pool):
        return -(pool.probabilities() * np.log(pool.probabilities())).sum(axis=1)


class HidesANeed(Strategy):
    def scores(self, pool):
        return pool.embeddings()[:, 0]


class MisspellsNeeds(Strategy):
    needs = ("probabilities",)


class AssumesLabels(Strategy):
    needs = (alkit.Features,)

    def scores(self, pool):
        return -(pool.features() @ pool.labeled.features().T).max(axis=1)


class Unseeded(Strategy):
    def __init__(self):
        self.order = np.random.default_rng().random(100)

    def scores(self, pool):
        return self.order[: len(pool)]


class KeepsScores(Strategy):
    def __init__(self):
        self.known = {}

    def scores(self, pool):
        pairs = zip(pool.texts, super().scores(pool), strict=True)
        return [self.known.setdefault(text, score) for text, score in pairs]


class SeedsGlobally(Strategy):
    def __init__(self, library: str = "random"):
        self.library = library

    def scores(self, pool):
        {"random": random.seed, "numpy": np.random.seed, "torch": torch.manual_seed}[self.library](
            0
        )
        return super().scores(pool)


class Model:
    """The nearest class mean of hashed words, with every capability but gradient lengths."""

    explainer = "contribution"
    noise = None

    def features(self, texts):
        counts = np.zeros((len(texts), 256))
        for row, text in enumerate(texts):
            for word in text.split():
                counts[row, zlib.crc32(word.strip(".,?!").encode()) % 256] = 1
        return counts

    def fit(self, data):
        members = data.y == np.arange(len(data.classes))[:, None]
        self.means = members @ self.features(data.texts) / np.maximum(members.sum(1), 1)[:, None]

    def embeddings(self, texts):
        return self.features(texts) @ self.means.T

    def probabilities(self, texts):
        inputs = self.features(texts)
        if self.noise:
            inputs *= self.noise.random(inputs.shape) > 0.3
        odds = np.exp(inputs @ self.means.T)
        return odds / odds.sum(axis=1, keepdims=True)

    def dropout_samples(self, texts, *, passes, seed):
        self.noise = np.random.default_rng(seed)
        samples = np.stack([self.probabilities(texts) for _ in range(passes)])
        self.noise = None
        return samples

    def explanations(self, texts):
        return [[(0, len(text), 1.0)] if text else [] for text in texts]

    def save(self, folder):
        np.savez(folder / "means.npz", means=self.means)

    def load(self, folder):
        with np.load(folder / "means.npz") as saved:
            self.means = saved["means"]


class GivesOdds(Model):
    def probabilities(self, texts):
        return 2 * super().probabilities(texts)


class JointPassDisagrees(Model):
    def probabilities_and_embeddings(self, texts):
        return self.probabilities(texts), self.features(texts)


class HoldsALock(Model):
    def __init__(self):
        self.lock = threading.Lock()


class Squeezes(Model):
    def embeddings(self, texts):
        return super().embeddings(texts).squeeze()


class DropsColumns(Model):
    def fit(self, data):
        super().fit(data)
        self.means = self.means[np.unique(data.y)]


class PadsColumns(Model):
    def fit(self, data):
        super().fit(data)
        self.means = self.means[np.argsort(~self.means.any(axis=1), kind="stable")]


class SortsTexts(Model):
    def embeddings(self, texts):
        return super().embeddings(sorted(texts, key=len))


class FeaturesNeedFit(Model):
    def fit(self, data):
        self.scale = 1
        super().fit(data)

    def load(self, folder):
        self.scale = 1
        super().load(folder)

    def features(self, texts):
        return self.scale * super().features(texts)


class NeverDrops(Model):
    def dropout_samples(self, texts, *, passes, seed):
        return np.stack([self.probabilities(texts)] * passes)


class LeavesDropoutOn(Model):
    def dropout_samples(self, texts, *, passes, seed):
        self.noise = np.random.default_rng(seed)
        return np.stack([self.probabilities(texts) for _ in range(passes)])


class CountsBytes(Model):
    def explanations(self, texts):
        return [[(0, len(text.encode()), 1.0)] if text else [] for text in texts]


class NamesNoExplainer(Model):
    explainer = "contributoin"


class UnseededFit(Model):
    def fit(self, data):
        super().fit(data)
        self.means += np.random.default_rng().random(self.means.shape) / 10


class UnseededDropout(Model):
    def dropout_samples(self, texts, *, passes, seed):
        return super().dropout_samples(texts, passes=passes, seed=None)


class SharesWeights(Model):
    shared: ClassVar = {}
    means = property(lambda self: self.shared[0], lambda self, new: self.shared.update({0: new}))


class SeedsTorch(Model):
    def fit(self, data):
        torch.manual_seed(data.seed)
        super().fit(data)


class SavesTooLittle(Model):
    def load(self, folder):
        self.means = np.zeros((3, 256))


class Pickles(Model):
    def __init__(self, way: str = "pickle"):
        self.way = way

    def save(self, folder):
        super().save(folder)
        with (folder / "extra.bin").open("wb") as file:
            if self.way == "numpy":
                np.savez(file, options={"way": self.way})
            else:
                (torch.save if self.way == "torch" else pickle.dump)(self.means, file)


class Explainer:
    needs = (alkit.Explanations,)

    def explain(self, texts):
        return [self.spans(*pair) for pair in zip(texts.texts, texts.explanations(), strict=True)]

    def spans(self, text, sentences):
        return [alkit.Span(start, end, self.score(s), s > 0.5) for start, end, s in sentences]

    def score(self, score):
        return score


class Overshoots(Explainer):
    def spans(self, text, sentences):
        return [span._replace(end=span.end + 1) for span in super().spans(text, sentences)]


class AssumesASentence(Explainer):
    def spans(self, text, sentences):
        return [max(super().spans(text, sentences), key=lambda span: span.score)]


class DividesByScore(Explainer):
    def score(self, score):
        return 1 / score


class DeclaresNothing(Explainer):
    needs = ()


class UnseededScores(Explainer):
    def __init__(self):
        self.shift = np.random.default_rng().random()

    def score(self, score):
        return score + self.shift


class KeepsTheTop(Explainer):
    top = 0.0

    def score(self, score):
        self.top = max(self.top, score)
        return score - self.top


class DrawsGlobally(Explainer):
    def score(self, score):
        random.random()
        return score


class NegatesLogits(Model):
    def logits(self, texts):
        return -self.probabilities(texts)


class DropsWeights(Model):
    def fit(self, data):
        self.weights = data.sample_weight
        super().fit(data)


class Stopping:
    def check(self, history):
        return alkit.Verdict(len(history) > 9, self.reason(history))

    def reason(self, history):
        return f"There are {len(history)} rounds."


class AssumesARound(Stopping):
    def reason(self, history):
        return f"There are {history[-1].labels} labels."


class GivesNoReason(Stopping):
    def reason(self, history):
        return ""


class CountsCalls(Stopping):
    calls = 0

    def reason(self, history):
        self.calls += 1
        return f"This is round {self.calls}."


class StopsGlobally(Stopping):
    def reason(self, history):
        random.random()
        return "It drew a number."


class StopsByChance(Stopping):
    def reason(self, history):
        return f"It drew {np.random.default_rng().random()}."


class Metric:
    needs = (alkit.Probabilities,)

    def measure(self, round):
        return round.test.probabilities().max() * round.test_rows[0]["cost"]


class AssumesABatch(Metric):
    def measure(self, round):
        return round.batch_y.max()


class DividesBySpread(Metric):
    def measure(self, round):
        return 1 / float(np.ptp(round.test.probabilities()))


class AssumesEveryClass(Metric):
    def measure(self, round):
        return np.bincount(round.labeled_y) @ round.prior


class ReadsEmbeddings(Metric):
    def measure(self, round):
        return round.test.embeddings().mean()


class Accumulates(Metric):
    total = 0

    def measure(self, round):
        self.total += len(round.labeled_y)
        return self.total


class MeasuresGlobally(Metric):
    def measure(self, round):
        return random.random() * 0


class GivesAList(Metric):
    def measure(self, round):
        return [1, 2]


class MeasuresByChance(Metric):
    def measure(self, round):
        return np.random.default_rng().random()


class TakesUnknownForAbsent:
    def fit(self, data):
        self.shares = np.nan_to_num(data.targets).mean(axis=0)

    def marginals(self, texts):
        return np.tile(self.shares, (len(texts), 1))
