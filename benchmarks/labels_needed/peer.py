"""scikit-activeml's best recipe as alkit plugins, so that it runs on our splits and seeds.

Each class name is one more labelled text, for the model and the strategy alike.
"""

import numpy as np
from skactiveml.classifier import SklearnClassifier
from skactiveml.pool import TypiClust, UncertaintySampling
from sklearn.linear_model import LogisticRegression

import alkit
from alkit_plugins._numeric.arrays import unit_rows
from alkit_plugins._vectors.frozen import FrozenEncoder

# The very vectors of the default model's top layer, at whatever precision the machine gives it.
ENCODER = FrozenEncoder(
    "sentence-transformers/all-mpnet-base-v2", (-1,), special_tokens=True, own_pooling=True
)


def classifier(class_count):
    regression = LogisticRegression(C=30, class_weight="balanced", max_iter=1000)
    return SklearnClassifier(regression, classes=np.arange(class_count), random_state=0)


def in_words(classes):
    return [name.replace("_", " ") for name in classes]


@alkit.register("model", "peer")
class PeerModel:
    version = 3
    reads_class_names = True

    def features(self, texts):
        vectors = ENCODER.encode([" ".join(text.split()) for text in texts])
        return unit_rows(vectors[:, 0].astype(np.float32))

    def fit(self, data):
        count, points = len(data.classes), self.features([*data.texts, *in_words(data.classes)])
        self.fitted = classifier(count).fit(points, np.r_[data.y, :count])

    def probabilities(self, texts):
        return self.fitted.predict_proba(self.features(texts))


@alkit.register("strategy", "peer")
class PeerStrategy:
    """TypiClust up to three labels a class or 300, and margin after."""

    version = 2
    needs = (alkit.Features,)

    def query(self, pool, n):
        names = PeerModel().features(in_words(pool.classes))
        points = np.vstack([pool.features(), pool.labeled.features(), names])
        y = np.r_[np.full(len(pool), np.nan), pool.labeled.y, : len(names)]
        seed = int(pool.rng.integers(2**31))
        if len(pool.labeled) < min(3 * len(pool.classes), 300):
            clustering = {"random_state": seed}
            strategy = TypiClust(random_state=seed, cluster_algo_dict=clustering)
            return strategy.query(points, y, batch_size=n)
        strategy = UncertaintySampling("margin_sampling", random_state=seed)
        return strategy.query(points, y, classifier(len(pool.classes)), batch_size=n)
