"""Keeps a run's guards, and matches tool calls against them on this machine.

This is all that runs before most commands, so it imports nothing slow and makes no request.
"""

import hashlib
import os
from collections.abc import Sequence
from typing import Any

from memory.client.hook.state import RunFiles
from memory.common.shell import matches, simple_commands
from memory.formats.clients.events import Event


def matching_guards(guards: Sequence[dict[str, Any]], command: str, edited: Sequence[str]) -> dict[str, int]:
    """Returns the id and version of each guard that matches the command, or one of the edited files."""
    commands = simple_commands(command) if guards else []
    found = [guard for guard in guards if any(matches(each, commands) for each in guard["commands"])]
    if edited:
        from memory.common.globs import covering

        found += [guard for guard in guards if any(covering(guard["paths"], path) for path in edited)]
    return {guard["id"]: guard["version"] for guard in found}


class Guards:
    """`saved` is part of the run's state, with these keys:

    current  the server's latest list of guards
    stopped  the ids of the guards that have stopped a call. Each does so only once in a run
    stops    the hash of each command that was stopped since the last prompt, by the id of the stop's receipt
    changed  whether the agent then ran a different command, by the same id. The next request reports this
    """

    def __init__(self, event: Event, state: dict[str, Any], files: RunFiles) -> None:
        if "guards" not in state:
            # A subagent uses its parent's list until the server has sent it its own.
            parent = files.parent_state.load() if event.subagent else {}
            state["guards"] = {"current": parent.get("guards", {}).get("current", [])}
        self.event, self.saved = event, state["guards"]

    def matching(self, paths: Sequence[str]) -> dict[str, int]:
        """Returns the id and version of each guard that would stop the event's command or edit."""
        if os.environ.get("CARRYOVER_GUARDS", "").lower() in ("0", "false", "no", "off"):
            return {}
        stopped = self.saved.get("stopped", [])
        guards = [guard for guard in self.saved["current"] if guard["id"] not in stopped]
        return matching_guards(guards, self.event.command, paths if self.event.edits else ())

    def note_reply(self, reply: dict[str, Any]) -> None:
        """Every reply has the current list of guards, and shows that the server has received `changed`."""
        self.saved |= {"current": reply.get("guards", []), "changed": {}}

    def note_stop(self, ids: Sequence[str], receipt: str | None) -> None:
        self.saved.setdefault("stopped", []).extend(ids)
        if receipt and self.event.command:
            self.saved.setdefault("stops", {})[receipt] = self._command_hash()

    def note_event(self) -> None:
        """Records what the agent did after a stop, which the run's timeline shows.

        A stopped command counts as changed once a different one has run. That is corrected if the agent runs
        the original command after all, before the next prompt.
        """
        if self.event.kind == "prompt":
            self.saved.pop("stops", None)
        elif self.event.kind == "file" and self.event.command:
            stops, ran = self.saved.get("stops", {}), self._command_hash()
            self.saved.setdefault("changed", {}).update({pk: stopped != ran for pk, stopped in stops.items()})
            self.saved["stops"] = {pk: stopped for pk, stopped in stops.items() if stopped != ran}

    def _command_hash(self) -> str:
        return hashlib.sha256(" ".join(self.event.command.split()).encode(errors="replace")).hexdigest()
