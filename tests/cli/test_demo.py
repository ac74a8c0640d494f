from click.testing import CliRunner

from alkit import AlkitError
from alkit._frontends.cli.main import main


def test_the_demo_compares_strategies_even_when_no_model_can_be_downloaded(tmp_path, monkeypatch):
    def offline(checkpoint):
        raise AlkitError("no network")

    monkeypatch.setattr("alkit_plugins._torch.checkpoints.shape", offline)
    result = CliRunner().invoke(main, ["demo", "--out", str(tmp_path)], catch_exceptions=False)
    assert result.exit_code == 0
    assert "Going on with tfidf" in result.stderr
    assert all(word in result.stdout for word in ("synthetic", "random", "auto", "150 labels"))
    assert "Learning curves" in (tmp_path / "report.html").read_text()
