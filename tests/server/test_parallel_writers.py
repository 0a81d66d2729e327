from concurrent.futures import ThreadPoolExecutor

import pytest

pytestmark = pytest.mark.server

WRITERS, WRITES_EACH, SLOTS = 32, 6, 20
SHOP = "/api/v1/projects/shop"


def check_parallel_writers(servers, key):
    """Writers take turns over the servers. Each sends facts of its own, a note, and one that all share."""
    assert servers[0].call("PATCH", SHOP, key, {"maxMemories": SLOTS})[0] == 200

    def write(writer):
        server, replies = servers[writer % len(servers)], []
        for turn in range(WRITES_EACH):
            fact = {"category": "infra", "title": f"{writer}.{turn}", "content": f"Fact {writer}.{turn}"}
            replies.append(server.call("POST", f"{SHOP}/memories", key, fact))
            assert server.call("GET", f"{SHOP}/memories?limit=1", key)[1]["count"] <= SLOTS
        shared = {"category": "infra", "title": "Shared", "content": "Once", "importance": "high"}
        replies.append(server.call("POST", f"{SHOP}/memories", key, shared))
        assert server.call("POST", f"{SHOP}/learned", key, {"content": f"Note {writer}"})[0] == 201
        return replies

    with ThreadPoolExecutor(WRITERS) as pool:
        replies = [reply for replies in pool.map(write, range(WRITERS)) for reply in replies]

    assert {status for status, _ in replies} == {201}
    stored = servers[0].call("GET", f"{SHOP}/memories?status=all", key)[1]["memories"]
    assert {memory["id"] for memory in stored} == {reply["memory"]["id"] for _, reply in replies}
    assert len(stored) == WRITERS * WRITES_EACH + 1
    pruned = [pruned_id for _, reply in replies for pruned_id in reply["prunedIds"]]
    assert sorted(pruned) == sorted(memory["id"] for memory in stored if memory["status"] == "archived")
    assert len(stored) - len(pruned) == SLOTS
    for server in servers * 4:
        assert len(server.call("GET", f"{SHOP}/briefing", key)[1]["included"]) == SLOTS + WRITERS


def test_two_workers_never_pass_the_limit_or_lose_a_write(installation):
    key = installation.bootstrap()
    with installation.serve("--workers", "2") as server:
        check_parallel_writers([server], key)
