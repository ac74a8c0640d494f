"""Real pretrained weights on real data. These download a model, and skip without ALKIT_DATA."""

import alkit


def test_a_distilbert_round_on_trec_learns_from_200_labels(real_data, tmp_path):
    suite = {
        "datasets": ["trec6(test=200)"],
        "models": ["distilbert(epochs=4)"],
        "strategies": ["entropy"],
        "metrics": ["accuracy", "diversity"],
        "initial_size": 30,
        "batch_size": 170,
        "rounds": 1,
        "candidates": 180,
    }
    results = alkit.bench.run(suite, out=tmp_path)
    assert results.failures == {}
    last = results.rows[-1]
    assert last["labels"] == 200
    assert last["accuracy"] > 0.7  # The largest class is 28% of the test questions.
    assert last["diversity"] > 0


def test_the_defaults_beat_ngrams_on_the_demo_orders(real_data, tmp_path):
    rows = alkit.make("dataset", "demo(train=300)").load().train
    texts, labels = [row["text"] for row in rows], [row["label"] for row in rows]

    def accuracy(**options):
        learner = alkit.Learner(texts[:200], **options)
        for _ in range(3):
            picks = learner.query(25)
            learner.teach(picks, [labels[pick] for pick in picks])
        return learner.classifier.score(texts[200:], labels[200:])

    assert accuracy() > accuracy(model="tfidf") + 0.1


def test_the_multilingual_encoder_carries_english_labels_over_to_hindi(real_data):
    model = "fusion(encoder='sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2')"
    english = ["It will rain today", "The wind is cold", "I am hungry", "The food was tasty"]
    classifier = alkit.Classifier(model=model).fit(english, ["weather"] * 2 + ["food"] * 2)
    assert list(classifier.predict(["कल बारिश होगी", "मुझे खाना खाना है"])) == ["weather", "food"]
