"""Shell commands for people to copy."""

import shlex
from urllib.parse import quote

from memory.formats.clients.catalog import KEY_VARIABLE, SERVER, Client, Target


def export_key(token: str) -> str:
    return f"export {KEY_VARIABLE}={shlex.quote(token)}"


def connect(client: Client, target: Target) -> str:
    return f"carryover connect {client.name} {target.flags}"


def curl_briefing(target: Target) -> str:
    url = f"{target.address}/api/v1/projects/{quote(target.project, safe='')}/briefing?format=markdown"
    return f'curl -H "Authorization: Bearer ${KEY_VARIABLE}" {shlex.quote(url)}'


def gemini_add(target: Target) -> str:
    """The shell must not expand the variable, or the key would be saved in the project's settings."""
    header = shlex.quote(f"Authorization: Bearer ${{{KEY_VARIABLE}}}")
    return f"gemini mcp add --transport http --header {header} {SERVER} {shlex.quote(target.mcp_url)}"
