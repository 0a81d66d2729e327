from types import SimpleNamespace

import pytest

from accounts import rate_limit
from tests.api.client import Api, ok, refused
from tests.client.commands.running import failed, run
from tests.factories import make_token
from tests.mcp.client import Agent


@pytest.fixture(autouse=True)
def clock(monkeypatch, settings):
    settings.RATE_LIMIT = 2
    clock = SimpleNamespace(now=0.0, monotonic=lambda: clock.now)
    monkeypatch.setattr(rate_limit, "time", clock)
    return clock


def test_rest_and_mcp_share_a_keys_minute(admin, clock):
    token = make_token(admin)
    api, agent = Api(token), Agent(token)
    ok(api.get("/projects"))
    agent.ask("tools/list")

    clock.now = 20.5
    over_rest, over_mcp = api.get("/projects"), agent.send("tools/list")
    assert "2 requests a minute" in refused(over_rest, 429, "rate_limited")
    assert (over_mcp.status_code, over_mcp.json()["error"]["data"]) == (429, {"error": "rate_limited"})
    assert over_rest["Retry-After"] == over_mcp["Retry-After"] == "40"
    ok(Api(make_token(admin)).get("/projects"))

    clock.now += 40
    ok(api.get("/projects"))


def test_zero_turns_it_off(admin, settings):
    settings.RATE_LIMIT = 0
    api = Api(make_token(admin))
    assert [api.get("/projects").status_code for _ in range(4)] == [200] * 4


def test_the_command_says_how_long_to_wait(live_server, admin):
    token = make_token(admin)
    *_, last = [run("projects", "list", url=live_server.url, key=token) for _ in range(3)]
    assert "2 requests a minute: try again in 60 s" in failed(last)
