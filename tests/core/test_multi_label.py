import copy
import json
import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn.base import clone
from sklearn.metrics import accuracy_score

import alkit
from alkit._contracts.class_sets import ClassSet
from alkit._contracts.task import ANY_OF, task_named
from alkit._learning.defaults import DEFAULT_MODEL, given_or

CLASSES = ["food", "keys", "mail"]
TEXTS = ["food", "keys", "food keys", "nothing", "mail food", "mail", "keys mail", "none"]
LISTS = [[name for name in text.split() if name in CLASSES] for text in TEXTS]
MATRIX = np.array([[name in text for name in CLASSES] for text in TEXTS], int)
NAN = np.nan


class Spelt:
    """Gives a class .4 where its name is in the text, which only its thresholds let through."""

    def fit(self, data):
        self.data, self.thresholds = data, [0.3] * len(data.classes)

    def marginals(self, texts):
        return [[0.4 if name in text else 0.1 for name in CLASSES] for text in texts]


class OneLabel:
    def fit(self, data):
        pass

    def probabilities(self, texts):
        return np.full((len(texts), 3), 1 / 3)


def classifier(**options):
    return alkit.Classifier(model=Spelt(), task="multi_label", **options)


def taught(strategy, model=None):
    model = model or Spelt()
    learner = alkit.Learner(TEXTS, model=model, strategy=strategy, task="multi_label")
    learner.teach(range(5), LISTS[:5])
    return learner


@pytest.mark.parametrize(
    "labels",
    [
        LISTS,
        list(map(set, LISTS)),
        pd.Series(LISTS),
        [each[0] if len(each) == 1 else each for each in LISTS],
        MATRIX,
        MATRIX.tolist(),
        MATRIX.astype(bool),
        sparse.csr_matrix(MATRIX),
        pd.DataFrame(MATRIX, columns=CLASSES).iloc[:, ::-1].astype("Int64"),
    ],
)
def test_every_form_of_the_labels_gives_the_same_targets(labels):
    model = classifier(classes=CLASSES).fit(TEXTS, labels).model_
    columns = [model.data.classes.index(name) for name in CLASSES]
    np.testing.assert_array_equal(model.data.targets[:, columns], MATRIX)


def test_predictions_take_the_form_of_the_labels_and_follow_the_thresholds():
    fitted = classifier().fit(TEXTS, LISTS)
    assert fitted.predict(["mail food", "no"]) == [["food", "mail"], []]
    np.testing.assert_allclose(fitted.predict_proba(["mail food"]), [[0.4, 0.1, 0.4]], rtol=1e-6)
    assert fitted.thresholds_.tolist() == [0.3] * 3
    assert fitted.task_.confidence(np.array([[0.4, 0.1, 0.4]])) == pytest.approx(0.4 * 0.9 * 0.4)
    np.testing.assert_array_equal(classifier().fit(TEXTS, MATRIX).predict(TEXTS), MATRIX)


def test_the_score_is_scikit_learns_for_lists_too():
    truth = MATRIX[[0, 1, 2, 3, 4, 5, 7, 6]]
    lists = [np.array(CLASSES)[row == 1].tolist() for row in truth]
    fitted = classifier().fit(TEXTS, LISTS)
    assert fitted.score(TEXTS, lists) == fitted.score(TEXTS, truth) == accuracy_score(truth, MATRIX)


@pytest.mark.parametrize(
    ("classes", "rows", "expected"),
    [
        (None, [[0, 1], [1, 0]], [[1], [0]]),
        (None, [[0, 1]], [[0, 1]]),
        ([0, 1, 2], [[0, 1], [1, 0]], [[0, 1], [1, 0]]),
        (["a", "b"], [[0, 1]], [["b"]]),
    ],
)
def test_zeros_and_ones_are_a_matrix_unless_they_can_only_name_classes(classes, rows, expected):
    assert list(map(list, ANY_OF.parse(rows, classes))) == expected


def test_nan_in_a_matrix_reaches_the_model_as_unknown():
    rows = [[1, NAN, 0], [0, 1, 0]]
    np.testing.assert_array_equal(classifier().fit(TEXTS[:2], rows).model_.data.targets, rows)


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        ([["food"], ["fod"]], 'Did you mean "food"'),
        ([["food"], None], r"None at position 1.*\[\] for none"),
        ([["food"], "food,keys"], "a list of classes"),
        ([["food"], [""]], "not blank"),
        (np.eye(2), "2 columns for 3 classes"),
        (np.eye(2, 3) * 2, "only 1, 0"),
    ],
)
def test_a_bad_label_is_refused_and_nothing_is_added(labels, message):
    learner = alkit.Learner(
        TEXTS, classes=CLASSES, model=Spelt(), strategy="random", task="multi_label"
    )
    with pytest.raises(alkit.AlkitError, match=message):
        learner.teach([0, 1], labels)
    assert learner.labels == {}


@pytest.mark.parametrize("labels", [[["food"], ["keys"]], np.eye(2)])
def test_a_list_in_a_single_label_task_names_the_other_task(labels):
    with pytest.raises(alkit.AlkitError, match='the task "multi_label"'):
        alkit.Learner(TEXTS, model="tfidf").teach([0, 1], labels)


def test_the_empty_set_is_an_answer():
    learner = taught("random")
    assert learner.labels == dict(enumerate(LISTS[:5]))
    assert sorted(learner.query(8)) == [5, 6, 7]
    learner.forget([1, 2, 4])
    assert not learner.exploring
    learner.forget([3])
    assert learner.exploring


