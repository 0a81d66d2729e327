"""Notices the moments at which an agent has learned something, and asks it to save a note.

The hook decides this on the user's machine, so it needs no server and sends nothing.
"""

import hashlib
import os
import re
from typing import Any

from memory.client.hook.corrections import teaches
from memory.client.hook.prompts import typed_text
from memory.common.command_kinds import known_commands
from memory.common.shell import simple_commands
from memory.formats.clients.events import Event

_MOST_REQUESTS = 2
_MOMENTS = {
    "correction": "The user may have corrected you or stated a preference.",
    "command": "A command that failed has worked in another form.",
    "review": "You have read review comments.",
}
_REQUEST = (
    "[Carryover: {} If there is a lesson for later work, save it with the `remember` tool as one general "
    "sentence, with `paths` or `commands` (the ones to stop) where they fit. If it contradicts a memory, "
    "call `flag_memory` on that one.]"
)
_READS_REVIEW = re.compile(
    r"(gh pr|glab mr) view\b.* (-c|--comments|--json[ =]\S*(comments|[rR]eviews)\S*)( |$)"
    r"|(gh|glab) api\b(?!.* (-[fF]|--(raw-)?field|--input|(-X|--method) ?(?!GET| )))"
    r".*(pulls|merge_requests)/\S+/(comments|reviews|notes|discussions)|gh api graphql\b.*reviewThreads"
)
# A failure of these programs says something about the files, not about how the team runs its tools.
_ROUTINE = re.compile(
    r"cd|ls|cat|head|tail|grep|rg|find|sed|echo|which|test|\[|diff|git|rm|mv|cp|mkdir|chmod"
)
# Options that only choose what to run or how much to print. Changing them is ordinary debugging.
_MINOR_OPTION = re.compile(r"-[kmqstvx]+|--?(run|grep|lf|tb|fix|check|verbose|quiet)(=.*)?")


class Lessons:
    """`saved` is part of the run's state, with these keys:

    asked   the moments at which the agent has been asked for a note
    due     the moment that the agent will be asked about, at the next event where the client accepts text
    failed  the result of `_purpose_and_form` for the last command that failed
    """

    def __init__(self, saved: dict[str, Any]) -> None:
        self.saved = saved

    def note_event(self, event: Event) -> None:
        asked, moment = self.saved.setdefault("asked", []), self._moment(event)
        # Only corrections are asked about twice, so that failing commands cannot use up both requests.
        if moment and len(asked) < _MOST_REQUESTS and (moment == "correction" or moment not in asked):
            self.saved.setdefault("due", moment)

    @property
    def line(self) -> str:
        """The request for a note that is due, or an empty string."""
        return _REQUEST.format(_MOMENTS[self.saved["due"]]) if "due" in self.saved else ""

    def note_asked(self) -> None:
        self.saved["asked"].append(self.saved.pop("due"))

    def _moment(self, event: Event) -> str:
        if event.kind == "prompt":
            # A subagent's prompt is written by another agent.
            return "correction" if not event.subagent and teaches(typed_text(event)) else ""
        if event.kind != "file":
            return ""
        if event.edits:
            # If the command works after an edit, the edit is the likelier cause.
            self.saved.pop("failed", None)
        commands = simple_commands(event.command)
        if not event.failed and any(_READS_REVIEW.match(" ".join(each.words)) for each in commands):
            return "review"
        return "command" if self._works_in_new_form(event) else ""

    def _works_in_new_form(self, event: Event) -> bool:
        purpose, form = _purpose_and_form(event.command)
        if purpose and event.failed:
            self.saved["failed"] = [purpose, form]
        # After a pipe or a `;`, the exit code is another command's.
        elif purpose == self.saved.get("failed", [None])[0] and not re.search(r"[|;]|--help", event.command):
            return bool(self.saved.pop("failed")[1] != form)
        return False


def _purpose_and_form(line: str) -> tuple[str, str]:
    """Returns hashes of a shell line's purpose, such as installing, and its form, such as `uv add --dev`."""
    commands = [each for each in simple_commands(line) if not _ROUTINE.fullmatch(each.words[0])]
    if not commands:
        return "", ""
    last = commands[-1]
    kind, name = next(iter(known_commands([last]).items()), ("", ""))
    subject = os.path.basename([last.words[0], *(word for word in last.words if word[:1] != "-")][-1])
    # Each linter or formatter has its own purpose. A command of no known kind is told by its last argument.
    purpose = name if kind == "format" else kind or subject
    options = [word for word in last.words if word[:1] == "-" and not _MINOR_OPTION.fullmatch(word)]
    # The first word as typed may be a variable or a wrapper, such as `sudo`.
    form = [[each.spellings[0].partition(" ")[0] for each in commands], last.folder, name, options]
    return _hash(purpose), _hash(form)


def _hash(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()
