import json
import subprocess
import sys

import pytest
from django.db import OperationalError
from django.test import Client

from accounts import keys
from tests.factories import make_token
from tests.mcp.client import FACT, Agent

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
        (b"[]", 400, "1 to 20 messages"),
        (b"[" * 100_000, 400, "nested"),
        (b"{}", 400, "JSON-RPC"),
        (b" " * 3_000_000, 413, "2 MiB"),
    ],
    ids=range(7),
)
def test_a_broken_body_is_refused_with_its_cause(writer, body, status, cause):
    assert cause in refused(writer.post(body), status)


@pytest.mark.parametrize(
    ("body", "code"), [(b"{", -32700), (b"\xff", -32700), (b"[]", -32600), (b"{}", -32600)]
)
def test_an_error_has_the_specified_code_and_no_null_id(writer, body, code):
    reply = writer.post(body).json()
    assert (reply["error"]["code"], "id" in reply) == (code, False)


def test_a_refused_request_gets_its_id_back(db):
    assert Agent("unknown").post(PING).json()["id"] == 1


def test_an_outage_in_a_resource_or_prompt_is_an_internal_error(writer, monkeypatch):
    def fail(*args, **kwargs):
        raise OperationalError("private detail")

    assert (
        writer.send("resources/read", {"uri": "carryover://projects/no/briefing"}).json()["error"]["code"]
        == -32602
    )
    monkeypatch.setattr("memory.core.runs.receipts.serve_briefing", fail)
    monkeypatch.setattr("memory.mcp.server.visible_projects", fail)
    for method, params in {
        "resources/list": {},
        "resources/read": {"uri": "carryover://projects/shop/briefing"},
        "prompts/get": {"name": "briefing"},
    }.items():
        error = writer.send(method, params).json()["error"]
        assert (error["code"], "private detail" in error["message"]) == (-32603, False)


@pytest.mark.parametrize("size", ["0", "38001", "many", "9" * 5_000], ids=range(4))
def test_a_result_size_out_of_range_is_refused(admin, size):
    assert "resultBytes" in refused(Agent(make_token(admin), f"/mcp?resultBytes={size}").post(PING), 400)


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


NOTIFICATION = {"jsonrpc": "2.0", "method": "notifications/initialized"}


def tool_call(number, tool, **arguments):
    params = {"name": tool, "arguments": arguments}
    return {"jsonrpc": "2.0", "id": number, "method": "tools/call", "params": params}


def test_a_batch_is_answered_in_order_and_a_bad_message_spoils_no_other(writer):
    batch = [
        tool_call(1, "remember", content=FACT["content"]),
        NOTIFICATION,
        7,
        tool_call(2, "search_memory", query="deploys"),
    ]
    created, invalid, listed = writer.post(batch).json()
    assert (created["id"], created["result"]["isError"], listed["id"]) == (1, False, 2)
    assert FACT["content"] in listed["result"]["content"][0]["text"]
    assert invalid.keys() == {"jsonrpc", "error"}
    silent = writer.post([NOTIFICATION])
    assert (silent.status_code, silent.content) == (202, b"")


def test_nothing_in_a_refused_batch_is_run(writer):
    create = tool_call(1, "remember", content=FACT["content"])
    assert "1 to 20" in refused(writer.post([create] * 21), 400)
    assert "initialize" in refused(writer.post([create, {"id": 2, "method": "initialize"}]), 400)
    assert "no batches" in refused(writer.post([create], **{"MCP-Protocol-Version": "2025-06-18"}), 400)
    assert FACT["content"] not in writer.text("search_memory", query="deploys")
