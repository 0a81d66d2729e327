import contextlib
import re

import psycopg
import pytest

from tests.accounts.oauth_client import CALLBACK, VERIFIER, authorization_query
from tests.installation import PASSWORD, Installation, Server
from tests.server.callers import SHOP, add, browser, call_tool, fact, log_in, post_form
from tests.server.test_parallel_writers import check_parallel_writers

pytestmark = pytest.mark.server


@contextlib.contextmanager
def started_together(*installations):
    with contextlib.ExitStack() as running:
        servers = [Server(installation.env, ["--workers", "1"]) for installation in installations]
        for server in servers:
            running.callback(server.stop)
        for server in servers:
            server.wait_until_up()
        yield servers


@pytest.fixture(scope="module")
def machines(postgres, tmp_path_factory):
    """They share the database and the secret key, and no folder."""
    shared = {"DATABASE_URL": postgres.new_database(), "CARRYOVER_SECRET_KEY": "shared by both machines" * 3}
    return [Installation(tmp_path_factory.mktemp("machine"), **shared) for _ in range(2)]


@pytest.fixture(scope="module")
def servers(machines):
    with started_together(*machines) as running:
        yield running


def test_servers_that_start_together_on_postgresql_migrate_once(machines, servers):
    with psycopg.connect(machines[0].env["DATABASE_URL"]) as database:
        applied = database.execute("SELECT app, name FROM django_migrations").fetchall()
    assert len(applied) == len(set(applied)) > 0


def test_servers_that_start_together_on_sqlite_both_serve(on_sqlite):
    with started_together(on_sqlite, on_sqlite) as servers:
        assert not any("Traceback" in server.output for server in servers)


def test_two_servers_never_pass_the_limit_or_lose_a_write(machines, servers):
    check_parallel_writers(servers, machines[0].bootstrap(org="Writers"))


def test_a_write_on_one_is_in_the_next_briefing_and_search_of_the_other(machines, servers):
    key = machines[0].bootstrap(org="Readers")

    def seen(server, word):
        paths = [f"{SHOP}/briefing", f"{SHOP}/search?q={word}"]
        return [f"Fact {word}" in str(server.call("GET", path, key)[1]) for path in paths]

    for (writer, reader), word in zip([servers, servers[::-1]], ["walrus", "heron"], strict=True):
        assert seen(reader, word) == [False, False]
        memory = add(writer, key, word)[1]["memory"]
        assert seen(reader, word) == [True, True]
        assert writer.call("DELETE", f"{SHOP}/memories/{memory['id']}", key)[0] == 200
        assert seen(reader, word) == [False, False]


@pytest.mark.parametrize("sends_seen", [True, False])
def test_two_servers_send_a_run_nothing_twice(machines, servers, sends_seen):
    key = machines[0].bootstrap(org=f"Recall {sends_seen}")
    seen = []

    def ask(server, route, **asked):
        body = {"run": "one", **asked} | ({"seen": seen} if sends_seen and route == "recall" else {})
        status, reply = server.call("POST", f"{SHOP}/{route}", key, body)
        assert status == 200, reply
        seen.extend(reply["seen"])
        return reply["text"]

    def add_scoped(server, word):
        assert server.call("POST", f"{SHOP}/memories", key, fact(word) | {"paths": [f"{word}/**"]})[0] == 201

    add(servers[0], key, "otter")
    assert "Fact otter" in ask(servers[0], "briefing", recall=True)
    assert ask(servers[1], "recall", prompt="What about the otter?") == ""
    for (first, second), word in zip([servers, servers[::-1]], ["walrus", "heron"], strict=True):
        add_scoped(second, word)
        texts = [ask(server, "recall", paths=[f"{word}/a.py"]) for server in (first, second, first)]
        assert (f"Fact {word}" in texts[0], texts[1:]) == (True, ["", ""])
    # It was the run that held them back: another gets them.
    other = {"run": "two", "prompt": "What about the otter?"}
    assert "Fact otter" in servers[1].call("POST", f"{SHOP}/recall", key, other)[1]["text"]


def test_a_login_and_a_lockout_hold_on_both(machines, servers):
    machines[0].bootstrap()
    with browser() as person:
        log_in(person, servers[0])
        assert person.get(f"{servers[1].url}/o/acme/p/shop/").url.path == "/o/acme/p/shop/"
    with browser() as forgetful:
        # Three on each: too few for either to lock the account by its own count.
        for server in servers * 3:
            log_in(forgetful, server, "not the password")
        for server in servers:
            assert "Too many" in log_in(forgetful, server).text


def test_each_step_of_oauth_may_reach_another_server(machines, servers):
    machines[0].bootstrap(org="Consent", email="consent@example.com")
    one, other = servers
    client_id = one.call("POST", "/oauth/register", body={"redirect_uris": [CALLBACK]})[1]["client_id"]
    with browser() as person:
        path = f"/authorize/?{authorization_query(client_id, resource=f'{other.url}/mcp')}"
        login = person.get(other.url + path).url
        page = post_form(person, login, login="consent@example.com", password=PASSWORD)
        project = re.search(r'value="([^"]+)" selected', page.text)[1]
        person.follow_redirects = False
        sent_back = post_form(person, page.url, project=project, access="agent", action="grant")

        def token(server, **form):
            return person.post(f"{server.url}/oauth/token", data={"client_id": client_id, **form}).json()

        code = sent_back.next_request.url.params["code"]
        first = token(
            one, grant_type="authorization_code", code=code, code_verifier=VERIFIER, redirect_uri=CALLBACK
        )
        again = {"grant_type": "refresh_token", "refresh_token": first["refresh_token"]}
        second = token(other, **again)
        assert token(one, **again)["error"] == "invalid_grant"
    assert call_tool(one, second["access_token"], "list_projects").status_code == 200
