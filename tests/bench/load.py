"""An HTTP client for many callers at once. It shares the cores with the server, so it does very little."""

import asyncio
import json
import re
import time
from collections import Counter, defaultdict

JSON, MULTIPART = "application/json", "multipart/form-data; boundary=edge"
PATIENCE_SECONDS = 30
_LENGTH = re.compile(rb"\r\ncontent-length: *(\d+)")


def request(key, method, path, body=b"", content_type=JSON, connection="keep-alive"):
    body = body if isinstance(body, bytes) else json.dumps(body).encode()
    return (
        f"{method} {path} HTTP/1.1\r\nHost: 127.0.0.1\r\nAuthorization: Bearer {key}\r\n"
        f"Accept: {JSON}, text/event-stream\r\nContent-Type: {content_type}\r\n"
        f"Connection: {connection}\r\nContent-Length: {len(body)}\r\n\r\n"
    ).encode() + body


def as_file(name, text):
    return as_files({name: text})


def as_files(texts, **fields):
    """A multipart body with these files, given by name, and these form fields."""
    parts = [(f'name="file"; filename="{name}"', text) for name, text in texts.items()]
    parts += [(f'name="{name}"', value) for name, value in fields.items()]
    body = "".join(
        f"--edge\r\nContent-Disposition: form-data; {head}\r\n\r\n{text}\r\n" for head, text in parts
    )
    return f"{body}--edge--\r\n".encode()


class Tally:
    """By kind of call, the seconds that each took. A failed call counts as one that waited to the end."""

    def __init__(self):
        self.seconds = defaultdict(list)
        self.failures = Counter()

    def of(self, *kinds):
        return sorted(seconds for kind in kinds or self.seconds for seconds in self.seconds.get(kind, ()))

    @property
    def answered(self):
        return len(self.of()) - self.failures.total()

    @property
    def failed(self):
        return ", ".join(f"{count:,} {what}" for what, count in self.failures.items()) or "none"


class Caller:
    """One connection, kept alive until it is closed."""

    def __init__(self, port, tally):
        self.port, self.tally, self.streams = port, tally, None

    async def call(self, kind, sent, since=None):
        """The reply's body, or None if it failed. `since` is when the call was due."""
        since = since or time.monotonic()
        try:
            async with asyncio.timeout(PATIENCE_SECONDS):
                status, body = await self._exchange(sent)
        except (OSError, EOFError) as failure:
            self.close()
            problem = type(failure).__name__
        else:
            problem = status if status >= 300 else "tool error" if b'"isError":true' in body else None
        self.tally.seconds[kind].append(PATIENCE_SECONDS if problem else time.monotonic() - since)
        if problem:
            self.tally.failures[f"{kind} ({problem})"] += 1
        return None if problem else body

    async def _exchange(self, sent):
        was_open = bool(self.streams)
        self.streams = self.streams or await asyncio.open_connection("127.0.0.1", self.port)
        reader, writer = self.streams
        try:
            writer.write(sent)
            head = (await reader.readuntil(b"\r\n\r\n")).lower()
        except (ConnectionError, EOFError):
            if not was_open:
                raise
            # The server may close an idle connection at any moment, and every client then tries again.
            self.close()
            return await self._exchange(sent)
        body = await reader.readexactly(int(_LENGTH.search(head)[1]))
        if b"\r\nconnection: close" in head:
            self.close()
        return int(head[9:12]), body

    def close(self):
        if self.streams:
            self.streams[1].close()
        self.streams = None


def percentile(ordered, share):
    return ordered[min(int(len(ordered) * share), len(ordered) - 1)] if ordered else float("nan")
