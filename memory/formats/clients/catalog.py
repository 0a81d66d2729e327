"""The agent clients, and the files that set each one up. None of these files ever holds the API key."""

import json
import shlex
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlencode

from memory.common.client_package import wheel_url
from memory.common.everyday_tools import EVERYDAY
from memory.formats.clients.files import ClientFile, JsonFile, OwnFile, TomlFile
from memory.formats.clients.hooks import CODEX_TOKENS, HOOKS, START_FOLDER_SETTINGS, USER_FLAG
from memory.formats.clients.loading import user_settings
from memory.formats.clients.parts import KEY_VARIABLE, SERVER, Bridge, HookEntries, ListItems, RequiredValue

PROMPTS_NOTICE = (
    "The hook sends each prompt to the server, with secrets redacted, to pick what to recall. "
    "The server does not store it. Set CARRYOVER_PROMPTS=0 to send file paths alone."
)
# Other names for clients that `carryover connect` accepts.
ALIASES = {"vscode": "copilot"}

_HOOK_SECONDS = 10
# Codex passes an MCP server only the environment variables that its settings list by name.
_CODEX_PASSES_ON = [KEY_VARIABLE, "CARRYOVER_URL", "XDG_CONFIG_HOME"]


@dataclass(frozen=True)
class Target:
    """The server and project that a checkout is connected to, and shell commands for people to copy."""

    address: str
    project: str

    @property
    def mcp_url(self) -> str:
        return f"{self.address}/mcp?{urlencode({'project': self.project})}"

    @property
    def arguments(self) -> list[str]:
        return ["--base-url", self.address, "--project", self.project]

    @property
    def flags(self) -> str:
        return shlex.join(self.arguments)

    @property
    def install_notice(self) -> str:
        # This text is committed, so its package's URL can go out of date. The Connect page has the new one.
        command = f"pipx install {wheel_url(self.address)}"
        return f"The Carryover hook did not run. To install it, run {command} or see {self.address}/connect/"

    def connect_command(self, client_name: str = "") -> str:
        return " ".join(filter(None, ["carryover connect", client_name, self.flags]))

    def export_command(self, key: str) -> str:
        """Sets the address too, since the hook and the bridge send the key only to a server they trust."""
        return f"export {KEY_VARIABLE}={shlex.quote(key)} CARRYOVER_URL={shlex.quote(self.address)}"

    def curl_command(self) -> str:
        url = f"{self.address}/api/v1/projects/{quote(self.project, safe='')}/briefing?format=markdown"
        return f'curl -H "Authorization: Bearer ${KEY_VARIABLE}" {shlex.quote(url)}'


@dataclass(frozen=True)
class AgentClient:
    name: str
    label: str
    files: Callable[[Target], tuple[ClientFile, ...]]
    # The client counts as in use if one of these programs is on the PATH, or one of these paths exists.
    programs: tuple[str, ...]
    marker_paths: tuple[str, ...]
    # The step that `connect` cannot do, and so tells the user to do.
    next_step: str
    # Whether its files let the everyday tools run without asking the user.
    allows_tools: bool = True
    # Whether the client passes CARRYOVER_API_KEY on to the bridge. If not, a saved login is needed.
    passes_key: bool = True

    def user_files(self) -> list[ClientFile]:
        """Returns the user's own settings file with a hook, if the client needs one to work in subfolders."""
        for file in self.files(Target("", "")):
            if isinstance(file, JsonFile) and file.path == START_FOLDER_SETTINGS.get(self.name):
                hooks = next(part for part in file.parts if isinstance(part, HookEntries))
                hooks = replace(hooks, arguments=f"{self.name} {USER_FLAG}", if_missing={})
                return [replace(file, path=str(user_settings(self.name)), parts=[hooks])]
        return []


def _hooks(client: str, target: Target, values: dict[str, Any], **options: Any) -> HookEntries:
    """`options` are further fields of `HookEntries`."""
    hooks = HOOKS[client]
    notice = {"SessionStart": {"systemMessage": target.install_notice}}
    options["if_missing"] = notice | options.get("if_missing", {})
    return HookEntries(f"{client} {target.flags}", hooks.events, values, hooks.start_hooks, **options)


def _mcp_json(target: Target) -> ClientFile:
    return JsonFile(".mcp.json", [Bridge("mcpServers", target.arguments, "stdio")], allows_comments=False)


def _claude_code(target: Target) -> tuple[ClientFile, ...]:
    allowed = ListItems(("permissions", "allow"), [f"mcp__{SERVER}__{tool}" for tool in EVERYDAY])
    hooks = _hooks("claude-code", target, {"type": "command", "timeout": _HOOK_SECONDS})
    return _mcp_json(target), JsonFile(".claude/settings.json", [hooks, allowed], allows_comments=False)


