import json
import os
from pathlib import Path

import pytest

from alkit._contracts.errors import InputError
from alkit._io import read

_CASES = Path(os.environ.get("ALKIT_DATA", "")).parent / "cases" / "cases.json"
CASES = json.loads(_CASES.read_bytes()) if "ALKIT_DATA" in os.environ and _CASES.exists() else []


@pytest.mark.parametrize("case", CASES, ids=[case["file"] for case in CASES])
def test_each_case_gives_its_rows_or_its_refusal(case):
    path, options = _CASES.with_name(case["file"]), case.get("options", {})
    if "refused" in case:
        with pytest.raises(InputError, match=f": .*{case['refused']}"):
            read(path, **options)
        return
    assert [[record.text, record.label] for record in read(path, **options)] == case["rows"]
    if any(isinstance(label, list) for _, label in case["rows"]):
        with pytest.raises(InputError, match=r"several labels.*--task multi_label"):
            read(path, **options, task="single_label")


@pytest.fixture
def samples():
    folder = Path(os.environ.get("ALKIT_DATA", "")).parent / "formats"
    if "ALKIT_DATA" not in os.environ or not folder.is_dir():
        pytest.skip("needs the sample files beside ALKIT_DATA")
    return folder


@pytest.mark.parametrize(
    ("name", "count", "start", "label"),
    [
        ("ag_news_fasttext_label.txt", 60, "brown in", "2"),
        ("ag_news_test_headerless.csv", 60, "Unions", "3"),
        ("banking77_train.csv", 60, "I am still", "card_arrival"),
        ("doccano_export_text_classification.jsonl", 3, "Terrible", "negative"),
        ("label_studio_export_text_choices.json", 1, "Calif.", "Positive"),
        ("prodigy_textcat_github_issues.jsonl", 60, "Node.js", "not DOCUMENTATION"),
        ("trec6_train_latin1.label", 70, "How did", "DESC"),
    ],
)
def test_real_files_need_no_options(samples, name, count, start, label):
    records = read(samples / name)
    assert (len(records), records[0].text[: len(start)], records[0].label) == (count, start, label)


def test_prodigy_s_answers_of_yes_and_no_are_two_classes(samples):
    records = read(samples / "prodigy_textcat_github_issues.jsonl")
    lines = (samples / "prodigy_textcat_github_issues.jsonl").read_text("utf-8").splitlines()
    meaning = {"accept": "DOCUMENTATION", "reject": "not DOCUMENTATION", "ignore": None}
    assert [r.label for r in records] == [meaning[json.loads(line)["answer"]] for line in lines]


def test_parallel_texts_need_a_choice(samples):
    path = samples / "hinglish_top_train.tsv"
    with pytest.raises(InputError, match='"en_query" or "cs_query"'):
        read(path)
    assert read(path, text="cs_query")[0].label == "alarm"
