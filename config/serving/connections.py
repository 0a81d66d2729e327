"""Adds timeouts and size limits to uvicorn's HTTP connection."""

import asyncio
import http
import time
from typing import Any

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from memory.common.limits import KIB
from memory.common.refusals import Invalid, Refusal
from memory.wire.http import encode

# Longer than a load balancer's usual 60 s, so that it never sends into a connection that we are closing.
IDLE_SECONDS = 75
# The time allowed for sending all of a request's headers, and for any pause in its body.
SENDING_SECONDS = 20
READING_SECONDS = 60
SLOWEST_BYTES_A_SECOND = 4 * KIB
CHECK_SECONDS = 2

# This fits the longest task or query in any language: a character takes up to 12 bytes in a URL.
URL_BYTES = 56 * KIB
HEADER_BYTES = 64 * KIB
# The key in the ASGI scope that holds a refusal for the application to send as its reply.
REFUSAL = "carryover.refusal"


class UrlTooLong(Refusal):
    code, status = "too_large", 414

    def __init__(self) -> None:
        super().__init__(f"The URL is too long: it may have {URL_BYTES:,} bytes.")


class HeadersTooLarge(Refusal):
    code, status = "too_large", 431

    def __init__(self) -> None:
        super().__init__(f"The headers are too large: they may have {HEADER_BYTES // KIB} KiB in all.")


def error_shape(refusal: Refusal) -> dict[str, str]:
    return {"error": refusal.code, "message": refusal.message}


class Connection(HttpToolsProtocol):
    """Closes the connection if the client sends or reads too slowly. The server's time is not counted."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._arriving = self._in_head = False
        self._header_bytes = self._held_bytes = self._unsent_bytes = 0
        self._last_read = time.monotonic()
        self._allow(SENDING_SECONDS)
        self._timer = self.loop.call_later(CHECK_SECONDS, self._check)

    def connection_lost(self, exc: Exception | None) -> None:
        self._timer.cancel()
        super().connection_lost(exc)

    def _allow(self, seconds: float) -> None:
        self._due = time.monotonic() + seconds

    def _check(self) -> None:
        now, unsent = time.monotonic(), self.transport.get_write_buffer_size()
        if not unsent or unsent != self._unsent_bytes:
            self._unsent_bytes, self._last_read = unsent, now
        if unsent or self._is_our_turn():
            self._due = max(self._due, now + SENDING_SECONDS)
        if now > min(self._due, self._last_read + READING_SECONDS):
            self.transport.abort()
        else:
            self._timer = self.loop.call_later(CHECK_SECONDS, self._check)

    def _is_our_turn(self) -> bool:
        cycle = self.cycle
        if cycle is None or cycle.response_complete:
            return False
        return not cycle.more_body or cycle.waiting_for_100_continue or self.flow.read_paused

    def resume_writing(self) -> None:
        self._last_read = time.monotonic()
        super().resume_writing()

    def data_received(self, data: bytes) -> None:
        # The parser buffers a header until it ends, however long it is.
        self._held_bytes += len(data)
        super().data_received(data)
        if self._held_bytes > 2 * HEADER_BYTES:
            self._close_with(HeadersTooLarge())

    def on_message_begin(self) -> None:
        super().on_message_begin()
        self._arriving = self._in_head = True
        self._header_bytes = 0
        self._allow(SENDING_SECONDS)

    def on_url(self, url: bytes) -> None:
        self._held_bytes = 0
        if len(self.url) <= URL_BYTES:
            super().on_url(url)

    def on_header(self, name: bytes, value: bytes) -> None:
        self._header_bytes += len(name) + len(value) + len(b": \r\n")
        # Ignore the trailers of a chunked body, because a proxy passes them on unchecked.
        if self._in_head and self._header_bytes <= HEADER_BYTES:
            super().on_header(name, value)

    def on_headers_complete(self) -> None:
        scope: Any = self.scope
        if len(self.url) > URL_BYTES:
            scope[REFUSAL], self.url = UrlTooLong(), b"/"
        elif self._header_bytes > HEADER_BYTES:
            scope[REFUSAL] = HeadersTooLarge()
        self._in_head, self._held_bytes = False, 0
        self._allow(SENDING_SECONDS)
        super().on_headers_complete()

    def on_body(self, body: bytes) -> None:
        self._held_bytes = 0
        self._due = min(self._due + len(body) / SLOWEST_BYTES_A_SECOND, time.monotonic() + SENDING_SECONDS)
        super().on_body(body)

    def on_message_complete(self) -> None:
        self._arriving = False
        self._allow(IDLE_SECONDS)
        super().on_message_complete()

    def on_response_complete(self) -> None:
        if not self._arriving:
            self._allow(IDLE_SECONDS)
        super().on_response_complete()

    def send_400_response(self, msg: str) -> None:
        self._close_with(Invalid("The request is not valid HTTP: check its URL, headers and any chunks."))

    def _close_with(self, refusal: Refusal) -> None:
        if self.transport.is_closing():
            return
        body = encode(error_shape(refusal))
        head = (
            f"HTTP/1.1 {refusal.status} {http.HTTPStatus(refusal.status).phrase}\r\n"
            f"Content-Type: application/json\r\nContent-Length: {len(body)}\r\nConnection: close\r\n\r\n"
        )
        self.transport.write(head.encode() + body)
        self.transport.close()
