"""What a strategy can ask of its pool, in a learner, a project and a benchmark."""

import json
from typing import Protocol

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

import alkit

TEXTS = [f"{'ab'[i % 2] * 2} text {'x' * i}" for i in range(40)]
LABELS = ["ab"[i % 2] for i in range(40)]


class Lengths(Protocol):
    def lengths(self, texts, *, plus=0): ...


@pytest.fixture
def calls():
    return []


@pytest.fixture
def model(calls):
    class Counting:
        def fit(self, data):
            calls.append(("fit", data))
            shares = np.bincount(data.y, data.sample_weight, len(data.classes))
            self.shares = shares / shares.sum()

        def probabilities(self, texts):
            return np.tile(self.shares, (len(texts), 1))

        def logits(self, texts):
            return np.log(self.probabilities(texts))

        def embeddings(self, texts):
            return np.ones((len(texts), 2))

        def dropout_samples(self, texts, *, passes, seed):
            odds = np.array([[[len(t), k + 1] for t in texts] for k in range(passes)])
            return odds / odds.sum(-1, keepdims=True)

        def lengths(self, texts, *, plus=0):
            calls.append(("lengths", len(texts)))
            return [len(text) + np.sum(plus) for text in texts]

        def words(self, texts):
            return [text.split()[: 1 + len(text) % 2] for text in texts]

    return Counting()


class Spy:
    needs = (alkit.Probabilities,)

    def query(self, pool, n):
        self.pool = pool
        return range(n)


def pool_of(model, rounds=(range(6),), **options):
    learner = alkit.Learner(TEXTS, model=model, strategy=(spy := Spy()), **options)
    for rows in rounds:
        learner.teach(rows, [LABELS[row] for row in rows])
    learner.query(1)
    return spy.pool


def test_a_users_capability_is_computed_once_for_each_set_of_options(model, calls):
    pool, growing = pool_of(model), [1]
    for _ in range(2):
        assert pool.output(Lengths).tolist() == [len(text) for text in pool.texts]
    assert pool.output(Lengths, plus=growing)[0] == len(pool.texts[0]) + 1
    growing.append(2)
    assert pool.output(Lengths, plus=growing)[0] == len(pool.texts[0]) + 3
    assert [name for name, _ in calls] == ["fit", "lengths", "lengths", "lengths"]
    assert not pool.output(Lengths).flags.writeable
    assert pool.output(alkit.Logits) is pool.logits()


def test_a_users_capability_may_give_ragged_rows(model):
    class Words(Protocol):
        def words(self, texts): ...

    pool = pool_of(model)
    assert list(pool.output(Words)) == model.words(pool.texts)
    assert list(pool.subset([3, 1]).output(Words)) == model.words([pool.texts[3], pool.texts[1]])


def test_a_users_capability_is_checked_up_front_and_by_its_rows(model):
    class Two(Lengths, Protocol):
        def other(self, texts): ...

    for need, message in [(Lengths, 'lengths, which model "tfidf" cannot'), (Two, "one method")]:
        (spy := Spy()).needs = [need]
        with pytest.raises(alkit.AlkitError, match=message):
            alkit.Learner(TEXTS, model="tfidf", strategy=spy)
    type(model).lengths = lambda self, texts: [1]
    with pytest.raises(alkit.AlkitError, match="lengths of length 1 for 34 texts"):
        pool_of(model).output(Lengths)


def test_a_subset_pays_for_its_own_texts_and_reuses_what_is_known(model, calls):
    pool = pool_of(model, fields={"size": map(len, TEXTS)})
    assert pool.subset([5, 2]).output(Lengths).tolist() == [len(pool.texts[i]) for i in (5, 2)]
    inner = pool.subset([7, 8, 9]).subset([True, False, True])
    whole, samples = pool.output(Lengths), pool.dropout_samples(3)
    assert inner.output(Lengths).tolist() == [row["size"] for row in inner.fields]
    assert inner.output(Lengths).tolist() == whole[[7, 9]].tolist()
    assert np.array_equal(inner.dropout_samples(3), samples[:, [7, 9]])
    assert [size for name, size in calls if name == "lengths"] == [2, 34]
    assert sorted(alkit.make("strategy", "margin").query(inner, 2)) == [0, 1]
    assert pool.subset([]).probabilities().shape == (0, 2)
    assert pool.labeled.subset([1, 2]).y.tolist() == [1, 0]


