"""`carryover mcp`: reads JSON-RPC requests from stdin, one on each line, and writes the replies to stdout."""

import contextlib
import json
import sys
import threading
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


class Stdio:
    def __init__(self, source: BinaryIO, sink: BinaryIO) -> None:
        self._source, self._sink = source, sink
        self._write_lock = threading.Lock()
        # The ids of the requests that have been neither answered nor cancelled.
        self._pending: set[str | int] = set()

    def serve(self, session: Session) -> None:
        """Returns once the input has ended and every request has been answered."""
        with ThreadPoolExecutor(_CALLS_AT_ONCE) as pool:
            for line in filter(bytes.strip, self._source):
                try:
                    sent = json.loads(line.decode("utf-8-sig"))
                except (ValueError, RecursionError):
                    self._write(_error(PARSE_ERROR, "The line is not valid JSON."))
                    continue
                is_batch = isinstance(sent, list)
                if is_batch and (problem := batch_problem(sent, session.upstream.version)):
                    self._write(_error(INVALID_REQUEST, problem))
                    continue
                items = list(filter(None, map(self._read, sent if is_batch else [sent])))
                if any(isinstance(item, Request) and item.method not in _ANSWERED_LOCALLY for item in items):
                    pool.submit(self._answer_line, session, items, is_batch)
                else:
                    self._answer_line(session, items, is_batch)

    def notify(self, method: str) -> None:
        self._write({"jsonrpc": "2.0", "method": method})

    def _read(self, message: Any) -> Request | Json | None:
        """Returns the message's request, or an error reply if it is invalid, or None if it needs no reply."""
        invalid = _error(INVALID_REQUEST, "The message is not a JSON-RPC 2.0 request.")
        match message:
            case {"method": "notifications/cancelled", "params": {"requestId": str() | int() as cancelled}}:
                self._pending.discard(cancelled)
                return None
            case {"method": str()} if "id" not in message:
                return None
            case {"result": _} | {"error": _}:
                return None
            case {"id": str() | int() as request_id} if not isinstance(request_id, bool):
                method, params = message.get("method"), message.get("params") or {}
                if message.get("jsonrpc") == "2.0" and isinstance(method, str) and isinstance(params, dict):
                    self._pending.add(request_id)
                    return Request(method, params, request_id)
                return {"id": request_id, **invalid}
        return invalid

    def _answer_line(self, session: Session, items: list[Request | Json], is_batch: bool) -> None:
        """Answers the requests of one input line in order, and writes their replies on one line."""
        answers = (self._answer(session, item) if isinstance(item, Request) else item for item in items)
        if replies := list(filter(None, answers)):
            self._write(replies if is_batch else replies[0])

    def _answer(self, session: Session, request: Request) -> Json | None:
        """Returns the reply, or None if the client cancels the request before or while it runs."""
        if request.id not in self._pending:
            return None
        try:
            outcome: Json = {"result": session.answer(request)}
        except ProtocolError as refusal:
            outcome = {"error": refusal.error}
        except Exception as error:
            # Always answer, because the client would otherwise wait for ever.
            outcome = _error(INTERNAL_ERROR, f"carryover mcp failed unexpectedly ({type(error).__name__}).")
        is_wanted = request.id in self._pending
        self._pending.discard(request.id)
        return {"jsonrpc": "2.0", "id": request.id, **outcome} if is_wanted else None

    def _write(self, message: Json | list[Json]) -> None:
        line = json.dumps(message, ensure_ascii=False, separators=(",", ":"))
        # Writing fails if the client has exited. Its end of stdin closes too, which stops the bridge.
        with self._write_lock, contextlib.suppress(OSError):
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
