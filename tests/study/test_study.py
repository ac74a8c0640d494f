"""Every participant here is a script with a clock of its own."""

import csv
import shutil
from collections import Counter
from itertools import combinations
from math import erfc, sqrt
from pathlib import Path

import pytest
from click.testing import CliRunner

import alkit
from alkit._frontends.cli.main import main
from alkit._frontends.web.study import study_app
from alkit._io import write
from alkit._study.analysis import Filters, mann_whitney, outcomes
from alkit._study.file import Study
from alkit._study.sitting import Sitting, opened

WORDS = {"good": "superb", "bad": "awful"}
TRUTH = {f"Order {n} came today. It is {WORDS[c]}.": c for n in range(8) for c in WORDS}
PAPER = Filters(min_accuracy=0.6, min_seconds=90, max_seconds=420)


def run(line, *, fails=False):
    result = CliRunner().invoke(main, line, catch_exceptions=False)
    assert bool(result.exit_code) == fails, result.output
    return result.output


@pytest.fixture
def path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("reviews.csv", [{"text": text, "label": label} for text, label in TRUTH.items()])
    alkit.Classifier(model="tfidf").fit(list(TRUTH), TRUTH.values()).save("model")
    run("study init s.jsonl model reviews.csv")
    return Path("s.jsonl")


@pytest.fixture
def sample(tmp_path):
    return Path(shutil.copy(Path(__file__).with_name("version1.jsonl"), tmp_path))


def take_part(path, seconds, *, wrong=0):
    """Answers one document for each of `seconds`, and returns what was shown."""
    now, shown = 0.0, []
    client = study_app(Sitting(Study.read(path), lambda: now), None).test_client()
    turn = client.post("/api/join", json={}).json
    for position, spent in enumerate(seconds):
        shown.append(turn)
        now += spent
        label = next(c for c in WORDS if (c == TRUTH[turn["text"]]) == (position >= wrong))
        turn = client.post("/api/answer", json=turn | {"label": label}).json
    return shown


def test_groups_are_balanced_and_see_the_same_documents_in_their_own_order(path):
    everyone = [take_part(path, [1] * 10) for _ in range(12)]
    orders = {tuple(turn["text"] for turn in shown) for shown in everyone}
    assert len(orders) == 12
    assert len({frozenset(order) for order in orders}) == 1
    marked = [sum(bool(turn["highlights"]) for turn in shown) for shown in everyone]
    assert {tuple(marked[at : at + 2]) for at in range(0, 12, 2)} == {(0, 10), (10, 0)}
    turn = everyone[marked.index(10)][0]
    [(start, end)] = turn["highlights"]
    assert turn["text"][start:end] == f"It is {WORDS[TRUTH[turn['text']]]}."
    assert turn.keys() == {"participant", "position", "documents", "text", "highlights", "classes"}


@pytest.mark.parametrize(
    ("names", "warning"),
    [
        (("good", "bad"), None),
        ((1, 0), "Only the model has: bad, good. Only the file has: 0, 1."),
        (("good", "bad", "so-so"), "not the file's. Only the file has: so-so."),
    ],
)
def test_a_model_with_other_classes_is_warned_of(path, names, warning):
    write("other.csv", [{"text": t, "label": names[n % len(names)]} for n, t in enumerate(TRUTH)])
    output = run("study init other.jsonl model other.csv --label label")
    assert warning in output if warning else "Warning" not in output


def test_classes_that_are_numbers_match_the_files_digits(path):
    numbers = [int(label == "good") for label in TRUTH.values()]
    alkit.Classifier(model="tfidf").fit(list(TRUTH), numbers).save("model")
    write("other.csv", [{"text": t, "label": n} for t, n in zip(TRUTH, numbers, strict=True)])
    assert "Warning" not in run("study init other.jsonl model other.csv")


def test_the_filters_keep_those_on_the_boundary(path):
    take_part(path, [9] * 10, wrong=4)
    take_part(path, [420] + [1] * 9)
    take_part(path, [9] * 10, wrong=5)
    take_part(path, [8.9] * 10)
    take_part(path, [421] + [1] * 9)
    take_part(path, [20] * 9)
    assert [outcome.left_out for outcome in outcomes(Study.read(path), PAPER)] == [
        *(None, None, "accuracy under 0.6", "under 90 s in all"),
        *("over 420 s on one document", "did not finish"),
    ]


