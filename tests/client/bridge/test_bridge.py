"""The bridge in this process, fed whole conversations. tests/server has it with the SDK's client."""

import json
import subprocess
import sys
from unittest.mock import Mock

import pytest
from mcp_types import version

from memory.client.bridge import session
from memory.client.failures import Outage
from memory.common.everyday_tools import EVERYDAY
from memory.mcp.registry import TOOLS
from tests.client.commands.running import ok, run
from tests.factories import add_memory, make_token
from tests.long_texts import fill_files

STATELESS = {f"{session.META}protocolVersion": "2026-07-28", f"{session.META}clientCapabilities": {}}


@pytest.fixture(autouse=True)
def patience(monkeypatch):
    """A busy machine is no outage."""
    monkeypatch.setattr(session, "_LISTING_SECONDS", 60)


def ask(method, **params):
    return {"jsonrpc": "2.0", "method": method, "params": params}


def hello(client="test", version="2025-06-18"):
    return ask("initialize", protocolVersion=version, capabilities={}, clientInfo={"name": client})


def call(tool, **arguments):
    return ask("tools/call", name=tool, arguments=arguments)


def talk(cli, *requests, flags=(), **variables):
    """Each request's result or error. The input ends before any is answered."""
    lines = "".join(f"{json.dumps({**request, 'id': number})}\n" for number, request in enumerate(requests))
    replies = [json.loads(line) for line in ok(cli("mcp", *flags, stdin=lines, **variables)).splitlines()]
    answers = {reply["id"]: reply.get("result", reply.get("error")) for reply in replies if "id" in reply}
    return [answers[number] for number in range(len(requests))]


def text(result):
    return result["content"][0]["text"]


def test_the_versions_are_the_sdks():
    assert session.HANDSHAKE_VERSIONS == version.HANDSHAKE_PROTOCOL_VERSIONS
    assert session.STATELESS_VERSIONS == version.MODERN_PROTOCOL_VERSIONS


def test_the_short_definitions_agree_with_the_servers(writer_tools):
    for tool in (session.short_definition(name, names_project=False) for name in EVERYDAY):
        short, full = tool["inputSchema"], TOOLS[tool["name"]].input_schema
        assert TOOLS[tool["name"]].description.startswith(tool["description"])
        assert short.get("required") == full.get("required")
        assert tool["annotations"] == writer_tools[tool["name"]]["annotations"]
        for name, schema in short["properties"].items():
            assert (schema | {"description": ""}).items() <= (
                full["properties"][name] | {"description": ""}
            ).items()


@pytest.fixture
def writer_tools(cli):
    [listing] = talk(cli, ask("tools/list"), flags=["--tools", "all"])
    return {tool["name"]: tool for tool in listing["tools"]}


def test_all_tools_keep_all_their_arguments(writer_tools):
    assert list(writer_tools) == list(TOOLS)
    for name, tool in writer_tools.items():
        assert tool["inputSchema"]["properties"].keys() == TOOLS[name].input_schema["properties"].keys()


@pytest.mark.parametrize("flags", [[], ["--project", "shop"]])
def test_the_everyday_definitions_have_at_most_6000_characters(cli, flags):
    [listing] = talk(cli, ask("tools/list"), flags=flags)
    assert sorted(tool["name"] for tool in listing["tools"]) == sorted(EVERYDAY)
    assert len(json.dumps(listing["tools"])) <= 6_000
    assert ("project_id" in json.dumps(listing)) == (not flags)


def test_other_tools_are_neither_listed_nor_called(cli, admin):
    listing, refused = talk(cli, ask("tools/list"), call("list_projects"), key=make_token(admin, "read"))
    assert [tool["name"] for tool in listing["tools"]] == ["get_briefing", "search_memory", "read_knowledge"]
    assert (refused["code"], "--tools all" in refused["message"]) == (-32602, True)


