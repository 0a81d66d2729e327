"""What the bridge answers. The handshake is its own, so a client connects while the server is down."""

import sys
from collections.abc import Callable

from memory import VERSION
from memory.client.bridge import everyday, protocol
from memory.client.bridge.protocol import META, Json, ProtocolError, Request
from memory.client.bridge.upstream import Upstream
from memory.client.deadline import Deadline
from memory.client.failures import Failure
from memory.formats.clients.tools import EVERYDAY, result_bytes

# Gemini CLI gives a server 5 s to start.
_LISTING_SECONDS = 3
_SERVER = {"name": "carryover", "title": "Carryover", "version": VERSION}
_TOPICS = ("tools", "resources", "prompts")
_UNCACHED = {"ttlMs": 0, "cacheScope": "private"}
_LISTS = {
    "resources/list": "resources",
    "resources/templates/list": "resourceTemplates",
    "prompts/list": "prompts",
}
_READS = ("resources/read", "prompts/get")


class Session:
    def __init__(self, upstream: Upstream, notify: Callable[[str], None], *, all_tools: bool) -> None:
        self._upstream, self._notify, self._all_tools = upstream, notify, all_tools
        self._client: object = None
        self._server_tools: list[Json] | None = None
        self._listed_blind = False

    def answers_at_once(self, request: Request) -> bool:
        return request.method in ("initialize", "server/discover", "ping")

    def answer(self, request: Request) -> Json:
        request.check_version()
        result = self._result(request)
        if request.is_stateless:
            return {"resultType": "complete", "_meta": {f"{META}serverInfo": _SERVER}, **result}
        return result

    def _result(self, request: Request) -> Json:
        match request.method:
            case "initialize" if not request.is_stateless:
                return self._initialize(request.params)
            case "ping" if not request.is_stateless:
                return {}
            case "server/discover":
                return {"supportedVersions": protocol.STATELESS_VERSIONS, **self._about({}), **_UNCACHED}
            case "tools/call":
                return self._call(request)
            case method if method == "tools/list" or method in _LISTS:
                return (_UNCACHED if request.is_stateless else {}) | self._list(request)
            case method if method in _READS:
                try:
                    return self._forward(request)
                except Failure as failure:
                    raise ProtocolError(protocol.INTERNAL_ERROR, failure.message) from None
        raise ProtocolError(protocol.METHOD_NOT_FOUND, "Method not found")

    def _initialize(self, params: Json) -> Json:
        self._client = params.get("clientInfo")
        if params.get("protocolVersion") in protocol.HANDSHAKE_VERSIONS:
            self._upstream.version = params["protocolVersion"]
        about = self._about({"listChanged": True})
        return {"protocolVersion": self._upstream.version, "serverInfo": _SERVER, **about}

    def _about(self, of_each_topic: Json) -> Json:
        instructions = everyday.INSTRUCTIONS
        if problem := self._upstream.problem():
            instructions = f"{_not_connected(problem)}\n{instructions}"
            print(problem, file=sys.stderr, flush=True)
        return {"capabilities": dict.fromkeys(_TOPICS, of_each_topic), "instructions": instructions}

    def _list(self, request: Request) -> Json:
        """Never a failure, for which a client would drop the server until its next start."""
        deadline, late = Deadline(_LISTING_SECONDS), "The server did not answer in time."
        try:
            if request.method in _LISTS:
                return deadline.run(lambda: self._upstream.ask(request), late)
            offered: list[Json] | None = deadline.run(self._fetch_tools, late)
        except Failure as failure:
            print(failure.message, file=sys.stderr, flush=True)
            self._listed_blind = not request.is_stateless
            if request.method in _LISTS:
                return {_LISTS[request.method]: []}
            offered = self._server_tools
        names_project = self._upstream.names_project()
        return {"tools": everyday.listing(offered, all_tools=self._all_tools, names_project=names_project)}

    def _fetch_tools(self) -> list[Json]:
        tools: list[Json] = self._upstream.ask(Request("tools/list", {}))["tools"]
        self._server_tools = tools
        return tools

    def _call(self, request: Request) -> Json:
        name, arguments = request.params.get("name"), request.params.get("arguments") or {}
        if not (self._all_tools or name in EVERYDAY):
            raise ProtocolError(
                protocol.INVALID_PARAMS,
                f"The tools are {', '.join(EVERYDAY)}. Others need `carryover mcp --tools all`.",
            )
        try:
            if name == "search_memory" and isinstance(arguments, dict):
                arguments = everyday.search_arguments(arguments)
            return self._forward(Request(request.method, request.params | {"arguments": arguments}))
        except Failure as failure:
            return {"content": [{"type": "text", "text": _not_connected(failure.message)}], "isError": True}

    def _forward(self, request: Request) -> Json:
        client = request.meta.get(f"{META}clientInfo", self._client)
        name = str(client.get("name")) if isinstance(client, dict) else ""
        result = self._upstream.ask(request, result_bytes(name))
        if self._listed_blind:
            self._listed_blind = False
            for topic in _TOPICS:
                self._notify(f"notifications/{topic}/list_changed")
        return result


def _not_connected(cause: str) -> str:
    return (
        f"Carryover cannot be used just now. {cause} Carry on without it, and tell the person you work for."
    )
