import contextlib
import http.client
import os
import signal
import time

import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.server.callers import SHOP, add

pytestmark = pytest.mark.server

TOKEN = "a-token-for-prometheus"


def scrape(server):
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", server.port, timeout=60)) as connection:
        connection.request("GET", "/metrics", headers={"Authorization": f"Bearer {TOKEN}", "Host": "node-7"})
        reply = connection.getresponse()
        assert reply.status == 200
        return reply.read().decode()


def samples(server, name, **labels):
    families = text_string_to_metric_families(scrape(server))
    found = (sample for family in families for sample in family.samples)
    return [sample for sample in found if sample.name == name and labels.items() <= sample.labels.items()]


def workers_once(server, holds):
    for _ in range(600):
        held = {
            int(sample.labels["pid"]): sample.value for sample in samples(server, "carryover_index_bytes")
        }
        if holds(held):
            return held
        time.sleep(0.1)
    pytest.fail(f"The workers' index bytes stayed at {held}.")


def test_metrics_add_up_over_workers_and_hold_no_text(on_sqlite):
    key = on_sqlite.bootstrap()
    on_sqlite.env["CARRYOVER_METRICS_TOKEN"] = TOKEN
    with on_sqlite.serve() as server:
        for wrong in ("", key, "é"):
            assert server.call("GET", "/metrics", wrong)[0] == 401
        assert add(server, key, "zebra")[0] == 201
        assert server.call("GET", f"{SHOP}/files/zebra.md", key)[0] == 404
        for _ in range(10):
            assert server.call("GET", f"{SHOP}/search?q=zebra", key)[0] == 200
        first = workers_once(server, lambda held: len(held) == 2 and any(held.values()))

        for pid in first:
            os.kill(pid, signal.SIGKILL)
        workers_once(server, lambda held: len(held) == 2 and not held.keys() & first.keys())
        assert server.call("GET", f"{SHOP}/search?q=zebra", key)[0] == 200

        search = {"method": "GET", "route": "/api/v1/projects/<project>/search"}
        for name in ("carryover_requests_total", "carryover_request_duration_seconds_count"):
            assert [sample.value for sample in samples(server, name, **search)] == [11]
        pools = {sample.labels["pool"] for sample in samples(server, "carryover_requests_waiting")}
        assert pools == {"reads", "writes", "long"}
        assert len(samples(server, "carryover_side_writes_waiting")) == 1
        assert samples(server, "carryover_connections")[0].value >= 0
        assert "zebra" not in scrape(server)
        assert "shop" not in scrape(server)
        server.process.terminate()
        assert server.process.wait(60) == 0
