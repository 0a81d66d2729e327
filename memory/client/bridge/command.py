"""`carryover mcp`: reads JSON-RPC requests from stdin, one a line, and answers each when it is ready."""

import contextlib
import json
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from typing import BinaryIO

import click

from memory.client.bridge.session import (
    INTERNAL_ERROR,
    INVALID_REQUEST,
    PARSE_ERROR,
    Json,
    ProtocolError,
    Request,
    Session,
    Upstream,
)
from memory.client.commands.options import example

_CALLS_AT_ONCE = 8
# These need no server. They are answered in order, because later requests depend on the handshake.
_ANSWERED_LOCALLY = ("initialize", "server/discover", "ping")


class Stdio:
    def __init__(self, source: BinaryIO, sink: BinaryIO) -> None:
        self._source, self._sink = source, sink
        self._writing = threading.Lock()
        self._awaited: set[str | int] = set()

    def serve(self, session: Session) -> None:
        """Returns once the input has ended and every request has been answered."""
        with ThreadPoolExecutor(_CALLS_AT_ONCE) as pool:
            for line in filter(bytes.strip, self._source):
                if not (asked := self._read(line)):
                    continue
                request_id, request = asked
                self._awaited.add(request_id)
                if request.method in _ANSWERED_LOCALLY:
                    self._answer(session, request_id, request)
                else:
                    pool.submit(self._answer, session, request_id, request)

    def notify(self, method: str) -> None:
        self._write({"method": method})

    def _read(self, line: bytes) -> tuple[str | int, Request] | None:
        """Returns the line's request and its id. Notifications and invalid lines are handled here."""
        try:
            message = json.loads(line.decode("utf-8-sig"))
        except (ValueError, RecursionError):
            self._write({"error": {"code": PARSE_ERROR, "message": "The line is not valid JSON."}})
            return None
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
                    return request_id, Request(method, params)
                self._refuse({"id": request_id})
            case _:
                self._refuse({})
        return None

    def _refuse(self, known: Json) -> None:
        error = {"code": INVALID_REQUEST, "message": "The line is not one JSON-RPC 2.0 request."}
        self._write({**known, "error": error})

    def _answer(self, session: Session, request_id: str | int, request: Request) -> None:
        if request_id not in self._awaited:
            return
        try:
            outcome: Json = {"result": session.answer(request)}
        except ProtocolError as refusal:
            outcome = {"error": refusal.error}
        except Exception as error:
            # Always answer, because the client would otherwise wait for ever.
            message = f"carryover mcp failed unexpectedly ({type(error).__name__})."
            outcome = {"error": {"code": INTERNAL_ERROR, "message": message}}
        if request_id in self._awaited:
            self._awaited.discard(request_id)
            self._write({"id": request_id, **outcome})

    def _write(self, message: Json) -> None:
        line = json.dumps({"jsonrpc": "2.0", **message}, ensure_ascii=False, separators=(",", ":"))
        # Writing fails if the client has exited. Its end of stdin closes too, which stops the bridge.
        with self._writing, contextlib.suppress(OSError):
            self._sink.write(f"{line}\n".encode(errors="backslashreplace"))
            self._sink.flush()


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
