"""Keeps a run's guards, and matches tool calls against them on this machine.

This is all that runs before most commands, so it imports nothing slow and makes no request.
"""

import hashlib
import os
from collections.abc import Sequence
from typing import Any

from memory.client.hook.state import CacheFile
from memory.common.shell import matches, simple_commands
from memory.formats.clients.events import Event


def matching_guards(guards: Sequence[dict[str, Any]], command: str, edited: Sequence[str]) -> dict[str, int]:
    """The id and version of each guard that matches the command, or one of the edited files."""
    commands = simple_commands(command) if guards else []
    found = [guard for guard in guards if any(matches(each, commands) for each in guard["commands"])]
    if edited:
        from memory.common.globs import covering

        found += [guard for guard in guards if any(covering(guard["paths"], path) for path in edited)]
    return {guard["id"]: guard["version"] for guard in found}


class Guards:
    """Change them only while holding the run's lock. `saved` is their cache file, with these keys:

    guards   the server's latest list
    stopped  the ids of the guards that have stopped a call
    stops    by receipt, the hash of each command that has been stopped since the last prompt
    changed  by receipt, whether the agent then ran another command instead, until the server knows
    """

    def __init__(self, event: Event, project: str, server: str) -> None:
        self.event = event
        self._file = CacheFile("guards", project, server, event.session, event.subagent)
        self._parent = CacheFile("guards", project, server, event.session, "")
        self.load()

    def load(self) -> None:
        """A subagent uses its parent's list until it has its own, and is stopped separately."""
        self.saved = self._file.load() or {"guards": self._parent.load().get("guards", [])}

    def save(self) -> bool:
        self._file.save(self.saved)
        return self._file.load() == self.saved

    def matching(self, paths: Sequence[str]) -> dict[str, int]:
        """The id and version of each guard that would stop the event's command, or an edit of `paths`."""
        if os.environ.get("CARRYOVER_GUARDS", "").lower() in ("0", "false", "no", "off"):
            return {}
        stopped = self.saved.get("stopped", [])
        guards = [guard for guard in self.saved["guards"] if guard["id"] not in stopped]
        return matching_guards(guards, self.event.command, paths if self.event.edits else ())

    def take(self, reply: dict[str, Any]) -> None:
        """Each reply has the current list, and shows that the server has been told what `changed`."""
        self.saved |= {"guards": reply.get("guards", []), "changed": {}}

    def note_stop(self, ids: Sequence[str], receipt: str | None) -> None:
        self.saved.setdefault("stopped", []).extend(ids)
        if receipt and self.event.command:
            self.saved.setdefault("stops", {})[receipt] = self._command_hash()

    def note_event(self) -> None:
        """A stopped command counts as changed once another has run, unless it is run as it was after all."""
        if self.event.kind == "start":
            self.saved = {"guards": []}
        elif self.event.kind == "prompt":
            self.saved.pop("stops", None)
        elif self.event.kind == "file" and self.event.command:
            stops, ran = self.saved.get("stops", {}), self._command_hash()
            self.saved.setdefault("changed", {}).update({pk: stopped != ran for pk, stopped in stops.items()})
            self.saved["stops"] = {pk: stopped for pk, stopped in stops.items() if stopped != ran}

    def _command_hash(self) -> str:
        return hashlib.sha256(" ".join(self.event.command.split()).encode(errors="replace")).hexdigest()
