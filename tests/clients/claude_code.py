"""Runs the real Claude Code, headless, against the mock model."""

import json
import socket
import subprocess

from tests.clients.model import Model


def run(folder, env, prompt, scripts, *arguments):
    """The text of each conversation's requests. The client gets `env`, which has a HOME, and nothing more."""
    assert [name for _, name in socket.if_nameindex()] == ["lo"], "Run this with `make test-clients`."
    settings = env["HOME"] / ".claude.json"
    if not settings.exists():
        settings.write_text(json.dumps({"projects": {str(folder): {"hasTrustDialogAccepted": True}}}))
    with Model(scripts) as model:
        own = {
            "ANTHROPIC_BASE_URL": model.url,
            "ANTHROPIC_API_KEY": "made-up-key",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "DISABLE_TELEMETRY": "1",
            "DISABLE_AUTOUPDATER": "1",
        }
        command = ["claude", "-p", *arguments]
        done = subprocess.run(
            command, cwd=folder, env=own | env, input=prompt, capture_output=True, text=True, timeout=120
        )
    assert done.returncode == 0, done.stdout + done.stderr
    return model.requests
