"""The figures and tables that go into a paper."""

import re
import shutil
import subprocess
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.figure import Figure as Canvas
from scipy import stats

import alkit
from alkit._reports import maths
from alkit._reports.document import Figure, Heading, Table
from alkit._reports.file_names import file_names
from alkit._reports.latex import escaped, write_tables
from alkit.bench._plots import learning_curves
from alkit.bench._results import Arm, Comparison

needs_latex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")


@pytest.fixture
def undrawn(monkeypatch):
    """Each figure's files hold its description."""
    monkeypatch.setattr(
        "alkit._reports.plots.figure", lambda text, _: Figure(text, text.encode(), text.encode())
    )


def log_of(folder, name):
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", name]
    done = subprocess.run(command, cwd=folder, capture_output=True, encoding="latin-1")
    assert done.returncode == 0, done.stdout
    return done.stdout


def test_a_file_keeps_its_name_when_the_suite_grows_or_is_renamed(suite, tmp_path, undrawn):
    def files(**changes):
        alkit.bench.run(suite | changes, out=tmp_path)
        found = [*tmp_path.glob("figures/*"), *tmp_path.glob("tables/*")]
        return {file.name: file.read_text() for file in found}

    suite |= {"datasets": ["demo(train=60)"], "strategies": ["random"], "rounds": 1}
    figure = "demo-train-60-exact-batch-5-learning-curves-f1.pdf"
    before = files()
    assert figure in before
    names = {suite["datasets"][0]: "Orders"}
    after = files(metrics=["accuracy", "f1"], batch_size=[3, 5], names=names)
    assert before.keys() <= after.keys()
    assert after[figure] == "f1 by number of labels on Orders, batch 5"
    assert "| Data set | demo(train=60) |" in (tmp_path / "report.md").read_text()
    (tmp_path / "figures" / "mine.pdf").write_text("")
    assert files().keys() == {*before, "mine.pdf"}


@given(st.lists(st.text("aA-. 中", max_size=4) | st.text("ab ", min_size=60), unique=True))
def test_different_things_get_different_short_names_in_any_order(specs):
    keys = [(spec,) for spec in specs]
    names = file_names(keys)
    assert len(set(names)) == len(keys)
    assert all(re.fullmatch("[a-z0-9][a-z0-9-]{0,70}", name) for name in names)
    assert file_names(keys[::-1]) == names[::-1]


def test_a_long_name_keeps_its_first_and_last_words():
    [name] = file_names([(f"file(path='{'folder/' * 20}tweets.csv')", "f1")])
    assert re.fullmatch("file-path-folder-.*-tweets-csv-f1", name)


def test_only_the_papers_metrics_are_credited_to_it(suite, tmp_path, no_figures):
    @alkit.register("metric", "spent")
    class Spent:
        of_batch = True

        def measure(self, round):
            return {"": 1.0, "set": 2.0}

    suite |= {"strategies": ["random"], "rounds": 1, "metrics": ["spent", "diversity"]}
    alkit.bench.run(suite, out=tmp_path)
    sections = (tmp_path / "report.md").read_text().split("\n#")
    assert ["Prabhu" in each for each in sections if "spent" in each] == [False]
    assert ["Table 2" in each for each in sections if "diversity" in each] == [True]


@pytest.mark.parametrize("count", [10, 20])
def test_curves_show_their_bands_whole_and_keep_a_strategys_colour(count, monkeypatch):
    axes = Canvas().subplots()
    monkeypatch.setattr("alkit._reports.plots.figure", lambda _, draw: draw(axes))
    models, strategies = ["a", "b"], [f"s{at}" for at in range(count)]
    scores = [0.4, 0.5, 0.6]
    runs = {
        at: [{"labels": n, "scores": {"f1": f1}} for n in (1, 2)] for at, f1 in enumerate(scores)
    }
    arms = [Arm(m, s, f"{m} {s}", runs) for m, s in product(models, strategies)][1:]
    learning_curves(Comparison("data", {}, arms, models=models, strategies=strategies), "f1")
    low, high = stats.ttest_1samp(scores, 0).confidence_interval()
    assert axes.get_ylim()[0] < low < high < axes.get_ylim()[1]
    drawn = list(zip(arms, axes.lines, strict=True))
    colors = {(arm.strategy, line.get_color()) for arm, line in drawn}
    assert len(colors) == len({color for _, color in colors}) == count
    assert {(arm.model, line.get_linestyle()) for arm, line in drawn} == {("a", "-"), ("b", "--")}


@pytest.fixture
def experiment(suite, tmp_path, no_figures):
    suite |= {"batch_size": [2, 4], "rounds": 3, "seeds": [0, 1], "title": "$x$"}
    suite["names"] = {"entropy": r"Entropy, as it is in our paper, with $\gamma_1=0$ and β"}
    return alkit.bench.run(suite, out=tmp_path)


def test_areas_side_by_side_say_what_they_cover_and_names_hold_maths(experiment, tmp_path):
    tables = [file.read_text() for file in tmp_path.glob("tables/*side-by-side*")]
    assert len(tables) == 2
    for text in [*tables, experiment.report.read_text()]:
        assert re.search(r"under the f1 curve .*\(10, 14\).* not comparable", text)
    assert r"with $\gamma_1=0$ and " in tables[0]
    assert r"\else $\beta$" in tables[0]
    assert "with γ_1=0 and β" in experiment.summary
    assert "<h1>$x$</h1>" in experiment.report.read_text()


@needs_latex
def test_an_experiments_tables_compile_and_fit_an_articles_line(experiment, tmp_path):
    tables = [file.stem for file in tmp_path.glob("tables/*.tex") if file.stem != "all"]
    body = "".join(f"\\input{{tables/{name}}}\n\n" for name in tables)
    start = r"\documentclass{article}\usepackage{graphicx}\begin{document}"
    (tmp_path / "paper.tex").write_text(rf"{start}{body}\end{{document}}")
    assert "Overfull" not in log_of(tmp_path, "paper.tex") + log_of(tmp_path / "tables", "all.tex")


@pytest.mark.parametrize(
    "name", ["$5 or $6", "$5-$6", "$a_$", "$a^b^c$", "${a$", r"$\input{x}$", "$a%$", "$^^5c$"]
)
def test_what_is_not_plain_maths_stays_text(name):
    assert not re.search(r"(?<!\\)\$", escaped(name, maths.formulas_in([name])))


@needs_latex
def test_any_name_compiles_with_no_package(tmp_path):
    names = ["[a]", "*b", "".join(map(chr, range(1, 128))), "Müller ç ł", "हिन्दी 中文 🙂", "∩Q ± –"]
    names += ["".join(maths.COMMANDS), *(f"$x^\\{name}$" for name in maths.COMMANDS.values())]
    signs = [*"a1-*[_^{} $", r"\mu"]
    guesses = [f"${''.join(each)}$" for each in np.random.default_rng(0).choice(signs, (900, 5))]
    formulas = maths.formulas_in(names + guesses)
    table = Table(["", "$a -1$"], [[n, "-1"] for n in [*names, *sorted(formulas)]], note="50% #")
    write_tables([Heading(2, "x_%"), table], tmp_path, {*formulas, "$a -1$"})
    paper = r"\documentclass{article}\begin{document}\input{x}\end{document}"
    (tmp_path / "paper.tex").write_text(paper)
    assert "paper.pdf" in log_of(tmp_path, "paper.tex")
    assert "all.pdf" in log_of(tmp_path, "all.tex")
    write_tables([], tmp_path)
    assert [file.name for file in tmp_path.glob("*.tex")] == ["paper.tex"]
