"""Handles one event of an agent's run: asks the server, tells the agent, and saves the run's state."""

import contextlib
import os
import time
from collections.abc import Callable
from typing import Any

from memory.client import checkout
from memory.client.deadline import Deadline
from memory.client.destination import Destination
from memory.client.failures import ACCESS_IS_GONE, Failure, NotCarryover, Outage
from memory.client.hook.backlog import Backlog
from memory.client.hook.guards import Guards
from memory.client.hook.lessons import Lessons
from memory.client.hook.loaded import loaded_files, newly_loaded
from memory.client.hook.prompts import Prompts, latest_prompts
from memory.client.hook.state import DAY, LIFETIMES, CacheFile, drop_expired, locked
from memory.common import limits
from memory.common.briefing_parts import split
from memory.common.command_kinds import kind_of
from memory.common.shell import named_files
from memory.formats.clients.events import Event
from memory.formats.clients.hooks import HOOKS

# How long the hook waits for the server at the start of a run, and at later events.
START_SECONDS = 3
MID_RUN_SECONDS = 1
# How long tool calls go without a request after the first, second and later failures in a row.
PAUSE_SECONDS = (0, 5, 10)
_ID_CHARS = (limits.RUN_CHARS - 1) // 2
_IS_A_COPY = "[Carryover is unavailable. This is a saved copy of the briefing, {age} old.]\n\n"
_REPLACES_COPY = "[Carryover is back. This briefing replaces the saved copy.]\n\n"
UNAVAILABLE = "[Carryover is unavailable, so you may lack some of the team's rules. It will keep trying.]"
# Each part of a long briefing is labelled, since a client may reorder them or put other text between.
_CONTINUED = "[Carryover's briefing, continued]\n"
_CONTINUES = "\n[This briefing is continued in another message.]"
# A hook waits this much longer for another hook of its run, which has to start and to save its state.
_HANDOVER_SECONDS = 2


def ask(to: Destination, deadline: Deadline, method: str, route: str, body: Any = None) -> dict[str, Any]:
    """Calls one of the project's routes before the deadline, and checks that the reply has a `text`."""
    if_late = f"{to.base_url} did not answer within {deadline.seconds} s: check the server."
    with contextlib.suppress(KeyError, TypeError):
        reply = deadline.run(lambda: to.client.call(method, f"{to.place()}/{route}", body), if_late).data
        if isinstance(reply.get("text"), str):
            return reply
    raise NotCarryover(to.base_url)


