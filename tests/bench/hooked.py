"""A checkout in which the real hook is run, as Claude Code runs it."""

import contextlib
import json
import os
import re
import subprocess
import sys
import uuid
from pathlib import Path
from unittest import mock

from memory.client.hook.main import respond
from memory.common.limits import BYTES_PER_TOKEN
from memory.formats.clients.hooks import HOOKS, PROGRAM

CLIENT = "claude-code"
HOOK = [str(Path(sys.executable).with_name(PROGRAM)), CLIENT]
ATTEMPTS = 3
PATIENT_SECONDS = 60


class Checkout:
    def __init__(self, folder, store, project="shop"):
        self.root, self.cache, self.project = folder / "checkout", folder / "cache", project
        self.root.mkdir(parents=True)
        self.env = store.installation.env | {
            "CARRYOVER_URL": store.server.url,
            "CARRYOVER_API_KEY": store.key,
            "CARRYOVER_PROJECT": project,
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

    def write(self, path, text):
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        (self.root / path).write_text(text, encoding="utf-8")

    @contextlib.contextmanager
    def in_this_process(self):
        """Lets a `Run` call the hook's code, which then waits for a busy server instead of falling silent."""
        patience = mock.patch("memory.client.deadline.Deadline.left", PATIENT_SECONDS)
        with mock.patch.dict(os.environ, self.env, clear=True), contextlib.chdir(self.root), patience:
            yield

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


class Run:
    """One run of an agent. It sends the events that Claude Code would, with no new process for each."""

    def __init__(self, checkout):
        self.checkout, self.session = checkout, str(uuid.uuid4())
        # Each thing that the agent did, with the text that the hook then gave it.
        self.steps = []
        self.paths = []
        for part in range(1, HOOKS[CLIENT].start_hooks + 1):
            if part == 1 or "continued in another message" in self.steps[-1][1]:
                self._send("start", "SessionStart", part, source="startup")

    @property
    def text(self):
        return "".join(text for _, text in self.steps)

    def transcript(self):
        return "".join(
            f">>> {step} [{len(text.encode()) // BYTES_PER_TOKEN} tokens]\n{text}\n"
            for step, text in self.steps
        )

    def prompt(self, prompt):
        self._send(f"prompt: {prompt}", "UserPromptSubmit", prompt=prompt)

    def read(self, path):
        self._use_file("Read", path)

    def edit(self, path):
        self._use_file("Edit", path)

    def command(self, command):
        """Returns all that the run had been given before the command ran."""
        return self._use("Bash", command, {"command": command})

    def _use_file(self, tool, path):
        self.paths.append(path)
        self._use(tool, path, {"file_path": str(self.checkout.root / path)})

    def _use(self, tool, subject, tool_input):
        """Calls a tool, and tries once more if the hook refuses."""
        step, call = f"{tool}: {subject}", {"tool_name": tool, "tool_input": tool_input}
        if self._is_hooked("PreToolUse", tool) and self._send(f"before {step}", "PreToolUse", **call):
            is_refused_again = self._send(f"again before {step}", "PreToolUse", **call)
            assert not is_refused_again, f"The hook refused twice: {step}"
        before = self.text
        if self._is_hooked("PostToolUse", tool):
            self._send(step, "PostToolUse", **call)
        return before

    def _is_hooked(self, event, tool):
        tools = HOOKS[CLIENT].events.get(event)
        return tools is not None and re.fullmatch(tools or ".*", tool)

    def _send(self, step, event, part=1, **fields):
        """Records what the hook says, and returns whether it refused the call."""
        sent = {
            "hook_event_name": event,
            "session_id": self.session,
            "cwd": str(self.checkout.root),
            **fields,
        }
        replies = []
        respond(CLIENT, [], json.dumps(sent).encode(), replies.append, part)
        assert not list(self.checkout.cache.glob("*/pauses/*")), f"The server failed at {step}"
        output = json.loads(replies[0])["hookSpecificOutput"] if replies else {}
        text = output.get("permissionDecisionReason") or output.get("additionalContext", "")
        if text or event != "PreToolUse":
            self.steps.append((step, text))
        return output.get("permissionDecision") == "deny"
