"""The clients, and the files that each needs. None holds the key: they name where the client finds it."""

import re
import shlex
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

from memory.formats.clients.files import ClientFile, JsonFile, RuleFile, Setting, TomlFile
from memory.formats.synced_block import CODEX_READ_BYTES

KEY_VARIABLE = "CARRYOVER_API_KEY"
SERVER = "carryover"
HOOK = "carryover briefing --hook"
RULE = (
    f"Before any other work, call the `get_briefing` tool of the `{SERVER}` MCP server and read the result."
)
_TARGET_FLAGS = re.compile(r" --(?:base-url|project)[ =][^\s;|&]+")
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
    runs_hook: bool = False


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


def _claude_code(target: Target) -> tuple[ClientFile, ClientFile]:
    def server(_: Any) -> Iterator[Setting]:
        return _server("mcpServers", KEY_VARIABLE, type="http", url=target.mcp_url)

    def hook(settings: Any) -> Iterator[Setting]:
        command = f"{HOOK} {target.flags}"
        groups = _objects(settings, "hooks", "SessionStart")
        for group_index, group in enumerate(groups):
            for index, entry in enumerate(_objects(group, "hooks")):
                launcher, found, rest = str(entry.get("command")).partition(HOOK)
                if found:
                    kept = launcher + command + _TARGET_FLAGS.sub("", rest)
                    yield ("hooks", "SessionStart", group_index, "hooks", index, "command"), kept
                    return
        # With no matcher it also runs after a resume, a clear and a compaction.
        yield ("hooks", "SessionStart", len(groups)), {"hooks": [{"type": "command", "command": command}]}

    return (
        JsonFile(".mcp.json", server, allows_comments=False),
        JsonFile(".claude/settings.json", hook, allows_comments=False),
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
            runs_hook=True,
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