answers = st.builds(ClassSet, st.lists(st.sampled_from("abc")), st.sets(st.sampled_from("abc")))


@given(st.lists(answers, min_size=1))
def test_each_class_has_its_own_vote_among_those_who_were_asked(given_answers):
    table = ANY_OF.targets(given_answers, "abc")
    expected = []
    for column in table.T:
        said = column[~np.isnan(column)]
        expected.append(
            NAN if not len(said) else round((2 * said.sum() + said[-1] - 0.5) / (2 * len(said)))
        )
    np.testing.assert_array_equal(ANY_OF.targets([ANY_OF.vote(given_answers)], "abc")[0], expected)
    assert ANY_OF.can_train(given_answers) == ANY_OF.varied(table)
    assert pickle.loads(pickle.dumps(given_answers)) == given_answers


def test_an_unknown_class_is_never_a_miss():
    truth = [ClassSet("a", unknown="b"), ClassSet("a"), ClassSet()]
    assert ANY_OF.hits(truth, [["a", "b"], ["a", "b"], []]) == [True, False, True]


def test_a_late_class_is_warned_of_and_unknowns_survive_a_resume():
    def new():
        return alkit.Learner(TEXTS, model=Spelt(), strategy="random", task="multi_label")

    learner = new()
    learner.teach([0, 3], [["food"], []])
    with pytest.warns(alkit.AlkitWarning, match=r"lacking \['keys'\].*unknown="):
        learner.teach([1], [["keys"]])
    learner.teach([0, 3], [["food"], []], unknown=dict.fromkeys([0, 3], ("keys",)))
    assert learner.unknown == {0: ["keys"], 3: ["keys"]}
    resumed = new()
    resumed.teach(learner.labels.keys(), learner.labels.values(), unknown=learner.unknown)
    data = resumed.classifier.model_.data
    np.testing.assert_equal(
        dict(zip(data.texts, data.targets.tolist(), strict=True)),
        {"food": [1, NAN], "keys": [0, 1], "nothing": [0, NAN]},
    )
    with pytest.raises(alkit.AlkitError, match="taught in this call"):
        resumed.teach([2], [[]], unknown={5: ["keys"]})
    with pytest.raises(alkit.AlkitError, match="only for task"):
        alkit.Learner(TEXTS, model="tfidf").teach([0], ["food"], unknown={0: ["keys"]})


def test_a_model_for_one_label_is_refused_by_name():
    with pytest.raises(alkit.AlkitError, match='"OneLabel" is not written for the task "multi'):
        taught("random", OneLabel())
    with pytest.raises(alkit.AlkitError, match='"Spelt" is not written for the task "single'):
        alkit.Learner(TEXTS, model=Spelt())


@pytest.mark.parametrize("use", [len, np.bincount, list, lambda y: y == 1, lambda y: y.max()])
def test_a_plugin_that_uses_y_is_stopped_by_name(use):
    class Old(Spelt):
        def fit(self, data):
            use(data.y)

        def query(self, pool, n):
            use(pool.subset([0]).labeled.y)

    with pytest.raises(alkit.AlkitError, match='model "Old" is written for one label'):
        taught("random", Old()).classifier  # noqa: B018
    with pytest.raises(alkit.AlkitError, match='strategy "Old" is written for one label'):
        taught(Old()).query(1)


def test_a_strategy_never_gets_probabilities_though_the_model_has_them():
    class Both(Spelt, OneLabel):
        pass

    class Old:
        def query(self, pool, n):
            return pool.top(pool.probabilities().max(axis=1), n)

    with pytest.raises(alkit.AlkitError, match='"Old" is written for one label'):
        taught(Old(), Both()).query(1)
    Old.needs = (alkit.Probabilities,)
    with pytest.raises(alkit.AlkitError, match=r'"Old" is not written for.*exactly one class'):
        taught(Old(), Both())


def test_a_strategy_sees_marginals_thresholds_and_targets():
    class New:
        needs = (alkit.Marginals,)

        def query(self, pool, n):
            np.testing.assert_array_equal(pool.labeled.subset([4, 0]).targets, MATRIX[[4, 0]])
            assert pool.refit(TEXTS[:1], MATRIX[:1]).marginals().tolist() == [[1, 0, 0]] * 3
            return pool.top((pool.marginals() > pool.thresholds()).sum(axis=1), n)

    assert taught(New()).query(3) == [6, 5, 7]


def test_a_default_is_the_tasks_own_unless_it_was_given():
    for kept in (copy.deepcopy(DEFAULT_MODEL), clone(alkit.Classifier()).model):
        assert kept == "fusion"
        assert given_or(kept, "other") == "other"
    assert given_or("fusion", "other") == "fusion"
    with pytest.raises(alkit.AlkitError, match='Did you mean "multi_label"'):
        task_named("multilabel")


def test_screening_has_its_own_two_classes(tmp_path):
    choices = {"model": "tfidf", "strategy": "random", "task": "screening"}
    with pytest.raises(alkit.AlkitError, match="'relevant' and 'irrelevant'"):
        alkit.Learner(TEXTS, classes=["in", "out"], **choices)
    learner = alkit.Learner(TEXTS, classes={"relevant": "About food"}, **choices)
    assert learner.classes == ["relevant", "irrelevant"]
    learner.teach([0, 1], ["relevant", "irrelevant"])
    learner.classifier.save(tmp_path)
    assert json.loads((tmp_path / "classifier.json").read_text())["format"] == 2
    assert alkit.Classifier.load(tmp_path).task == "screening"
