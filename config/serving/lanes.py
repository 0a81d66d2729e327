"""Runs Django in three pools of threads, so that neither long work nor a queue of writers holds up a read.

gunicorn's own threads only receive and send, so a slow client holds no database connection.
"""

import io
import json
import math
import re
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, nullcontext
from enum import StrEnum
from typing import Any
from weakref import WeakValueDictionary

from memory.common.limits import KIB
from memory.mcp.registry import TOOLS
from memory.mcp.tools import Effect


class Lane(StrEnum):
    READS = "reads"
    WRITES = "writes"
    LONG = "long"


# Each thread keeps one database connection.
THREADS = {Lane.READS: 5, Lane.WRITES: 3, Lane.LONG: 2}
# Limit one project's reads, so that other projects still get threads while it is being indexed.
READS_A_PROJECT = 3
# A larger body stays unread until Django has checked the caller and asks for it.
SMALL_BODY_BYTES = 64 * KIB

_PROJECT = re.compile(r"/api/v1/projects/[^/]+|/o/[^/]+/p/[^/]+")
_SCOPE = r"/api/v1/(?:projects/[^/]+|organization)"
_EXPORT = re.compile(rf"{_SCOPE}/export/?|(?!/api/).*/export/")
_LONG_WRITE = re.compile(rf"{_SCOPE}/(?:import|documents|code/[^/]+)/?|(?!/api/).*/(?:import|upload)/")
_POSTED_READ = re.compile(rf"{_SCOPE}/(?:briefing|recall)/?")


class Lanes:
    """A WSGI application that passes each request to Django in the right pool."""

    def __init__(self, application: Any) -> None:
        self._application = application
        self._pools = {lane: ThreadPoolExecutor(size, lane) for lane, size in THREADS.items()}
        # The requests that are running or waiting in each pool.
        self.requests: dict[Lane, set[int]] = {lane: set() for lane in Lane}
        self._turns = WeakValueDictionary[str, threading.Semaphore]()

    def __call__(self, environ: dict[str, Any], start_response: Any) -> Any:
        path = environ["PATH_INFO"]
        lane = lane_of(environ["REQUEST_METHOD"], path, _read_small_body(environ))
        # If the path names no project, as in MCP, the API key stands for it.
        project = found[0] if (found := _PROJECT.match(path)) else environ.get("HTTP_AUTHORIZATION", "")
        turn = self._turns.setdefault(project, threading.Semaphore(READS_A_PROJECT))
        self.requests[lane].add(id(environ))
        try:
            with turn if project and lane == Lane.READS else nullcontext():
                return self._pools[lane].submit(self._run, environ, start_response).result()
        finally:
            self.requests[lane].remove(id(environ))

    def _run(self, environ: dict[str, Any], start_response: Any) -> Any:
        response = self._application(environ, start_response)
        wants_body = environ["REQUEST_METHOD"] != "HEAD"
        # A file is sent by gunicorn's thread. Django hands it over in a wrapper that is no response.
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


def lane_of(method: str, path: str, body: bytes | None) -> Lane:
    """Chooses the thread pool for a request. `body` is None if it is too large to have been read yet."""
    if body is None:
        return Lane.LONG
    if method in ("GET", "HEAD"):
        return Lane.LONG if _EXPORT.fullmatch(path) else Lane.READS
    if path in ("/mcp", "/mcp/"):
        return _lane_of_mcp(body)
    if _POSTED_READ.fullmatch(path):
        return Lane.READS
    return Lane.LONG if _LONG_WRITE.fullmatch(path) else Lane.WRITES


def _lane_of_mcp(body: bytes) -> Lane:
    try:
        if isinstance(sent := json.loads(body), list):
            return Lane.LONG  # A batch makes many calls.
        return Lane.READS if TOOLS[sent["params"]["name"]].effect == Effect.READS else Lane.WRITES
    except (ValueError, LookupError, TypeError, RecursionError):
        return Lane.READS
