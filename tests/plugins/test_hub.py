"""Revisions and logging in, against a hub on the loopback address."""

import hashlib
import json
import shutil
import sqlite3
import threading
from contextlib import closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import huggingface_hub
import numpy as np
import pytest
from huggingface_hub import constants

import alkit
from tests.samples import corpus

TEXTS, LABELS = corpus(24)
FIRST, SECOND = "a" * 40, "b" * 40
FROZEN = ["fusion(encoder='me/model')", "roberta_svm(encoder='me/model')"]
FROZEN.append("hbm(encoder='me/model', encoder_layers=[1], epochs=1)")


class Files(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked += 1
        _, _, name, *rest = self.path.removeprefix("/api/models").split("/", 5)
        body, status, headers = b"", 404, {"X-Error-Code": "EntryNotFound"}
        if name != "model":
            status = 401
            headers = {"X-Error-Code": "GatedRepo" if name == "gated" else "RepoNotFound"}
        elif rest[:1] == ["tree"] and len(rest) == 2:
            names = [file.name for file in Path(self.server.commits[FIRST]).iterdir()]
            listing = [{"type": "file", "path": name, "size": 1, "oid": name} for name in names]
            body, status, headers = json.dumps(listing).encode(), 200, {}
        elif rest[:1] == ["resolve"]:
            commit = self.server.main if rest[1] == "main" else rest[1]
            if commit not in self.server.commits:
                headers = {"X-Error-Code": "RevisionNotFound"}
            elif (file := Path(self.server.commits[commit], rest[2])).is_file():
                body, status = file.read_bytes(), 200
                headers = {"X-Repo-Commit": commit, "ETag": hashlib.sha256(body).hexdigest()}
            else:
                headers["X-Repo-Commit"] = commit
        self.send_response(status)
        for header in (headers | {"Content-Length": len(body)}).items():
            self.send_header(*header)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)

    do_HEAD = do_GET

    def log_message(self, *_):
        pass


class Hub(ThreadingHTTPServer):
    main, asked = FIRST, 0

    def publish(self):
        """New weights, which another program on this machine then fetches."""
        self.main = SECOND
        huggingface_hub.hf_hub_download("me/model", "config.json")

    def forget(self):
        """As on another machine."""
        shutil.rmtree(constants.HF_HUB_CACHE)
        shutil.rmtree(alkit.cache_folder(), ignore_errors=True)


@pytest.fixture
def hub(make_checkpoint, monkeypatch, tmp_path):
    with Hub(("127.0.0.1", 0), Files) as server:
        server.commits = {FIRST: make_checkpoint("bert"), SECOND: make_checkpoint("mpnet")}
        address = f"http://127.0.0.1:{server.server_port}"
        template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, address)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "ENDPOINT", address)
        monkeypatch.setattr(huggingface_hub.hf_api.api, "endpoint", address)
        monkeypatch.setattr(
            "transformers.utils.hub._hf_api", None, raising=False
        )  # Keeps an address.
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", True)
        monkeypatch.setenv("ALKIT_CACHE", str(tmp_path / "cache"))
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def fit(spec):
    return alkit.Classifier(model=spec).fit(TEXTS, LABELS)


@pytest.mark.parametrize("spec", FROZEN)
def test_a_saved_model_keeps_the_revision_that_it_was_trained_with(hub, spec, tmp_path):
    trained = fit(spec)
    expected = trained.predict_proba(TEXTS)
    hub.publish()
    trained.save(tmp_path / "saved")
    hub.forget()
    loaded = alkit.Classifier.load(tmp_path / "saved")
    np.testing.assert_allclose(loaded.predict_proba(TEXTS), expected, atol=1e-3)
    assert not np.allclose(fit(spec).predict_proba(TEXTS), expected, atol=1e-3)


def labelled_project(path, spec):
    project = alkit.Project(path, model=spec, audit=0)
    rows = path.with_suffix(".jsonl")
    pairs = zip(TEXTS, LABELS, strict=True)
    rows.write_text("".join(json.dumps({"text": t, "label": c}) + "\n" for t, c in pairs))
    project.add(alkit.read(rows, label="label"))
    return project


@pytest.mark.parametrize("spec", [FROZEN[0], "transformer(checkpoint='me/model', epochs=1)"])
def test_a_project_keeps_the_revision_that_it_first_loaded(hub, spec, tmp_path):
    with labelled_project(tmp_path / "p.alkit", spec) as project:
        assert hub.asked == 0
        expected = project.classifier.predict_proba(TEXTS)
    hub.publish()
    with alkit.Project(tmp_path / "p.alkit") as project:
        np.testing.assert_allclose(project.classifier.predict_proba(TEXTS), expected, atol=1e-6)
    with alkit.Project(tmp_path / "p.alkit", model=spec.replace("/model", "/model@main")) as moved:
        assert not np.allclose(moved.classifier.predict_proba(TEXTS), expected, atol=1e-6)


def test_a_project_of_the_first_release_keeps_the_mean(hub, tmp_path):
    labelled_project(tmp_path / "p.alkit", FROZEN[0]).close()
    with closing(sqlite3.connect(tmp_path / "p.alkit")) as database, database:
        database.execute("DELETE FROM settings WHERE name = 'pinned'")
    for encoder in ("me/model#mean", f"me/model@{FIRST}#mean"):
        with alkit.Project(tmp_path / "p.alkit") as project:
            assert project.classifier.model_.encoder == encoder


def test_a_worker_fetches_the_drivers_revision(hub):
    [job] = alkit.make("model", FROZEN[0]).encoding_jobs(TEXTS)
    expected = job.run()
    hub.forget()
    hub.publish()
    np.testing.assert_array_equal(job.run(), expected)


def test_a_saved_model_refuses_a_folder_that_has_changed(make_checkpoint, tmp_path):
    folder = shutil.copytree(make_checkpoint("bert"), tmp_path / "encoder")
    fit(f"fusion(encoder={str(folder)!r})").save(tmp_path / "saved")
    (folder / "config.json").touch()
    alkit.Classifier.load(tmp_path / "saved")
    shutil.copytree(make_checkpoint("mpnet"), folder, dirs_exist_ok=True)
    with pytest.raises(alkit.AlkitError, match="not those that this model was trained with"):
        alkit.Classifier.load(tmp_path / "saved")


@pytest.mark.parametrize("spec", ["fusion(encoder={!r})", "transformer(checkpoint={!r})"])
@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("me/gated", "is gated.*Ask for access.*hf auth login.*HF_TOKEN"),
        ("me/private", "is private.*hf auth login.*HF_TOKEN"),
        ("me/model@gone", "no such revision"),
    ],
)
def test_a_model_out_of_reach_says_how_to_get_it(hub, spec, name, message):
    with pytest.raises(alkit.AlkitError, match=f"(?s){message}"):
        fit(spec.format(name))
