"""A strategy's state, the fields that it is shown, and the versions of those inside it."""

import pytest

import alkit
from alkit._plugins import files
from alkit.bench._plan import plugin_version
from alkit.bench._split import split
from alkit.bench._suite import load_suite
from tests.samples import corpus

SUITE = {"datasets": ["demo"], "models": ["tfidf"], "strategies": ["random"], "initial_size": 2}


def fields_shown(spec):
    part = split(alkit.make("dataset", spec).load(), load_suite(SUITE), 0)
    return {name for row in part.fields.values() for name in row}


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("trec6", set()),
        ("movie_review", set()),
        ("hinglish_top", {"english"}),
        ("multi_domain_sentiment", {"domain"}),
    ],
)
def test_a_named_data_set_shows_no_field_that_gives_the_label_away(real_data, name, shown):
    assert fields_shown(f"{name}(train=50)") == shown


def test_a_documents_folder_is_hidden(tmp_path):
    for number, (text, label) in enumerate(zip(*corpus(20), strict=True)):
        (tmp_path / label).mkdir(exist_ok=True)
        (tmp_path / label / f"{number}.txt").write_text(text)
    assert fields_shown(f"file(path={str(tmp_path)!r})") == set()


def test_a_learner_keeps_a_strategys_state_and_the_check_says_that_others_will_not():
    @alkit.register("strategy", "test_late")
    class Late:
        rounds = 0

        def query(self, pool, n):
            self.rounds += 1
            return list(range(len(pool)))[:: 1 if self.rounds <= 8 else -1][:n]

    learner = alkit.Learner(corpus(20)[0], model="tfidf", strategy="test_late")
    picks = [learner.query(1) for _ in range(9)]
    assert picks[0] == picks[7] != picks[8]
    with pytest.raises(alkit.AlkitError, match="no_state"):
        alkit.testing.check("strategy", "test_late")


@pytest.mark.parametrize(
    "spec", ["anchoral(strategy='mine')", "mix(strategies=['mine', 'margin'])"]
)
def test_editing_a_strategy_changes_the_version_of_one_that_holds_it(tmp_path, spec):
    versions = set()
    for step in (1, -1):
        (tmp_path / "mine.py").write_text(
            "import alkit\n@alkit.register('strategy', 'mine')\nclass Mine:\n"
            f"    def query(self, pool, n): return list(range(n))[::{step}]\n"
        )
        files.load_file(str(tmp_path / "mine.py"))
        versions.add(plugin_version("strategy", spec))
    assert len(versions) == 2
