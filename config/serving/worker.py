"""gunicorn's worker process, serving with uvicorn."""

import gc
import os
import sys

import uvicorn
import uvloop
from gunicorn.workers import base

from config.serving.connections import IDLE_SECONDS, Connection
from config.serving.gateway import Gateway
from config.serving.metrics import Metrics

FINISHING_SECONDS = 30


class Worker(base.Worker):  # type: ignore[misc]
    """Unlike uvicorn's own, it keeps gunicorn's signal handlers, so a stop runs what `atexit` holds."""

    def run(self) -> None:
        self.metrics: Metrics | None = self.app.metrics
        if self.metrics:
            self.metrics.start_worker()
        # A read lets go of the interpreter at each query. Beside long work, it waits this long for it.
        sys.setswitchinterval(0.001)
        # Nearly all that a request makes is freed without the collector.
        gc.set_threshold(20_000)
        self.gateway = Gateway(self.wsgi, self.metrics)
        config = uvicorn.Config(
            self.gateway,
            interface="asgi3",
            http=Connection,
            ws="none",
            lifespan="off",
            log_config=None,
            log_level="error",
            access_log=False,
            server_header=False,
            # The application has its own rule for which proxies it believes.
            proxy_headers=False,
            timeout_keep_alive=IDLE_SECONDS,
            # A connection stays with one worker. Made anew, it tends to go to the least busy.
            limit_connection_max_age=300,
            timeout_graceful_shutdown=FINISHING_SECONDS,
            timeout_notify=0,
            callback_notify=self._each_second,
        )
        self.server = uvicorn.Server(config)
        uvloop.run(self.server.serve([listener.sock for listener in self.sockets]))

    async def _each_second(self) -> None:
        self.notify()
        if self.metrics:
            self.metrics.sample(self.gateway.waiting(), len(self.server.server_state.connections))
        if not self.alive or os.getppid() != self.ppid:
            self.server.should_exit = True
