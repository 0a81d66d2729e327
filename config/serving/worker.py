"""gunicorn's threaded worker, with the deadlines and size limits that it lacks."""

import errno
import select
import socket
import time
from contextlib import suppress
from typing import Any

from gunicorn import util
from gunicorn.http import errors, message
from gunicorn.workers.gthread import ThreadWorker

from config.serving.pools import SMALL_BODY_BYTES
from memory.common.limits import KIB, MIB
from memory.wire.http import encode

# A client may keep the server waiting this long. It earns a second back for every 4 KiB that it sends.
SENDING_SECONDS = 20
SLOWEST_BYTES_A_SECOND = 4 * KIB
READING_SECONDS = 60
# This fits the longest task or query in any language: a character takes up to 12 bytes in a URL.
URL_BYTES = 56 * KIB
# gunicorn caps `limit_request_line` at 8,190 bytes, so that cap is raised here too.
REQUEST_LINE_BYTES = message.MAX_REQUEST_LINE = URL_BYTES + len("GET  HTTP/1.1")

# Before it accepts a connection, a worker waits these seconds for each request in progress, up to a limit.
_DELAY_FOR_EACH_REQUEST, _LONGEST_DELAY = 0.002, 0.008
# A thread waits this long for its client's next request, which saves two hand-overs between threads.
_NEXT_REQUEST_MS = 5
_MOST_HELD_BYTES = 64 * KIB
_DISCARDED_BYTES = 32 * MIB
_TOO_LARGE = {
    errors.LimitRequestLine: (414, "too_large", f"The URL is too long: it may have {URL_BYTES:,} bytes."),
    errors.LimitRequestHeaders: (431, "too_large", "The headers may have 64 KiB each, and 256 KiB in all."),
}
_NOT_HTTP = (400, "invalid", "The request is not valid HTTP: check its URL, headers and any chunks.")


class ClientSocket(socket.socket):
    """Treats a client that is too slow as one that has left. The server's own time is not counted."""

    seconds_left: float
    # How much more may be read before Django has checked who is calling.
    bytes_left: float
    # The start of a reply is held back, so that its headers and its body wake the client only once.
    _held = b""

    def recv(self, size: int, flags: int = 0, /) -> bytes:
        self.flush()
        if self.bytes_left <= 0:
            raise errors.LimitRequestHeaders("too large")
        data, started = b"", time.monotonic()
        self.settimeout(max(0.001, self.seconds_left))
        with suppress(TimeoutError):
            data = super().recv(min(size, 64 * KIB), flags)
        earned = len(data) / SLOWEST_BYTES_A_SECOND - (time.monotonic() - started)
        self.seconds_left = min(self.seconds_left + earned, SENDING_SECONDS)
        self.bytes_left -= len(data)
        if not data or self.seconds_left < 0:
            # If this returned nothing, Django would take half a body for a whole one.
            raise OSError(errno.ECONNRESET, "The client stopped sending.")
        return data

    def sendall(self, data: Any, flags: int = 0, /) -> None:
        if len(self._held) + len(data) <= _MOST_HELD_BYTES:
            self._held += data
        else:
            self.flush()
            self._send(data)

    def sendfile(self, *arguments: Any, **options: Any) -> int:
        self.flush()
        return super().sendfile(*arguments, **options)

    def flush(self) -> None:
        if held := self._held:
            self._held = b""
            self._send(held)

    def _send(self, data: bytes) -> None:
        self.settimeout(READING_SECONDS)
        unsent = memoryview(data)
        try:
            while unsent:
                unsent = unsent[self.send(unsent) :]
        except TimeoutError:
            raise OSError(errno.ECONNRESET, "The client stopped reading.") from None

    def has_request_soon(self) -> bool:
        waiting = select.poll()
        waiting.register(self, select.POLLIN)
        return bool(waiting.poll(_NEXT_REQUEST_MS))


class Worker(ThreadWorker):  # type: ignore[misc]
    def accept(self, listener: Any) -> None:
        """All workers race for each new connection. A busy one waits a moment, so that an idler one wins."""
        if self.cfg.workers > 1 and (requests := self.wsgi.request_count):
            time.sleep(min(requests * _DELAY_FOR_EACH_REQUEST, _LONGEST_DELAY))
        # Take every connection that is still waiting, so that a burst of them is delayed only once.
        while (before := self.nr_conns) < self.worker_connections:
            super().accept(listener)
            if self.nr_conns == before:
                return

    def handle(self, conn: Any) -> Any:
        """Serves a request in a thread of its own, and then any that follow it at once."""
        if not isinstance(conn.sock, ClientSocket):
            conn.sock = ClientSocket(fileno=conn.sock.detach())
        while True:
            conn.sock.seconds_left, conn.sock.bytes_left = SENDING_SECONDS, 256 * KIB
            stays_open = super().handle(conn)
            if not (stays_open is True and self.alive and conn.sock.has_request_soon()):
                break
        if not stays_open:
            # Wait here for the client to hang up. gunicorn would wait in the thread that accepts connections.
            util.close_graceful(socket.socket(fileno=conn.sock.detach()), max_drain=_DISCARDED_BYTES)
            conn.close = lambda graceful=False: None
        return stays_open

    def handle_request(self, req: Any, conn: Any) -> Any:
        headers = dict(req.headers)
        length = int(headers.get("CONTENT-LENGTH", 0))
        if "TRANSFER-ENCODING" in headers or length > SMALL_BODY_BYTES:
            # Django may refuse this body unread, and then no other request can follow it.
            req.force_close()
        stays_open = super().handle_request(req, conn)
        conn.sock.flush()
        # Discard the rest of a refused body. Many clients read the reply only once they have sent it all.
        while SMALL_BODY_BYTES < length <= _DISCARDED_BYTES and req.body.read(64 * KIB):
            pass
        return stays_open

    def handle_error(self, req: Any, client: ClientSocket, addr: Any, exc: BaseException) -> None:
        """Replies in the API's format. gunicorn would reply in HTML, and log the URL with its tokens."""
        status, code, text = _TOO_LARGE.get(type(exc), _NOT_HTTP)
        if not isinstance(exc, errors.ParseException):
            self.log.exception("A request failed outside Django.")
            status, code, text = 500, "internal", "The server failed unexpectedly. Its log has the cause."
        body = encode({"error": code, "message": text})
        head = f"Content-Type: application/json\r\nContent-Length: {len(body)}\r\nConnection: close"
        with suppress(OSError):
            client.sendall(f"HTTP/1.1 {status} Error\r\n{head}\r\n\r\n".encode() + body)
            client.flush()