@pytest.mark.parametrize("indices", [[-1], [34], [0.5], [[0]], 3, [True]])
def test_a_subset_refuses_what_is_no_index(model, indices):
    with pytest.raises(alkit.AlkitError, match="from 0 to 33"):
        pool_of(model).subset(indices)


def test_a_refit_on_the_rounds_own_data_is_the_rounds_own_model():
    pool = pool_of("tfidf")
    again = pool.refit(pool.labeled.texts, pool.labeled.y)
    assert np.array_equal(again.probabilities(), pool.probabilities())
    flipped = pool.refit(pool.labeled.texts * 2, np.tile(1 - pool.labeled.y, 2))
    assert np.allclose(flipped.probabilities().round(), pool.probabilities()[:, ::-1].round())


def test_a_refit_takes_a_seed_and_weights_and_leaves_the_round_alone(model, calls):
    pool = pool_of(model)
    other = pool.refit(["p", "q"], [0, 1], np.int64(7), sample_weight=[3, 1])
    assert other.probabilities()[0].tolist() == other.labeled.probabilities()[0].tolist()
    assert other.probabilities()[0].tolist() == [0.75, 0.25]
    assert [data.seed for _, data in calls] == [7]
    assert pool.probabilities()[0].tolist() == [0.5, 0.5]


def test_a_refit_on_one_class_is_certain_of_it(model, calls):
    lone = pool_of(model).refit(["p", "p"], [1, 1])
    assert lone.probabilities().tolist() == [[0, 1]] * 34
    assert lone.logits().argmax(axis=1).tolist() == [1] * 34
    assert not calls
    with pytest.raises(alkit.AlkitError, match="after a refit on one class"):
        lone.embeddings()


@pytest.mark.parametrize("y", [[0], [0, 2], [0, -1], ["a", "b"], [0, 0.5]])
def test_a_refit_refuses_labels_that_do_not_fit(model, y):
    with pytest.raises(alkit.AlkitError, match='"Spy" misused refit'):
        pool_of(model).refit(["p", "q"], y)


def test_a_text_stays_in_the_batch_that_brought_it(model):
    pool = pool_of(model, rounds=[[8, 9], [], [8], [2, 9], [5]])
    assert dict(zip(pool.labeled.texts, pool.labeled.batches, strict=True)) == {
        TEXTS[8]: 0,
        TEXTS[9]: 0,
        TEXTS[2]: 1,
        TEXTS[5]: 2,
    }


@pytest.mark.parametrize("form", [dict, pd.DataFrame, lambda c: pd.DataFrame(c).to_dict("records")])
def test_fields_follow_their_texts_and_hold_no_label(model, form):
    columns = {"cost": list(range(40)), "label": LABELS, "Label_text": LABELS}
    pool = pool_of(model, fields=form(columns))
    for part in (pool, pool.labeled):
        assert list(part.fields) == [{"cost": TEXTS.index(text)} for text in part.texts]
    with pytest.raises(alkit.AlkitError, match="40 entries for 39 texts"):
        alkit.Learner(TEXTS[1:], model=model, fields=form(columns))


@pytest.fixture
def seen():
    rounds = []

    @alkit.register("strategy", "counting")
    class Counting:
        def query(self, pool, n):
            rounds.append(dict(zip(pool.labeled.texts, pool.labeled.batches.tolist(), strict=True)))
            assert all(set(row) == {"cost"} for row in (*pool.fields, *pool.labeled.fields))
            return pool.top([-float(row["cost"]) for row in pool.fields], n)

    return rounds


