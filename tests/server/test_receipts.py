"""Receipts through a real server's stops."""

import os
import signal
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pytest

from tests.server.callers import SHOP

pytestmark = pytest.mark.server


def test_neither_a_killed_worker_nor_a_stop_behind_a_writer_loses_a_receipt(on_sqlite, tmp_path):
    key, unused = on_sqlite.bootstrap(), on_sqlite.bootstrap()
    with (
        on_sqlite.serve("--workers", "1") as server,
        closing(
            sqlite3.connect(tmp_path / "data/carryover.sqlite3", isolation_level=None, timeout=20)
        ) as database,
    ):
        served = [server.call("GET", f"{SHOP}/briefing", key)[1]]
        pid = server.process.pid
        os.kill(int(Path(f"/proc/{pid}/task/{pid}/children").read_text()), signal.SIGKILL)
        server.wait_until_up()
        served.append(server.call("GET", f"{SHOP}/briefing", key)[1])

        database.execute("BEGIN IMMEDIATE")
        served.append(server.call("GET", f"{SHOP}/briefing", unused)[1])
        server.process.terminate()
        with pytest.raises(subprocess.TimeoutExpired):
            server.process.wait(1)
        database.execute("ROLLBACK")
        server.process.wait(30)

        stored = {pk for (pk,) in database.execute("SELECT id FROM memory_receipt")}
        assert stored == {briefing["receiptId"].replace("-", "") for briefing in served}
        assert not database.execute("SELECT * FROM accounts_apikey WHERE last_used_at IS NULL").fetchall()
