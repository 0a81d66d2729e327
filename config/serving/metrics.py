"""Serves `/metrics` for Prometheus. Each worker counts in its own file, and a request sums them all."""

import importlib
import os
import secrets
import shutil
import tempfile
import threading
import time
from functools import cache, partial
from typing import Any

from django.conf import settings
from django.http import HttpResponse

from config.logs import route_of
from config.serving.pools import CONNECTIONS, Pools
from config.wsgi import MATCH
from memory.common.refusals import Unauthorized
from memory.core.snapshot.cache import bytes_held, evictions
from memory.database import background_writes
from memory.wire.http import refusal_reply

_CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8"
_SECONDS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 3, 10, 30)
# Only these methods get their own label, or any caller could add series by inventing methods.
_METHODS = ("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE")
# The files are mapped into memory, and on a full disk a write to such a file kills the process.
_IN_MEMORY = "/dev/shm"


class Metrics:
    """WSGI middleware that counts requests. Create it once, before the workers fork."""

    def __init__(self, pools: Pools, gunicorn_settings: Any) -> None:
        under = _IN_MEMORY if os.access(_IN_MEMORY, os.W_OK) else None
        folder = tempfile.mkdtemp(prefix="carryover-metrics-", dir=under)
        # The Prometheus library reads this variable when it is imported.
        os.environ["PROMETHEUS_MULTIPROC_DIR"] = folder
        prometheus: Any = importlib.import_module("prometheus_client")
        multiprocess: Any = importlib.import_module("prometheus_client.multiprocess")
        self._pools, self._prometheus, self._registry = pools, prometheus, prometheus.CollectorRegistry()
        multiprocess.MultiProcessCollector(self._registry)
        requests = prometheus.Counter(
            "carryover_requests", "Requests answered.", ["method", "route", "status"]
        )
        seconds = prometheus.Histogram(
            "carryover_request_duration_seconds",
            "Until a reply is ready.",
            ["method", "route"],
            buckets=_SECONDS,
        )
        self._requests, self._seconds = cache(requests.labels), cache(seconds.labels)
        gunicorn_settings.set("post_fork", self._start_sampling)
        gunicorn_settings.set("child_exit", lambda _, worker: multiprocess.mark_process_dead(worker.pid))
        gunicorn_settings.set("on_exit", lambda _: shutil.rmtree(folder, ignore_errors=True))

    @property
    def request_count(self) -> int:
        return self._pools.request_count

    def __call__(self, environ: dict[str, Any], start_response: Any) -> Any:
        started, method = time.perf_counter(), environ["REQUEST_METHOD"]
        if environ["PATH_INFO"] == "/metrics" and method in ("GET", "HEAD"):
            # Answer outside Django and its pools, so that this works for any host and under load.
            reply = self._report(environ.get("HTTP_AUTHORIZATION", ""))
            start_response(f"{reply.status_code} {reply.reason_phrase}", list(reply.items()))
            return [reply.content] if method == "GET" else []

        def count(status: str, headers: Any) -> Any:
            labels = method if method in _METHODS else "other", route_of(environ.get(MATCH))
            self._requests(*labels, status[:3]).inc()
            self._seconds(*labels).observe(time.perf_counter() - started)
            return start_response(status, headers)

        return self._pools(environ, count)

    def _report(self, authorization: str) -> HttpResponse:
        scheme, _, token = authorization.encode("latin-1").partition(b" ")
        if scheme.lower() == b"bearer" and secrets.compare_digest(token, settings.METRICS_TOKEN.encode()):
            return HttpResponse(self._prometheus.generate_latest(self._registry), content_type=_CONTENT_TYPE)
        refusal = Unauthorized("Send the server's CARRYOVER_METRICS_TOKEN as `Authorization: Bearer TOKEN`.")
        return refusal_reply(refusal, {"error": refusal.code, "message": refusal.message})

    def _start_sampling(self, _: Any, worker: Any) -> None:
        threading.Thread(target=self._sample, args=[worker], daemon=True).start()

    def _sample(self, worker: Any) -> None:
        """Gauges are made after the fork, or the main process would show as a worker."""
        gauge = partial(self._prometheus.Gauge, multiprocess_mode="livesum")
        worker_gauge = partial(gauge, multiprocess_mode="liveall")
        index = worker_gauge("carryover_index_bytes", "Held by a worker's indexes.")
        evicted = worker_gauge("carryover_index_evictions", "Indexes that did not fit, so far.")
        connections = gauge("carryover_connections", "Open connections from clients.")
        waiting = gauge("carryover_requests_waiting", "Requests with no database connection yet.", ["pool"])
        unwritten = gauge("carryover_side_writes_waiting", "Receipts and uses of keys.")
        while True:
            connections.set(worker.nr_conns)
            unwritten.set(background_writes.queue_size())
            for pool, requests in self._pools.requests.items():
                waiting.labels(pool).set(max(0, len(requests) - CONNECTIONS[pool]))
            evicted.set(evictions())
            index.set(bytes_held())
            time.sleep(1)
