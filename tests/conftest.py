import os
import string
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, settings

from alkit._plugins import files as _plugin_files
from alkit._plugins import registry as _registry
from tests.samples import TOPICS

settings.register_profile(
    "alkit",
    derandomize=True,
    deadline=None,
    max_examples=40,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("alkit")


@pytest.fixture(scope="session", autouse=True)
def run_settings(tmp_path_factory):
    """Expected values are for fp32 on a CPU, and the user's cache stays untouched."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ALKIT_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("ALKIT_DEVICE", "cpu")
        patch.setenv("ALKIT_PRECISION", "fp32")
        yield


@pytest.fixture(autouse=True)
def forget_test_plugins():
    registry = _registry.registry()
    claims = {key: dict(owners) for key, owners in registry.claims.items()}
    yield
    registry.claims = claims
    _plugin_files.loaded.clear()


@pytest.fixture
def real_data():
    folder = os.environ.get("ALKIT_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("set ALKIT_DATA to run tests on real data")
    return Path(folder)


@pytest.fixture(scope="session")
def make_checkpoint(tmp_path_factory):
    """Builds a tiny, randomly initialised transformer of a given family, and gives its folder."""
    import torch
    import transformers

    words = [word for topic in TOPICS.values() for word in topic]
    letters = [*string.ascii_lowercase, *string.digits]
    tokens = ["[CLS]", "[PAD]", "[SEP]", "[UNK]", "[MASK]", ".", *words, *letters]
    tokens += [f"##{letter}" for letter in letters]
    vocabulary = {token: index for index, token in enumerate(tokens)}
    built = {}

    def make(family):
        if family not in built:
            sizes = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2}
            sizes["hidden_dim" if family == "distilbert" else "intermediate_size"] = 24
            config = transformers.AutoConfig.for_model(
                family,
                vocab_size=len(vocabulary),
                max_position_embeddings=66,
                pad_token_id=1,
                initializer_range=0.3,
                **sizes,
            )
            folder = built[family] = tmp_path_factory.mktemp(family)
            with torch.random.fork_rng([]):
                torch.manual_seed(0)
                transformers.AutoModel.from_config(config).save_pretrained(folder)
            transformers.BertTokenizer(vocab=vocabulary, do_lower_case=True).save_pretrained(folder)
        return str(built[family])

    return make


@pytest.fixture(scope="session")
def checkpoint(make_checkpoint):
    return make_checkpoint("distilbert")


@pytest.fixture(scope="session")
def vectors_file(tmp_path_factory):
    rng = np.random.default_rng(0)
    lines = [
        " ".join([word, *(f"{value:.4f}" for value in center + rng.normal(size=8) / 3)])
        for topic, center in zip(TOPICS.values(), np.eye(8) * 2, strict=False)
        for word in topic
    ]
    path = tmp_path_factory.mktemp("vectors") / "glove.txt"
    path.write_text("\n".join(lines) + "\n")
    return str(path)
