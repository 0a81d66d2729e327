"""Serves `/metrics` for Prometheus. Each worker counts in its own file, and a request sums them all."""

import os
import secrets
import shutil
import tempfile
from collections.abc import Mapping
from functools import cache
from typing import Any

from config.serving.lanes import Lane
from memory.common.refusals import Unauthorized
from memory.core.snapshot.cache import bytes_held, evictions
from memory.database import background_writes

PATH = "/metrics"
CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8"

_SECONDS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 3, 10, 30)
# Only these methods get their own label, or any caller could add series by inventing methods.
_METHODS = ("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE")
# The files are mapped into memory, and on a full disk a write to such a file kills the process.
_IN_MEMORY = "/dev/shm"


class Metrics:
    """The server's Prometheus metrics. Create this once, before the workers fork."""

    def __init__(self, token: str) -> None:
        self._token = token.encode()
        under = _IN_MEMORY if os.access(_IN_MEMORY, os.W_OK) else None
        self._folder = tempfile.mkdtemp(prefix="carryover-metrics-", dir=under)
        # The Prometheus library reads this variable when it is imported.
        os.environ["PROMETHEUS_MULTIPROC_DIR"] = self._folder
        import prometheus_client as prometheus
        from prometheus_client import multiprocess

        self._prometheus, self._multiprocess = prometheus, multiprocess
        self._registry = prometheus.CollectorRegistry()
        multiprocess.MultiProcessCollector(self._registry)  # type: ignore[no-untyped-call]
        requests = prometheus.Counter(
            "carryover_requests", "Requests answered.", ["method", "route", "status"], registry=None
        )
        seconds = prometheus.Histogram(
            "carryover_request_duration_seconds",
            "From a request's headers until its reply is ready.",
            ["method", "route"],
            buckets=_SECONDS,
            registry=None,
        )
        self._requests, self._seconds = cache(requests.labels), cache(seconds.labels)

    def count(self, method: str, route: str, status: int, seconds: float) -> None:
        method = method if method in _METHODS else "other"
        self._requests(method, route, status).inc()
        self._seconds(method, route).observe(seconds)

    def start_worker(self) -> None:
        """Gauges are made after the fork, or the main process would show as a worker."""

        def gauge(name: str, meaning: str, mode: Any, *labels: str) -> Any:
            return self._prometheus.Gauge(name, meaning, labels, multiprocess_mode=mode, registry=None)

        self._index = gauge("carryover_index_bytes", "Held by a worker's indexes.", "liveall")
        self._evictions = gauge("carryover_index_evictions", "Indexes that did not fit, so far.", "liveall")
        self._connections = gauge("carryover_connections", "Open connections from clients.", "livesum")
        self._waiting = gauge("carryover_requests_waiting", "Requests with no thread yet.", "livesum", "pool")
        self._unwritten = gauge("carryover_side_writes_waiting", "Receipts and uses of keys.", "livesum")

    def sample(self, waiting: Mapping[Lane, int], connections: int) -> None:
        self._index.set(bytes_held())
        self._evictions.set(evictions())
        self._unwritten.set(background_writes.queue_size())
        self._connections.set(connections)
        for lane, count in waiting.items():
            self._waiting.labels(lane).set(count)

    def report(self, authorization: str) -> bytes:
        scheme, _, token = authorization.partition(" ")
        if scheme.lower() != "bearer" or not secrets.compare_digest(token.encode("latin-1"), self._token):
            raise Unauthorized("Send the server's CARRYOVER_METRICS_TOKEN as `Authorization: Bearer TOKEN`.")
        return self._prometheus.generate_latest(self._registry)

    def forget_worker(self, pid: int) -> None:
        self._multiprocess.mark_process_dead(pid)  # type: ignore[no-untyped-call]

    def close(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)