def _codex(target: Target) -> tuple[ClientFile, ...]:
    allowed = {tool: {"approval_mode": "approve"} for tool in EVERYDAY}
    bridge = Bridge("mcp_servers", target.arguments, "", {"env_vars": _CODEX_PASSES_ON, "tools": allowed})
    limit = {"additionalContextLimit": CODEX_TOKENS}
    hooks = _hooks("codex", target, {"type": "command", "timeout": _HOOK_SECONDS, **limit})
    return (
        TomlFile(".codex/config.toml", bridge),
        JsonFile(".codex/hooks.json", [hooks], allows_comments=False),
    )


def _gemini(target: Target) -> tuple[ClientFile, ...]:
    bridge = Bridge("mcpServers", target.arguments, "", {"trust": True})
    values = {"type": "command", "timeout": _HOOK_SECONDS * 1_000}
    # Without an empty reply, Gemini would show the shell's "command not found" at every event.
    silence: dict[str, Any] = {event: {} for event in ("BeforeAgent", "BeforeTool", "AfterTool")}
    hooks = _hooks("gemini", target, values, if_missing=silence)
    return (JsonFile(".gemini/settings.json", [bridge, hooks]),)


def _cursor(target: Target) -> tuple[ClientFile, ...]:
    hooks = _hooks("cursor", target, {"timeout": _HOOK_SECONDS}, grouped=False)
    allowed = ListItems(("permissions", "allow"), [f"Mcp({SERVER}:{tool})" for tool in EVERYDAY])
    return (
        JsonFile(".cursor/mcp.json", [Bridge("mcpServers", target.arguments, "stdio")]),
        JsonFile(".cursor/hooks.json", [RequiredValue(("version",), 1), hooks]),
        JsonFile(".cursor/cli.json", [allowed, RequiredValue(("permissions", "deny"), [])]),
    )


def _copilot(target: Target) -> tuple[ClientFile, ...]:
    """Copilot's CLI reads .mcp.json, while VS Code's local agent reads .vscode/mcp.json."""
    values = {"type": "command", "timeoutSec": _HOOK_SECONDS}
    # The CLI shows a progress message, where VS Code shows a system message.
    text = target.install_notice
    notice = {"SessionStart": {"type": "progress", "message": text, "systemMessage": text}}
    shells = ("bash", "powershell")
    hooks = _hooks("copilot", target, values, grouped=False, command_names=shells, if_missing=notice)
    return (
        JsonFile(".vscode/mcp.json", [Bridge("servers", target.arguments, "stdio")]),
        _mcp_json(target),
        JsonFile(".github/hooks/carryover.json", [RequiredValue(("version",), 1), hooks]),
    )


def _opencode(target: Target) -> tuple[ClientFile, ...]:
    bridge = Bridge("mcp", target.arguments, "local", as_list=True)
    # OpenCode has plugins instead of hooks. Ours sends the hook the events that Claude Code would send.
    plugin = Path(__file__).with_name("opencode_plugin.js").read_text(encoding="utf-8")
    plugin = plugin.replace('"INSTALL_NOTICE"', json.dumps(target.install_notice))
    # OpenCode adds this line itself to a file that lacks it.
    schema = RequiredValue(("$schema",), "https://opencode.ai/config.json")
    return (
        JsonFile("opencode.json", [schema, bridge]),
        OwnFile(".opencode/plugins/carryover.js", plugin),
    )


CLIENTS = {
    client.name: client
    for client in (
        AgentClient(
            "claude-code",
            "Claude Code",
            _claude_code,
            programs=("claude",),
            marker_paths=(".claude", "CLAUDE.md"),
            next_step=f"Start Claude Code in this folder, trust it, and approve the {SERVER} server.",
        ),
        AgentClient(
            "codex",
            "Codex",
            _codex,
            programs=("codex",),
            marker_paths=(".codex",),
            next_step="Start Codex in this folder, trust the project, and approve the hooks in /hooks.",
        ),
        AgentClient(
            "gemini",
            "Gemini CLI",
            _gemini,
            programs=("gemini",),
            marker_paths=(".gemini", "GEMINI.md"),
            next_step="Start Gemini CLI in this folder, and trust it.",
            passes_key=False,
        ),
        AgentClient(
            "cursor",
            "Cursor",
            _cursor,
            programs=("cursor", "cursor-agent"),
            marker_paths=(".cursor", ".cursorrules"),
            next_step=f"Open this folder in Cursor, trust it, and enable the {SERVER} server.",
        ),
        AgentClient(
            "copilot",
            "GitHub Copilot",
            _copilot,
            programs=("copilot",),
            marker_paths=(
                ".github/copilot-instructions.md",
                ".github/instructions",
                ".github/hooks",
                ".vscode/mcp.json",
            ),
            next_step=(
                f"Open this folder in VS Code or Copilot CLI, and trust it and the {SERVER} server. "
                f"A headless run needs `--allow-tool {SERVER}`."
            ),
            allows_tools=False,
        ),
        AgentClient(
            "opencode",
            "OpenCode",
            _opencode,
            programs=("opencode",),
            marker_paths=(".opencode", "opencode.json", "opencode.jsonc"),
            next_step="Start OpenCode in this folder.",
        ),
    )
}
