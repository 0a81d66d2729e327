"""The MCP protocol, through the SDK: the tools, and the briefing as a resource and as a prompt."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any

import anyio
from asgiref.sync import async_to_sync, sync_to_async
from django.http import HttpRequest, HttpResponse
from mcp import MCPError, types
from mcp.server.lowlevel import Server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager

from accounts.actor import Actor
from accounts.projects import visible_projects
from memory.mcp.errors import protocol_error, tool_error
from memory.mcp.registry import TOOLS, instructions, tools_for
from memory.mcp.tools import Effect, Tool
from memory.wire.http import encode

_VERSION = version("carryover")
_BRIEFING = TOOLS["get_briefing"]
_BRIEFING_URI = "carryover://projects/{project_id}/briefing"
_MARKDOWN = "text/markdown"
_ABOUT = "What the team wants an agent to know about a project before it starts."
_PROMPT = types.Prompt(
    name="briefing",
    description=_ABOUT,
    arguments=[
        types.PromptArgument(name=name, description=_BRIEFING.input_schema["properties"][name]["description"])
        for name in ("task", "project_id")
    ],
)


@dataclass(frozen=True)
class Service:
    """Answers one MCP request. Each request gets its own, so that callers can never share an actor.

    Database work goes through `sync_to_async`, which runs it on the request's own thread and connection.
    """

    actor: Actor
    default_project: str

    def server(self) -> Server[Any]:
        return Server(
            "carryover",
            title="Carryover",
            version=_VERSION,
            instructions=instructions(self.actor),
            get_tool_input_schema=lambda name: TOOLS[name].input_schema if name in TOOLS else None,
            on_list_tools=self._list_tools,
            on_call_tool=self._call_tool,
            on_list_resources=self._list_resources,
            on_list_resource_templates=self._list_resource_templates,
            on_read_resource=self._read_resource,
            on_list_prompts=self._list_prompts,
            on_get_prompt=self._get_prompt,
        )

    async def _list_tools(self, context: object, params: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[_described(tool) for tool in tools_for(self.actor)])

    async def _call_tool(self, context: object, params: types.CallToolRequestParams) -> types.CallToolResult:
        if params.name not in TOOLS:
            names = ", ".join(tool.name for tool in tools_for(self.actor))
            raise MCPError(types.INVALID_PARAMS, f"There is no such tool. Your key may call: {names}.")
        tool = TOOLS[params.name]
        try:
            texts, refused = await self._run(tool, params.arguments or {}), False
        except Exception as failure:
            texts, refused = [tool_error(failure, tool.names)], True
        return types.CallToolResult(
            content=[types.TextContent(text=text) for text in texts], is_error=refused
        )

    async def _list_resources(self, context: object, params: object) -> types.ListResourcesResult:
        try:
            projects = [project async for project in visible_projects(self.actor)]
        except Exception as failure:
            raise MCPError(*protocol_error(failure)) from None
        resources = [
            types.Resource(
                uri=_BRIEFING_URI.format(project_id=project.short_id),
                name=f"{project.short_id}-briefing",
                title=f"Briefing: {project.name}",
                description=_ABOUT,
                mime_type=_MARKDOWN,
            )
            for project in projects
        ]
        return types.ListResourcesResult(resources=resources)

    async def _list_resource_templates(
        self, context: object, params: object
    ) -> types.ListResourceTemplatesResult:
        template = types.ResourceTemplate(
            uri_template=_BRIEFING_URI, name="briefing", description=_ABOUT, mime_type=_MARKDOWN
        )
        return types.ListResourceTemplatesResult(resource_templates=[template])

    async def _read_resource(
        self, context: object, params: types.ReadResourceRequestParams
    ) -> types.ReadResourceResult:
        named = re.fullmatch(_BRIEFING_URI.format(project_id="(?P<project_id>[^/]+)"), params.uri)
        if named is None:
            raise MCPError(types.INVALID_PARAMS, f"There is no such resource. A briefing is {_BRIEFING_URI}.")
        text = await self._briefing(named.groupdict())
        return types.ReadResourceResult(
            contents=[types.TextResourceContents(uri=params.uri, mime_type=_MARKDOWN, text=text)]
        )

    async def _list_prompts(self, context: object, params: object) -> types.ListPromptsResult:
        return types.ListPromptsResult(prompts=[_PROMPT])

    async def _get_prompt(
        self, context: object, params: types.GetPromptRequestParams
    ) -> types.GetPromptResult:
        if params.name != _PROMPT.name:
            raise MCPError(types.INVALID_PARAMS, f"There is no such prompt. The only one is {_PROMPT.name}.")
        content = types.TextContent(text=await self._briefing(params.arguments or {}))
        return types.GetPromptResult(messages=[types.PromptMessage(role="user", content=content)])

    async def _briefing(self, arguments: Mapping[str, Any]) -> str:
        try:
            return "\n".join(await self._run(_BRIEFING, arguments))
        except Exception as failure:
            raise MCPError(*protocol_error(failure)) from None

    async def _run(self, tool: Tool, arguments: Mapping[str, Any]) -> list[str]:
        return await sync_to_async(tool.call)(self.actor, arguments, self.default_project)


def _described(tool: Tool) -> types.Tool:
    return types.Tool(
        name=tool.name,
        title=tool.name.replace("_", " ").capitalize(),
        description=tool.description,
        input_schema=tool.input_schema,
        annotations=types.ToolAnnotations(
            read_only_hint=tool.effect is Effect.READS,
            destructive_hint=tool.effect is Effect.OVERWRITES,
            open_world_hint=False,
        ),
    )


# The SDK always gets these headers, so that a plain `curl -d` with the wrong Content-Type works too.
_JSON = [(b"content-type", b"application/json"), (b"accept", b"application/json, text/event-stream")]


@async_to_sync
async def exchange(server: Server[Any], request: HttpRequest, body: bytes) -> HttpResponse:
    """Pass one Django request through the SDK's HTTP transport, which is an ASGI application."""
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


def exchange_batch(server: Server[Any], request: HttpRequest, messages: list[object]) -> HttpResponse:
    """Answer a batch's messages in order, since the SDK takes one at a time. A notification has no answer."""
    bodies = (json.dumps(each, ensure_ascii=False).encode(errors="backslashreplace") for each in messages)
    if answers := [answer for body in bodies if (answer := exchange(server, request, body).content)]:
        return HttpResponse(b"[" + b",".join(answers) + b"]", content_type="application/json")
    return HttpResponse(status=202)


def _rewrite(reply: HttpResponse) -> None:
    """Re-encode the SDK's reply without a null id, which MCP forbids, and without ASCII escapes.

    The escapes would double the size of text such as Chinese.
    """
    if reply.content.startswith(b"{"):
        message = json.loads(reply.content)
        reply.content = encode({name: value for name, value in message.items() if value is not None})
        del reply["Content-Length"]
