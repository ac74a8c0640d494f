"""Work and memory as the pool grows, counted in SQLite's steps and in bytes, never in time."""

import sqlite3
import tracemalloc
from collections import Counter

import pytest
from click.testing import CliRunner

import alkit
from alkit._frontends.cli.main import main
from alkit._io import Record
from alkit._project import NoLabel, exporting
from alkit._project.training.corpus import StoredCorpus

SMALL, LARGE = 2_500, 10_000  # Both hold more texts than a round looks at.
WORDS = ["pizza", "box"]


def pool(size, padding=0):
    return (f"{WORDS[at % 2]} order {at} {'x' * padding}" for at in range(size))


@pytest.fixture
def work(monkeypatch):
    """Counts the steps of SQLite's virtual machine, in tens, and the rows that it hands over."""
    counts, connect = Counter(), sqlite3.connect

    def counted(*arguments, **options):
        db = connect(*arguments, **options)
        db.set_progress_handler(lambda: counts.update(["steps"]), 10)
        db.row_factory = lambda _, row: counts.update(["rows"]) or row
        return db

    monkeypatch.setattr(sqlite3, "connect", counted)
    return counts


def peak_bytes(action):
    tracemalloc.start()
    try:
        action()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def steps_of_a_sitting(project, work):
    desk, steps = project.desk, {}

    def count(name, action):
        work.clear()
        result = action()
        steps[name] = work["steps"]
        return result

    def label(items):
        for item in items:
            desk.answer(item.id, "food" if "pizza" in item.text else "parcel", "ann")

    items = count("take with no queue", lambda: desk.take("ann", 30))
    count("label", lambda: label(items))
    project.trainer.evaluate()  # A trainer reads the ids of the reserve once.
    items = count("round", lambda: project.query(20, annotator="ann"))
    count(
        "skip and undo", lambda: (desk.answer(items[0].id, NoLabel.SKIP, "ann"), desk.undo("ann"))
    )
    count("second opinions", lambda: desk.take("bob", 20))
    count("status", project.status)
    count("page", lambda: (desk.overview(), desk.history("ann"), desk.keywords()))
    count("review", lambda: (desk.conflicts(), desk.likely_errors()))
    count("search for a common word", lambda: desk.search("pizza"))
    count("labels", project.labels)
    count("merge", lambda: project.merge_classes("food", "parcel"))
    count("add", lambda: project.add(["a crate", Record(items[1].text, "parcel")]))
    with project.store.read() as db:
        count("first exported row", lambda: next(exporting.rows(db)))
    return steps


def test_no_step_of_labelling_reads_more_of_a_larger_pool(work, new_project):
    small, large = (
        steps_of_a_sitting(new_project(pool(size), overlap=1.0), work) for size in (SMALL, LARGE)
    )
    assert min(small.values()) > 0
    # One more scan would take at least three steps a row, which is 2,250 tens.
    assert {name: steps for name, steps in large.items() if steps > small[name] + 500} == {}


@pytest.mark.parametrize(
    "row",
    [
        lambda at: Record(f"order {at}"),
        lambda at: Record(f"order {at}", "food"),
        lambda at: Record("one text"),
        lambda at: Record("one text", "food", {"number": at}),
    ],
    ids=["distinct", "labelled", "equal", "copies"],
)
def test_importing_and_importing_again_grow_no_faster_than_the_rows(work, new_project, row):
    def steps(size):
        project = new_project([])
        work.clear()
        assert [project.add(map(row, range(size))) for _ in range(2)] == [size, 0]
        return work["steps"]

    assert steps(800) < 4.2 * steps(200)


def test_a_round_leaves_the_pool_in_the_file(new_project):
    new_project([Record("soup", "food"), Record("box", "parcel"), "keys"]).query(1)  # Loads all.

    def peak():
        project = new_project(pool(LARGE, padding=2_000))
        project.label(1, "food")
        project.label(2, "parcel")
        return peak_bytes(lambda: project.query(10))

    # The count is of the whole process, where something else may grow during one of the two.
    assert min(peak(), peak()) < LARGE * 2_000 / 3


def test_import_export_and_predict_stream(tmp_path, model, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("alkit._io.source.CHUNK", 10_000)

    def peak(*line):
        def run():
            result = CliRunner().invoke(main, line)
            assert result.exit_code == 0, result.output

        return peak_bytes(run)

    def peaks(size):
        labels = {0: "food", 1: "parcel"}
        rows = [f"{text},{labels.get(at, '')}\n" for at, text in enumerate(pool(size, 4_000))]
        (tmp_path / "pool.csv").write_text("".join(["text,label\n", *rows]))
        project = f"{size}.alkit"
        return [
            peak("init", project, "pool.csv", "--model", "test_keyword", "--strategy", "entropy"),
            peak("export", project, "--out", f"{size}.jsonl"),
            peak("predict", project, "--out", f"{size}p.jsonl"),
        ]

    peaks(5)  # Loads the libraries.
    for small, large in zip(peaks(2_100), peaks(4_200), strict=True):
        assert large - small < 2_100 * 4_000 / 10


def test_a_project_picks_what_a_learner_with_its_texts_in_memory_picks(new_project, truth):
    texts = [*truth, "crème brûlée", "a\0box"]
    project = new_project([*texts, " ", f" {texts[0]}"])
    stored = StoredCorpus(project.store, len(texts))
    assert (list(stored), stored[300]) == (texts, "crème brûlée")
    assert stored.at([7, 301, 7, 0]) == [texts[7], "a\0box", texts[7], texts[0]]
    learners = [alkit.Learner(given, model="tfidf") for given in (stored, texts)]
    for learner in learners:
        learner.teach(range(20), list(truth.values())[:20])
    assert learners[0].query(10) == learners[1].query(10)


def test_another_model_is_trained_on_what_the_projects_own_is(project, answer, model):
    answer(project, 30)
    project.trainer.classifier()
    project.trainer.classifier("test_keyword")
    own, other = model.trained_on
    assert other == own
    assert len(own) == 24  # A fifth is held out.


def test_a_search_that_finds_nothing_fetches_no_ascii_text(work, project):
    work.clear()
    assert project.desk.search("pizza zebra") == []
    assert work["rows"] == len(project.classes) + 2  # And the task, which is read twice.


@pytest.mark.parametrize(
    "words",
    ["STRASSE", "straße", "ÉCLAIR", "box 50%", "_", "fine", "after", "a b c d e f g h i j", " "],
)
def test_search_folds_case_as_python_does(new_project, words):
    texts = ["Große Straße", "STRASSE 5", "éclair", "BOX, 50% off", "box 500", "snake_case", "ﬁne"]
    texts += ["before\0After", "abcdefghij", "abcdefghi"]
    wanted = words.casefold().split()
    expected = [text for text in texts if wanted and all(w in text.casefold() for w in wanted)]
    assert [row["text"] for row in new_project(texts).desk.search(words)] == expected
