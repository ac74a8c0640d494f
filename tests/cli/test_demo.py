from click.testing import CliRunner

import alkit
from alkit import AlkitError
from alkit._frontends.cli.main import main
from alkit.bench._suite import load_suite


def test_the_demo_compares_strategies_even_when_no_model_can_be_downloaded(tmp_path, monkeypatch):
    def offline(checkpoint):
        raise AlkitError("no network")

    monkeypatch.setattr("alkit_plugins._torch.checkpoints.shape", offline)
    result = CliRunner().invoke(main, ["demo", "--out", str(tmp_path)], catch_exceptions=False)
    assert result.exit_code == 0
    assert "Going on with tfidf" in result.stderr
    assert all(word in result.stdout for word in ("synthetic", "random", "auto", "150 labels"))
    assert "Learning curves" in (tmp_path / "report.html").read_text()


def test_the_demos_suite_runs_on_a_model_that_starts_from_the_class_names(tmp_path, checkpoint):
    small = {"models": [f"fusion(encoder={checkpoint!r})"], "datasets": ["demo(train=120)"]}
    suite = load_suite("demo").model_dump() | small | {"seeds": [0], "rounds": 2}
    results = alkit.bench.run(suite, out=tmp_path)
    assert results.failures == {}
    diversity = [row["diversity"] for row in results.rows if row["strategy"] == "random"]
    assert [value is None for value in diversity] == [True, False]
