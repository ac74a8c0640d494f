import json
import socket
import subprocess
import sys
from http.client import HTTPConnection
from urllib.parse import urlsplit

from click.testing import CliRunner

import alkit
from alkit._frontends.cli.demo import sample_project
from alkit._frontends.cli.main import main
from alkit._frontends.web.labeling import held_while_serving, labeling_app
from alkit._project import Background, Workspace


def test_an_acknowledged_label_survives_a_killed_server(new_app):
    _, workspace = new_app()
    command = [sys.executable, "-c", "from alkit._frontends.cli.main import main; main()"]
    command += ["serve", str(workspace.store.path), "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = urlsplit(server.stdout.readline().split()[-1])
            assert url.hostname == "127.0.0.1"
            connection = HTTPConnection(url.netloc)
            body = json.dumps({"id": 2, "label": "parcel"})
            connection.request("POST", "/api/answer", body, {"Content-Type": "application/json"})
            assert connection.getresponse().status == 200
            connection.close()
        finally:
            server.kill()
    assert [(row["id"], row["label"]) for row in workspace.desk.history(None)] == [(2, "parcel")]


def test_a_port_in_use_is_reported_with_the_way_out(new_app):
    path = str(new_app()[1].store.path)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = CliRunner().invoke(main, ["serve", path, "--port", port], catch_exceptions=False)
    assert result.exit_code == 1
    assert f"port {port} is in use. Choose another with --port" in result.output


def test_help_imports_nothing_heavy():
    script = "import sys, alkit._frontends.cli.main\n"
    script += "print({'flask', 'sklearn', 'torch'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


def test_the_demo_starts_unlabelled_says_it_is_synthetic_and_carries_on(tmp_path):
    with alkit.Project(sample_project(tmp_path / "demo")) as project:
        assert project.labels() == {}
        project.label(1, "Food")
    with Workspace(sample_project(tmp_path / "demo")) as workspace:
        overview = workspace.desk.overview()
    assert (overview["labeled"], overview["texts"]) == (1, 600)
    assert "synthetic" in overview["notice"]


def test_the_text_on_show_is_free_once_the_server_has_stopped(new_app):
    _, workspace = new_app(["pizza"])
    desk = workspace.desk
    with held_while_serving(desk) as holders:
        app = labeling_app("orders", desk, Background(workspace.store.path), None, holders)
        assert app.test_client().post("/api/next", json={"browser": "b"}).json["item"]["id"] == 1
        assert desk.take("ann") == []
    assert [item.id for item in desk.take("ann")] == [1]
