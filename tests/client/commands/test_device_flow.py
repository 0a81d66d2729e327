"""The command's side of logging in by browser, against a scripted server and a clock that never waits."""

import json
import queue
from http.server import BaseHTTPRequestHandler
from urllib.parse import parse_qsl

import pytest

from memory.client import saved_login
from memory.client.commands import device_flow
from tests.client.commands.running import failed, ok, run

PENDING, SLOW_DOWN = (400, {"error": "authorization_pending"}), (400, {"error": "slow_down"})
GRANTED = (200, {"access_token": "cok_new", "project": "blog"})
CODE = {"device_code": "secret", "user_code": "ABCD-EFGH", "expires_in": 60, "interval": 2}


class Scripted(BaseHTTPRequestHandler):
    """Gives each path its `answers` in turn, and then the last one again."""

    def do_GET(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        self.server.posted.append((self.path, self.headers["Authorization"], form))
        answers = self.server.answers.get(self.path, [(404, "Not found")])
        status, body = answers.pop(0) if len(answers) > 1 else answers[0]
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    do_POST = do_GET

    def log_message(self, *_):
        pass


@pytest.fixture
def server(stub):
    stub.RequestHandlerClass = Scripted
    stub.answers = {
        "/oauth/device": [(200, {**CODE, "verification_uri": f"{stub.url}/device"})],
        "/oauth/token": [GRANTED],
        "/api/v1/projects": [(200, {"projects": [{"shortId": "blog", "id": "1"}]})],
        "/api/v1/projects/blog": [(200, {})],
    }
    return stub


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    waits = []
    monkeypatch.setattr(device_flow, "sleep", waits.append)
    monkeypatch.setattr(device_flow, "monotonic", lambda: sum(waits))
    monkeypatch.setattr(device_flow.webbrowser, "open", lambda _: False)
    return waits


def test_it_waits_as_told_and_saves_the_project_that_was_picked(server, waits):
    server.answers["/oauth/token"] = [PENDING, SLOW_DOWN, PENDING, (502, "Restarting"), GRANTED]
    result = run("login", "--project", "shop", "--json", url=server.url)

    assert json.loads(ok(result))["projects"][0]["shortId"] == "blog"
    assert f"Open {server.url}/device and enter this code: ABCD-EFGH" in result.stderr
    assert "cok_new" not in result.output
    assert waits == [2, 2, 7, 7, 12]
    assert server.posted[0][2].items() >= {"client_id": "carryover-cli", "project": "shop"}.items()
    assert [login[:3] for login in saved_login.load()] == [(server.url, "cok_new", "blog")]


def test_the_browser_is_opened_and_no_saved_key_is_sent(server, monkeypatch):
    opened = queue.Queue()
    monkeypatch.setenv("BROWSER", "any")
    monkeypatch.setattr(device_flow.webbrowser, "open", opened.put)
    saved_login.save(saved_login.Login(server.url, "cok_old"))
    ok(run("login", url=f"{server.url}/"))
    assert saved_login.load()[0][:2] == (server.url, "cok_new")
    assert opened.get(timeout=30) == f"{server.url}/device"
    assert {key for _, key, _ in server.posted} == {None, "Bearer cok_new"}


@pytest.mark.parametrize(
    ("path", "answer", "cause"),
    [
        ("/oauth/token", (400, {"error": "access_denied"}), "was denied"),
        ("/oauth/token", (400, {"error": "expired_token"}), "code expired"),
        ("/oauth/token", PENDING, "code expired"),
        ("/oauth/token", (503, "Down"), "not serving"),
        ("/oauth/token", (200, {}), "as Carryover does"),
        ("/oauth/device", (429, {"error": "slow_down", "error_description": "Too many."}), "Too many."),
        ("/oauth/device", (200, {**CODE, "verification_uri": "", "interval": "soon"}), "as Carryover does"),
        ("/oauth/device", (404, "Not found"), "--paste-key"),
    ],
)
def test_a_login_that_fails_says_why_and_saves_nothing(server, waits, path, answer, cause):
    server.answers[path] = [answer]
    result = run("login", url=server.url)
    assert result.exit_code == 1
    assert cause in result.stderr.splitlines()[-1]
    assert sum(waits) <= CODE["expires_in"]
    assert not saved_login.path().exists()


@pytest.mark.parametrize(("flags", "stdin"), [([], "\n"), (["--paste-key"], "")])
def test_a_key_that_was_meant_but_is_blank_starts_no_wait(server, flags, stdin):
    assert run("login", *flags, url=server.url, stdin=stdin).exit_code == 2
    assert server.posted == []


def test_an_unexpanded_project_is_named_before_any_request(server):
    assert "unexpanded" in failed(run("login", "--project", "$PROJECT", url=server.url))
    assert server.posted == []
