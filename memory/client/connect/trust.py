"""A client's own settings that make it pass over a checkout's files in silence."""

import json
import os
import re
import tomllib
from pathlib import Path
from typing import Any

from memory.client.checkout import repository_of, root_of
from memory.client.connect import programs
from memory.client.disk import read_if_there
from memory.client.failures import Failure
from memory.formats.clients.catalog import Client, Target
from memory.formats.clients.hooks import HOOKS, PART_FLAG, PROGRAM, START_EVENTS
from memory.formats.clients.json_text import masked
from memory.formats.clients.parts import value_at


def require_trust(client: Client) -> None:
    is_trusted = {"codex": _codex_trusts, "gemini": _gemini_trusts}.get(client.name)
    if is_trusted and not is_trusted():
        raise Failure(f"This folder is not trusted, so its files are ignored. {client.next_step}")


def require_hooks(client: Client, target: Target) -> None:
    if client.name == "codex" and not _codex_approved(target):
        raise Failure(
            "The hooks are not approved, so they are skipped: start Codex here, and approve them in /hooks."
        )
    if client.name == "claude-code":
        files = (".claude/settings.local.json", ".claude/settings.json", "~/.claude/settings.json")
        _require_switch(files, ("disableAllHooks",), off=True)
    if client.name == "gemini":
        _require_switch(
            (".gemini/settings.json", "~/.gemini/settings.json"), ("hooksConfig", "enabled"), off=False
        )


def _require_switch(files: tuple[str, ...], place: tuple[str, ...], *, off: bool) -> None:
    """The first file that sets it decides."""
    for file in files:
        value = value_at(_read(Path(file).expanduser()), place)
        if value is off:
            raise Failure(
                f"{file} turns hooks off, so no briefing arrives: take {'.'.join(place)} out of it."
            )
        if isinstance(value, bool):
            return


def _read(path: Path) -> dict[str, Any]:
    content = read_if_there(path) or b""
    try:
        text = content.decode("utf-8-sig")
        return dict(tomllib.loads(text) if path.suffix == ".toml" else json.loads(masked(text) or "{}"))
    except (ValueError, TypeError, RecursionError):
        raise Failure(f"{path} does not parse: fix it and try again.") from None


def _codex_settings() -> dict[str, Any]:
    return _read(Path(os.environ.get("CODEX_HOME") or Path.home() / ".codex") / "config.toml")


def _codex_hooks() -> list[dict[str, Any]] | None:
    """From Codex, since an approval is for a hash that only it can work out. None if it cannot say."""
    messages = (
        {"id": 1, "method": "initialize", "params": {"clientInfo": programs.CLIENT_INFO}},
        {"method": "initialized"},
        {"id": 2, "method": "hooks/list", "params": {"cwds": [os.getcwd()]}},
    )
    try:
        hooks = value_at(programs.ask(["codex", "app-server"], messages), ("result", "data", 0, "hooks"))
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
    # Its editor extension leaves no program to ask, but the same settings.
    states = _codex_settings().get("hooks", {}).get("state", {})
    here = [state for key, state in states.items() if key.startswith(f"{Path.cwd() / '.codex/hooks.json'}:")]
    return sum("trusted_hash" in state and state.get("enabled", True) for state in here) >= needed


def _gemini_trusts() -> bool:
    home = Path(os.environ.get("GEMINI_CLI_HOME") or Path.home()) / ".gemini"
    is_asked = value_at(_read(home / "settings.json"), ("security", "folderTrust", "enabled")) is not False
    if not is_asked or os.environ.get("GEMINI_CLI_TRUST_WORKSPACE") == "true":
        return True
    rules = _read(Path(os.environ.get("GEMINI_CLI_TRUSTED_FOLDERS_PATH") or home / "trustedFolders.json"))
    # The longest path that covers this folder decides.
    for name in sorted(rules, key=len, reverse=True):
        folder = Path(name).parent if rules[name] == "TRUST_PARENT" else Path(name)
        if Path.cwd().is_relative_to(folder.resolve()):
            return bool(rules[name] != "DO_NOT_TRUST")
    return False
