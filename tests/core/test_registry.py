import subprocess
import sys
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

import alkit
from alkit._plugins import files as _plugin_files
from alkit._plugins import registry as _registry
from alkit._plugins.spec import Spec

FIRST_RELEASE = {
    "strategy": "random entropy egl dbal coreset dal margin least_confidence bald badge "
    "typiclust herding contrastive mix auto",
    "model": "fusion tfidf transformer distilbert roberta hbm han roberta_svm fasttext_svm",
    "explainer": "saliency contribution",
    "stopping": "stable target budget",
    "metric": "f1 accuracy auc diversity representativeness label_entropy rationales",
    "dataset": "demo file trec6 ag_news banking77 hinglish_top tweeteval_emotion movie_review "
    "multi_domain_sentiment blog_gender bbc_politics_business reuters_acq_earn "
    "newsgroups_mac_pc",
}


def test_a_stored_spec_has_its_defaults_filled_in():
    assert str(_registry.complete("strategy", " egl ( squared=False ) ")) == (
        "egl(scope='all', squared=False)"
    )


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("entropi", 'Did you mean "entropy"'),
        ("dbal(pases=3)", 'Did you mean "passes"'),
        ("dbal(passes='3')", "valid integer"),
        ("dbal(passes=True)", "valid integer"),
        ("dbal(passes=0)", "greater than or equal to 1"),
        ("dbal(3)", "needs a name"),
        ("dbal(**{})", "needs a name"),
        ("dbal(passes=1", "cannot read"),
        ("dbal()()", "cannot read"),
        ("egl(scope=head)", "quoted string"),
        ("egl(scope='tail')", "'all', 'head' or 'words'"),
        ("dbal(passes=print('ran'))", "must be a number"),
        ("random(a=1)", "takes none"),
        ("os:system", "cannot read"),
    ],
)
def test_a_bad_spec_says_what_is_wrong_and_runs_nothing(spec, message, capsys):
    with pytest.raises(alkit.AlkitError, match=message):
        alkit.make("strategy", spec)
    assert capsys.readouterr().out == ""


literals = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(-1e9, 1e9) | st.text(),
    st.lists,
    max_leaves=6,
)


@given(st.dictionaries(st.sampled_from(["a", "rate", "max_length"]), literals))
def test_a_spec_survives_being_written_and_read(options):
    assert Spec.parse(str(Spec("name", options))) == Spec("name", options)


@pytest.mark.parametrize("kind", _registry.KINDS)
def test_every_built_in_loads_and_has_its_method(kind):
    factories = [_registry.registry().factory(kind, name) for name in alkit.available(kind)]
    assert factories or kind == "encoder"  # The built-in encoders are checkpoints.
    assert all(callable(getattr(factory, _registry.KINDS[kind])) for factory in factories)


def test_registering_again_replaces_but_another_module_clashes():
    def define(module, answer):
        return type("Mine", (), {"__module__": module, "answer": answer})

    alkit.register("strategy", "mine")(define("notebook", 1))
    alkit.register("strategy", "mine")(define("notebook", 2))
    assert alkit.make("strategy", "mine").answer == 2
    with pytest.raises(alkit.AlkitError, match='"notebook" and "other"'):
        alkit.register("strategy", "mine")(define("other", 3))


def test_no_later_built_in_takes_a_name_from_a_program_of_the_first_release():
    mine = type("Mine", (), {"__module__": "notebook"})
    for kind, first in FIRST_RELEASE.items():
        for name in set(alkit.available(kind)) - set(first.split()):
            with pytest.warns(alkit.AlkitWarning, match='"notebook" replaces the one in "alkit"'):
                alkit.register(kind, name)(mine)
            assert isinstance(alkit.make(kind, name), mine)


def test_a_broken_package_is_a_warning_and_a_clash_names_both(monkeypatch):
    def package(name, *names):
        class Hooks:
            @alkit.hookimpl
            def alkit_register(self, registry):
                for each in names:
                    registry.add("strategy", each, "collections:Counter")

        load = Hooks if names else lambda: __import__("no_such_module")
        return SimpleNamespace(dist=SimpleNamespace(name=name), load=load)

    points = [package("broken"), package("one", "own", "both"), package("two", "both")]
    monkeypatch.setattr(_registry.metadata, "entry_points", lambda group: points)
    registry = _registry.Registry()
    with pytest.warns(alkit.AlkitWarning, match='"broken"'):
        registry.discover()
    assert registry.factory("strategy", "own").__name__ == "Counter"
    with pytest.raises(alkit.AlkitError, match='"one" and "two"'):
        registry.factory("strategy", "both")


def test_a_hook_with_no_marker_is_a_warning(monkeypatch):
    module = type("Hooks", (), {"alkit_register": lambda self, registry: None})
    points = [SimpleNamespace(dist=SimpleNamespace(name="bare"), load=module)]
    monkeypatch.setattr(_registry.metadata, "entry_points", lambda group: points)
    with pytest.warns(alkit.AlkitWarning, match='"bare".*@alkit.hookimpl'):
        _registry.Registry().discover()


def test_a_plugin_file_imports_its_neighbours_and_a_clash_names_it(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    (tmp_path / "neighbour_of_mine.py").write_text("NAME = 'entropy'")
    (tmp_path / "mine.py").write_text(
        "import alkit, neighbour_of_mine\n"
        "alkit.register('strategy', neighbour_of_mine.NAME)(type('Mine', (), {}))"
    )
    with pytest.raises(alkit.AlkitError, match=r'"alkit" and "mine.py" both claim .* "entropy"'):
        _plugin_files.load_file(str(tmp_path / "mine.py"))


def test_import_help_and_the_plugin_list_load_no_heavy_library():
    code = """
import sys, alkit
from alkit._frontends.cli import bench, main
for command, words in [(main, "--help"), (main, "plugins"), (bench, "--help")]:
    command.main([words], standalone_mode=False)
sys.exit(" ".join({"torch", "sklearn", "transformers", "numpy"} & set(sys.modules)) or 0)
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert "coreset" in done.stdout
