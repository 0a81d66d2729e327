"""The SDK's own client, against the real server."""

import asyncio
import contextlib
import json
from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest
from mcp import Client, MCPError
from mcp.client.streamable_http import streamable_http_client

from tests.installation import PASSWORD

pytestmark = pytest.mark.server

FACT = "Checkout needs the payment stub. 结账需要支付桩。"
SHOP = "/api/v1/projects/shop"


def run(coroutine):
    """In a thread, because Playwright may have left its event loop running in this one."""
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(asyncio.run, coroutine).result()


@contextlib.asynccontextmanager
async def connected(server, key, mode):
    async with (
        httpx2.AsyncClient(headers={"Authorization": f"Bearer {key}"}, timeout=60, trust_env=False) as http,
        Client(streamable_http_client(f"{server.url}/mcp", http_client=http), mode=mode) as client,
    ):
        yield client


async def call(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result.content
    return result.content[0].text


def archive_in_dashboard(server, memory_id):
    with httpx2.Client(base_url=server.url, follow_redirects=True, trust_env=False) as person:

        def post(path, **fields):
            form = {"csrfmiddlewaretoken": person.cookies["csrftoken"], **fields}
            return person.post(path, data=form).raise_for_status()

        post(person.get("/").url, login="admin@example.com", password=PASSWORD)
        assert "Archived" in post(f"/o/acme/p/shop/memories/{memory_id}/archive/").text


def test_what_one_agent_remembers_reaches_another_until_a_person_archives_it(on_sqlite):
    keys = [on_sqlite.bootstrap("--access", access, "--project-key") for access in ("agent", "read")]

    async def story(server, mode):
        fact = f"{FACT} ({mode})"
        async with connected(server, keys[0], mode) as first, connected(server, keys[1], mode) as second:
            assert "get_briefing" in second.instructions
            assert "remember" not in [tool.name for tool in (await second.list_tools()).tools]
            note = json.loads(await call(first, "remember", content=fact))["memory"]
            before = await call(second, "get_briefing", run=mode)
            assert fact in before
            archive_in_dashboard(server, note["id"])
            assert fact not in await call(second, "get_briefing")
            assert (
                fact
                not in (await second.read_resource("carryover://projects/shop/briefing")).contents[0].text
            )
            assert fact not in (await second.get_prompt("briefing")).messages[0].content.text
        [receipt] = server.call("GET", f"{SHOP}/receipts?run={mode}", keys[1])[1]["receipts"]
        assert server.call("GET", f"{SHOP}/receipts/{receipt['id']}", keys[1])[1]["receipt"]["text"] == before

    async def unexpanded(server, mode):
        async with connected(server, "${CARRYOVER_API_KEY}", mode):
            pass

    with on_sqlite.serve("--workers", "1") as server:
        # With the initialize handshake, and with the later protocol that has none.
        for mode in ("legacy", "auto"):
            run(story(server, mode))
            with pytest.RaisesGroup(pytest.RaisesExc(MCPError, match="unexpanded"), flatten_subgroups=True):
                run(unexpanded(server, mode))
        assert "Traceback" not in server.output


def test_interleaved_writes_of_two_organizations_land_in_their_own_projects(installation):
    keys = {org: installation.bootstrap(org=org) for org in ("Acme", "Globex")}

    async def write(server):
        async with (
            connected(server, keys["Acme"], "legacy") as acme,
            connected(server, keys["Globex"], "auto") as globex,
        ):
            await asyncio.gather(
                *(
                    call(client, "create_project_memory", category="infra", title=f"{org} {n}", content=FACT)
                    for n in range(25)
                    for org, client in (("Acme", acme), ("Globex", globex))
                )
            )

    with installation.serve("--workers", "1") as server:
        run(write(server))
        for org, key in keys.items():
            stored = server.call("GET", f"{SHOP}/memories", key)[1]["memories"]
            assert sorted(memory["title"] for memory in stored) == sorted(f"{org} {n}" for n in range(25))
