"""Sends the hook Claude Code's events, in this process."""

import json
import subprocess

from memory.client.hook.main import respond


def git(folder, *arguments):
    who = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
    subprocess.run(["git", *who, *arguments], cwd=folder, check=True, capture_output=True)


def commit(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    git(folder, "add", ".")
    git(folder, "commit", "--allow-empty", "-m", "Add")


class Session:
    """Each method returns what the agent is told."""

    def __init__(self, folder, url, name="session-1"):
        self.folder, self.name = folder, name
        self.flags = ["--base-url", url, "--project=shop"]

    def event(self, name, **more):
        return json.dumps({"hook_event_name": name, "session_id": self.name, "cwd": str(self.folder), **more})

    def send(self, name, part=1, **more):
        replies = []
        respond("claude-code", self.flags, self.event(name, **more).encode(), replies.append, part)
        if not replies:
            return ""
        [output] = [json.loads(reply)["hookSpecificOutput"] for reply in replies]
        assert output["hookEventName"] == name
        assert 0 < len(output["additionalContext"]) <= 10_000
        return output["additionalContext"]

    def start(self, source="startup"):
        return self.send("SessionStart", source=source)

    def prompt(self, text):
        return self.send("UserPromptSubmit", prompt=text)

    def open(self, path, **more):
        return self.send("PostToolUse", tool_name="Read", tool_input={"file_path": str(path)}, **more)
