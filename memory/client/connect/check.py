"""`carryover connect --check`: finds out whether an agent would get the briefing and the tools.

It compares the client's files with what `connect` would write, runs the hook and the bridge, and looks for
settings that make the client silently ignore this checkout.
"""

import contextlib
import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import tomllib
from collections.abc import Iterable, Mapping, Sequence
from itertools import product
from pathlib import Path
from typing import Any

from memory.client.checkout import repository_of, root_of
from memory.client.commands.options import Remote
from memory.client.commands.terminal import say, show, warn
from memory.client.connect import edits as client_edits
from memory.client.connect.target import KEY, target_of
from memory.client.deadline import Deadline
from memory.client.disk import read_if_there
from memory.client.failures import Failure
from memory.client.hook.main import CHECK_FLAG, NO_BRIEFING
from memory.client.saved_login import has_login
from memory.common.refusals import Invalid
from memory.formats.clients.catalog import AgentClient, Target
from memory.formats.clients.hooks import HOOKS, PART_FLAG, PROGRAM, START_EVENTS, USER_FLAG
from memory.formats.clients.json_text import masked
from memory.formats.clients.loading import user_settings
from memory.formats.clients.parts import BRIDGE, KEY_VARIABLE, value_at

_CLIENT_INFO = {"name": "carryover-check", "version": "1"}
_SEARCH = {
    "jsonrpc": "2.0",
    "id": 2,
    "method": "tools/call",
    "params": {"name": "search_memory", "arguments": {"query": "carryover", "limit": 1}},
}
_HELLO = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": _CLIENT_INFO}
_HANDSHAKE = (
    {"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": _HELLO},
    {"jsonrpc": "2.0", "method": "notifications/initialized"},
)
_WAIT_SECONDS = 30


def check(remote: Remote, clients: Sequence[AgentClient]) -> None:
    target = target_of(remote)
    failed = []
    for client in clients:
        try:
            _check_client(client, target)
        except (Failure, Invalid) as failure:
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


def missing_login(client: AgentClient, target: Target) -> str:
    """Returns advice if the agent client would find no key. A key given as --api-key never reaches it."""
    has_variable = os.environ.get(KEY_VARIABLE)
    if (has_variable and client.passes_key) or has_login(target.address):
        return ""
    cause = f"{client.label} hides {KEY_VARIABLE} from the bridge" if has_variable else "There is no login"
    return f"{cause}: run `carryover login {target.flags}`."


def _check_client(client: AgentClient, target: Target) -> None:
    edits = client_edits.set_up([client], target)
    update = f"run `{target.connect_command(client.name)}`"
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
    _run_hook(client, target.arguments, os.getcwd())
    if client.user_files() and not client_edits.lacks_user_hook(client):
        if any(edit.changes for edit in client_edits.for_subfolders([client])):
            command = f"{target.connect_command(client.name)} --subfolders"
            raise Failure(f"The hook in {user_settings(client.name)} is out of date: run `{command}`.")
        _run_hook(client, [USER_FLAG], os.path.abspath("any-subfolder"))
    _run_bridge(target, environment)
    _require_hooks(client, target)
    for file, edit in zip(client.files(target), edits, strict=True):
        if file.has_own_command(edit.text):
            warn([f"{file.path} starts Carryover through a command of its own, which was not run."])


def _run_hook(client: AgentClient, flags: Sequence[str], folder: str) -> None:
    hooks = HOOKS[client.name]
    start = next(iter(hooks.events))
    event = {"hook_event_name": start, "session_id": "check", "conversation_id": "check", "cwd": folder}
    # If an agent runs this check, the variable names the folder in which that agent started.
    environment = {name: value for name, value in os.environ.items() if name != hooks.folder_variable}
    reply = _ask_program([PROGRAM, client.name, *flags, CHECK_FLAG], [event], environment, ends_input=True)
    text = reply.get("additional_context") or value_at(reply, ("hookSpecificOutput", "additionalContext"))
    if not isinstance(text, str):
        raise Failure(
            f"`{PROGRAM}` gave no briefing: unset CARRYOVER_OFF if it is set, or upgrade Carryover."
        )
    if text.startswith(NO_BRIEFING):
        raise Failure(text)


