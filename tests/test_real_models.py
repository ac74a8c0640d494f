"""Real pretrained weights on real data. These download a model, and skip without ALKIT_DATA."""

import alkit


def test_a_distilbert_round_on_trec_learns_from_200_labels(real_data, tmp_path):
    suite = {
        "datasets": ["trec6"],
        "models": ["distilbert"],
        "strategies": ["entropy"],
        "metrics": ["accuracy", "diversity"],
        "initial_size": 50,
        "batch_size": 150,
        "rounds": 1,
        "candidates": 300,
    }
    results = alkit.bench.run(suite, out=tmp_path)
    assert results.failures == {}
    last = results.rows[-1]
    assert last["labels"] == 200
    assert last["accuracy"] > 0.7  # The largest class is 28% of the test questions.
    assert last["diversity"] > 0
