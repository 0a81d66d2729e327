"""Speaks JSON-RPC to /mcp through Django's test client, and holds every tool result to the size limit."""

import json

from django.test import Client

RESULT_BYTES = 38_000
FACT = {"category": "infra", "title": "Deploys", "content": "Deploys run from the main branch."}


class Agent:
    def __init__(self, token, path="/mcp"):
        self.client = Client(enforce_csrf_checks=True, headers={"Authorization": f"Bearer {token}"})
        self.path = path

    def post(self, body, **headers):
        data = body if isinstance(body, bytes) else json.dumps(body)
        return self.client.post(self.path, data, "application/json", headers=headers)

    def send(self, method, params=None, **headers):
        return self.post({"jsonrpc": "2.0", "id": 1, "method": method, "params": params or {}}, **headers)

    def send_without_handshake(self, method, **params):
        """In the later protocol, where each request says what `initialize` used to."""
        version = "2026-07-28"
        meta = {
            "io.modelcontextprotocol/protocolVersion": version,
            "io.modelcontextprotocol/clientCapabilities": {},
        }
        headers = {"MCP-Protocol-Version": version, "Mcp-Method": method, "Mcp-Name": params.get("name", "")}
        return self.send(method, {"_meta": meta, **params}, **headers)

    def ask(self, method, **params):
        reply = self.send(method, params).json()
        assert "result" in reply, reply
        return reply["result"]

    def call(self, tool, **arguments):
        """Whether the tool accepted, and its text."""
        reply = self.send("tools/call", {"name": tool, "arguments": arguments})
        assert reply.status_code == 200, reply.text
        assert len(reply.content) <= RESULT_BYTES
        result = reply.json()["result"]
        return not result["isError"], "\n".join(part["text"] for part in result["content"])

    def text(self, tool, **arguments):
        accepted, text = self.call(tool, **arguments)
        assert accepted, text
        return text

    def json(self, tool, **arguments):
        return json.loads(self.text(tool, **arguments))

    def refusal(self, tool, **arguments):
        accepted, text = self.call(tool, **arguments)
        assert not accepted, text
        return text

    def pages(self, tool, **arguments):
        offset = 0
        while offset is not None:
            page = self.json(tool, offset=offset, **arguments)
            yield page
            offset = page["nextOffset"]
