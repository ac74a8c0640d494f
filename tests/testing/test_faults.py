"""Each check fails a plugin that is broken in its way, and says why."""

import re

import pytest

import alkit
from alkit.testing._runner import checks_for
from tests.testing import broken

# The kind, the plugin, the one check that it fails, and part of the cause or the fix.
FAULTS = [
    ("strategy", "Partitions", "edge_sizes", r"1 from a pool of 1, .*\(broken.py, line \d+\)"),
    ("strategy", "Standardizes", "ties", "same outputs, .* NaN scores"),
    ("strategy", "TakesLogOfZero", "unseen_classes", "probability of zero, .* NaN scores"),
    ("strategy", "HidesANeed", "truthful_needs", "Add alkit.Embeddings"),
    ("strategy", "AssumesLabels", "cold_start", "with no labels yet.*cold_needs"),
    ("strategy", "KeepsScores", "no_state", "Keep no state"),
    ("strategy", "SeedsGlobally", "global_generators", "generator of random"),
    ("strategy", "SeedsGlobally(library='numpy')", "global_generators", "of numpy.random"),
    ("strategy", "SeedsGlobally(library='torch')", "global_generators", "of torch"),
    ("model", "JointPassDisagrees", "valid_outputs", "other embeddings from probabilities_and"),
    ("model", "Squeezes", "edge_sizes", r"single text, .* shape \(2,\)"),
    ("model", "DropsColumns", "unseen_classes", r"\(12, 3\), not \(12, 6\)"),
    ("model", "PadsColumns", "unseen_classes", "first columns"),
    ("model", "SortsTexts", "independent_rows", "other embeddings in another batch"),
    ("model", "FeaturesNeedFit", "features_before_fit", "AttributeError"),
    ("model", "NeverDrops", "dropout_on_in_samples", "Turn dropout on"),
    ("model", "LeavesDropoutOn", "dropout_off_afterwards", "Turn dropout off"),
    ("model", "NamesNoExplainer", "spans_inside_text", 'Did you mean "contribution"'),
    ("model", "UnseededDropout", "same_seed", "other dropout samples"),
    ("model", "SharesWeights", "no_state", "training of a copy"),
    ("model", "SeedsTorch", "global_generators", "fork_rng"),
    ("model", "SavesTooLittle", "saves_and_loads", "other probabilities and embeddings after"),
    ("model", "Pickles", "saves_and_loads", "pickle in extra.bin"),
    ("model", "Pickles(way='numpy')", "saves_and_loads", "pickle in extra.bin"),
    ("model", "Pickles(way='torch')", "saves_and_loads", "pickle in extra.bin"),
    ("explainer", "AssumesASentence", "edge_sizes", "blank texts"),
    ("explainer", "DividesByScore", "ties", "scores 0, .*ZeroDivisionError"),
    ("explainer", "DeclaresNothing", "truthful_needs", "Add alkit.Explanations"),
    ("explainer", "KeepsTheTop", "no_state", "Keep no state"),
    ("explainer", "DrawsGlobally", "global_generators", "generator of random"),
    ("model", "NegatesLogits", "logits_match_probabilities", "one way by logits"),
    ("model", "DropsWeights", "sample_weight_counts", "same outputs for other weights"),
    ("model", "TakesUnknownForAbsent", "unknown_is_not_absent", "data.targets is NaN"),
    ("stopping", "AssumesARound", "edge_sizes", r"empty history, .*\(broken.py, line \d+\)"),
    ("stopping", "GivesNoReason", "valid_verdicts", "no reason"),
    ("stopping", "CountsCalls", "no_state", "Read the history"),
    ("stopping", "StopsGlobally", "global_generators", "generator of random"),
    ("metric", "AssumesABatch", "edge_sizes", "round 0"),
    ("metric", "DividesBySpread", "ties", "same outputs, .*ZeroDivisionError"),
    ("metric", "AssumesEveryClass", "unseen_classes", "Allow for classes"),
    ("metric", "ReadsEmbeddings", "truthful_needs", "Add alkit.Embeddings"),
    ("metric", "Accumulates", "no_state", "Keep no state"),
    ("metric", "MeasuresGlobally", "global_generators", "generator of random"),
]
# These spoil other checks too.
WIDE_FAULTS = [
    ("strategy", "PicksTwice", "valid_picks", "more than once"),
    ("strategy", "PicksOutside", "valid_picks", "picked 60"),
    ("strategy", "MisspellsNeeds", "truthful_needs", "Give a list of capabilities"),
    ("strategy", "Unseeded", "same_seed", "pool.rng"),
    ("model", "GivesOdds", "valid_outputs", "do not sum to one"),
    ("model", "HoldsALock", "valid_outputs", "cannot be copied"),
    ("model", "CountsBytes", "spans_inside_text", "inside the text"),
    ("model", "UnseededFit", "same_seed", "data.seed"),
    ("explainer", "Overshoots", "spans_inside_text", "inside the text"),
    ("explainer", "UnseededScores", "same_result", "fixed seed"),
    ("stopping", "StopsByChance", "same_result", "fixed seed"),
    ("metric", "GivesAList", "valid_scores", "Return one number"),
    ("metric", "MeasuresByChance", "same_result", "fixed seed"),
]


