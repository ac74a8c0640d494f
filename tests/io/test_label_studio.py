"""A round trip through a real Label Studio. ALKIT_LABEL_STUDIO names its command."""

import json
import os
import secrets
import socket
import subprocess
import time
from urllib.error import URLError
from urllib.request import ProxyHandler, Request, build_opener
from xml.sax.saxutils import quoteattr

import pytest
from click.testing import CliRunner

import alkit
from alkit._frontends.cli.main import main

COMMAND = os.environ.get("ALKIT_LABEL_STUDIO")
pytestmark = pytest.mark.skipif(not COMMAND, reason="set ALKIT_LABEL_STUDIO to its command")

CLASSES = ["food, hot", "C#"]
DISHES = ["soup", 'a 12" pizza', "rice,\nbeans", "crêpes", "noodles", "pie", "stew", "curry"]
START_SECONDS = 900


@pytest.fixture(scope="module")
def call(tmp_path_factory):
    """Start Label Studio on loopback, and give a function that calls it."""
    folder, token = tmp_path_factory.mktemp("label_studio"), secrets.token_hex(20)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    opener = build_opener(ProxyHandler({}))

    def call(path, body=None):
        headers = {"Authorization": f"Token {token}", "Content-Type": "application/json"}
        data = None if body is None else json.dumps(body).encode()
        with opener.open(Request(f"http://127.0.0.1:{port}/{path}", data, headers)) as reply:
            return reply.read()

    quiet = dict.fromkeys(["COLLECT_ANALYTICS", "LATEST_VERSION_CHECK"], "false")
    quiet |= dict.fromkeys(["SENTRY_DSN", "FRONTEND_SENTRY_DSN", "PYTHONPATH"], "")
    arguments = (
        f"start --no-browser --internal-host 127.0.0.1 --port {port} --username a@example.test "
        f"--password {token[:16]} --user-token {token} --enable-legacy-api-token"
    )
    environment = os.environ | quiet | {"LABEL_STUDIO_BASE_DATA_DIR": str(folder)}
    with (
        (folder / "log").open("wb") as log,
        subprocess.Popen(
            [COMMAND, *arguments.split()], env=environment, stdout=log, stderr=log
        ) as server,
    ):
        try:
            deadline = time.monotonic() + START_SECONDS
            while not _answers(call):
                assert server.poll() is None, (folder / "log").read_text()
                assert time.monotonic() < deadline
                time.sleep(1)
            yield call
        finally:
            server.terminate()


def _answers(call):
    try:
        return bool(call("health"))
    except URLError:
        return False


def run(*arguments):
    result = CliRunner().invoke(main, list(map(str, arguments)))
    assert result.exit_code == 0, result.output


def answer(call, task, choices, **extra):
    result = {"from_name": "label", "to_name": "text", "type": "choices"}
    results = [result | {"value": {"choices": choices}}] if choices else []
    call(f"api/tasks/{task['id']}/annotations", {"result": results, "lead_time": 1.0, **extra})


@pytest.mark.parametrize(
    ("task", "choice", "given", "expected"),
    [
        ("single_label", "single", [CLASSES[:1], CLASSES[1:], []], [*CLASSES, None]),
        ("multi_label", "multiple", [CLASSES[:1], CLASSES, []], [CLASSES[:1], CLASSES, []]),
    ],
)
def test_a_batch_comes_back_in_each_export_format(call, tmp_path, task, choice, given, expected):
    first, batch = tmp_path / "first.jsonl", tmp_path / "batch.json"
    rows = [{"text": f"Bring {dish} to the office"} for dish in DISHES]
    rows += [{"text": f"A known text {n}", "label": [CLASSES[n % 2]]} for n in range(8)]
    first.write_text("".join(json.dumps(row) + "\n" for row in rows))
    project = tmp_path / "sent.alkit"
    run("init", project, first, "--task", task, "--model", "tfidf")
    run("next", project, "-n", 6, "--tool", "label-studio", "--out", batch)

    options = "".join(f"<Choice value={quoteattr(name)}/>" for name in CLASSES)
    config = (
        '<View><Text name="text" value="$text"/>'
        f'<Choices name="label" toName="text" choice="{choice}">{options}</Choices></View>'
    )
    number = json.loads(call("api/projects", {"title": task, "label_config": config}))["id"]
    sent = json.loads(batch.read_bytes())
    imported = json.loads(call(f"api/projects/{number}/import", sent))
    assert imported["prediction_count"] == sum("predictions" in each for each in sent) > 0
    export = f"api/projects/{number}/export"
    tasks = json.loads(call(f"{export}?exportType=JSON&download_all_tasks=true"))
    tasks.sort(key=lambda each: each["data"]["rank"])
    answer(call, tasks[0], CLASSES[1:])  # A slip, which the next answer puts right.
    for each, choices in zip(tasks, given, strict=False):
        answer(call, each, choices)
    answer(call, tasks[3], [], was_cancelled=True)
    texts = [each["data"]["text"] for each in tasks]

    offered = json.loads(call(f"{export}/formats"))
    formats = {each["name"] for each in offered if not each.get("disabled")}
    assert formats == {"JSON", "JSON_MIN", "CSV", "TSV"}
    for name in formats:
        back = tmp_path / f"{name}.{name[:4].lower()}"
        back.write_bytes(call(f"{export}?exportType={name}&download_all_tasks=true"))
        copy = tmp_path / f"{name}.alkit"
        copy.write_bytes(project.read_bytes())
        run("add", copy, back)
        run("export", copy, "--out", out := tmp_path / f"{name}.jsonl")
        records = alkit.read(out)
        labels = {
            r.text: sorted(r.label) if isinstance(r.label, list) else r.label for r in records
        }
        assert len(records) == len(rows), name
        assert [labels[text] for text in texts] == [
            *(sorted(each) if isinstance(each, list) else each for each in expected),
            *[None] * 3,
        ], name