def _run_bridge(target: Target, environment: dict[str, str]) -> None:
    """Tests the bridge with a search, since listing its tools would succeed even with the server down."""
    reply = _ask_program([*BRIDGE, *target.arguments], [*_HANDSHAKE, _SEARCH], environment)
    if "result" not in reply or reply["result"].get("isError"):
        said = reply.get("error", {}).get("message") or value_at(reply, ("result", "content", 0, "text"))
        raise Failure(
            f"`{' '.join(BRIDGE)}` could not search through {target.mcp_url}: "
            "check the server's log, and that any proxy in front of it passes /mcp on."
            + (f" An agent would be told: {said}" if isinstance(said, str) else "")
        )


def _require_hooks(client: AgentClient, target: Target) -> None:
    """Fails if the client's own settings make it skip this folder's hooks."""
    if (client.name == "codex" and not _codex_trusts()) or (client.name == "gemini" and not _gemini_trusts()):
        raise Failure(f"This folder is not trusted, so its files are ignored. {client.next_step}")
    own = str(user_settings(client.name))
    if client.name == "codex" and not _codex_approved(target):
        raise Failure(
            "The hooks are not approved, so they are skipped: start Codex here, and approve them in /hooks."
        )
    if client.name == "claude-code":
        files = (".claude/settings.local.json", ".claude/settings.json", own)
        _require_hooks_on(files, ("disableAllHooks",), off=True)
    if client.name == "gemini":
        _require_hooks_on((".gemini/settings.json", own), ("hooksConfig", "enabled"), off=False)


def _require_hooks_on(files: tuple[str, ...], setting: tuple[str, ...], *, off: bool) -> None:
    """Fails if the setting has the value `off`. The first of the files that has the setting decides."""
    for file in files:
        value = value_at(_read_settings(Path(file)), setting)
        if value is off:
            raise Failure(f"{file} turns hooks off, so no briefing arrives: remove its {'.'.join(setting)}.")
        if isinstance(value, bool):
            return


def _read_settings(path: Path) -> dict[str, Any]:
    content = read_if_there(path) or b""
    try:
        text = content.decode("utf-8-sig")
        return dict(tomllib.loads(text) if path.suffix == ".toml" else json.loads(masked(text) or "{}"))
    except (ValueError, TypeError, RecursionError):
        raise Failure(f"{path} does not parse: fix it and try again.") from None


def _codex_settings() -> dict[str, Any]:
    return _read_settings(Path(os.environ.get("CODEX_HOME") or Path.home() / ".codex") / "config.toml")


def _codex_hooks() -> list[dict[str, Any]] | None:
    """Asks Codex for its hooks, since only it knows whether one has changed since its approval."""
    messages = (
        {"id": 1, "method": "initialize", "params": {"clientInfo": _CLIENT_INFO}},
        {"method": "initialized"},
        {"id": 2, "method": "hooks/list", "params": {"cwds": [os.getcwd()]}},
    )
    try:
        hooks = value_at(_ask_program(["codex", "app-server"], messages), ("result", "data", 0, "hooks"))
    except Failure:
        return None
    return hooks if isinstance(hooks, list) else None


def _codex_trusts() -> bool:
    settings, here = _codex_settings(), Path.cwd()
    # A worktree is trusted with its main checkout, which holds the git folder.
    folders = (here, root := root_of(str(here)), os.path.dirname(repository_of(root) or ""))
    levels = (value_at(settings, ("projects", str(folder), "trust_level")) for folder in folders)
    return next((level for level in levels if isinstance(level, str)), "") == "trusted"


def _codex_approved(target: Target) -> bool:
    needed = len(HOOKS["codex"].events) + len(START_EVENTS) * (HOOKS["codex"].start_hooks - 1)
    if (hooks := _codex_hooks()) is not None:
        command = re.compile(rf"{PROGRAM} ({PART_FLAG} \d+ )?codex {re.escape(target.flags)}")
        ours = [hook for hook in hooks if command.search(str(hook.get("command")))]
        return (
            sum(bool(hook.get("enabled")) and hook.get("trustStatus") == "trusted" for hook in ours) >= needed
        )
    # Codex's editor extension installs no `codex` program, so read the approvals from its settings.
    states = _codex_settings().get("hooks", {}).get("state", {})
    here = [state for key, state in states.items() if key.startswith(f"{Path.cwd() / '.codex/hooks.json'}:")]
    return sum("trusted_hash" in state and state.get("enabled", True) for state in here) >= needed


