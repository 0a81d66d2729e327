"""Plays a short run of an agent, making the same requests as the hook, in the same order.

The requests are made as the person who is looking, so they leave no receipt and are not counted.
"""

from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from accounts.actor import Actor
from memory.client.hook.guards import matching_guards
from memory.client.hook.lessons import Lessons
from memory.common import limits
from memory.common.command_kinds import known_commands
from memory.common.globs import covering
from memory.common.secrets import redact
from memory.common.shell import simple_commands
from memory.common.text import byte_size, tokens
from memory.core.access import with_inherited
from memory.core.briefing.checkouts import recognize
from memory.core.recall.plan import Sent
from memory.core.recall.serving import serve_recall
from memory.core.runs.receipts import serve_briefing
from memory.core.snapshot.current import current_snapshot
from memory.formats.clients.events import Event
from memory.models import Scope

_NAME = "preview"
# The instruction files that Claude Code reads by itself, besides those in its folder of rules.
_CLIENT_FILES = ("AGENTS.md", "CLAUDE.md")
_CLIENT_FOLDER = ".claude/rules/"


class Step(NamedTuple):
    """One event of the run, and the text that the hook gives the agent at it."""

    # One of: start, prompt, open, before_edit, after_edit, before_command, after_command.
    kind: str
    # The file or the command.
    subject: str
    text: str
    sent: Sequence[Sent] = ()

    @property
    def tokens(self) -> int:
        return tokens(byte_size(self.text))


class PreviewRun:
    """Starts with the briefing. Each method then adds the steps for one thing that the agent does."""

    def __init__(self, actor: Actor, scope: Scope, *, repository: str, client_reads_files: bool) -> None:
        self.actor, self.scope, self.repository = actor, scope, repository
        self.client_reads_files = client_reads_files
        self.snapshot = current_snapshot(with_inherited(actor, scope))
        self.task = ""
        self.files: list[str] = []
        # The instruction files that the client has read by itself: each one's hash, by its path.
        self.loaded: dict[str, str] = {}
        self.stopped: set[str] = set()
        self.lessons = Lessons({})
        self._load_instruction_files("")
        self.briefing = serve_briefing(
            actor, scope, budget=limits.HOOK_BUDGET, grow=True, recall=True, **self._labels()
        )
        self.seen, self.guards = list(self.briefing.seen), self.briefing.guards
        self.steps = [Step("start", "", self.briefing.text)]

    def prompt(self, text: str) -> None:
        self.task = redact(text)[0]
        self._recall("prompt", "", prompt=self.task)
        self._ask_for_note(Event("prompt", _NAME, prompt=text))

    def open_and_edit(self, path: str) -> None:
        asked = {"prompt": self.task, "paths": [path], "budget": limits.FILE_BUDGET}
        self._load_instruction_files(path)
        self._recall("open", path, **asked)
        self.files.append(path)
        self._guard("before_edit", path, edited=[path])
        self._recall("after_edit", path, **asked)

    def command(self, line: str) -> None:
        self._guard("before_command", line, command=line)
        if names := list(known_commands(simple_commands(line)).values()):
            self._recall("after_command", line, commands=names)
        else:
            self.steps.append(Step("after_command", line, ""))
        self._ask_for_note(Event("file", _NAME, command=line))

    def _guard(self, kind: str, subject: str, command: str = "", edited: Sequence[str] = ()) -> None:
        guards = [guard._asdict() for guard in self.guards if guard.id not in self.stopped]
        if matched := matching_guards(guards, command, edited):
            self._recall(kind, subject, matched=matched)
            self.stopped.update(matched)

    def _recall(self, kind: str, subject: str, **asked: Any) -> None:
        # There is no receipt to show that this run was briefed. Naming a parent says that it was.
        recall = serve_recall(
            self.actor, self.scope, parent=_NAME, seen=self.seen, touched=self.files, **asked | self._labels()
        )
        self.seen, self.guards = [*self.seen, *recall.seen][-limits.SEEN_ITEMS :], recall.guards
        if recall.text or kind != "after_edit":
            self.steps.append(Step(kind, subject, recall.text, recall.plan.sent))

    def _ask_for_note(self, event: Event) -> None:
        """Adds the hook's request for a note to the latest step, if the event calls for one."""
        self.lessons.note_event(event)
        if line := self.lessons.line:
            self.lessons.note_asked()
            step = self.steps.pop()
            self.steps.append(step._replace(text=f"{step.text}\n\n{line}" if step.text else line))

    def _load_instruction_files(self, opened: str) -> None:
        """The server cannot see the checkout, so it goes by the files that were imported from it."""
        checkout = recognize(self.snapshot, self.repository, ())
        for entry in self.snapshot.memories if self.client_reads_files else ():
            origin = entry.origin
            is_read = PurePosixPath(origin.file).name in _CLIENT_FILES or _CLIENT_FOLDER in origin.file
            is_in_checkout = origin.is_tracked and origin.file_hash and not checkout.is_foreign(entry)
            if is_read and is_in_checkout and (covering(entry.paths, opened) if opened else not entry.paths):
                self.loaded[origin.file] = origin.file_hash

    def _labels(self) -> dict[str, Any]:
        loaded = list(self.loaded.values())
        return {"run": _NAME, "client": _NAME, "repository": self.repository, "loaded": loaded}
