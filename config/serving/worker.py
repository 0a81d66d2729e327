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
    """Unlike uvicorn's worker, this keeps gunicorn's signal handlers, so `atexit` functions run on stop."""

    def run(self) -> None:
        self.metrics: Metrics | None = self.app.metrics
        if self.metrics:
            self.metrics.start_worker()
        # A read releases the GIL at each query. A short interval gets it back quickly from a busy thread.
        sys.setswitchinterval(0.001)
        # Collect garbage less often, since reference counting frees nearly all that a request creates.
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
            # The application decides for itself which proxies to trust.
            proxy_headers=False,
            timeout_keep_alive=IDLE_SECONDS,
            # Close old connections to balance the load: a new one tends to go to the least busy worker.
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
