import shutil
import threading
from contextlib import ExitStack

import pytest
from werkzeug.serving import make_server

import alkit
from alkit._frontends.web.labeling import labeling_app
from alkit._project import Background, Workspace

ORDERS = [f"{thing} for flat {n}" for n in range(15) for thing in ("pizza", "box")]
# The page's clock stands still until a test moves it, so a busy machine changes no result.
STILL_CLOCK = "window.clock = 0; performance.now = () => window.clock;"
QUIET = ["background-networking", "component-update", "sync", "quic"]


@pytest.fixture
def new_app(tmp_path):
    """Gives an app and its workspace. Nothing trains, so tests fill the queue themselves."""
    with ExitStack() as stack:

        def new(texts=ORDERS, *, token=None, classes=("food", "parcel"), **choices):
            path = tmp_path / "orders.alkit"
            choices = {"model": "tfidf", "strategy": "margin", "audit": 0} | choices
            with alkit.Project(path, classes=classes, **choices) as project:
                project.add(texts)
            workspace = stack.enter_context(Workspace(path))
            return labeling_app("orders", workspace.desk, Background(path), token), workspace

        yield new


@pytest.fixture(scope="package")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium")
    playwright.expect.set_options(timeout=30_000)
    with playwright.sync_playwright() as driver:
        flags = [f"--disable-{name}" for name in QUIET]
        launched = driver.chromium.launch(executable_path=chromium, args=flags)
        yield launched
        launched.close()


@pytest.fixture
def visit(browser):
    """Opens an app in a browser of its own. A script error or a blocked resource fails the test."""
    faults, servers = [], {}
    with ExitStack() as stack:

        def new(app, query="", *, real_clock=False, **options):
            if app not in servers:
                servers[app] = server = make_server("127.0.0.1", 0, app, threaded=True)
                threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
                stack.callback(server.shutdown)
            page = stack.enter_context(browser.new_context(**options)).new_page()
            page.on("pageerror", lambda error: faults.append(error))
            page.on("console", lambda m: "Security Policy" in m.text and faults.append(m.text))
            if not real_clock:
                page.add_init_script(STILL_CLOCK)
            page.goto(f"http://127.0.0.1:{servers[app].port}/{query}")
            return page

        yield new
    assert not faults
