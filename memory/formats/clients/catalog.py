"""The clients, and the files that each needs. None holds the key: they name where the client finds it."""

import re
import shlex
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

from memory.formats.clients.files import ClientFile, JsonFile, RuleFile, Setting, TomlFile
from memory.formats.clients.hooks import HOOKS, PROGRAM
from memory.formats.synced_block import CODEX_READ_BYTES

KEY_VARIABLE = "CARRYOVER_API_KEY"
SERVER = "carryover"
RULE = (
    f"Before any other work, call the `get_briefing` tool of the `{SERVER}` MCP server and read the result."
)
# The hook's command, or the one that it replaces, up to any shell operator that a person put after it.
_HOOK_COMMAND = re.compile(
    rf"(?:{PROGRAM} [\w-]+|carryover briefing --hook)(?:[ \t]++(?!\d?[<>])[^\s;|&<>]++)*+"
)
PROMPTS_NOTICE = (
    "The hook sends each prompt to the server, with secrets redacted, to pick what to recall. "
    "The server does not store it. Set CARRYOVER_PROMPTS=0 to send file paths alone."
)
_KEY_INPUT = "carryover-api-key"


@dataclass(frozen=True)
class Target:
    address: str
    project: str

    @property
    def mcp_url(self) -> str:
        return f"{self.address}/mcp?{urlencode({'project': self.project})}"

    @property
    def flags(self) -> str:
        return f"--base-url {shlex.quote(self.address)} --project {shlex.quote(self.project)}"


@dataclass(frozen=True)
class Client:
    name: str
    label: str
    # The file that names the server, then the one that makes the briefing arrive.
    files: Callable[[Target], tuple[ClientFile, ClientFile]]
    next_step: str
    asks_for_key: bool = False

    @property
    def runs_hook(self) -> bool:
        return self.name == "claude-code"


def _server(section: str, key: str, **values: str) -> Iterator[Setting]:
    """Value by value, so that whatever else the entry holds stays."""
    for name, value in values.items():
        yield (section, SERVER, name), value
    yield (section, SERVER, "headers", "Authorization"), f"Bearer ${{{key}}}"


def _objects(parent: Any, *names: str) -> list[dict[str, Any]]:
    """The list under these names. A wrong shape reads as empty here, and is refused on writing."""
    for name in names:
        parent = parent.get(name) if isinstance(parent, dict) else None
    return [item if isinstance(item, dict) else {} for item in parent] if isinstance(parent, list) else []


def _hooks(client: str, target: Target, settings: Any) -> Iterator[Setting]:
    """One entry for each event. What launches one that is there, such as `uv run`, launches them all."""
    command, launcher = f"{PROGRAM} {client} {target.flags}", ""
    for event, tools in HOOKS[client].events.items():
        groups, is_there = _objects(settings, "hooks", event), False
        for group_index, group in enumerate(groups):
            for index, entry in enumerate(_objects(group, "hooks")):
                if found := _HOOK_COMMAND.search(str(entry.get("command"))):
                    before, after = found.string[: found.start()], found.string[found.end() :]
                    launcher, is_there = re.split(r"[;|&\n]", before)[-1].lstrip(), True
                    yield ("hooks", event, group_index, "hooks", index, "command"), before + command + after
        if not is_there:
            group = {"hooks": [{"type": "command", "command": launcher + command}]}
            yield ("hooks", event, len(groups)), {"matcher": tools, **group} if tools else group


def _claude_code(target: Target) -> tuple[ClientFile, ClientFile]:
    def server(_: Any) -> Iterator[Setting]:
        return _server("mcpServers", KEY_VARIABLE, type="http", url=target.mcp_url)

    def hooks(settings: Any) -> Iterator[Setting]:
        return _hooks("claude-code", target, settings)

    return (
        JsonFile(".mcp.json", server, allows_comments=False),
        JsonFile(".claude/settings.json", hooks, allows_comments=False),
    )


def _cursor(target: Target) -> tuple[ClientFile, ClientFile]:
    def server(_: Any) -> Iterator[Setting]:
        return _server("mcpServers", f"env:{KEY_VARIABLE}", url=target.mcp_url)

    always = "---\nalwaysApply: true\n---\n\n"
    return JsonFile(".cursor/mcp.json", server), RuleFile(".cursor/rules/carryover.mdc", RULE, always)


def _vscode(target: Target) -> tuple[ClientFile, ClientFile]:
    def server(config: Any) -> Iterator[Setting]:
        yield from _server("servers", f"input:{_KEY_INPUT}", type="http", url=target.mcp_url)
        inputs = _objects(config, "inputs")
        if not any(entry.get("id") == _KEY_INPUT for entry in inputs):
            prompt = {"id": _KEY_INPUT, "type": "promptString", "description": "Carryover API key"}
            yield ("inputs", len(inputs)), {**prompt, "password": True}

    return JsonFile(".vscode/mcp.json", server), RuleFile(".github/copilot-instructions.md", RULE)


def _codex(target: Target) -> tuple[ClientFile, ClientFile]:
    values = {"url": target.mcp_url, "bearer_token_env_var": KEY_VARIABLE}
    return (
        TomlFile(".codex/config.toml", "mcp_servers", SERVER, values),
        RuleFile("AGENTS.md", RULE, read_bytes=CODEX_READ_BYTES),
    )


def _gemini(target: Target) -> tuple[ClientFile, ClientFile]:
    def server(_: Any) -> Iterator[Setting]:
        return _server("mcpServers", KEY_VARIABLE, httpUrl=target.mcp_url)

    return JsonFile(".gemini/settings.json", server), RuleFile("GEMINI.md", RULE)


def _start(program: str, then: str) -> str:
    return f"Start {program} in this folder, from a shell in which {KEY_VARIABLE} is set, and {then}."


CLIENTS = {
    client.name: client
    for client in (
        Client(
            "claude-code",
            "Claude Code",
            _claude_code,
            _start("Claude Code", f"approve the {SERVER} server"),
        ),
        Client("cursor", "Cursor", _cursor, _start("Cursor", f"enable the {SERVER} server")),
        Client(
            "vscode",
            "VS Code",
            _vscode,
            f"Open this folder in VS Code, start the {SERVER} server, and paste the key when it asks.",
            asks_for_key=True,
        ),
        Client("codex", "Codex", _codex, _start("Codex", "trust the project")),
        Client("gemini", "Gemini CLI", _gemini, _start("Gemini CLI", "trust the folder")),
    )
}
