import os
import signal
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from config.serving.cores import choose_core
from tests.server.test_semantic import eventually

pytestmark = [
    pytest.mark.server,
    pytest.mark.skipif(sys.platform != "linux", reason="Only Linux has the call."),
]


def cores_by_worker(server):
    pid = server.process.pid
    workers = map(int, Path(f"/proc/{pid}/task/{pid}/children").read_text().split())
    return {worker: sorted(os.sched_getaffinity(worker)) for worker in workers}


@pytest.fixture
def cores():
    """Limits this process, and so the server, to two cores at most."""
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(allowed)[:2])
    yield sorted(allowed)[:2]
    os.sched_setaffinity(0, allowed)


@pytest.mark.parametrize("metrics_token", ["", "a-token-for-the-metrics-endpoint"])
def test_each_worker_has_a_core_of_its_own_even_after_one_is_replaced(on_sqlite, cores, metrics_token):
    on_sqlite.env["CARRYOVER_METRICS_TOKEN"] = metrics_token
    one_each = [[core] for core in cores]
    with on_sqlite.serve("--workers", str(len(cores))) as server:
        eventually(lambda: sorted(cores_by_worker(server).values()) == one_each)
        first = min(cores_by_worker(server))
        os.kill(first, signal.SIGKILL)
        eventually(lambda: not Path(f"/proc/{first}").exists())
        eventually(lambda: sorted(cores_by_worker(server).values()) == one_each)


def test_no_core_is_picked_unless_there_is_one_for_each_worker(cores):
    worker = SimpleNamespace()
    choose_core(SimpleNamespace(num_workers=len(cores) + 1, WORKERS={}), worker)
    assert worker.core is None
