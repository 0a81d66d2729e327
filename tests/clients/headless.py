"""Runs each real client once, headless, against the mock model.

A client's function does what is left to the person (trusting the folder, approving hooks) in its HOME, and
returns its command and its variables.
"""

import json
import socket
import subprocess
from collections.abc import Callable
from typing import NamedTuple

from tests.clients.model import Model

KEY = "made-up-key"


class Client(NamedTuple):
    start: Callable
    # The call that opens a file, given its path.
    read: Callable
    remember: str
    resume: tuple


def run(client, folder, env, prompt, scripts, *arguments, subfolder="."):
    """The text of each conversation's requests. The client gets `env`, which has a HOME, and nothing more."""
    assert [name for _, name in socket.if_nameindex()] == ["lo"], "Run this with `make test-clients`."
    with Model(scripts) as model:
        command, own = CLIENTS[client].start(model.url, folder, env)
        done = subprocess.run(
            [*command, *arguments],
            cwd=folder / subfolder,
            env=own | env,
            input=prompt,
            capture_output=True,
            text=True,
            timeout=120,
        )
    assert done.returncode == 0, done.stdout + done.stderr
    # pytest shows this if the test fails.
    print(done.stdout, done.stderr)
    return model.requests


def shell_call(client, line):
    """The call that runs a shell line."""
    if client == "codex":
        return "exec_command", {"cmd": line}
    name = {"claude-code": "Bash", "gemini": "run_shell_command"}.get(client, "bash")
    return name, {"command": line, "description": "Run it"}


def _write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content if isinstance(content, str) else json.dumps(content))


def _claude_code(url, folder, env):
    if not (settings := env["HOME"] / ".claude.json").exists():
        _write(settings, {"projects": {str(folder): {"hasTrustDialogAccepted": True}}})
    return ["claude", "-p"], {
        "ANTHROPIC_BASE_URL": url,
        "ANTHROPIC_API_KEY": KEY,
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "DISABLE_TELEMETRY": "1",
        "DISABLE_AUTOUPDATER": "1",
    }


def _codex(url, folder, env):
    settings = f"""
        model_provider = "mock"
        model_providers.mock = {{ name = "mock", base_url = "{url}/v1", wire_api = "responses" }}
        check_for_update_on_startup = false
        analytics.enabled = false
        features = {{ plugins = false, apps = false, daemon_auto_start = false, daemon_updates = false }}
        projects."{folder}".trust_level = "trusted"
    """
    _write(path := env["HOME"] / ".codex/config.toml", settings)
    for hook in _codex_hooks(folder, env):
        settings += f'hooks.state."{hook["key"]}".trusted_hash = "{hook["currentHash"]}"\n'
    _write(path, settings)
    return ["codex", "exec", "--sandbox", "workspace-write"], {}


def _codex_hooks(folder, env):
    """What `/hooks` lists for approval."""
    messages = [
        {"id": 1, "method": "initialize", "params": {"clientInfo": {"name": "test", "version": "1"}}},
        {"method": "initialized"},
        {"id": 2, "method": "hooks/list", "params": {"cwds": [str(folder)]}},
    ]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(["codex", "app-server"], cwd=folder, env=env, text=True, **pipes) as server:
        print(*map(json.dumps, messages), sep="\n", file=server.stdin, flush=True)
        answer = next(message for message in map(json.loads, server.stdout) if message.get("id") == 2)
    return answer["result"]["data"][0]["hooks"]


def _gemini(url, folder, env):
    settings = {
        "security": {"auth": {"selectedType": "gemini-api-key"}},
        "privacy": {"usageStatisticsEnabled": False},
        "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
    }
    path = env["HOME"] / ".gemini/settings.json"
    _write(path, (json.loads(path.read_text()) if path.exists() else {}) | settings)
    _write(env["HOME"] / ".gemini/trustedFolders.json", {str(folder): "TRUST_FOLDER"})
    # Naming a model spares the request that picks one.
    return ["gemini", "--model", "gemini-2.5-pro"], {"GOOGLE_GEMINI_BASE_URL": url, "GEMINI_API_KEY": KEY}


def _opencode(url, folder, env):
    settings = {
        "share": "disabled",
        "model": "anthropic/claude-sonnet-4-5",
        "provider": {"anthropic": {"options": {"baseURL": f"{url}/v1", "apiKey": KEY}}},
    }
    _write(env["HOME"] / ".config/opencode/opencode.json", settings)
    off = ("AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD")
    own = {f"OPENCODE_DISABLE_{name}": "1" for name in off}
    # For a folder of plugins it tries to install a package from npm.
    return ["opencode", "run", "--title", "test"], {**own, "npm_config_offline": "true"}


def _copilot(url, folder, env):
    _write(env["HOME"] / ".copilot/config.json", {"trustedFolders": [str(folder)]})
    return ["copilot", "--allow-tool", "carryover"], {
        "COPILOT_OFFLINE": "true",
        "COPILOT_AUTO_UPDATE": "false",
        "COPILOT_PROVIDER_TYPE": "anthropic",
        "COPILOT_PROVIDER_BASE_URL": url,
        "COPILOT_PROVIDER_API_KEY": KEY,
        "COPILOT_MODEL": "claude-sonnet-4.5",
    }


# The arguments with which each client runs commands without asking.
ALLOW_COMMANDS = {
    "claude-code": ("--allowedTools", "Bash"),
    "codex": (),
    "gemini": ("--yolo",),
    "opencode": (),
    "copilot": ("--allow-all-tools",),
}

CLIENTS = {
    "claude-code": Client(
        _claude_code, lambda path: ("Read", {"file_path": path}), "mcp__carryover__remember", ("--continue",)
    ),
    "codex": Client(
        _codex,
        lambda path: ("exec_command", {"cmd": f"sed -n '1,80p' {path}"}),
        "mcp__carryover__remember",
        ("resume", "--last", "-"),
    ),
    "gemini": Client(
        _gemini,
        lambda path: ("read_file", {"file_path": path}),
        "mcp_carryover_remember",
        ("--resume", "latest"),
    ),
    "opencode": Client(
        _opencode, lambda path: ("read", {"filePath": path}), "carryover_remember", ("--continue",)
    ),
    "copilot": Client(_copilot, lambda path: ("view", {"path": path}), "carryover-remember", ("--continue",)),
}
