"""Queues a run's recall requests, so that none is lost to an outage or to a limit on the hook's output."""

from typing import Any

from memory.client.hook.guards import Guards, matching_guards
from memory.client.hook.prompts import Prompts, sends_prompts
from memory.client.hook.state import CacheFile
from memory.common.command_kinds import known_commands
from memory.common.shell import simple_commands
from memory.formats.clients.events import Event

_MOST_WAITING = 100
# After a tool call that names no file, this request is sent only to refresh the guards. It is never saved.
_NO_FILES = {"event": "file", "paths": []}


class Backlog:
    """`waiting` holds the requests, oldest first. Use it only while holding the run's lock."""

    def __init__(self, file: CacheFile) -> None:
        self._file = file
        self.waiting: list[dict[str, Any]] = []

    def load(
        self, event: Event, prompts: Prompts, paths: list[str], recalled_kinds: list[str], guards: Guards
    ) -> None:
        """Reads the saved requests and adds this event's. Each kind of command gets only one recall."""
        saved = [] if event.kind == "start" else self._file.load().get("waiting", [])
        waiting = [request for request in saved if sends_prompts() or not request.get("prompt")]
        if event.kind == "prompt":
            waiting.append({"event": "prompt", "prompt": prompts.latest, "paths": []})
        elif event.kind == "file":
            if paths or not waiting:
                waiting.append({"event": "file", "paths": paths})
            known = known_commands(simple_commands(event.command))
            names = [name for kind, name in known.items() if kind not in recalled_kinds]
            # The command ran although these guards match it. The server sends any rule that the agent lacks.
            passed = list(matching_guards(guards.saved["current"], event.command, ()))
            if names or passed:
                waiting.append({"event": "command", "commands": names, "passed": passed})
        # Drop repeated requests.
        self.waiting = [each for n, each in enumerate(waiting) if each not in waiting[:n]][-_MOST_WAITING:]

    def save(self) -> None:
        if waiting := [request for request in self.waiting if request != _NO_FILES]:
            self._file.save({"waiting": waiting})
        else:
            self._file.drop()
