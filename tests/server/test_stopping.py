"""`KILL_ROUNDS=20` makes the long run."""

import contextlib
import http.client
import itertools
import json
import os
import random
import signal
import socket
import sqlite3
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.server.callers import SHOP, add, fact, stored

pytestmark = pytest.mark.server

ROUNDS = int(os.environ.get("KILL_ROUNDS", "3"))
WRITERS, SLOTS = 32, 20


def write_until_killed(server, key, label, writes):
    """Returns the replies that arrived. The kill comes after that many, with every writer still at work."""
    replies, enough = [], threading.Event()

    def write(writer):
        with contextlib.suppress(OSError, http.client.HTTPException, json.JSONDecodeError):
            for turn in itertools.count():
                replies.append(add(server, key, f"{label}.{writer}.{turn}"))
                if len(replies) >= writes:
                    enough.set()

    with ThreadPoolExecutor(WRITERS) as pool:
        finished = pool.map(write, range(WRITERS))
        enough.wait(120)
        os.killpg(server.process.pid, signal.SIGKILL)
        list(finished)
    assert len(replies) >= writes
    assert {status for status, _ in replies} == {201}
    return [reply["memory"] for _, reply in replies]


def test_a_kill_loses_no_acknowledged_write_and_passes_no_limit(installation):
    key, chance, acknowledged = installation.bootstrap(), random.Random(9), {}
    with installation.serve() as server:
        assert server.call("PATCH", SHOP, key, {"maxMemories": SLOTS})[0] == 200
    for kills in range(ROUNDS + 1):
        with installation.serve() as server:
            found = stored(server, key)
            assert acknowledged.items() <= {(pk, memory["content"]) for pk, memory in found.items()}
            assert sum(memory["status"] == "active" for memory in found.values()) == min(len(found), SLOTS)
            if kills < ROUNDS:
                written = write_until_killed(server, key, kills, chance.randint(10, 40))
                acknowledged.update({memory["id"]: memory["content"] for memory in written})
    print(f"{ROUNDS} kills: {len(acknowledged)} writes acknowledged, {len(found)} stored")


def test_a_clean_stop_finishes_the_request_in_flight(on_sqlite):
    key, body = on_sqlite.bootstrap(), json.dumps(fact("last words")).encode()
    with (
        on_sqlite.serve("--workers", "1") as server,
        socket.create_connection(("127.0.0.1", server.port), 60) as line,
    ):
        head = (
            f"POST {SHOP}/memories HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {key}\r\n"
            f"Content-Type: application/json\r\nContent-Length: {len(body)}\r\nExpect: 100-continue\r\n\r\n"
        )
        line.sendall(head.encode())
        # Only a worker that has taken the request says this.
        assert b"100 Continue" in line.recv(1024)
        server.process.terminate()
        time.sleep(1.5)
        assert server.process.poll() is None
        line.sendall(body)
        with http.client.HTTPResponse(line) as reply:
            reply.begin()
            assert reply.status == 201, server.output
            memory = json.load(reply)["memory"]
        line.close()
        assert server.process.wait(60) == 0
    with on_sqlite.serve("--workers", "1") as server:
        assert memory["id"] in stored(server, key)


def test_a_clean_stop_stores_the_receipts_that_waited_for_a_writer(on_sqlite, tmp_path):
    key = on_sqlite.bootstrap()
    with (
        on_sqlite.serve() as server,
        contextlib.closing(sqlite3.connect(tmp_path / "data" / "carryover.sqlite3")) as writer,
    ):
        writer.execute("BEGIN IMMEDIATE")
        for run in range(6):
            assert server.call("POST", f"{SHOP}/briefing", key, {"run": f"run-{run}"})[0] == 200
        server.process.terminate()
        with pytest.raises(subprocess.TimeoutExpired):
            server.process.wait(2)
        writer.rollback()
        assert server.process.wait(60) == 0
        assert writer.execute("SELECT count(*) FROM memory_receipt").fetchone() == (6,)
