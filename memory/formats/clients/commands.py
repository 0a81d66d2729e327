"""Shell commands for people to copy."""

import shlex
from urllib.parse import quote

from memory.formats.clients.catalog import Client, Target
from memory.formats.clients.parts import KEY_VARIABLE


def install(source: str) -> str:
    return f"pipx install {shlex.quote(source)}"


def export_key(token: str, target: Target) -> str:
    """With the address, without which the hook and the bridge keep the key back."""
    return f"export {KEY_VARIABLE}={shlex.quote(token)} CARRYOVER_URL={shlex.quote(target.address)}"


def connect(client: Client, target: Target) -> str:
    return f"carryover connect {client.name} {target.flags}"


def connect_all(target: Target) -> str:
    return f"carryover connect {target.flags}"


def curl_briefing(target: Target) -> str:
    url = f"{target.address}/api/v1/projects/{quote(target.project, safe='')}/briefing?format=markdown"
    return f'curl -H "Authorization: Bearer ${KEY_VARIABLE}" {shlex.quote(url)}'