def _age(seconds: float) -> str:
    for unit, length in (("day", DAY), ("hour", 3_600), ("minute", 60)):
        if (number := int(seconds // length)) > 0:
            return f"{number} {unit}{'s' if number > 1 else ''}"
    return "less than a minute"


class Delivery:
    """Handles one event. Between events, a cache file holds the run's `state`, with these keys:

    seen           what the agent has been given already, or None to let the server use its receipts
    touched        the latest files for which the run has had its recall
    kinds          the kinds of command for which the run has had its recall
    loaded         hashes and paths of the instruction files that the client has loaded, or must skip
    owed           the event at which a briefing became due, until the server has sent it
    copy           the saved briefing that was shown instead, during an outage
    lessons        when the agent was asked for a note, as `Lessons` describes
    warned         present once the agent knows of an outage, until the server answers again
    unsent         the waiting parts of a briefing too long for one hook, by number
    begun          whether the agent has the first part of that briefing
    served         the numbers of the extra start hooks that have run. Later events send any parts left.
    """

    def __init__(
        self,
        client: str,
        event: Event,
        to: Destination,
        tell: Callable[[str], None],
        guards: Guards,
        part: int = 1,
    ) -> None:
        self.client, self.event, self.to, self.tell = client, event, to, tell
        self.guards, self.part = guards, part
        self.hooks = HOOKS[client]
        self.room = self.hooks.room(event)
        self.is_start = event.kind in ("start", "resume", "compact")
        self.runs_start_hooks = self.is_start or event.kind == "subagent"
        self.is_mid_run = event.kind in ("prompt", "file")
        self.deadline = Deadline(START_SECONDS if self.runs_start_hooks else MID_RUN_SECONDS)
        self.session = event.session[:_ID_CHARS]
        self.run = f"{self.session}/{event.subagent[:_ID_CHARS]}" if event.subagent else self.session
        self.started_in = checkout.start_folder(self.hooks, event)
        self.folder = event.folder or self.started_in
        owner = (to.base_url, to.named_project, to.client.api_key)
        self.repository = checkout.repository_names(self.started_in)
        self.pause = CacheFile("pauses", *owner, self.run)
        self.backlog = Backlog(*self._run_key(self.run))
        self.copy = CacheFile("briefings", *owner, client, self.repository)
        self.state: dict[str, Any] = {}
        self.texts: list[str] = []

    def deliver(self) -> None:
        place = self._run_key(self.run)
        saved, lock = CacheFile("runs", *place), CacheFile("locks", *place)
        # With no cache folder to share, each start hook has to fetch the briefing for itself.
        if self.part > 1 and lock.can_be_written():
            self._deliver_later_part(saved, lock)
        else:
            self._deliver_event(saved, lock)

    def _deliver_later_part(self, saved: CacheFile, lock: CacheFile) -> None:
        """Waits until the first start hook has saved the briefing and reset `served`, then prints a part."""
        deadline = Deadline(self.deadline.seconds + _HANDOVER_SECONDS)
        while self.part in saved.load().get("served", [self.part]):
            if not deadline.left:
                return
            time.sleep(0.01)
        with locked(lock, deadline):
            self.state = saved.load()
            self.state.setdefault("served", []).append(self.part)
            self._take_part()
            self._finish(saved)

    def _deliver_event(self, saved: CacheFile, lock: CacheFile) -> None:
        drop_expired(*LIFETIMES if self.is_start else ["prompts"])
        prompts = latest_prompts(self.event, self.run, self.session)
        paths = self._paths()
        with locked(lock, Deadline(self.deadline.seconds + _HANDOVER_SECONDS)):
            self.state = self._starting_state(saved.load())
            self.guards.load()
            self.guards.note_event()
            self.backlog.load(self.event, prompts, paths, self.state.get("kinds", []), self.guards)
            lessons = Lessons(self.state.setdefault("lessons", {}))
            lessons.note_event(self.event)
            if self.runs_start_hooks:
                self.state["served"] = []
            try:
                if self.event.takes_text:
                    self._gather_texts(prompts, paths, lessons)
            except Failure:
                saved.save(self.state)
                self.backlog.save()
                raise
            finally:
                self.guards.save()
            self._finish(saved)
            self.backlog.save()

    def _gather_texts(self, prompts: Prompts, paths: list[str], lessons: Lessons) -> None:
        """Raises a failure only if a run starts with no briefing, since the person is then told why."""
        if self.event.kind == "file" and paths:
            loaded = [*self._loaded(), *newly_loaded(self.hooks, self.event, self.started_in)]
            self.state["loaded"] = list(dict.fromkeys(loaded))[: limits.LOADED_FILES]
        line = lessons.line if self.is_mid_run else ""
        self.room -= len(line) + 2 if line else 0
        # A hook that spent most of its time waiting for the lock says nothing about the server.
        had_time = self.deadline.left > self.deadline.seconds / 2
        try:
            if self._is_paused() or not self.deadline.left:
                self._continue_briefing()
            else:
                self._fetch(prompts, paths)
        except Failure as failure:
            self._handle_failure(failure, may_pause=had_time and not self.is_start)
            if self.event.kind == "start" and not self.texts:
                raise
        if line:
            self.texts.append(line)
            lessons.note_asked()

    def _is_paused(self) -> bool:
        """Prompts and guards are rare and matter most, so only the events after tool calls back off."""
        failures = self.pause.load().get("failures", 0) if self.event.kind == "file" else 0
        return bool(failures) and self.pause.age < PAUSE_SECONDS[min(failures, len(PAUSE_SECONDS)) - 1]

    def _finish(self, saved: CacheFile) -> None:
        if self.texts:
            self.tell("\n\n".join(self.texts))
        # Save after printing, so that text which could not be printed is sent again.
        saved.save(self.state)

    def _continue_briefing(self) -> None:
        """Splits the unsent text into parts that fit this event, and takes this hook's part."""
        if text := "".join(self.state.get("unsent", {}).values()):
            parts = split(text, self.room - len(_CONTINUED + _CONTINUES), self.hooks.size)
            self.state["unsent"] = {str(number): part for number, part in enumerate(parts, 1)}
            self._take_part()

    def _take_part(self) -> None:
        unsent = self.state.get("unsent", {})
        if text := unsent.pop(str(self.part), ""):
            opening = _CONTINUED if self.state.get("begun") or self.part > 1 else ""
            self.texts.append(opening + text + (_CONTINUES if str(self.part + 1) in unsent else ""))
            self.state["begun"] = True

    def _queue_briefing(self, text: str) -> None:
        self.state |= {"unsent": {"1": text}, "begun": False}

    def _run_key(self, run: str) -> tuple[str, ...]:
        """Identifies a run's cache files. The API key is left out, so that a run survives a new key."""
        return self.to.base_url, self.to.named_project, run

    def _paths(self) -> list[str]:
        files = [word for word in self.event.words if os.path.isfile(os.path.join(self.folder, word))]
        files += named_files(self.event.command, self.folder)
        paths = checkout.relative_paths([*self.event.paths, *files], self.folder, self.started_in)
        return paths[: limits.RECALL_PATHS]

    def _handle_failure(self, failure: Failure, may_pause: bool) -> None:
        if failure.status in ACCESS_IS_GONE:
            self.copy.drop()
        is_refused = failure.status in (400, 413)
        # A request that would fail again must not hold up those behind it.
        if self.is_mid_run and (failure.status == 500 or (is_refused and self.state.get("seen") is None)):
            del self.backlog.waiting[:1]
        if is_refused:
            # `seen` may be what the server refused. Stop sending it: the server then uses its receipts.
            self.state["seen"] = None
        elif may_pause:
            # A restarting server refuses at once. Trying it again costs nothing, so that does not count.
            is_quick = isinstance(failure, Outage) and failure.status != 429 and self.deadline.left > 0
            self.pause.save({"failures": self.pause.load().get("failures", 0) + (not is_quick)})
        has_room = self._tokens_left() * limits.BYTES_PER_TOKEN >= len(UNAVAILABLE)
        # A run's start and a saved copy have their own messages. A revoked key is named only at the start.
        if self.event.kind == "start" or "copy" in self.state or failure.status in ACCESS_IS_GONE:
            self.state["warned"] = True
        elif self.event.kind != "before_tool" and "warned" not in self.state and has_room:
            self.texts.append(UNAVAILABLE)
            self.state["warned"] = True

    def _starting_state(self, saved: dict[str, Any]) -> dict[str, Any]:
        kind = self.event.kind
        if kind in ("start", "compact"):
            saved = {"seen": [], "owed": kind, "lessons": {} if kind == "start" else saved.get("lessons", {})}
        elif not saved and self.event.is_fork:
            parent = CacheFile("runs", *self._run_key(self.session)).load()
            saved = {"seen": parent.get("seen", []), "unsent": parent.get("unsent", {}), "begun": True}
        elif not saved and (self.event.subagent or self.hooks.may_skip_start):
            saved = {"seen": [], "owed": "subagent" if self.event.subagent else "start"}
        # A resumed run may have no saved state. The server's receipts then say what it has seen.
        return saved or {"seen": None if kind == "resume" else []}

    def _fetch(self, prompts: Prompts, paths: list[str]) -> None:
        if self.is_start:
            self.state.pop("loaded", None)
        try:
            if self.state.get("owed"):
                self._brief()
        except Failure as failure:
            if failure.status in ACCESS_IS_GONE:
                self.state.pop("unsent", None)
            raise
        finally:
            self._continue_briefing()
        if self.is_mid_run:
            self._recall_backlog(prompts)

    def _brief(self) -> None:
        body = self._labels(self.state["owed"]) | {"budget": limits.HOOK_BUDGET, "grow": True, "recall": True}
        try:
            briefing = self._ask("briefing", body)
        except Outage:
            if self.is_start and "copy" not in self.state and (text := self.copy.load().get("text")):
                self._queue_briefing(_IS_A_COPY.format(age=_age(self.copy.age)) + text)
                self.state["copy"] = text
            raise
        text, shown_copy = briefing["text"], self.state.get("copy")
        if text != shown_copy:
            self._queue_briefing(_REPLACES_COPY + text if shown_copy else text)
        self.state["seen"] = briefing.get("seen", [])
        del self.state["owed"]
        self.state.pop("copy", None)
        if not self.event.subagent:
            self.copy.save({"text": text})

    def _recall_backlog(self, prompts: Prompts) -> None:
        """Each prompt and tool call has its own request, so a late recall is the same as a timely one."""
        least = limits.LEAST_BUDGET
        while self.backlog.waiting and self._tokens_left() >= least:
            request = dict(self.backlog.waiting[0])
            event, paths = request.pop("event"), request.get("paths", [])
            if event == "file":
                request["prompt"] = prompts.task if paths else ""
            budget = min(limits.FILE_BUDGET if paths else limits.RECALL_BUDGET, self._tokens_left())
            self._take_recall(self._ask_recall(event, {**request, "budget": budget}))
            del self.backlog.waiting[0]
            touched = [path for path in self.state.get("touched", []) if path not in paths]
            self.state["touched"] = [*touched, *paths][-limits.RECALL_PATHS :]
            kinds = map(kind_of, request.get("commands", []))
            self.state["kinds"] = sorted({*self.state.get("kinds", []), *kinds})
            # The rest can wait for the next event, rather than be cut short or run out of time.
            least = limits.RECALL_BUDGET
            if self.deadline.left < self.deadline.seconds / 5:
                return

    def _tokens_left(self) -> int:
        """This event's output may already hold a briefing, so a recall gets only the room beside it."""
        return (self.room - sum(self.hooks.size(text) + 2 for text in self.texts)) // limits.BYTES_PER_TOKEN

    def _ask_recall(self, event: str, asked: dict[str, Any]) -> dict[str, Any]:
        body = {**self._labels(event), **asked, "touched": self.state.get("touched", [])}
        if (seen := self.state.get("seen")) is not None:
            body["seen"] = seen
        if changed := self.guards.saved.get("changed"):
            body["changed"] = changed
        return self._ask("recall", body)

    def _ask(self, route: str, body: dict[str, Any]) -> dict[str, Any]:
        reply = ask(self.to, self.deadline, "POST", route, body)
        self.guards.take(reply)
        self.pause.drop()
        self.state.pop("warned", None)
        return reply

    def _take_recall(self, recall: dict[str, Any]) -> None:
        if recall["text"]:
            self.texts.append(recall["text"])
        if (seen := self.state.get("seen")) is not None:
            self.state["seen"] = [*seen, *recall.get("seen", [])][-limits.SEEN_ITEMS :]

    def _loaded(self) -> list[str]:
        if "loaded" not in self.state:
            self.state["loaded"] = loaded_files(self.hooks, self.event, self.started_in)
        return list(self.state["loaded"])

    def _labels(self, event: str) -> dict[str, Any]:
        return {
            "run": self.run,
            "parent": self.session if self.event.subagent else "",
            "client": self.client,
            "event": event,
            "loaded": self._loaded(),
            "repository": self.repository,
            "branch": checkout.branch_of(self.started_in),
        }


class GuardDelivery(Delivery):
    """Handles the event before a tool call. Any text that it gives the agent refuses the call."""

    def _fetch(self, prompts: Prompts, paths: list[str]) -> None:
        # If the first reply shows that the guards have changed, the call is matched against the new ones.
        for _ in range(2):
            if not (matched := self.guards.matching(paths)):
                return
            reply = self._ask_recall("command" if self.event.command else "file", {"matched": matched})
            if reply["text"]:
                self.guards.note_stop(list(matched), reply.get("receiptId"))
                # A stop that cannot be saved would be repeated for ever, so the call is let through.
                if self.guards.save():
                    self._take_recall(reply)
                return

    def _continue_briefing(self) -> None:
        """The rest of a long briefing waits for a later event, since it is no reason to stop a call."""