def test_a_tool_name_that_is_not_text_is_an_invalid_parameter(cli):
    [refused] = talk(cli, call(["search_memory"]))
    assert refused["code"] == -32602


def test_search_gives_excerpts_and_the_id_opens_the_rest(cli):
    content = "The walrus job runs at night. " + "It then sorts the ledger by date. " * 60
    ok(cli("remember", content))
    [short] = talk(cli, call("search_memory", query="walrus"))
    [found] = json.loads(text(short))["results"]
    assert ("text" in found, "walrus" in found["excerpt"]) == (False, True)
    [whole] = talk(cli, call("search_memory", query="walrus", brief=False))
    [opened] = talk(cli, call("read_knowledge", id=found["id"]))
    assert json.loads(text(whole))["results"][0]["text"] == content.strip()
    assert json.loads(text(opened))["memory"]["content"] == content.strip()


def test_results_fit_the_client_that_asks(cli, admin, scope):
    contents = [f"{number}{'结账页面需要优惠码。' * 390}" for number in range(8)]
    memories = [add_memory(admin, scope, content=content) for content in contents]
    opening = call("read_knowledge", id=str(memories[0].pk))
    named = STATELESS | {f"{session.META}clientInfo": {"name": "github-copilot-developer", "version": "1"}}
    _, small, page = talk(cli, hello("Visual Studio Code - Insiders"), call("get_briefing"), opening)
    [medium] = talk(cli, ask("tools/call", name="list_project_memories", _meta=named), flags=["--tools=all"])
    _, large = talk(cli, hello(), call("get_briefing"))
    sizes = [len(text(result).encode()) for result in (small, page, medium, large)]
    assert max(sizes[:2]) <= 8_192 < sizes[2] <= 20_000 < sizes[3]
    first = json.loads(text(page))
    [rest] = talk(cli, call("read_knowledge", id=first["memory"]["id"], offset=first["nextOffset"]))
    assert first["memory"]["content"] + json.loads(text(rest))["memory"]["content"] == contents[0]


def test_a_client_with_small_results_gets_full_files_part_by_part(cli, admin, scope, org_scope):
    lines = "\n".join(fill_files(admin, scope, org_scope, "ж")).splitlines()
    parts = []
    while not parts or f"part={len(parts) + 1}" in parts[-1]:
        _, result = talk(cli, hello("Visual Studio Code"), call("get_briefing", part=len(parts) + 1))
        parts.append(text(result))
    assert max(len(part.encode()) for part in parts) <= 8_192
    assert {"".join(parts).count(line) for line in lines} == {1}


def test_with_no_login_it_connects_and_says_so(stub):
    started, listing, called = talk(run, hello(), ask("tools/list"), call("get_briefing"), url=stub.url)
    assert "carryover login" in started["instructions"].splitlines()[0]
    assert len(listing["tools"]) == len(EVERYDAY)
    assert (called["isError"], "carryover login" in text(called)) == (True, True)


def test_a_checkouts_address_does_not_get_the_key(cli, stub):
    [called] = talk(cli, call("get_briefing"), flags=["--base-url", stub.url])
    assert "the key was not sent" in text(called)


def test_a_refused_key_is_explained(cli):
    [called] = talk(cli, call("get_briefing"), key="unknown")
    assert (called["isError"], "came from CARRYOVER_API_KEY" in text(called)) == (True, True)


def test_an_outage_fails_calls_but_not_the_start(stub):
    stub.stop()
    requests = [ask("prompts/list"), ask("prompts/get", name="briefing"), call("remember", content="A fact.")]
    started, prompts, prompt, called = talk(run, hello(), *requests, url=stub.url, key="key")
    assert (started["protocolVersion"], prompts, prompt["code"]) == ("2025-06-18", {"prompts": []}, -32603)
    assert "Cannot reach" in text(called)


