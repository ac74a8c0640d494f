import pytest

from alkit import AlkitError, register
from alkit._frontends.web.guards import MAX_REQUEST_BYTES, token_for
from alkit._frontends.web.server import link

TOKEN = "a-token-for-these-tests"
LABEL = {"id": 1, "label": "food"}


def test_only_loopback_names_are_answered(new_app):
    client = new_app()[0].test_client()
    hosts = {"localhost:9": 200, "127.0.0.1": 200, "[::1]:8377": 200, "LOCALHOST": 200}
    hosts |= dict.fromkeys(["other.test", "localhost.other.test", "127.0.0.1.other.test"], 403)
    got = {host: client.get("/api/status", headers={"Host": host}).status_code for host in hosts}
    assert got == hosts


def test_a_plugins_exception_is_told_with_its_name_and_line(new_app):
    @register("stopping", "faulty")
    class Faulty:
        def check(self, history):
            raise KeyError("gone")

    reply = new_app(stopping=["faulty"])[0].test_client().get("/api/status")
    assert reply.status_code == 503
    assert """"faulty" raised KeyError: 'gone' (test_guards.py, line""" in reply.json["error"]


def test_another_site_cannot_label(new_app):
    app, workspace = new_app()
    client = app.test_client()
    for headers in (
        {"Origin": "http://other.test"},
        {"Origin": "http://localhost:9"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
    ):
        assert client.post("/api/answer", json=LABEL, headers=headers).status_code == 403
    as_a_form = client.post("/api/answer", data='{"id": 1}', content_type="text/plain")
    assert as_a_form.status_code == 400
    assert workspace.desk.history(None) == []
    own = client.post("/api/answer", json=LABEL, headers={"Origin": "http://localhost"})
    assert own.json["labeled"] == 1


def test_every_address_but_loopback_gets_a_token(monkeypatch):
    monkeypatch.delenv("ALKIT_TOKEN", raising=False)
    assert [token_for(host) for host in ("127.0.0.1", "::1", "localhost")] == [None] * 3
    tokens = {token_for(host) for host in ("0.0.0.0", "::", "", "192.0.2.7", "desk.test")}
    assert len(tokens) == 5
    assert min(map(len, tokens)) >= 32
    assert link("2001:db8::7", 80, "abc") == "http://[2001:db8::7]:80/?token=abc"


def test_a_chosen_token_must_be_long(monkeypatch):
    monkeypatch.setenv("ALKIT_TOKEN", TOKEN)
    assert token_for("127.0.0.1") == TOKEN
    monkeypatch.setenv("ALKIT_TOKEN", "short")
    with pytest.raises(AlkitError, match="16 or more"):
        token_for("0.0.0.0")


def test_a_token_guards_every_route_and_is_kept_in_a_cookie(new_app):
    client = new_app(token=TOKEN)[0].test_client()
    for path in ("/", "/?token=", "/?token=é", "/static/api.js", "/api/status"):
        assert client.get(path).status_code == 403
    assert client.post("/api/answer", json=LABEL).status_code == 403
    assert "HttpOnly" in client.get(f"/?token={TOKEN}").headers["Set-Cookie"]
    assert client.post("/api/answer", json=LABEL).json["labeled"] == 1


def test_the_policy_allows_nothing_inline_or_from_elsewhere(new_app):
    policy = new_app()[0].test_client().get("/").headers["Content-Security-Policy"]
    sources = {word for rule in policy.split("; ") for word in rule.split()[1:]}
    assert policy.startswith("default-src 'none'")
    assert sources == {"'none'", "'self'", "'script'"}


def test_bad_requests_get_a_message_and_change_nothing(new_app):
    app, workspace = new_app()

    def refusal(**request):
        response = app.test_client().post("/api/answer", content_type="application/json", **request)
        assert response.json["error"]
        return response.status_code

    changes = [{"id": 999}, {"id": True}, {"id": "1"}, {"label": "fod"}, {"label": ["food"]}]
    changes += [{"seconds": -1}, {"seconds": 10**400}, {"annotator": 7}, {"annotator": "a" * 1001}]
    assert {refusal(json=LABEL | change) for change in changes} == {400}
    assert {refusal(data=data) for data in ("", "[]", "{", "[" * 100_000, b"\xff")} == {400}
    assert refusal(data=" " * (MAX_REQUEST_BYTES + 1)) == 413
    assert workspace.desk.overview()["labeled"] == 0
