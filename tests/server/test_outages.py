"""The database goes away and comes back."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.installation import Installation
from tests.server.callers import SHOP, add, browser, call_tool, log_in, stored
from tests.server.relay import Relay

pytestmark = pytest.mark.server


@pytest.fixture(scope="module")
def relay(postgres):
    with Relay(postgres.port) as running:
        yield running


@pytest.fixture(scope="module")
def direct(postgres, tmp_path_factory):
    return Installation(tmp_path_factory.mktemp("data"), DATABASE_URL=postgres.new_database())


@pytest.fixture(scope="module")
def key(direct):
    return direct.bootstrap()


@pytest.fixture(scope="module")
def server(direct, key, postgres, relay):
    url = direct.env["DATABASE_URL"].replace(f":{postgres.port}/", f":{relay.port}/")
    relayed = Installation(
        direct.env["CARRYOVER_DATA_DIR"], DATABASE_URL=f"{url}?connect_timeout=2&reply_timeout=3"
    )
    with relayed.serve("--workers", "1") as running:
        yield running


@pytest.mark.parametrize("how", ["stopped", "frozen"])
def test_every_door_answers_503_until_the_database_is_back(server, key, postgres, relay, how):
    leave, come_back = {
        "stopped": (postgres.stop, postgres.start),
        "frozen": (relay.flowing.clear, relay.thaw),
    }[how]
    with browser() as person, ThreadPoolExecutor(8) as pool:
        log_in(person, server)
        project = f"{server.url}/o/acme/p/shop/"
        doors = [
            lambda: person.get(f"{server.url}{SHOP}/briefing", headers={"Authorization": f"Bearer {key}"}),
            lambda: call_tool(server, key, "get_briefing"),
            lambda: person.get(f"{server.url}/healthz"),
            lambda: person.get(project),
            lambda: person.get(project, headers={"HX-Request": "true"}),
            lambda: person.get(f"{server.url}/admin/"),
        ]

        def knock():
            return list(pool.map(lambda door: door(), doors))

        assert [reply.status_code for reply in knock()] == [200] * len(doors)
        leave()
        try:
            replies = knock()
        finally:
            come_back()
        assert [(reply.status_code, "The database" in reply.text) for reply in replies] == [
            (503, True)
        ] * len(doors)
        assert [reply.status_code for reply in knock()] == [200] * len(doors)
    assert add(server, key, how)[0] == 201


def test_a_server_cut_off_in_a_write_gives_up_and_blocks_no_other(server, key, direct, relay):
    with direct.serve("--workers", "1") as other:
        relay.freeze_at = b'INSERT INTO "memory_event"'
        try:
            assert add(server, key, "cut off")[0] == 503
            # The database never saw that connection close, and has to free its lock by itself.
            assert add(other, key, "meanwhile")[0] == 201
        finally:
            relay.thaw()
    titles = [memory["title"] for memory in stored(server, key).values()]
    assert "meanwhile" in titles
    assert "cut off" not in titles