@pytest.mark.parametrize(
    ("all_tools", "names"), [(True, ["search_memory", "list_projects"]), (False, ["search_memory"])]
)
def test_the_last_list_of_tools_is_kept_during_an_outage(all_tools, names):
    upstream = Mock(spec=session.Upstream)
    upstream.ask.side_effect = [
        {"tools": [{"name": "search_memory"}, {"name": "list_projects"}]},
        Outage("Down."),
    ]
    bridge = session.Session(upstream, print, all_tools=all_tools)
    before, during = (bridge.answer(session.Request("tools/list", {})) for _ in range(2))
    assert [tool["name"] for tool in before["tools"]] == names
    assert during == before


def test_versions_are_negotiated(cli):
    future = STATELESS | {f"{session.META}protocolVersion": "2099-01-01"}
    started, refused, bare, odd = talk(
        cli,
        hello(version="2099-01-01"),
        ask("server/discover", _meta=future),
        ask("server/discover"),
        ask("prompts/get", name="简报\r\n", _meta=STATELESS),
    )
    assert started["protocolVersion"] == "2025-11-25"
    assert (refused["code"], refused["data"]["supported"], bare["code"]) == (-32022, ["2026-07-28"], -32602)
    assert "no such prompt" in odd["message"]


def test_stateless_results_have_the_fields_that_their_version_requires(cli):
    listing, resource, called = talk(
        cli,
        ask("resources/list", _meta=STATELESS),
        ask("resources/read", uri="carryover://projects/shop/briefing", _meta=STATELESS),
        ask("tools/call", name="get_briefing", _meta=STATELESS),
    )
    assert {result["resultType"] for result in (listing, resource, called)} == {"complete"}
    assert [result.get("ttlMs") for result in (listing, resource, called)] == [0, 0, None]
    assert resource["contents"][0]["text"] == text(called)


def test_a_broken_line_is_answered_and_the_next_is_read(stub):
    lines = [b"{", b"\xff", b"", b"[]", b'{"id":null,"method":"ping"}', b'{"id":7}', b'{"method":"a/b"}']
    lines += [json.dumps({**ask(method), "id": method}).encode() for method in ("ping", "other")]
    replies = map(json.loads, ok(run("mcp", url=stub.url, stdin=b"\n".join(lines))).splitlines())
    assert [(reply.get("id", "none"), reply.get("error", {}).get("code")) for reply in replies] == [
        *[("none", -32700)] * 2,
        *[("none", -32600)] * 2,
        (7, -32600),
        ("ping", None),
        ("other", -32601),
    ]


def test_it_imports_nothing_slow():
    slow = "{'django', 'mcp', 'mcp_types', 'pydantic', 'rich'}"
    script = (
        f"import sys, config.main, memory.client.bridge.command; sys.exit(bool({slow} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def replies_to_batches(cli, version, *batches):
    lines = "".join(f"{json.dumps(sent)}\n" for sent in [hello(version=version) | {"id": 0}, *batches])
    return [json.loads(line) for line in ok(cli("mcp", stdin=lines)).splitlines()[1:]]


def test_a_batch_gets_one_line_of_replies(cli):
    notification = ask("notifications/initialized")
    batch = [7, call("remember", content="Deploys need a tag.") | {"id": 1}, notification]
    batch.append(call("search_memory", query="deploys") | {"id": 2})
    [(invalid, saved, found)] = replies_to_batches(cli, "2025-03-26", [notification], batch)
    assert (invalid["error"]["code"], saved["id"], found["id"], found["jsonrpc"]) == (-32600, 1, 2, "2.0")
    assert "need a tag" in text(found["result"])


@pytest.mark.parametrize(
    ("version", "size", "cause"), [("2025-03-26", 21, "1 to 20"), ("2025-06-18", 1, "no batches")]
)
def test_a_batch_has_limits(cli, version, size, cause):
    [refusal] = replies_to_batches(cli, version, [ask("ping") | {"id": number} for number in range(size)])
    assert cause in refusal["error"]["message"]
