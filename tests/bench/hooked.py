"""A checkout in which the real hook is run, as Claude Code runs it."""

import json
import subprocess
import sys
import uuid
from pathlib import Path

from memory.formats.clients.hooks import PROGRAM

CLIENT = "claude-code"
HOOK = [str(Path(sys.executable).with_name(PROGRAM)), CLIENT]
ATTEMPTS = 3


class Checkout:
    def __init__(self, folder, store):
        self.root, self.cache = folder / "checkout", folder / "cache"
        self.root.mkdir()
        self.env = store.installation.env | {
            "CARRYOVER_URL": store.server.url,
            "CARRYOVER_API_KEY": store.key,
            "CARRYOVER_PROJECT": "shop",
            "CLAUDE_PROJECT_DIR": str(self.root),
            "XDG_CACHE_HOME": str(self.cache),
        }
        self.git("init")

    def git(self, *arguments):
        return self.run(["git", *arguments])

    def run(self, command, stdin=""):
        done = subprocess.run(
            command, input=stdin, capture_output=True, text=True, env=self.env, cwd=self.root
        )
        assert done.returncode == 0, (command, done.stderr)
        return done.stdout

    def send(self, session, event, **fields):
        """The text that the hook gives the agent."""
        sent = {"hook_event_name": event, "session_id": session, "cwd": str(self.root), **fields}
        reply = self.run(HOOK, json.dumps(sent))
        return json.loads(reply)["hookSpecificOutput"]["additionalContext"] if reply.strip() else ""

    def start(self):
        """A new session's id, and its briefing."""
        session = str(uuid.uuid4())
        return session, self.send(session, "SessionStart", source="startup")

    def prompt(self, session, prompt):
        return self.send(session, "UserPromptSubmit", prompt=prompt)

    def open(self, session, path):
        return self.send(
            session, "PostToolUse", tool_name="Read", tool_input={"file_path": str(self.root / path)}
        )

    def undisturbed(self, work, *arguments):
        """A hook that gave up on a busy machine falls silent, which must not pass for a result."""
        for _ in range(ATTEMPTS):
            result = work(*arguments)
            if not (pauses := list(self.cache.glob("*/pauses/*"))):
                return result
            for pause in pauses:
                pause.unlink()
        raise RuntimeError(f"The hook gave up on the server {ATTEMPTS} times running.")