def _gemini_trusts() -> bool:
    home = user_settings("gemini").parent
    is_asked = (
        value_at(_read_settings(home / "settings.json"), ("security", "folderTrust", "enabled")) is not False
    )
    if not is_asked or os.environ.get("GEMINI_CLI_TRUST_WORKSPACE") == "true":
        return True
    rules = _read_settings(
        Path(os.environ.get("GEMINI_CLI_TRUSTED_FOLDERS_PATH") or home / "trustedFolders.json")
    )
    # The longest path that covers this folder decides.
    for name in sorted(rules, key=len, reverse=True):
        folder = Path(name).parent if rules[name] == "TRUST_PARENT" else Path(name)
        if Path.cwd().is_relative_to(folder.resolve()):
            return bool(rules[name] != "DO_NOT_TRUST")
    return False


def _find_program(name: str) -> str:
    # Given a bare name, `which` would search the current folder on Windows. Given a full path, Python 3.11
    # adds no file extension, so each one is tried here.
    endings = os.environ.get("PATHEXT", ".EXE;.CMD").split(";") if sys.platform == "win32" else [""]
    for folder, ending in product(_safe_folders(), endings):
        if found := shutil.which(os.path.join(folder, name + ending)):
            return found
    raise Failure(f"`{name}` is not on the PATH, outside this checkout: add its folder to the PATH.")


def _ask_program(
    command: Sequence[str],
    messages: Sequence[Mapping[str, Any]],
    environment: Mapping[str, str] = os.environ,
    *,
    ends_input: bool = False,
) -> dict[str, Any]:
    """Sends lines of JSON to a program. Returns its reply to the last one, or {} if it sent none.

    The hook replies only once its input has ended, whereas Codex's input must stay open until it has replied.
    """
    name = command[0]
    with tempfile.TemporaryFile() as errors:
        try:
            process = subprocess.Popen(
                [_find_program(name), *command[1:]],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=errors,
                env={**environment, "PATH": os.pathsep.join(_safe_folders())},
            )
        except OSError as error:
            raise Failure(f"`{name}` does not start ({error.strerror}): install it again.") from None
        stdin, stdout = process.stdin, process.stdout
        assert stdin, "it is a pipe"
        assert stdout, "it is a pipe"
        try:
            # If the program has exited, Windows raises a plain OSError and not a BrokenPipeError.
            with contextlib.suppress(OSError):
                stdin.write("".join(f"{json.dumps(message)}\n" for message in messages).encode())
                stdin.close() if ends_input else stdin.flush()
            reply = Deadline(_WAIT_SECONDS).run(
                lambda: _reply(stdout, messages[-1].get("id")),
                f"`{name}` did not answer within {_WAIT_SECONDS} s: check the server.",
            )
        finally:
            with contextlib.suppress(OSError):
                stdin.close()
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(2)
            process.kill()
            process.wait()
        stdout.close()
        errors.seek(0)
        if not reply and (said := errors.read().decode(errors="replace").strip()):
            raise Failure(f"`{name}` stopped: {said.splitlines()[-1]}")
    return reply


def _reply(lines: Iterable[bytes], request_id: object) -> dict[str, Any]:
    for line in lines:
        with contextlib.suppress(ValueError):
            if isinstance(reply := json.loads(line), dict) and reply.get("id") == request_id:
                return reply
    return {}


def _safe_folders() -> list[str]:
    """Returns the PATH without folders in the checkout, so that a checkout cannot supply a program.

    The folder of the running installation is kept, even if it is in the checkout.
    """
    root = root_of(os.getcwd())
    own = {Path(sysconfig.get_path("scripts")).resolve(), Path(sys.argv[0]).parent}
    folders = [folder for folder in map(Path, os.get_exec_path()) if folder.is_absolute()]
    return [
        str(folder)
        for folder in folders
        if own & {folder, folder.resolve()} or not folder.resolve().is_relative_to(root)
    ]
