"""Checking a plugin on a real model, as one with a capability of its own must be."""

from typing import Protocol

import numpy as np
import pytest
from click.testing import CliRunner

import alkit
from alkit._frontends.cli.main import main
from alkit.testing import check
from tests.testing import broken


class Lengths(Protocol):
    def lengths(self, texts): ...


class Longest:
    needs = (Lengths,)

    def query(self, pool, n):
        return pool.top(pool.output(Lengths), n)


class Measuring(broken.Model):
    def lengths(self, texts):
        return np.array([len(text) for text in texts])


def test_a_model_is_given_or_found_or_asked_for():
    with pytest.raises(alkit.AlkitError, match=r"needs lengths, .* --model"):
        check("strategy", Longest())
    with pytest.raises(alkit.AlkitError, match='model "tfidf" cannot give'):
        check("strategy", Longest(), model="tfidf")
    assert check("strategy", Longest(), model=Measuring()) is None
    alkit.register("model", "measuring")(Measuring)
    assert check("strategy", Longest()) is None


def test_a_hidden_need_is_found_on_a_real_model_too():
    class Hides(Longest):
        needs = (alkit.Probabilities,)

    with pytest.raises(alkit.AlkitError, match=r"failed 1 of(?s:.*)Add Lengths to"):
        check("strategy", Hides(), model=Measuring())


def test_the_models_own_fault_is_told_under_its_name():
    @alkit.register("model", "faulty")
    class Faulty(Measuring):
        def lengths(self, texts):
            raise KeyError("gone")

    alkit.register("strategy", "longest")(Longest)
    result = CliRunner().invoke(main, ["check", "strategy", "longest", "--model", "faulty"])
    assert result.exit_code == 1
    assert """model "faulty" raised KeyError: 'gone' (test_own_capabilities.py""" in result.stderr
    assert "skipped  ties" in result.stdout


def test_an_exporter_meets_a_registered_model_that_has_its_capability(monkeypatch):
    class Writer:
        needs, multi_label = (Lengths,), True

        def export(self, model, folder, classes, thresholds):
            met.append(type(model))

    met = []
    monkeypatch.setattr("alkit._learning.export_check.compare", lambda *_: {})
    monkeypatch.setattr("alkit._learning.export_card.readme", lambda _: "")
    with pytest.raises(alkit.AlkitError, match=r"needs lengths, .* --model"):
        check("exporter", Writer())
    alkit.register("model", "measuring")(Measuring)
    check("exporter", Writer())
    assert met == [Measuring]
