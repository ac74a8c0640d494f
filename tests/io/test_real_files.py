import os
from pathlib import Path

import pytest

from alkit._contracts.errors import InputError
from alkit._io import read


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
        ("prodigy_textcat_github_issues.jsonl", 60, "Node.js", None),
        ("trec6_train_latin1.label", 70, "How did", "DESC"),
    ],
)
def test_real_files_need_no_options(samples, name, count, start, label):
    records = read(samples / name)
    assert (len(records), records[0].text[: len(start)], records[0].label) == (count, start, label)


def test_only_prodigy_s_accepted_rows_are_labelled(samples):
    records = read(samples / "prodigy_textcat_github_issues.jsonl")
    assert [record.label for record in records if record.label] == ["DOCUMENTATION"] * 22


def test_parallel_texts_need_a_choice(samples):
    path = samples / "hinglish_top_train.tsv"
    with pytest.raises(InputError, match='"en_query" or "cs_query"'):
        read(path)
    assert read(path, text="cs_query")[0].label == "alarm"
