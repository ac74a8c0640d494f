"""Every built-in plugin that has checks keeps the contract."""

import pytest

import alkit
from alkit.testing import check


@pytest.mark.parametrize(
    ("kind", "name"),
    [
        (kind, name)
        for kind in ("strategy", "explainer", "stopping", "metric")
        for name in alkit.available(kind)
    ],
)
def test_a_plugin_passes_on_the_stand_in(kind, name):
    assert check(kind, "dal(sub_batches=2, epochs=5)" if name == "dal" else name) is None


@pytest.mark.parametrize("name", alkit.available("model"))
def test_a_model_passes_on_a_tiny_encoder(name, make_checkpoint, vectors_file):
    encoder, vectors = f"encoder={make_checkpoint('roberta')!r}", f"vectors={vectors_file!r}"
    options = {
        "tfidf": "",
        "screener": "",
        "fusion": encoder,
        "tuned": f"{encoder}, epochs=1",
        "transformer": f"checkpoint={make_checkpoint('bert')!r}, epochs=2",
        "distilbert": f"checkpoint={make_checkpoint('distilbert')!r}, epochs=2",
        "roberta": f"checkpoint={make_checkpoint('roberta')!r}, epochs=2",
        "hbm": f"{encoder}, encoder_layers=[0], epochs=2",
        "han": f"{vectors}, epochs=2",
        "roberta_svm": encoder,
        "fasttext_svm": vectors,
    }
    assert check("model", f"{name}({options[name]})") is None
