"""Runs Django in three pools of threads, so that reads never wait behind writes, imports or exports.

gunicorn's own threads only receive and send, so a slow client holds no database connection.
"""

import io
import json
import math
import re
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, nullcontext
from enum import StrEnum
from typing import Any

from memory.common.limits import KIB
from memory.mcp.registry import TOOLS
from memory.mcp.tools import Effect


class Pool(StrEnum):
    READS = "reads"
    WRITES = "writes"
    LONG = "long"


# Each thread keeps one database connection.
THREADS = {Pool.READS: 5, Pool.WRITES: 3, Pool.LONG: 2}
# Limit one project's reads, so that other projects still get threads while it is being indexed.
READS_PER_PROJECT = 3
# An agent's write waits at most this long for queued reads to go first. A person's write does not wait.
GIVE_WAY_SECONDS = 2
# A larger body stays unread until Django has checked the caller and asks for it.
SMALL_BODY_BYTES = 64 * KIB

_PROJECT = re.compile(r"/api/v1/projects/[^/]+|/o/[^/]+/p/[^/]+")
_SCOPE = r"/api/v1/(?:projects/[^/]+|organization)"
_EXPORT = re.compile(rf"{_SCOPE}/export/?|(?!/api/).*/export/")
_LONG_WRITE = re.compile(rf"{_SCOPE}/(?:import|documents|code/[^/]+)/?|(?!/api/).*/(?:import|upload)/")
_POSTED_READ = re.compile(rf"{_SCOPE}/(?:briefing|recall)/?")


class Pools:
    """A WSGI application that passes each request to Django in the right pool."""

    def __init__(self, application: Any) -> None:
        self._application = application
        self._executors = {pool: ThreadPoolExecutor(size, pool) for pool, size in THREADS.items()}
        # The requests that are running or waiting in each pool.
        self.requests: dict[Pool, set[int]] = {pool: set() for pool in Pool}
        self._reads_of: dict[str, list[threading.Event]] = {}
        self._lock = threading.Lock()

    def __call__(self, environ: dict[str, Any], start_response: Any) -> Any:
        path = environ["PATH_INFO"]
        pool = pool_of(environ["REQUEST_METHOD"], path, _read_small_body(environ))
        # If the path names no project, as in MCP, the API key stands for it.
        project = found[0] if (found := _PROJECT.match(path)) else environ.get("HTTP_AUTHORIZATION", "")
        self.requests[pool].add(id(environ))
        try:
            # A recall with a large body is in the long pool, but its hook cannot wait for other reads.
            if pool != Pool.READS and path.startswith(("/api/", "/mcp")) and not _POSTED_READ.fullmatch(path):
                self._give_way_to_reads()
            with self._in_turn(project) if project and pool == Pool.READS else nullcontext():
                return self._executors[pool].submit(self._run, environ, start_response).result()
        finally:
            self.requests[pool].remove(id(environ))

    def _give_way_to_reads(self) -> None:
        """Waits while reads are queued. All threads share one core, and each write adds work for reads."""
        until = time.monotonic() + GIVE_WAY_SECONDS
        while len(self.requests[Pool.READS]) > THREADS[Pool.READS] and time.monotonic() < until:
            time.sleep(0.02)

    @contextmanager
    def _in_turn(self, project: str) -> Iterator[None]:
        """Admits a project's reads in order. A semaphore would let a new read overtake one that waits."""

        def admit() -> None:
            for each in reads[:READS_PER_PROJECT]:
                each.set()

        with self._lock:
            reads = self._reads_of.setdefault(project, [])
            reads.append(admitted := threading.Event())
            admit()
        try:
            admitted.wait()
            yield
        finally:
            with self._lock:
                reads.remove(admitted)
                admit()
                if not reads:
                    del self._reads_of[project]

    def _run(self, environ: dict[str, Any], start_response: Any) -> Any:
        response = self._application(environ, start_response)
        wants_body = environ["REQUEST_METHOD"] != "HEAD"
        # A file is sent by gunicorn's thread. It comes in a wrapper that has no `streaming` attribute.
        if wants_body and getattr(response, "streaming", True):
            return response
        with closing(response):
            return [response.content] if wants_body else []


def _read_small_body(environ: dict[str, Any]) -> bytes | None:
    """Returns the body, or None if it is large. Either way, Django can still read it."""
    stream = environ["wsgi.input"]
    if int(environ.get("CONTENT_LENGTH") or 0) <= SMALL_BODY_BYTES:
        body: bytes = stream.read(SMALL_BODY_BYTES + 1)
        if len(body) <= SMALL_BODY_BYTES:
            environ["wsgi.input"] = io.BytesIO(body)
            return body
        # A chunked body has turned out to be large, so put its start back in gunicorn's buffer.
        stream.buf = io.BytesIO(body + stream.buf.getvalue())
        stream.buf.seek(0, io.SEEK_END)
    environ["gunicorn.socket"].bytes_left = math.inf
    return None


def pool_of(method: str, path: str, body: bytes | None) -> Pool:
    """Chooses the thread pool for a request. `body` is None if it is too large to have been read yet."""
    if body is None:
        return Pool.LONG
    if method in ("GET", "HEAD"):
        return Pool.LONG if _EXPORT.fullmatch(path) else Pool.READS
    if path in ("/mcp", "/mcp/"):
        return _pool_of_mcp(body)
    if _POSTED_READ.fullmatch(path):
        return Pool.READS
    return Pool.LONG if _LONG_WRITE.fullmatch(path) else Pool.WRITES


def _pool_of_mcp(body: bytes) -> Pool:
    try:
        if isinstance(sent := json.loads(body), list):
            return Pool.LONG  # A batch makes many calls.
        return Pool.READS if TOOLS[sent["params"]["name"]].effect == Effect.READS else Pool.WRITES
    except (ValueError, LookupError, TypeError, RecursionError):
        return Pool.READS