def u_by_counting(first, second):
    return sum((a > b) + (a == b) / 2 for a in first for b in second)


def test_small_groups_match_every_way_of_dealing_them_out():
    first, second = [0.9, 1.0, 1.0, 0.8], [0.7, 0.9, 0.6, 0.8, 0.8]
    both, u = first + second, u_by_counting(first, second)
    deals = [
        u_by_counting([both[i] for i in deal], [x for i, x in enumerate(both) if i not in deal])
        for deal in combinations(range(9), 4)
    ]
    p = 2 * sum(other >= u for other in deals) / len(deals)
    assert mann_whitney(first, second) == pytest.approx((u, p))
    assert mann_whitney([1.0] * 20, [1.0] * 30) == (300, 1)
    assert mann_whitney([1.0], [2.0]) == (0, 1)


def test_large_groups_match_the_normal_formula_with_ties():
    first, second = [n % 7 for n in range(32)], [n % 9 for n in range(25)]
    u, ties = u_by_counting(first, second), sum(t**3 - t for t in Counter(first + second).values())
    z = (abs(u - 32 * 25 / 2) - 0.5) / sqrt(32 * 25 / 12 * (58 - ties / (57 * 56)))
    assert mann_whitney(first, second) == pytest.approx((u, erfc(z / sqrt(2))))


def test_the_report_compares_the_groups_and_lists_every_answer(path):
    assert "nothing to compare" in run("study report s.jsonl --out report")
    for seconds in (2, 3):
        take_part(path, [seconds] * 10)
    assert "nothing to compare" in run("study report s.jsonl --out report")
    said = run("study report s.jsonl --out report --min-seconds 0")
    assert "20.0 (20.0)" in said
    assert "30.0 (30.0)" in said
    assert "Seconds on each document" in Path("report/report.html").read_text()
    rows = list(csv.DictReader(Path("report/answers.csv").read_text("utf-8-sig").splitlines()))
    assert [float(row["seconds"]) for row in rows] == [2] * 10 + [3] * 10


def test_setting_up_refuses_what_would_make_no_study(path):
    before = path.read_bytes()
    assert "already exists" in run("study init s.jsonl model reviews.csv", fails=True)
    assert "only 16" in run("study init t.jsonl model reviews.csv -n 17", fails=True)
    write("short.csv", [{"text": word, "label": name} for name, word in WORDS.items()])
    assert "see the same" in run("study init t.jsonl model short.csv -n 2", fails=True)
    assert path.read_bytes() == before
    assert not Path("t.jsonl").exists()


def test_a_version_1_file_carries_on_after_a_torn_line_and_a_repeated_answer(sample):
    sample.write_bytes(sample.read_bytes() + b'{"event":"answered","partic')
    sitting = Sitting(Study.read(sample), lambda: 130.0)
    sitting.answer("scripted-2", 1, "bad")
    sitting.answer("scripted-2", 1, "good")
    found = [(o.highlights, o.seconds, o.accuracy) for o in outcomes(Study.read(sample), PAPER)]
    assert found == [(True, {0: 60, 1: 40}, 1), (False, {0: 70, 1: 50}, 0.5)]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (b'"version":1', b'"version":2', "newer alkit"),
        (b"alkit-study", b"\xff", "not a study"),
        (b'"order":[1,0]', b'"order":[1,7]', "damaged at line 2"),
        (b'"document":1', b'"document":0', "damaged at line 4"),
    ],
)
def test_a_file_that_cannot_be_trusted_is_refused_and_left_alone(sample, old, new, message):
    sample.write_bytes(content := sample.read_bytes().replace(old, new))
    assert message in run(["study", "serve", str(sample)], fails=True)
    assert sample.read_bytes() == content


def test_a_study_has_one_server_at_a_time(sample):
    with opened(sample):
        assert "served already" in run(["study", "serve", str(sample)], fails=True)