def test_a_reopened_project_and_a_learner_show_the_same_rounds(seen, tmp_path):
    choices = {"model": "tfidf", "strategy": "counting", "classes": ["a", "b"]}
    learner = alkit.Learner(TEXTS, fields={"cost": range(40)}, **choices)
    rows = [json.dumps({"text": text, "cost": cost}) for cost, text in enumerate(TEXTS)]
    (tmp_path / "rows.jsonl").write_text("\n".join(rows))
    with alkit.Project(tmp_path / "p.alkit", audit=0, **choices) as project:
        project.add(alkit.read(tmp_path / "rows.jsonl"))
    for number in range(4):
        with alkit.Project(tmp_path / "p.alkit") as project:
            items, picks = project.query(3), learner.query(3)
            assert [item.text for item in items] == [TEXTS[pick] for pick in picks]
            assert seen[-1] == seen[-2] == {TEXTS[i]: i // 3 for i in range(3 * number)}
            for item, pick in zip(items, picks, strict=True):
                project.label(item.id, LABELS[pick])
                project.status()  # It trains, but picks nothing, and so ends no batch.
            learner.teach(picks, [LABELS[pick] for pick in picks])


def test_a_benchmark_resumes_with_its_batches_and_reruns_when_read_fields_change(seen, tmp_path):
    suite = {"models": ["tfidf"], "strategies": ["counting"], "initial_size": 4, "batch_size": 2}

    @alkit.register("dataset", "costly")
    class Costly:
        def __init__(self, sign):
            self.sign = sign

        def load(self):
            rows = [{"text": text, "label": y} for text, y in zip(TEXTS, LABELS, strict=True)]
            return alkit.Dataset(
                [row | {"cost": self.sign * i} for i, row in enumerate(rows)], rows
            )

    def run(rounds, sign=1):
        seen.clear()
        source = f"costly(sign={sign})"
        alkit.bench.run(suite | {"datasets": [source], "rounds": rounds}, out=tmp_path / "out")
        return [np.bincount(list(batches.values())).tolist() for batches in seen]

    assert run(2) == [[4], [4, 2]]
    assert run(3) == [[4, 2, 2]]
    assert run(3, sign=-1) == [[4], [4, 2], [4, 2, 2]]
    assert len(list((tmp_path / "out/cells").iterdir())) == 1


def test_a_pipeline_takes_weights_or_refuses_by_name():
    weights, pipeline = np.arange(40.0), make_pipeline(CountVectorizer(), MultinomialNB())
    ours = alkit.Classifier(model=pipeline).fit(TEXTS, LABELS, sample_weight=weights)
    pipeline.fit(TEXTS, LABELS, multinomialnb__sample_weight=weights)
    assert np.allclose(ours.predict_proba(TEXTS), pipeline.predict_proba(TEXTS))
    nearest = alkit.Classifier(model=make_pipeline(CountVectorizer(), KNeighborsClassifier()))
    with pytest.raises(alkit.AlkitError, match="KNeighborsClassifier takes no sample_weight"):
        nearest.fit(TEXTS, LABELS, sample_weight=weights)


@pytest.mark.parametrize("weights", [[1], [1, -1], [1, np.nan], [1, "2"], [1, 0], 2])
def test_weights_are_checked(model, weights):
    with pytest.raises(alkit.AlkitError, match="weight"):
        alkit.Classifier(model=model).fit(TEXTS[:2], LABELS[:2], sample_weight=weights)


def test_a_model_that_never_reads_the_weights_gives_a_warning(model):
    type(model).fit = lambda self, data: None
    with pytest.warns(alkit.AlkitWarning, match="never reads data.sample_weight"):
        alkit.Classifier(model=model).fit(TEXTS[:2], LABELS[:2], sample_weight=[1, 2])


def test_the_model_gets_a_seeded_sample_of_the_unlabeled_texts(model, calls):
    many = [str(number) for number in range(3_000)]
    for seed in (0, 0, 1):
        alkit.Classifier(model=model, seed=seed).fit(TEXTS, LABELS, unlabeled=many)
    first, again, other = (list(data.unlabeled) for _, data in calls)
    assert first == again != other
    assert len(set(first)) == len(first) == 1_000
    assert np.mean(list(map(int, first))) == pytest.approx(1_500, abs=100)


def test_x_is_another_name_for_texts(model):
    classifier = alkit.Classifier(model=model).fit(X=TEXTS[:3], y=LABELS[:3])
    assert classifier.predict(X=["p"]).tolist() == classifier.predict(texts=["p"]).tolist() == ["a"]
    with pytest.raises(alkit.AlkitError, match="Give one of them"):
        classifier.predict_proba(["p"], X=["p"])


def test_classes_out_of_order_keep_their_columns(model):
    classifier = alkit.Classifier(model=model, classes=[1, 0]).fit(TEXTS[:4], [1, 1, 1, 0])
    assert classifier.predict_proba(["p"]).tolist() == [[0.75, 0.25]]
