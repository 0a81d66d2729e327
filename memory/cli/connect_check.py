"""`connect --check`: would the agent get the briefing and the tools?"""

import json
import os
from collections.abc import Sequence
from pathlib import Path

from memory.cli import client_edits, client_trust, programs
from memory.cli.client import Client as Http
from memory.cli.connect_target import KEY, has_saved_login, target_of
from memory.cli.disk import read_if_there
from memory.cli.failures import Failure
from memory.cli.options import Remote
from memory.cli.terminal import say, show, warn
from memory.formats.clients import commands
from memory.formats.clients.catalog import Client, Target
from memory.formats.clients.hooks import HOOKS, PROGRAM
from memory.formats.clients.parts import BRIDGE, EARLIER_HOOK, KEY_VARIABLE, value_at
from memory.formats.synced_block import CODEX_OVERRIDE, RULE_MARKER
from memory.hook.fetching import NO_BRIEFING
from memory.hook.main import CHECK_FLAG

_LIST_TOOLS = {"jsonrpc": "2.0", "id": 2, "method": "tools/list"}
_SEARCH = {
    **_LIST_TOOLS,
    "method": "tools/call",
    "params": {"name": "search_memory", "arguments": {"query": "carryover", "limit": 1}},
}
_CHECK_THE_SERVER = "check the server's log, and that any proxy in front of it passes /mcp on."
_HELLO = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": programs.CLIENT_INFO}
_HANDSHAKE = (
    {"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": _HELLO},
    {"jsonrpc": "2.0", "method": "notifications/initialized"},
)


def check(remote: Remote, clients: Sequence[Client]) -> None:
    target = target_of(remote)
    failed = []
    for client in clients:
        try:
            _check_client(remote, client, target)
        except Failure as failure:
            if len(clients) == 1:
                raise
            say(f"{client.label}: {failure.message}")
            failed.append(client.label)
        else:
            if not remote.as_json:
                show(f"{client.label} is set up for {target.project}, and {target.address} accepts the key.")
    if failed:
        raise Failure(f"The check failed for {', '.join(failed)}.")
    if remote.as_json:
        remote.present(remote.client.get(remote.place()), lambda _: None)


def missing_login(client: Client, target: Target) -> str:
    """What to do if the client would find no key. It never sees --api-key."""
    has_variable = os.environ.get(KEY_VARIABLE)
    if (has_variable and client.passes_key) or has_saved_login(target.address):
        return ""
    cause = f"{client.label} hides {KEY_VARIABLE} from the bridge" if has_variable else "There is no login"
    return f"{cause}: run `carryover login {target.flags}`."


def _check_client(remote: Remote, client: Client, target: Target) -> None:
    edits = client_edits.set_up([client], target)
    update = f"run `{commands.connect(client, target)}`"
    for edit in edits:
        if KEY.search(edit.text):
            raise Failure(f"{edit.path} holds an API key: revoke it on the Keys page, and {update}.")
    if _is_from_an_earlier_release(client, target):
        _check_earlier(remote, client, target)
        warn([f"An earlier release set up {client.label}, with no recall: {update} to upgrade it."])
        return
    for edit in edits:
        if edit.changes:
            raise Failure(
                f"{edit.path} is not set up for {target.project} at {target.address}: "
                f"{update}, or name another address or project."
            )
    if cause := missing_login(client, target):
        raise Failure(cause)
    environment = {
        name: value for name, value in os.environ.items() if client.passes_key or name != KEY_VARIABLE
    }
    _run_hook(client, target)
    _run_bridge(target, environment)
    client_trust.require_trust(client)
    client_trust.require_hooks(client, target)
    for file, edit in zip(client.files(target), edits, strict=True):
        if file.has_own_command(edit.text):
            warn([f"{file.path} starts Carryover through a command of its own, which was not run."])


def _run_hook(client: Client, target: Target) -> None:
    start = next(iter(HOOKS[client.name].events))
    event = {"hook_event_name": start, "session_id": "check", "conversation_id": "check", "cwd": os.getcwd()}
    reply = programs.ask([PROGRAM, client.name, *target.arguments, CHECK_FLAG], [event], ends_input=True)
    text = reply.get("additional_context") or value_at(reply, ("hookSpecificOutput", "additionalContext"))
    if not isinstance(text, str):
        raise Failure(
            f"`{PROGRAM}` gave no briefing: unset CARRYOVER_OFF if it is set, or upgrade Carryover."
        )
    if text.startswith(NO_BRIEFING):
        raise Failure(text)


def _run_bridge(target: Target, environment: dict[str, str]) -> None:
    """A search, which leaves no receipt. The bridge would list its tools even with the server down."""
    reply = programs.ask([*BRIDGE, *target.arguments], [*_HANDSHAKE, _SEARCH], environment=environment)
    if "result" not in reply or reply["result"].get("isError"):
        said = reply.get("error", {}).get("message") or value_at(reply, ("result", "content", 0, "text"))
        raise Failure(
            f"`{' '.join(BRIDGE)}` could not search through {target.mcp_url}: {_CHECK_THE_SERVER}"
            + (f" An agent would be told: {said}" if isinstance(said, str) else "")
        )


def _is_from_an_earlier_release(client: Client, target: Target) -> bool:
    """Its first file has the server's HTTP address, and its second a rule or the earlier hook."""
    files = client.files(target)
    if json.dumps(target.mcp_url).encode() not in (read_if_there(Path(files[0].path)) or b""):
        return False
    second = read_if_there(Path((client.retired_rule or files[-1]).path)) or b""
    return RULE_MARKER.encode() in second or f"{EARLIER_HOOK} {target.flags}".encode() in second


def _check_earlier(remote: Remote, client: Client, target: Target) -> None:
    if client.name == "codex" and Path(CODEX_OVERRIDE).exists():
        raise Failure(
            f"Codex reads {CODEX_OVERRIDE} in place of AGENTS.md, whose rule brings the briefing: "
            f"run `{commands.connect(client, target)}`, which uses hooks."
        )
    # VS Code asked for the key itself.
    if client.name != "copilot":
        if not (key := os.environ.get(KEY_VARIABLE)):
            raise Failure(f"{KEY_VARIABLE} is not set, and {client.label} reads the key from it: export it.")
        remote = Remote(target.project, target.address, key, remote.as_json)
    if not client.retired_rule:
        programs.find(BRIDGE[0])
    remote.client.get(remote.place())
    try:
        mcp = Http(target.address, remote.client.api_key, root="/mcp")
        is_listed = "result" in mcp.call("POST", "", _LIST_TOOLS, query={"project": target.project}).data
    except Failure:
        is_listed = False
    if not is_listed:
        raise Failure(
            f"The REST API accepts the key, but {target.mcp_url} listed no tools: {_CHECK_THE_SERVER}"
        )
    client_trust.require_trust(client)
