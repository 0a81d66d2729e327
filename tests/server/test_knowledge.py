import re
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlencode

import pytest

from memory.common.limits import NOTES_BYTES

pytestmark = pytest.mark.server

SHOP = "/api/v1/projects/shop"
WRITERS, APPENDS_EACH = 12, 5
TEXTS = [
    "Sign in on staging with a magic link.",
    "Signing in on staging needs the VPN; Staging resets nightly.",
    "Every call under /api/v1 sends a txn_id.",
    "The txn id is 100% unique in tier1-test.",
    "订单退款需要五天。",
    "Das CAFÉ an der Straße.",
]
QUERIES = ["how do I sign in on staging?", "txn_id", "/api/v1", "100%", "tier1-test", "退款", "cafe strasse"]


def search(server, key, query):
    status, reply = server.call("GET", f"{SHOP}/search?{urlencode({'q': query})}", key)
    assert status == 200, reply
    return reply["results"]


def check_parallel_appends(servers, key):
    def append(writer):
        for turn in range(APPENDS_EACH):
            body = {"content": f"entry{writer}x{turn} {'filler ' * 400}"}
            assert servers[writer % 2].call("POST", f"{SHOP}/files/api.md", key, body)[0] == 200

    with ThreadPoolExecutor(WRITERS) as pool:
        list(pool.map(append, range(WRITERS)))

    notes, *archives = servers[0].call("GET", f"{SHOP}/files", key)[1]["files"]
    assert archives
    assert notes["size"] <= NOTES_BYTES
    replies = [servers[1].call("GET", f"{SHOP}/files/{f['path']}", key)[1] for f in [*archives, notes]]
    entries = re.findall(r"entry\w+", " ".join(reply["file"]["content"] for reply in replies))
    assert sorted(entries) == sorted(f"entry{w}x{t}" for w in range(WRITERS) for t in range(APPENDS_EACH))
    assert [hit["path"] for hit in search(servers[0], key, entries[0])] == [archives[0]["path"]]


def check_searches_see_each_write(servers, key):
    url = f"{SHOP}/files/notes/fresh.md"
    for turn in range(4):
        writer = servers[turn % 2]
        assert writer.call("PUT", url, key, {"content": f"fresh{turn}"})[0] == 200
        assert writer.call("POST", f"{SHOP}/learned", key, {"content": f"learned{turn}"})[0] == 201
        for server in servers:
            found = search(server, key, f"fresh{turn} fresh{turn - 1} learned{turn}")
            assert {hit["text"] for hit in found} == {f"fresh{turn}", f"learned{turn}"}
    assert servers[0].call("DELETE", url, key)[0] == 200
    assert [search(server, key, "fresh3") for server in servers] == [[], []]


def test_two_workers_keep_every_append_and_find_every_write(installation):
    key = installation.bootstrap()
    # A server each, so that the test chooses which worker answers.
    with installation.serve("--workers", "1") as one, installation.serve("--workers", "1") as other:
        check_parallel_appends([one, other], key)
        check_searches_see_each_write([one, other], key)


def rankings(installation):
    key = installation.bootstrap()
    with installation.serve("--workers", "1") as server:
        for number, text in enumerate(TEXTS):
            fact = {"category": "infra", "title": f"Fact {number}", "content": text}
            assert server.call("POST", f"{SHOP}/memories", key, fact)[0] == 201
            for name in (f"a_{number}", f"B-{number}"):
                assert server.call("PUT", f"{SHOP}/files/notes/{name}.md", key, {"content": text})[0] == 200
        return [[(hit["title"], hit["score"]) for hit in search(server, key, query)] for query in QUERIES]


def test_both_databases_rank_alike(on_sqlite, on_postgres):
    expected = rankings(on_sqlite)
    assert all(expected)
    assert rankings(on_postgres) == expected
