"""Keeps the recalls that a run has yet to get, because the server was away or an event had no room."""

from typing import Any

from memory.client.hook.guards import Guards, matching_guards
from memory.client.hook.prompts import Prompts, sends_prompts
from memory.client.hook.state import CacheFile
from memory.common.command_kinds import known_commands
from memory.common.shell import simple_commands
from memory.formats.clients.events import Event

_MOST_WAITING = 100
# A tool call that names no file is still reported, to keep the guards current, but it is not worth keeping.
_NO_FILES = {"event": "file", "paths": []}


class Backlog:
    """`waiting` has each request's own fields, oldest first. Use it only while holding the run's lock."""

    def __init__(self, *run_key: str) -> None:
        # It may hold prompts, so it expires with them.
        self._file = CacheFile("prompts", "backlog", *run_key)
        self.waiting: list[dict[str, Any]] = []

    def load(
        self, event: Event, prompts: Prompts, paths: list[str], kinds: list[str], guards: Guards
    ) -> None:
        """Adds the event's recalls to the saved ones. `kinds` of command have had their recall already."""
        saved = [] if event.kind == "start" else self._file.load().get("waiting", [])
        waiting = [request for request in saved if sends_prompts() or not request.get("prompt")]
        if event.kind == "prompt":
            waiting.append({"event": "prompt", "prompt": prompts.latest, "paths": []})
        elif event.kind == "file":
            if paths or not waiting:
                waiting.append({"event": "file", "paths": paths})
            known = known_commands(simple_commands(event.command))
            names = [name for kind, name in known.items() if kind not in kinds]
            passed = list(matching_guards(guards.saved["guards"], event.command, ()))
            if names or passed:
                waiting.append({"event": "command", "commands": names, "passed": passed})
        self.waiting = [each for n, each in enumerate(waiting) if each not in waiting[:n]][-_MOST_WAITING:]

    def save(self) -> None:
        if waiting := [request for request in self.waiting if request != _NO_FILES]:
            self._file.save({"waiting": waiting})
        else:
            self._file.drop()
