import pytest
from click.testing import CliRunner

import alkit
from alkit._frontends.cli.main import main
from tests.samples import review


class Review(alkit.Project):
    """A screening project that also shows what the front ends use."""

    def __init__(self, path, **choices):
        super().__init__(path, task="screening", **choices)
        self.path, self.workspace = path, self._workspace
        self.desk, self.screening = self.workspace.desk, self.workspace.desk.screening

    def screen(self, n, annotator=None):
        items = self.query(n, annotator=annotator)
        for item in items:
            self.label(item.id, self.truth(item.text), annotator=annotator)
        return items

    def truth(self, text):
        return "relevant" if "sleep" in text else "irrelevant"

    def can_stop(self):
        return self.status()["advice"].startswith("You can stop")

    def until_stop(self, annotator=None):
        while not self.screening.progress()["advice"].startswith(("You can", "Do not", "Every")):
            assert self.screen(20, annotator)


@pytest.fixture
def new_review(tmp_path):
    opened = []

    def new(records=None, **choices):
        opened.append(Review(tmp_path / f"{len(opened)}.alkit", **choices))
        opened[-1].add(review(400, 60) if records is None else records)
        return opened[-1]

    yield new
    for project in opened:
        project.close()


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def invoke(*arguments, fails=False):
        result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
        assert bool(result.exit_code) == fails, result.output
        return result.output

    return invoke
