import json
import warnings

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.ensemble import RandomForestClassifier
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, cross_val_predict, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.svm import LinearSVC

import alkit
from tests.samples import Lookup, corpus

TEXTS, LABELS = corpus(30)


def trained(model="tfidf", **options):
    return alkit.Classifier(model=model, **options).fit(TEXTS, LABELS)


@pytest.mark.parametrize(("count", "scoring"), [(2, "roc_auc"), (3, "neg_log_loss")])
def test_unsorted_classes_get_a_warning_only_where_scikit_learn_misreads_them(count, scoring):
    y = [n % count for n in range(len(TEXTS))]
    ordered, unsorted = (
        alkit.Classifier(model=Lookup(), classes=list(range(count))[::step]) for step in (1, -1)
    )
    with pytest.warns(alkit.AlkitWarning, match="sorted order"):
        cross_val_score(make_pipeline(unsorted), TEXTS, y, cv=2, scoring=scoring)
    with pytest.warns(alkit.AlkitWarning, match="sorted order"):
        cross_val_predict(unsorted, TEXTS, y, cv=2, method="predict_proba")
    with warnings.catch_warnings(action="error"):
        cross_val_score(ordered, TEXTS, y, cv=2, scoring=scoring, error_score="raise")
        cross_val_score(unsorted, TEXTS, y, cv=2, scoring="f1_macro", error_score="raise")
        unsorted.fit(TEXTS, y).predict_proba(TEXTS)


def test_labels_that_cross_val_predict_numbered_get_advice_that_works():
    def chances(classes):
        classifier = alkit.Classifier(model="tfidf", classes=classes)
        return cross_val_predict(classifier, TEXTS, LABELS, cv=2, method="predict_proba")

    names = sorted(set(LABELS))
    with pytest.raises(alkit.AlkitError, match=r"cross_val_predict.*dict\(enumerate\(sorted"):
        chances(names)
    assert np.array(names)[chances(dict(enumerate(names))).argmax(axis=1)].tolist() == LABELS


def test_classes_may_come_from_a_generator():
    names = sorted(set(LABELS))
    assert trained(Lookup(), classes=iter(names)).classes_.tolist() == names


def test_a_model_that_cannot_start_from_class_names_says_so():
    with pytest.raises(alkit.AlkitError, match='"tfidf" cannot start from the class names'):
        alkit.Classifier(model="tfidf", classes=["food", "keys"]).fit(unlabeled=TEXTS)


def test_it_works_in_clone_pipeline_and_cross_validation():
    classifier = clone(alkit.Classifier(model="tfidf(cost=5)", seed=2))
    assert (classifier.model, classifier.seed) == ("tfidf(cost=5)", 2)
    pipeline = make_pipeline(FunctionTransformer(np.char.upper), classifier)
    assert cross_val_score(pipeline, TEXTS, LABELS, cv=3, scoring="roc_auc_ovr").min() > 0.95
    search = GridSearchCV(classifier, {"model": ["tfidf", Lookup()]}, cv=2).fit(TEXTS, LABELS)
    assert search.best_params_ == {"model": "tfidf"}


@pytest.mark.parametrize("names", [[7, -2, 0], ["007", "NA", "1"], [1, "1", "x"]])
def test_labels_come_back_as_given_also_after_saving(names, tmp_path):
    labels = [names[row % 3] for row in range(30)]
    alkit.Classifier(model="tfidf").fit(TEXTS, labels).save(tmp_path / "saved")
    assert alkit.Classifier.load(tmp_path / "saved").predict(TEXTS).tolist() == labels


def test_no_texts_blank_texts_and_odd_characters_can_be_predicted():
    assert trained().predict_proba([]).shape == (0, 3)
    assert len(trained().predict(["", None, "\ud800 rice \0"])) == 3


def test_predicting_before_training_is_both_libraries_error():
    with pytest.raises(NotFittedError) as caught:
        alkit.Classifier().predict(TEXTS)
    assert isinstance(caught.value, alkit.AlkitError)


def test_a_pipeline_gives_its_own_probabilities_in_the_declared_columns():
    pipeline = make_pipeline(TfidfVectorizer(), LogisticRegression(class_weight={"food": 3}))
    ours = trained(pipeline, classes=["mail", "new", "food", "keys"]).predict_proba(TEXTS)
    assert not hasattr(pipeline[-1], "coef_")
    np.testing.assert_allclose(ours[:, [2, 3, 0]], pipeline.fit(TEXTS, LABELS).predict_proba(TEXTS))
    assert not ours[:, 1].any()


