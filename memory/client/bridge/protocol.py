"""What the bridge needs of JSON-RPC and MCP. The SDK has it too, but takes seconds to import."""

import base64
import re
from dataclasses import dataclass
from typing import Any

Json = dict[str, Any]

# Oldest first. The first kind opens with `initialize`; in the second, each request names its version.
HANDSHAKE_VERSIONS = ("2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25")
STATELESS_VERSIONS = ("2026-07-28",)
META = "io.modelcontextprotocol/"

PARSE_ERROR = -32700
INVALID_REQUEST = -32600
METHOD_NOT_FOUND = -32601
INVALID_PARAMS = -32602
INTERNAL_ERROR = -32603
UNSUPPORTED_VERSION = -32022


class ProtocolError(Exception):
    def __init__(self, code: int, message: str, data: object = None) -> None:
        super().__init__(message)
        self.error = {"code": code, "message": message} | ({} if data is None else {"data": data})


@dataclass(frozen=True)
class Request:
    method: str
    params: Json

    @property
    def meta(self) -> Json:
        meta = self.params.get("_meta")
        return meta if isinstance(meta, dict) else {}

    @property
    def is_stateless(self) -> bool:
        return f"{META}protocolVersion" in self.meta or self.method == "server/discover"

    def check_version(self) -> None:
        if not self.is_stateless:
            return
        version = self.meta.get(f"{META}protocolVersion")
        if not isinstance(version, str) or f"{META}clientCapabilities" not in self.meta:
            raise ProtocolError(INVALID_PARAMS, f"_meta needs {META}protocolVersion and clientCapabilities.")
        if version not in STATELESS_VERSIONS:
            versions = {"supported": STATELESS_VERSIONS, "requested": version}
            raise ProtocolError(UNSUPPORTED_VERSION, "Unsupported protocol version", versions)

    def headers(self, agreed_version: str) -> dict[str, str]:
        """What HTTP wants said outside the body."""
        if not self.is_stateless:
            return {"MCP-Protocol-Version": agreed_version}
        headers = {"MCP-Protocol-Version": self.meta[f"{META}protocolVersion"], "Mcp-Method": self.method}
        name = self.params.get("uri" if self.method == "resources/read" else "name")
        return headers | ({"Mcp-Name": _header_value(name)} if isinstance(name, str) else {})


def _header_value(text: str) -> str:
    if re.fullmatch(r"[\w:/.-]+", text, re.ASCII):
        return text
    return f"=?base64?{base64.b64encode(text.encode(errors='replace')).decode()}?="
