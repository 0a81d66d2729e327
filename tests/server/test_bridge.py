"""The SDK's stdio client, through `carryover mcp`, to the real server."""

import asyncio
import json

import pytest
from mcp import Client, StdioServerParameters
from mcp.client.stdio import stdio_client

from memory.common.everyday_tools import EVERYDAY
from tests.installation import CARRYOVER
from tests.postgres import free_port
from tests.server.test_mcp import call, run

pytestmark = pytest.mark.server


def test_clients_of_both_kinds_outlast_a_late_login_and_a_restart(on_sqlite, tmp_path):
    key, port = on_sqlite.bootstrap("--access", "agent", "--project-key"), free_port()
    on_sqlite.env["XDG_CONFIG_HOME"] = str(tmp_path)
    address = ["--base-url", f"http://127.0.0.1:{port}"]
    bridge = StdioServerParameters(command=CARRYOVER, args=["mcp", *address], env=on_sqlite.env)

    async def refusal(client):
        result = await client.call_tool("get_briefing", {})
        assert result.is_error
        return result.content[0].text

    async def story():
        async with (
            Client(stdio_client(bridge), mode="legacy") as older,
            Client(stdio_client(bridge), mode="auto") as newer,
        ):
            assert (older.protocol_version, newer.protocol_version) == ("2025-11-25", "2026-07-28")
            for client in (older, newer):
                assert tuple(tool.name for tool in (await client.list_tools()).tools) == tuple(EVERYDAY)
                assert (await client.list_prompts()).prompts == []
                assert "carryover login" in await refusal(client)

            with on_sqlite.serve("--workers", "1", port=port):
                assert on_sqlite.run("login", *address, "--api-key", key).returncode == 0
                facts = {
                    f"The {name} job needs 支付桩.": name for name in ("walrus", "heron", "otter", "lynx")
                }
                await asyncio.gather(*(call(older, "remember", content=fact) for fact in facts))
            assert "Cannot reach" in await refusal(newer)

            with on_sqlite.serve("--workers", "1", port=port):
                for client in (older, newer):
                    searches = (call(client, "search_memory", query=name) for name in facts.values())
                    replies = await asyncio.gather(*searches)
                    assert [json.loads(reply)["results"][0]["excerpt"] for reply in replies] == list(facts)
                    briefing = await client.read_resource("carryover://projects/shop/briefing")
                    assert "walrus" in briefing.contents[0].text

    run(story())
