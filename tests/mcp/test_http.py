import json
import subprocess
import sys

import pytest
from django.test import Client

from accounts import keys
from tests.factories import make_token
from tests.mcp.client import Agent

PING = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "ping"}).encode()


def refused(reply, status):
    assert reply.status_code == status, reply.text
    return reply.json()["error"]["message"]


def test_a_bad_key_gets_the_sentence_that_rest_gives(admin):
    key, revoked = keys.create_key(admin, name="Old", project=None)
    keys.revoke_key(admin, key.pk)
    for token, cause in {"": "No API key", revoked: "revoked", "${KEY}": "unexpanded", "x": "known"}.items():
        agent = Agent(token)
        reply = agent.post(PING)
        assert cause in refused(reply, 401)
        assert refused(reply, 401) == agent.client.get("/api/v1/projects").json()["message"]
        assert reply["WWW-Authenticate"].startswith("Bearer")


def test_a_login_is_no_key(admin):
    browser = Client()
    browser.force_login(admin.user)
    assert "No API key" in refused(browser.post("/mcp", PING, "application/json"), 401)


def test_only_the_servers_own_origins_pass(writer, settings):
    settings.CSRF_TRUSTED_ORIGINS = ["https://memory.example.com"]
    for origin in ("http://testserver", "https://memory.example.com"):
        assert writer.post(PING, Origin=origin).status_code == 200
    for origin in ("https://example.org", "http://testserver:81", "null"):
        assert "Origin" in refused(writer.post(PING, Origin=origin), 403)


@pytest.mark.parametrize("method", ["GET", "DELETE"])
def test_there_is_no_stream_and_no_session(writer, method):
    reply = writer.client.generic(method, "/mcp")
    assert "POST" in refused(reply, 405)
    assert reply["Allow"] == "POST"


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        (b"{", 400, "not valid JSON"),
        (b"", 400, "not valid JSON"),
        (b'"\xff"', 400, "UTF-8"),
        (b"[" + PING + b"]", 400, "JSON object"),
        (b"[" * 100_000, 400, "nested"),
        (b"{}", 400, "JSON-RPC"),
        (b" " * 3_000_000, 413, "2 MiB"),
    ],
    ids=range(7),
)
def test_a_broken_body_is_refused_with_its_cause(writer, body, status, cause):
    assert cause in refused(writer.post(body), status)


def test_what_curl_or_a_saved_file_sends_is_read(admin):
    reply = Agent(make_token(admin)).client.post("/mcp/", b"\xef\xbb\xbf" + PING, "text/plain")
    assert reply.json()["result"] == {}


def test_a_notification_is_accepted(writer):
    assert writer.post({"jsonrpc": "2.0", "method": "notifications/initialized"}).status_code == 202


def test_a_listen_request_is_answered_and_holds_no_thread(writer):
    reply = writer.send_without_handshake("subscriptions/listen", notifications={"toolsListChanged": True})
    assert reply.json()["error"]["code"] == -32601


def test_the_sdk_is_not_loaded_with_the_urls():
    script = "import django, sys; django.setup(); import config.urls; sys.exit('mcp' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
