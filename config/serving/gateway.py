"""Runs Django in a thread once a request has arrived, and sends the reply after the thread is free again.

The usual adapters from ASGI to WSGI either hold a thread while the client sends, or store any body unasked.
"""

import asyncio
import contextvars
import io
import sys
import tempfile
import time
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from typing import IO, Any, NoReturn, TypeVar
from urllib.parse import unquote_to_bytes
from weakref import WeakValueDictionary

from django.http import FileResponse, HttpResponse, HttpResponseBase

from accounts import rate_limit
from config import logs
from config.serving import metrics
from config.serving.connections import REFUSAL, error_shape
from config.serving.lanes import GIVE_WAY_SECONDS, READS_A_PROJECT, THREADS, Lane, lane_of, project_of
from config.wsgi import MATCH, Application
from memory.common.limits import BODY_BYTES, KIB, UPLOAD_BYTES
from memory.common.refusals import Refusal
from memory.wire.http import MethodNotAllowed, Unavailable, as_refusal, is_disk_full, refusal_reply, too_large

Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]
Result = TypeVar("Result")

# A larger body is read only if Django asks for it, and is then stored in a temporary file.
SMALL_BODY_BYTES = 64 * KIB
_MOST_BYTES = UPLOAD_BYTES + BODY_BYTES
_PIECE_BYTES = 256 * KIB


class _ClientLeft(Exception):
    pass


class _BodyWanted(BaseException):
    """Raised when Django reads a body not yet received. It is no `Exception`, so Django cannot catch it."""

    def __init__(self, size: int) -> None:
        self.size = size


class _BodyToCome:
    def read(self, size: int = _MOST_BYTES) -> NoReturn:
        raise _BodyWanted(size)

    readline = read


@dataclass
class _BodyLost:
    """A body that could not be stored. REST, MCP and the dashboard each report that in their own format."""

    cause: OSError

    def read(self, size: int = _MOST_BYTES) -> NoReturn:
        if is_disk_full(self.cause):
            raise as_refusal(self.cause) from self.cause
        text = "The server cannot write to its temporary folder. Ask its operator to look at it."
        raise Unavailable(text) from self.cause

    readline = read


@dataclass
class _Reply:
    status: int
    headers: list[tuple[str, str]]
    body: bytes = b""
    stream: HttpResponseBase | None = None
    route: str = logs.UNROUTED


def _own_reply(response: HttpResponse) -> _Reply:
    response["Content-Length"] = len(response.content)
    return _Reply(response.status_code, list(response.items()), response.content)


