"""`carryover mcp`: reads JSON-RPC requests from stdin, one a line, and answers each when it is ready."""

import contextlib
import json
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, BinaryIO

import click

from memory.client.bridge.session import INTERNAL_ERROR, Json, ProtocolError, Request, Session, Upstream
from memory.client.commands.options import example
from memory.common.mcp_batches import batch_problem

PARSE_ERROR = -32700
INVALID_REQUEST = -32600
_CALLS_AT_ONCE = 8
# These need no server. They are answered in order, because later requests depend on the handshake.
_ANSWERED_LOCALLY = ("initialize", "server/discover", "ping")

# Takes a reply, and either writes it or collects it for a batch.
Send = Callable[[Json], None]


class Stdio:
    def __init__(self, source: BinaryIO, sink: BinaryIO) -> None:
        self._source, self._sink = source, sink
        self._writing = threading.Lock()
        self._awaited: set[str | int] = set()

    def serve(self, session: Session) -> None:
        """Returns once the input has ended and every request has been answered."""
        with ThreadPoolExecutor(_CALLS_AT_ONCE) as pool:
            for line in filter(bytes.strip, self._source):
                try:
                    sent = json.loads(line.decode("utf-8-sig"))
                except (ValueError, RecursionError):
                    self._write(_error(PARSE_ERROR, "The line is not valid JSON."))
                    continue
                if isinstance(sent, list):
                    self._start_batch(session, sent, pool)
                elif request := self._read(sent, self._write):
                    if request.method in _ANSWERED_LOCALLY:
                        self._answer(session, request, self._write)
                    else:
                        pool.submit(self._answer, session, request, self._write)

    def notify(self, method: str) -> None:
        self._write({"jsonrpc": "2.0", "method": method})

    def _start_batch(self, session: Session, messages: list[object], pool: ThreadPoolExecutor) -> None:
        """Answers a batch's requests in order, and writes all the replies on one line."""
        if problem := batch_problem(messages, session.upstream.version):
            self._write(_error(INVALID_REQUEST, problem))
            return
        replies: list[Json] = []
        requests = [request for message in messages if (request := self._read(message, replies.append))]

        def answer_all() -> None:
            for request in requests:
                self._answer(session, request, replies.append)
            if replies:
                self._write(replies)

        pool.submit(answer_all)

    def _read(self, message: Any, send: Send) -> Request | None:
        """Returns the message's request. Notifications and invalid messages are handled here."""
        invalid = _error(INVALID_REQUEST, "The message is not a JSON-RPC 2.0 request.")
        match message:
            case {"method": "notifications/cancelled", "params": {"requestId": str() | int() as cancelled}}:
                self._awaited.discard(cancelled)
            case {"method": str()} if "id" not in message:
                pass
            case {"result": _} | {"error": _}:
                pass
            case {"id": str() | int() as request_id} if not isinstance(request_id, bool):
                method, params = message.get("method"), message.get("params") or {}
                if message.get("jsonrpc") == "2.0" and isinstance(method, str) and isinstance(params, dict):
                    self._awaited.add(request_id)
                    return Request(method, params, request_id)
                send({"id": request_id, **invalid})
            case _:
                send(invalid)
        return None

    def _answer(self, session: Session, request: Request, send: Send) -> None:
        if request.id not in self._awaited:
            return
        try:
            outcome: Json = {"result": session.answer(request)}
        except ProtocolError as refusal:
            outcome = {"error": refusal.error}
        except Exception as error:
            # Always answer, because the client would otherwise wait for ever.
            outcome = _error(INTERNAL_ERROR, f"carryover mcp failed unexpectedly ({type(error).__name__}).")
        if request.id in self._awaited:
            self._awaited.discard(request.id)
            send({"jsonrpc": "2.0", "id": request.id, **outcome})

    def _write(self, message: Json | list[Json]) -> None:
        line = json.dumps(message, ensure_ascii=False, separators=(",", ":"))
        # Writing fails if the client has exited. Its end of stdin closes too, which stops the bridge.
        with self._writing, contextlib.suppress(OSError):
            self._sink.write(f"{line}\n".encode(errors="backslashreplace"))
            self._sink.flush()


def _error(code: int, message: str) -> Json:
    return {"jsonrpc": "2.0", "error": {"code": code, "message": message}}


@click.command(epilog=example("carryover mcp --base-url https://memory.example.com --project shop"))
@click.option("--base-url", metavar="URL", help="The server. Refused if CARRYOVER_URL names another.")
@click.option("--project", metavar="ID", help="Short id or UUID. By default CARRYOVER_PROJECT.")
@click.option(
    "--tools",
    type=click.Choice(["everyday", "all"]),
    default="everyday",
    show_default=True,
    help="Which of the key's tools to offer.",
)
def mcp(base_url: str | None, project: str | None, tools: str) -> None:
    """Serve MCP on stdin and stdout, for an agent client.

    Forwards to the server with CARRYOVER_API_KEY or the saved login. `carryover connect` sets it up.
    """
    stdio = Stdio(sys.stdin.buffer, sys.stdout.buffer)
    stdio.serve(Session(Upstream(base_url, project), stdio.notify, all_tools=tools == "all"))