@pytest.mark.parametrize("last", [LinearSVC(), RandomForestClassifier(5)])
@pytest.mark.parametrize("strategy", ["entropy", "coreset"])
@pytest.mark.parametrize("taught", [2, 9])
def test_a_pipeline_runs_in_the_loop_and_is_seeded(last, strategy, taught):
    def picks():
        model = make_pipeline(TfidfVectorizer(), last)
        learner = alkit.Learner(TEXTS, model=model, strategy=strategy)
        learner.teach(range(taught), LABELS[:taught])
        return learner.query(5)

    assert picks() == picks()


def test_an_estimator_that_cannot_read_text_is_explained():
    with pytest.raises(alkit.AlkitError, match="vectorizer"):
        trained(LogisticRegression())


def test_saving_never_pickles_or_overwrites_other_files(tmp_path):
    with pytest.raises(alkit.AlkitError, match="without pickle"):
        trained(make_pipeline(TfidfVectorizer(), LinearSVC())).save(tmp_path / "saved")
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(alkit.AlkitError, match="already holds"):
        trained().save(tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["notes.txt"]


def test_a_failed_save_keeps_the_earlier_one(tmp_path):
    trained(seed=1).save(tmp_path)
    later = trained(seed=2)
    later.model_.save = lambda folder: (folder / "no" / "such").write_text("")
    with pytest.raises(alkit.AlkitError, match="cannot save"):
        later.save(tmp_path)
    assert alkit.Classifier.load(tmp_path).seed == 1
    trained(seed=3).save(tmp_path)
    assert alkit.Classifier.load(tmp_path).seed == 3


def test_a_missing_damaged_or_newer_save_is_refused(tmp_path):
    with pytest.raises(alkit.AlkitError, match="not a saved classifier"):
        alkit.Classifier.load(tmp_path)
    trained().save(tmp_path)
    (tmp_path / "model" / "linear.npz").write_bytes(b"torn")
    with pytest.raises(alkit.AlkitError, match="damaged"):
        alkit.Classifier.load(tmp_path)
    (tmp_path / "classifier.json").write_text(json.dumps({"format": 99}))
    with pytest.raises(alkit.AlkitError, match="newer alkit"):
        alkit.Classifier.load(tmp_path)


def test_highlights_mark_the_deciding_sentence_and_escape_the_text(tmp_path):
    text = "<script>alert(1)</script> & so on. Pizza curry naan. Thank you."
    highlights = trained().explain([text, ""])
    assert [text[s.start : s.end] for s in highlights[0] if s.salient] == ["Pizza curry naan."]
    assert sum(abs(span.score) for span in highlights[0]) == pytest.approx(1)
    assert highlights[1] == []
    highlights[:1].save(tmp_path / "page.html")
    for page in (highlights[0]._repr_html_(), (tmp_path / "page.html").read_text()):
        assert "<script>" not in page
        assert "&lt;script&gt;" in page
        assert "Pizza curry naan.</mark>" in page


def test_spans_outside_the_text_name_the_model():
    class Overreach(Lookup):
        explainer = "saliency"

        def explanations(self, texts):
            return [[(0, 999, 1.0)] for _ in texts]

    with pytest.raises(alkit.AlkitError, match=r'"Overreach".*inside the text'):
        trained(Overreach()).explain(["short"])
    with pytest.raises(alkit.AlkitError, match="no explainer"):
        trained(Lookup()).explain(["short"])


def test_a_models_own_explainer_may_do_without_sentence_scores():
    class Whole:
        needs = (alkit.Probabilities,)

        def explain(self, outputs):
            return [[alkit.Span(0, len(text), 1.0, True)] for text in outputs.texts]

    class Opaque(Lookup):
        explainer = Whole()

    assert list(trained(Opaque()).explain(["short"])[0]) == [(0, 5, 1.0, True)]


@pytest.mark.parametrize("method", ["predict", "predict_proba"])
def test_a_missing_text_gets_no_class_in_silence(method):
    classifier = alkit.Classifier(model="tfidf").fit(["soup", "box"], ["food", "parcel"])
    with pytest.warns(alkit.AlkitWarning, match="2 of 3 texts are blank or missing") as caught:
        assert len(getattr(classifier, method)(["soup", float("nan"), " "])) == 3
    assert [each.filename for each in caught] == [__file__]