class Gateway:
    def __init__(self, application: Application, counts: metrics.Metrics | None) -> None:
        self._application, self._metrics = application, counts
        self._pools = {lane: ThreadPoolExecutor(size, lane) for lane, size in THREADS.items()}
        self._given = dict.fromkeys(Lane, 0)
        self._turns = WeakValueDictionary[str, asyncio.Semaphore]()

    def waiting(self) -> dict[Lane, int]:
        """Returns how many requests are waiting for a thread in each pool."""
        return {lane: max(0, given - THREADS[lane]) for lane, given in self._given.items()}

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        started = time.perf_counter()
        try:
            reply = await self._answer(scope, receive)
        except _ClientLeft:
            return
        except Refusal as refusal:
            reply = _own_reply(refusal_reply(refusal, error_shape(refusal)))
        if self._metrics and scope["path"] != metrics.PATH:
            self._metrics.count(scope["method"], reply.route, reply.status, time.perf_counter() - started)
        await self._send(reply, send)

    async def _answer(self, scope: Message, receive: Receive) -> _Reply:
        if REFUSAL in scope:
            raise scope[REFUSAL]
        environ = _environ(scope)
        if self._metrics and scope["path"] == metrics.PATH:
            # Answer this outside Django and the thread pools, so that it works for any host and under load.
            if scope["method"] not in ("GET", "HEAD"):
                raise MethodNotAllowed("GET, HEAD")
            report = await asyncio.to_thread(self._metrics.report, environ.get("HTTP_AUTHORIZATION", ""))
            return _own_reply(HttpResponse(report, content_type=metrics.CONTENT_TYPE))
        chunked, length = "HTTP_TRANSFER_ENCODING" in environ, int(environ.get("CONTENT_LENGTH", 0))
        if not chunked and length <= SMALL_BODY_BYTES:
            small = io.BytesIO()
            if length:
                await _store(receive, small, length)
            lane = lane_of(scope["method"], scope["path"], small.getvalue())
            project = project_of(scope["path"], environ.get("HTTP_AUTHORIZATION", ""))
            return await self._in(lane, self._run, environ, small, project=project)

        # Django checks the key and the size before it reads, so a first run without the body gives those
        # refusals at once. It ends at the first read, before anything is changed.
        try:
            reply = await self._in(Lane.READS, self._run, environ, _BodyToCome())
        except _BodyWanted as wanted:
            most = wanted.size if chunked else length
        else:
            if "HTTP_EXPECT" in environ:
                # The body will never come, and the next request would be mistaken for it.
                reply.headers.append(("Connection", "close"))
            return reply
        if most > _MOST_BYTES:
            raise too_large()
        large = tempfile.SpooledTemporaryFile(SMALL_BODY_BYTES)  # noqa: SIM115
        try:
            try:
                size = await _store(receive, large, most)
            except OSError as error:
                lost = _BodyLost(error)
                return await self._in(Lane.READS, contextvars.Context().run, self._run_again, environ, lost)
            body = large.read() if size <= SMALL_BODY_BYTES else None
            large.seek(0)
            lane = lane_of(scope["method"], scope["path"], body)
            return await self._in(lane, contextvars.Context().run, self._run_again, environ, large)
        finally:
            # On a full disk, closing the file fails too.
            with suppress(OSError):
                large.close()

    async def _in(
        self, lane: Lane, work: Callable[..., Result], *arguments: Any, project: str = ""
    ) -> Result:
        turns = None
        if project and lane == Lane.READS:
            turns = self._turns.setdefault(project, asyncio.Semaphore(READS_A_PROJECT))
        self._given[lane] += 1
        try:
            if lane != Lane.READS:
                await self._give_way_to_reads()
            async with turns or nullcontext():
                return await asyncio.get_running_loop().run_in_executor(self._pools[lane], work, *arguments)
        finally:
            self._given[lane] -= 1

    async def _give_way_to_reads(self) -> None:
        """Waits while reads are queued. All threads share one core, and each write adds work for reads."""
        until = time.monotonic() + GIVE_WAY_SECONDS
        while self.waiting()[Lane.READS] and time.monotonic() < until:
            await asyncio.sleep(0.01)

    def _run_again(self, environ: Message, body: object) -> _Reply:
        rate_limit.already_counted.set(True)
        return self._run(environ, body)

    def _run(self, environ: Message, body: object) -> _Reply:
        headers: list[tuple[str, str]] = []
        start: Any = lambda status, given: headers.extend(given)  # noqa: E731
        environ = {**environ, "wsgi.input": body}
        response: Any = self._application(environ, start)
        route = logs.route_of(environ.get(MATCH))
        if response.streaming:
            return _Reply(response.status_code, headers, stream=response, route=route)
        try:
            return _Reply(response.status_code, headers, response.content, route=route)
        finally:
            response.close()

    async def _send(self, reply: _Reply, send: Send) -> None:
        headers = [(name.encode("latin-1"), value.strip().encode("latin-1")) for name, value in reply.headers]
        try:
            await send({"type": "http.response.start", "status": reply.status, "headers": headers})
            if reply.stream is not None:
                pieces = _pieces(reply.stream)
                while piece := await self._in(Lane.READS, next, pieces, b""):
                    await send({"type": "http.response.body", "body": piece, "more_body": True})
            await send({"type": "http.response.body", "body": reply.body})
        finally:
            if reply.stream is not None:
                await self._in(Lane.READS, reply.stream.close)


def _pieces(stream: Any) -> Iterator[bytes]:
    if isinstance(stream, FileResponse):
        stream.block_size = _PIECE_BYTES
    return filter(None, stream)


async def _store(receive: Receive, into: IO[bytes], most: int) -> int:
    size, more = 0, True
    while more and size < most:
        message = await receive()
        if message["type"] == "http.disconnect":
            raise _ClientLeft
        size += into.write(message["body"])
        more = message["more_body"]
    into.seek(0)
    return size


def _environ(scope: Message) -> Message:
    peer = scope["client"][0] if scope["client"] else ""
    environ = {
        "REQUEST_METHOD": scope["method"],
        "SCRIPT_NAME": "",
        "PATH_INFO": unquote_to_bytes(scope["raw_path"]).decode("latin-1"),
        "QUERY_STRING": scope["query_string"].decode("latin-1"),
        "SERVER_NAME": scope["server"][0],
        "SERVER_PORT": str(scope["server"][1]),
        "SERVER_PROTOCOL": f"HTTP/{scope['http_version']}",
        "REMOTE_ADDR": peer,
        "wsgi.errors": sys.stderr,
        "wsgi.input_terminated": True,
    }
    for name, value in scope["headers"]:
        # X_Forwarded_For would pass a proxy, and then be taken for X-Forwarded-For.
        if b"_" in name:
            continue
        key, text = name.decode("latin-1").upper().replace("-", "_"), value.decode("latin-1")
        if key not in ("CONTENT_TYPE", "CONTENT_LENGTH"):
            key = f"HTTP_{key}"
        if key in environ:
            text = environ[key] + ("; " if key == "HTTP_COOKIE" else ",") + text
        environ[key] = text
    proxied_tls = peer in ("127.0.0.1", "::1") and environ.get("HTTP_X_FORWARDED_PROTO") == "https"
    environ["wsgi.url_scheme"] = "https" if proxied_tls else "http"
    return environ
