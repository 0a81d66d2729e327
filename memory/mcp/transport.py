"""One Django request, put through the SDK's streamable HTTP transport, which speaks ASGI."""

import json
from typing import Any

import anyio
from asgiref.sync import async_to_sync
from django.http import HttpRequest, HttpResponse
from mcp.server.lowlevel import Server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager

from memory.wire.http import encode

# As over REST, a body is read as JSON and answered in JSON, whatever a plain `curl -d` claims.
_JSON = [(b"content-type", b"application/json"), (b"accept", b"application/json, text/event-stream")]


@async_to_sync
async def exchange(server: Server[Any], request: HttpRequest, body: bytes) -> HttpResponse:
    unread = [{"type": "http.request", "body": body}]
    reply = HttpResponse()

    async def receive() -> Any:
        return unread.pop() if unread else await anyio.sleep_forever()

    async def send(message: Any) -> None:
        if message["type"] == "http.response.start":
            reply.status_code = message["status"]
            for name, value in message["headers"]:
                reply[name.decode()] = value.decode("latin-1")
        else:
            reply.write(message.get("body", b""))

    protocol_headers = [
        (name.lower().encode("latin-1"), value.encode("latin-1"))
        for name, value in request.headers.items()
        if name.lower().startswith("mcp-")
    ]
    scope = {"type": "http", "method": "POST", "path": request.path, "headers": _JSON + protocol_headers}
    manager = StreamableHTTPSessionManager(server, stateless=True, json_response=True)
    async with manager.run():
        await manager.handle_request(scope, receive, send)
    if reply.status_code >= 400 or b"\\u" in reply.content:
        _rewrite(reply)
    return reply


def _rewrite(reply: HttpResponse) -> None:
    """The SDK gives an unknown id as null, which MCP does not allow.

    For newer protocol versions it also escapes all but ASCII, which doubles the size of Chinese.
    """
    if reply.content.startswith(b"{"):
        message = json.loads(reply.content)
        reply.content = encode({name: value for name, value in message.items() if value is not None})
        del reply["Content-Length"]
