"""The sharing of threads, with an application that waits until it is told."""

import io
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from types import SimpleNamespace

import pytest
from django.http import HttpResponse
from gunicorn.config import Config

from config.serving import pools as module
from config.serving.pools import CONNECTIONS, Pool, Pools
from config.serving.worker import Worker
from tests.server.test_semantic import eventually

STALLED = "/api/v1/projects/stalled"


def test_queued_reads_hold_up_neither_another_project_nor_a_save(db, monkeypatch):
    monkeypatch.setattr(module, "GIVE_WAY_SECONDS", 600)
    go_on, readers = threading.Event(), 2 * CONNECTIONS[Pool.READS]

    def application(environ, start_response):
        if environ["PATH_INFO"] == f"{STALLED}/search":
            go_on.wait()
        return HttpResponse(b"done")

    pools = Pools(application)
    with ThreadPoolExecutor(readers + 2) as clients:

        def call(method, path, **more):
            environ = {"REQUEST_METHOD": method, "PATH_INFO": path, "wsgi.input": io.BytesIO()}
            return clients.submit(pools, environ | more, None)

        stalled = [call("GET", f"{STALLED}/search") for _ in range(readers)]
        try:
            eventually(lambda: len(pools.requests[Pool.READS]) == readers)
            agents_write = call("POST", "/api/v1/projects/shop/memories")
            assert call("GET", "/api/v1/projects/shop/search").result(60) == [b"done"]
            assert call("POST", "/o/acme/p/stalled/memories/new/").result(60) == [b"done"]
            assert call("GET", "/o/acme/p/stalled/").result(60) == [b"done"]
            large = {"CONTENT_LENGTH": module.SMALL_BODY_BYTES + 1, "gunicorn.socket": SimpleNamespace()}
            assert call("POST", "/api/v1/projects/shop/recall", **large).result(60) == [b"done"]
            assert not agents_write.done()
        finally:
            go_on.set()
        assert agents_write.result(60) == [b"done"]
        assert [each.result(60) for each in stalled] == [[b"done"]] * readers


@pytest.mark.parametrize(("requests", "pauses"), [(0, []), (1, [0.002]), (64, [0.008])])
def test_a_busy_worker_pauses_once_and_then_takes_every_waiting_connection(requests, pauses, monkeypatch):
    slept, accepted, worker = [], [], Worker.__new__(Worker)
    worker.cfg, worker.wsgi = Config(), SimpleNamespace(request_count=requests)
    worker.cfg.set("workers", 2)
    worker.nr_conns, worker.worker_connections, worker.enqueue_req = 0, 10, accepted.append
    monkeypatch.setattr("config.serving.worker.time", SimpleNamespace(sleep=slept.append))
    with socket.create_server(("127.0.0.1", 0)) as listener, ExitStack() as sockets:
        listener.setblocking(False)
        for _ in range(3):
            sockets.enter_context(socket.create_connection(listener.getsockname()))
        worker.accept(listener)
        for connection in accepted:
            connection.sock.close()
    assert (slept, len(accepted)) == (pauses, 3)
