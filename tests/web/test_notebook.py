"""A project in a real Jupyter kernel, with what it displays opened in a browser."""

import json
import socket
import sys
import threading
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, Request, build_opener

import pytest
from flask import Flask, request

import alkit

HOSTILE = "<img src=x onerror=alert(1)> $5 & $6"


@pytest.fixture
def project(tmp_path, monkeypatch):
    # Training is not what is tested here, and takes seconds to start.
    monkeypatch.setattr("alkit._project.Background._start", lambda _: None)
    choices = {"classes": ["food", "<b>post</b>"], "model": "tfidf", "strategy": "margin"}
    with alkit.Project(tmp_path / "a&b.alkit", audit=0, **choices) as project:
        project.add([f"{thing} {HOSTILE} {n}" for thing in ("pizza", "box") for n in range(3)])
        yield project


def fetch(url, **headers):
    try:
        with build_opener(ProxyHandler({})).open(Request(url, headers=headers)) as reply:
            return reply.status, reply.headers
    except HTTPError as error:
        with error:
            return error.code, error.headers


def test_users_text_stays_text_in_every_display(project):
    project.label(1, "food")
    project.label(4, "<b>post</b>")
    status, items, found = project.status(), project.query(4), project.search("BOX")
    assert json.loads(json.dumps(status)) == status
    assert [row["id"] for row in found] == [4, 5, 6]
    for shown in (project, status, items, found):
        html = shown._repr_html_()
        assert "&lt;b&gt;post" in html
        assert "<img" not in html
        assert "<b>post" not in html
    assert "&lt;img" in items._repr_html_()
    assert "a&amp;b.alkit" in project._repr_html_()


def test_the_page_answers_only_under_its_secret_and_keeps_its_other_guards(project):
    page = project.serve()
    assert project.serve() is page
    status, headers = fetch(page.url)
    assert status == 200
    assert "frame-ancestors http://localhost:* " in headers["Content-Security-Policy"]
    root = f"http://{urlsplit(page.url).netloc}/"
    assert [fetch(root + path)[0] for path in ("", "api/status", "wrong/")] == [404] * 3
    assert fetch(f"{page.url}api/status", Host="example.test")[0] == 403
    assert fetch(f"{page.url}api/status", Origin="http://localhost:8888")[0] == 403


def test_a_plugin_that_the_pages_trainer_cannot_see_is_refused_with_the_fix(project, tmp_path):
    @alkit.register("strategy", "first")
    class First:
        def query(self, pool, n):
            return range(n)

    path, fix = tmp_path / "a&b.alkit", r'strategy "first" .* Install it as a package'
    page = project.serve()
    with pytest.raises(alkit.AlkitError, match=fix):
        alkit.Project(path, strategy="mix(strategies=['first', 'margin'])")
    page.stop()
    alkit.Project(path, strategy="first").close()
    with pytest.raises(alkit.AlkitError, match=fix):
        project.serve()


def test_only_a_notebooks_page_may_be_framed(project, new_app):
    project.serve()
    policy = new_app()[0].test_client().get("/api/pulse").headers["Content-Security-Policy"]
    assert "frame-ancestors 'none'" in policy


def test_stopping_or_closing_frees_the_port_and_the_threads(project):
    page = project.serve()
    port = urlsplit(page.url).port
    with socket.create_connection(("127.0.0.1", port)):  # A browser keeps one open.
        page.stop()
    assert project.serve(port=port).url != page.url
    project.close()
    assert not [each for each in threading.enumerate() if each.name.startswith("alkit")]
    socket.create_server(("127.0.0.1", port)).close()
    with pytest.raises(alkit.AlkitError, match="is closed"):
        project.serve()


def test_a_busy_port_is_named(project):
    refused = pytest.raises(alkit.AlkitError, match="Choose another with port=")
    with socket.create_server(("127.0.0.1", 0)) as taken, refused:
        project.serve(port=taken.getsockname()[1])
    assert project.serve().running


@pytest.fixture
def cell(tmp_path):
    """Runs code in a kernel, and gives the HTML that it displayed."""
    pytest.importorskip("ipykernel")
    from jupyter_client import KernelManager

    manager = KernelManager(ip="127.0.0.1")
    manager.kernel_spec.argv[0] = sys.executable
    manager.start_kernel()
    client = manager.client()
    client.start_channels()
    client.wait_for_ready(120)

    def run(code):
        said = []
        reply = client.execute_interactive(code, output_hook=said.append, timeout=120)
        assert reply["content"]["status"] == "ok", reply["content"]
        return "".join(each["content"].get("data", {}).get("text/html", "") for each in said)

    yield run
    client.stop_channels()
    manager.shutdown_kernel(now=True)


def test_someone_labels_in_a_notebooks_frame_while_the_kernel_stays_free(
    project, cell, visit, tmp_path
):
    path = tmp_path / "a&b.alkit"
    assert "0 of 6" in cell(f"import alkit; project = alkit.Project({str(path)!r}); project")
    assert cell("page = project.serve()").count("<iframe") == 1
    assert cell("page").count("<iframe") == 1
    html = cell("project.serve()")
    assert html.count("<iframe") == 1

    notebook = Flask("notebook")
    notebook.get("/")(lambda: html if request.host.startswith("localhost") else "")
    tab = visit(notebook, real_clock=True)
    tab.goto(tab.url.replace("127.0.0.1", "localhost"))  # Another site, to the browser.
    frame = tab.frame_locator("iframe")
    frame.get_by_text(HOSTILE).first.wait_for()
    tab.wait_for_timeout(400)  # The page takes no answer in a text's first quarter of a second.
    assert tab.evaluate("document.activeElement.tagName") == "BODY"  # A cell keeps the keys.
    frame.locator("#classes button").first.click()
    frame.get_by_text("1 of 6").first.wait_for()
    assert "1 of 6" in cell("project")
    cell("assert list(project.labels().values()) == ['food']; project.close()")
