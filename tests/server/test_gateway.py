"""The gateway's sharing of threads, with an application that waits until it is told."""

import asyncio
import threading

from django.http import HttpResponse

from config.serving import gateway
from config.serving.lanes import THREADS, Lane

STALLED = "/api/v1/projects/stalled/search"


class Server:
    def __init__(self):
        self.started, self.go_on = [], threading.Event()
        self.gateway = gateway.Gateway(self.application, None)

    def application(self, environ, start):
        self.started.append(environ["REQUEST_METHOD"])
        if environ["PATH_INFO"] == STALLED:
            self.go_on.wait()
        return HttpResponse()

    def call(self, method, path):
        async def nothing(*_):
            pass

        scope = {
            "method": method,
            "path": path,
            "raw_path": path.encode(),
            "query_string": b"",
            "headers": [],
        }
        scope |= {"client": None, "server": ("localhost", 80), "http_version": "1.1"}
        return asyncio.create_task(self.gateway(scope, nothing, nothing))


def test_a_stalled_project_leaves_threads_for_another_and_a_write_gives_way(db, monkeypatch):
    monkeypatch.setattr(gateway, "GIVE_WAY_SECONDS", 600)
    server = Server()

    async def rush():
        stalled = [server.call("GET", STALLED) for _ in range(2 * THREADS[Lane.READS])]
        write = server.call("POST", "/api/v1/projects/shop/memories")
        try:
            await asyncio.wait_for(server.call("GET", "/api/v1/projects/shop/search"), 60)
            assert "POST" not in server.started
        finally:
            server.go_on.set()
        await asyncio.gather(*stalled, write)

    asyncio.run(rush())
    assert server.started.count("POST") == 1
