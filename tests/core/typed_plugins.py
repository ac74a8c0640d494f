"""Input for mypy, which must refuse exactly the lines that end in "# wrong". It is never run."""

from collections.abc import Sequence
from typing import assert_type

import numpy as np
from numpy.typing import NDArray
from sklearn.pipeline import make_pipeline

import alkit
from alkit.bench import Round


@alkit.register("strategy", "right")
class RightStrategy:
    needs = (alkit.Probabilities,)

    def query(self, candidates: alkit.Pool, count: int) -> NDArray[np.intp]:
        return np.argsort(candidates.probabilities().max(axis=1))[:count]


@alkit.register("strategy", "no_needs")
class First:
    def query(self, pool: alkit.Pool, n: int) -> range:
        return range(n)


@alkit.register("strategy", "gives_texts")  # wrong
class WrongStrategy:
    def query(self, pool: alkit.Pool, n: int) -> Sequence[str]:
        return pool.texts[:n]


@alkit.register("model", "right")
class RightModel:
    def fit(self, data: alkit.TrainingData) -> None:
        self.count = len(data.classes)

    def probabilities(self, texts: list[str]) -> list[list[float]]:
        return [[1 / self.count] * self.count for _ in texts]


@alkit.register("model", "fits_on_two_arguments")  # wrong
class WrongModel:
    def fit(self, texts: list[str], y: list[int]) -> None: ...

    def probabilities(self, texts: list[str]) -> list[list[float]]:
        return []


@alkit.register("explainer", "right")
class RightExplainer:
    def explain(self, outputs: alkit.Outputs) -> list[list[alkit.Span]]:
        return [[alkit.Span(0, len(text), 1.0, True)] for text in outputs.texts]


@alkit.register("explainer", "marks_nothing")  # wrong
class WrongExplainer:
    def explain(self, outputs: alkit.Outputs) -> list[list[tuple[int, int, float]]]:
        return outputs.explanations()


@alkit.register("stopping", "right")
class RightRule:
    def check(self, history: Sequence[alkit.Snapshot]) -> alkit.Verdict:
        return alkit.Verdict(len(history) > 3, "Three rounds will do.")


@alkit.register("stopping", "gives_no_reason")  # wrong
class WrongRule:
    def check(self, history: Sequence[alkit.Snapshot]) -> bool:
        return True


@alkit.register("dataset", "right")
class RightSource:
    def load(self) -> alkit.Dataset:
        return alkit.Dataset([{"text": "Hello", "label": "greeting"}])


@alkit.register("dataset", "gives_rows")  # wrong
class WrongSource:
    def load(self) -> list[dict[str, str]]:
        return []


@alkit.register("metric", "right")
class RightMetric:
    def measure(self, round: Round) -> dict[str, np.float32]:
        return {"largest": np.float32(round.prior.max())}


@alkit.register("metric", "misspelt")  # wrong
class WrongMetric:
    def score(self, round: Round) -> float:
        return 0.0


class Estimator:
    def get_params(self, deep: bool = True) -> dict[str, object]:
        return {}

    def predict(self, texts: list[str]) -> list[str]:
        return texts


alkit.Learner([], model=RightModel(), strategy=RightStrategy())
alkit.Learner([], model=make_pipeline(), strategy=alkit.make("strategy", "margin"))
alkit.Classifier(model=Estimator()).explain([], explainer=RightExplainer())
alkit.Learner([], strategy=WrongStrategy())  # wrong
alkit.Classifier(model=WrongModel())  # wrong
alkit.Classifier().explain([], explainer=WrongExplainer())  # wrong
alkit.Lerner([])  # wrong

assert_type(alkit.register("strategy", "again")(First)(), First)
assert_type(alkit.make("strategy", "margin"), alkit.Strategy)
assert_type(alkit.make("model", "tfidf"), alkit.Model)
assert_type(alkit.make("explainer", "saliency"), alkit.Explainer)
assert_type(alkit.make("stopping", "stable"), alkit.StoppingRule)
assert_type(alkit.make("dataset", "demo"), alkit.DataSource)
assert_type(alkit.make("metric", "f1"), alkit.Metric)
