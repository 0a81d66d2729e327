"""Lends each request a database connection from one of three pools, so that reads never wait behind writes.

A request has the connection only while Django works on it, and not while gunicorn sends the reply. So a slow
client holds none, unless it is uploading a large body, which Django reads after it has checked the caller.
"""

import io
import json
import math
import re
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext
from enum import StrEnum
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.backends.base.base import BaseDatabaseWrapper

from memory.common.limits import KIB
from memory.mcp.registry import TOOLS
from memory.mcp.tools import Effect


class Pool(StrEnum):
    READS = "reads"
    WRITES = "writes"
    LONG = "long"


CONNECTIONS = {Pool.READS: 5, Pool.WRITES: 3, Pool.LONG: 2}
# Limit one project's reads, so that other projects still get connections while it is being indexed.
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
    """A WSGI application that passes a request to Django once its pool has a connection to spare."""

    def __init__(self, application: Any) -> None:
        self._application = application
        self._idle: dict[Pool, list[BaseDatabaseWrapper]] = {pool: [] for pool in Pool}
        # The requests that are running or waiting in each pool.
        self.requests: dict[Pool, set[int]] = {pool: set() for pool in Pool}
        self._queues: dict[Pool | tuple[Pool, str], list[threading.Event]] = {}
        self._lock = threading.Lock()

    @property
    def request_count(self) -> int:
        """How many requests are running or waiting, which tells the worker how busy it is."""
        return sum(map(len, self.requests.values()))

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
            is_limited = project and pool == Pool.READS
            project_turn = self._in_turn((pool, project), READS_PER_PROJECT) if is_limited else nullcontext()
            with project_turn, self._in_turn(pool, CONNECTIONS[pool]), self._connection_from(pool):
                return self._run(environ, start_response)
        finally:
            self.requests[pool].remove(id(environ))

    def _give_way_to_reads(self) -> None:
        """Waits while reads are queued. All threads share one core, and each write adds work for reads."""
        until = time.monotonic() + GIVE_WAY_SECONDS
        while len(self.requests[Pool.READS]) > CONNECTIONS[Pool.READS] and time.monotonic() < until:
            time.sleep(0.02)

    @contextmanager
    def _in_turn(self, key: Pool | tuple[Pool, str], most: int) -> Iterator[None]:
        """Admits `most` requests at a time to a pool, or to a project's share of one.

        They are admitted in order. A semaphore would let a new request overtake one that waits.
        """
        with self._lock:
            queue = self._queues.setdefault(key, [])
            queue.append(admitted := threading.Event())
            must_wait = len(queue) > most
        try:
            if must_wait:
                admitted.wait()
            yield
        finally:
            with self._lock:
                queue.remove(admitted)
                if len(queue) >= most:
                    queue[most - 1].set()
                elif not queue:
                    del self._queues[key]

    @contextmanager
    def _connection_from(self, pool: Pool) -> Iterator[None]:
        """Makes Django use one of the pool's connections in this thread, instead of opening its own."""
        with self._lock:
            idle = self._idle[pool]
            connection = idle.pop() if idle else connections.create_connection(DEFAULT_DB_ALIAS)
        connection.inc_thread_sharing()
        connections[DEFAULT_DB_ALIAS] = connection
        try:
            yield
        finally:
            del connections[DEFAULT_DB_ALIAS]
            connection.dec_thread_sharing()
            idle.append(connection)

    def _run(self, environ: dict[str, Any], start_response: Any) -> Any:
        response = self._application(environ, start_response)
        wants_body = environ["REQUEST_METHOD"] != "HEAD"
        # A file is sent later, without a connection. It comes in a wrapper with no `streaming` attribute.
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
    """Chooses the pool for a request. `body` is None if it is too large to have been read yet."""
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
