"""`connect --check`: would the agent get the briefing and the tools?"""

import os
from collections.abc import Sequence

from memory.client.commands.options import Remote
from memory.client.commands.terminal import say, show, warn
from memory.client.connect import edits as client_edits
from memory.client.connect import programs, trust
from memory.client.connect.target import KEY, has_saved_login, target_of
from memory.client.failures import Failure
from memory.client.hook.fetching import NO_BRIEFING
from memory.client.hook.main import CHECK_FLAG
from memory.formats.clients import commands
from memory.formats.clients.catalog import Client, Target
from memory.formats.clients.hooks import HOOKS, PROGRAM
from memory.formats.clients.parts import BRIDGE, KEY_VARIABLE, value_at

_SEARCH = {
    "jsonrpc": "2.0",
    "id": 2,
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
            _check_client(client, target)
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


def _check_client(client: Client, target: Target) -> None:
    edits = client_edits.set_up([client], target)
    update = f"run `{commands.connect(client, target)}`"
    for edit in edits:
        if KEY.search(edit.text):
            raise Failure(f"{edit.path} holds an API key: revoke it on the Keys page, and {update}.")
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
    trust.require_trust(client)
    trust.require_hooks(client, target)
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
