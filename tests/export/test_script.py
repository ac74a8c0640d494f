"""The exported predict.py, round a stand-in for the network."""

import json
import runpy

import pandas as pd
import pytest

from alkit_plugins.exporters.script import write_script

LOADING = """
length = len


def logits(texts):
    return np.array([[9, -9] if "soup" in text else [-9, 9] for text in texts])
"""


def script(folder, several=False):
    config = {"id2label": {"0": "food", "1": "parcel"}, "thresholds": [0.5, 0.5]}
    (folder / "config.json").write_text(json.dumps(config))
    write_script(folder, "", LOADING, several=several)
    return runpy.run_path(str(folder / "predict.py"))


@pytest.mark.parametrize(
    ("several", "answers"),
    [(False, ["food", None, "parcel"]), (True, [["food"], None, ["parcel"]])],
)
def test_a_blank_text_has_no_class_and_reaches_no_threshold(tmp_path, several, answers):
    loaded, texts = script(tmp_path, several), pd.Series(["hot soup", " \n", "box"], [7, 8, 9])
    assert loaded["predict"](iter(texts)) == answers
    assert loaded["probabilities"](texts).round(2).tolist() == [[1, 0], [0, 0], [0, 1]]
    assert loaded["predict"]([]) == []


@pytest.mark.parametrize(
    "given",
    ["soup", {"body": ["soup"]}, pd.DataFrame({"body": ["soup"]}), [float("nan")], [("a", "b")]],
)
def test_only_strings_are_classified(tmp_path, given):
    for name in ("predict", "probabilities"):
        with pytest.raises(TypeError, match="not a"):
            script(tmp_path)[name](given)