def failures(kind, spec):
    """The cause of each failed check, read from the error as a person would."""
    name = spec.partition("(")[0]
    alkit.register(kind, name)(getattr(broken, name))
    with pytest.raises(alkit.AlkitError, match=f'{kind} "{name}" failed') as caught:
        alkit.testing.check(kind, spec)
    lines = re.findall(r"^- ([\w, ]+): (.*)", str(caught.value), re.MULTILINE)
    return {check: cause for checks, cause in lines for check in checks.split(", ")}


@pytest.mark.parametrize("kind", ["strategy", "model", "explainer", "stopping", "metric"])
def test_the_sound_plugin_passes_and_every_check_has_a_broken_one(kind):
    assert alkit.testing.check(kind, getattr(broken, kind.title())()) is None
    covered = {check for of_kind, _, check, _ in FAULTS + WIDE_FAULTS if of_kind == kind}
    assert covered == {check.__name__ for check in checks_for(kind)}


@pytest.mark.parametrize(("kind", "spec", "check", "message"), FAULTS)
def test_a_narrow_fault_fails_its_check_alone(kind, spec, check, message):
    found = failures(kind, spec)
    assert list(found) == [check]
    assert re.search(message, found[check])


@pytest.mark.parametrize(("kind", "spec", "check", "message"), WIDE_FAULTS)
def test_a_wide_fault_fails_its_check(kind, spec, check, message):
    assert re.search(message, failures(kind, spec)[check])


def test_a_crash_on_ordinary_input_is_told_once_and_not_blamed_on_odd_input():
    class Sorts:
        needs = (alkit.Probabilities,)

        def query(self, pool, n):
            pool.probabilities().sort()

    with pytest.raises(alkit.AlkitError) as caught:
        alkit.testing.check("strategy", Sorts())
    [_, line] = str(caught.value).splitlines()
    assert re.match(r"- valid_picks, edge_sizes, .*ordinary round.*change a copy", line)


def test_a_fit_method_in_scikit_learns_style_is_named_as_the_fault():
    class Familiar(broken.Model):
        def fit(self, texts, y):
            pass

    with pytest.raises(alkit.AlkitError, match=r"Write fit\(self, data\)"):
        alkit.testing.check("model", Familiar())


def test_spans_sorted_by_score_are_told_to_keep_the_texts_order():
    class BestFirst(broken.Explainer):
        def explain(self, outputs):
            return [spans[::-1] for spans in super().explain(outputs)]

    with pytest.raises(alkit.AlkitError, match="in the text's order"):
        alkit.testing.check("explainer", BestFirst())
