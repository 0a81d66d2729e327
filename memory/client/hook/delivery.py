"""Handles one event of an agent's run: asks the server, prints the agent's text, and saves the state."""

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
from memory.client.hook.state import DAY, LIFETIMES, CacheFile, RunFiles, drop_expired, locked
from memory.common import limits
from memory.common.briefing_parts import split
from memory.common.command_kinds import kind_of
from memory.common.shell import named_files
from memory.formats.clients.events import Event
from memory.formats.clients.hooks import HOOKS

# How long the hook waits for the server at the start of a run, and at later events.
START_SECONDS = 3
MID_RUN_SECONDS = 1
# How long the hook sends no request at tool calls after 0, 1, 2, and 3 or more failed requests in a row.
_PAUSE_SECONDS = (0, 0, 5, 10)
# A hook waits this much longer for another hook of its run than for the server, because the other hook also
# needs time to start and to save its state.
_OTHER_HOOK_SECONDS = 2
# A subagent's run is labelled with two ids and a slash.
_ID_CHARS = (limits.RUN_CHARS - 1) // 2

_IS_A_COPY = "[Carryover is unavailable. This is a saved copy of the briefing, {age} old.]\n\n"
_REPLACES_COPY = "[Carryover is back. This briefing replaces the saved copy.]\n\n"
UNAVAILABLE = "[Carryover is unavailable, so you may lack some of the team's rules. It will keep trying.]"
# Each part of a long briefing is labelled, since a client may reorder the parts or put other text between.
_CONTINUED = "[Carryover's briefing, continued]\n"
_CONTINUES = "\n[This briefing is continued in another message.]"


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

    seen             what the agent has been sent. If it is None, the server uses its receipts instead
    touched          the latest files for which the run has had a recall
    command_kinds    the kinds of command, such as "test", for which the run has had a recall
    loaded           hashes and paths of the instruction files that the client has loaded, or must skip
    briefing_due     the event that called for a briefing. It is removed once the server has sent one
    shown_copy       the saved briefing that the agent was given instead, during an outage
    unsent           the parts of the briefing that the agent has yet to get, by number
    has_first_part   whether the agent has been given the briefing's first part
    finished_hooks   the numbers of the extra start hooks that have run since the first one did
    failures         how many requests in a row have failed
    paused_until     the time until which tool calls send no request
    knows_of_outage  whether the agent has been told that the server is unavailable
    guards, lessons  the state of `Guards` and of `Lessons`
    """

    def __init__(
        self,
        client: str,
        event: Event,
        to: Destination,
        files: RunFiles,
        tell: Callable[[str], None],
        part: int,
    ) -> None:
        """`tell` prints a text for the agent. `part` is this hook's number among the start hooks."""
        self.client, self.event, self.to = client, event, to
        self.files, self.tell, self.part = files, tell, part
        self.hooks = HOOKS[client]
        self.room = self.hooks.room(event)
        self.is_start = event.kind in ("start", "resume", "compact")
        self.runs_start_hooks = self.is_start or event.kind == "subagent"
        self.is_mid_run = event.kind in ("prompt", "file")
        self.deadline = Deadline(START_SECONDS if self.runs_start_hooks else MID_RUN_SECONDS)
        self.lock_deadline = Deadline(self.deadline.seconds + _OTHER_HOOK_SECONDS)
        self.started_in = checkout.start_folder(self.hooks, event)
        self.repository = checkout.repository_names(self.started_in)
        self.backlog = Backlog(files.backlog)
        self.last_briefing = CacheFile(
            "briefings", to.base_url, to.named_project, to.client.api_key, client, self.repository
        )
        self.texts: list[str] = []

    def deliver(self) -> None:
        # Without a cache folder to share, each start hook has to fetch the briefing for itself.
        if self.part > 1 and self.files.lock.can_be_written():
            self._deliver_later_part()
        else:
            self._deliver_event()

    def _deliver_event(self) -> None:
        drop_expired(*LIFETIMES if self.is_start else ["prompts"])
        prompts, paths = latest_prompts(self.event, self.files), self._paths()
        with locked(self.files.lock, self.lock_deadline):
            self.state = self._state_at_this_event()
            self.guards = Guards(self.event, self.state, self.files)
            self.guards.note_event()
            self.backlog.load(self.event, prompts, paths, self.state.get("command_kinds", []), self.guards)
            lessons = Lessons(self.state.setdefault("lessons", {}))
            lessons.note_event(self.event)
            failure = self._collect_texts(prompts, paths, lessons) if self.event.takes_text else None
            self._print_and_save()
            self.backlog.save()
        # If a run starts without a briefing, the caller tells the user why.
        if failure and self.event.kind == "start" and not self.texts:
            raise failure

    def _deliver_later_part(self) -> None:
        """Runs in the extra start hooks, which print the parts of the briefing that the first one fetched."""
        # The first hook empties `finished_hooks` when it saves the briefing.
        while self.part in self.files.state.load().get("finished_hooks", [self.part]):
            if not self.lock_deadline.left:
                return
            time.sleep(0.01)
        with locked(self.files.lock, self.lock_deadline):
            self.state = self.files.state.load()
            self.state.setdefault("finished_hooks", []).append(self.part)
            self._add_own_part()
            self._print_and_save()

    def _state_at_this_event(self) -> dict[str, Any]:
        event, state = self.event, self.files.state.load()
        if event.kind == "start":
            state = {"seen": [], "briefing_due": "start"}
        elif event.kind == "compact":
            # The agent has lost what it was sent, but it is not stopped or asked for a note all over again.
            kept = {name: value for name, value in state.items() if name in ("guards", "lessons")}
            state = kept | {"seen": [], "briefing_due": "compact"}
        elif not state and event.is_fork:
            parent = self.files.parent_state.load()
            state = {
                "seen": parent.get("seen", []),
                "unsent": parent.get("unsent", {}),
                "has_first_part": True,
            }
        elif not state and (event.subagent or self.hooks.may_skip_start):
            state = {"seen": [], "briefing_due": "subagent" if event.subagent else "start"}
        elif event.kind == "resume":
            # The run may come from another machine, and its instruction files may have changed.
            state.setdefault("seen", None)
            state.pop("loaded", None)
        state.setdefault("seen", [])
        if self.runs_start_hooks:
            state["finished_hooks"] = []
        return state

    def _paths(self) -> list[str]:
        """Returns the checkout's files that the tool call opens, edits or names in its command."""
        folder = self.event.folder or self.started_in
        files = [path for path in self.event.possible_paths if os.path.isfile(os.path.join(folder, path))]
        files += named_files(self.event.command, folder)
        paths = checkout.relative_paths([*self.event.paths, *files], folder, self.started_in)
        return paths[: limits.RECALL_PATHS]

    def _collect_texts(self, prompts: Prompts, paths: list[str], lessons: Lessons) -> Failure | None:
        """Fills `texts` with what the agent gets at this event. Returns the error if a request failed."""
        if self.event.kind == "file" and paths:
            loaded = [*self._loaded(), *newly_loaded(self.hooks, self.event, self.started_in)]
            self.state["loaded"] = list(dict.fromkeys(loaded))[: limits.LOADED_FILES]
        note_request = lessons.line if self.is_mid_run else ""
        self.room -= len(note_request) + 2 if note_request else 0
        # Prompts and guards are rare and matter most, so only the events after tool calls are paused.
        is_paused = self.event.kind == "file" and time.time() < self.state.get("paused_until", 0)
        # If the hook spent most of its time waiting for the lock, a timeout is not the server's fault.
        had_time = self.deadline.left > self.deadline.seconds / 2
        failure = None
        try:
            if is_paused or not self.deadline.left:
                self._continue_briefing()
            else:
                self._fetch(prompts, paths)
        except Failure as error:
            failure = error
            self._handle_failure(failure, may_pause=had_time and not self.is_start)
        if note_request:
            self.texts.append(note_request)
            lessons.note_asked()
        return failure

    def _print_and_save(self) -> None:
        if self.texts:
            self.tell("\n\n".join(self.texts))
        # Save after printing, so that text which could not be printed is sent again.
        self.files.state.save(self.state)

    def _fetch(self, prompts: Prompts, paths: list[str]) -> None:
        try:
            if "briefing_due" in self.state:
                self._fetch_briefing()
        finally:
            self._continue_briefing()
        if self.is_mid_run:
            self._recall_backlog(prompts)

    def _fetch_briefing(self) -> None:
        """Queues the server's briefing. During an outage it queues the last saved one, and raises."""
        options = {"budget": limits.HOOK_BUDGET, "grow": True, "recall": True}
        try:
            briefing = self._ask("briefing", self.state["briefing_due"], options)
        except Failure as failure:
            may_show_copy = isinstance(failure, Outage) and self.is_start and "shown_copy" not in self.state
            if may_show_copy and (text := self.last_briefing.load().get("text")):
                self._queue_briefing(_IS_A_COPY.format(age=_age(self.last_briefing.age)) + text)
                self.state["shown_copy"] = text
            if failure.status in ACCESS_IS_GONE:
                self.state.pop("unsent", None)
            raise
        text, shown_copy = briefing["text"], self.state.pop("shown_copy", None)
        if text != shown_copy:
            self._queue_briefing(_REPLACES_COPY + text if shown_copy else text)
        self.state["seen"] = briefing.get("seen", [])
        del self.state["briefing_due"]
        if not self.event.subagent:
            self.last_briefing.save({"text": text})

    def _queue_briefing(self, text: str) -> None:
        self.state |= {"unsent": {"1": text}, "has_first_part": False}

    def _continue_briefing(self) -> None:
        """Splits the unsent text into parts that fit this event, and adds this hook's part to `texts`."""
        if text := "".join(self.state.get("unsent", {}).values()):
            parts = split(text, self.room - len(_CONTINUED + _CONTINUES), self.hooks.size)
            self.state["unsent"] = {str(number): part for number, part in enumerate(parts, 1)}
            self._add_own_part()

    def _add_own_part(self) -> None:
        unsent = self.state.get("unsent", {})
        if text := unsent.pop(str(self.part), ""):
            opening = _CONTINUED if self.state.get("has_first_part") or self.part > 1 else ""
            self.texts.append(opening + text + (_CONTINUES if str(self.part + 1) in unsent else ""))
            self.state["has_first_part"] = True

    def _recall_backlog(self, prompts: Prompts) -> None:
        """Sends the waiting requests one by one, so that a late recall has the same text as a timely one."""
        least_tokens = limits.LEAST_BUDGET
        while self.backlog.waiting and self._tokens_left() >= least_tokens:
            request = dict(self.backlog.waiting[0])
            event, paths = request.pop("event"), request.get("paths", [])
            if event == "file":
                request["prompt"] = prompts.task if paths else ""
            budget = min(limits.FILE_BUDGET if paths else limits.RECALL_BUDGET, self._tokens_left())
            self._add_recall(self._ask_recall(event, {**request, "budget": budget}))
            del self.backlog.waiting[0]
            touched = [path for path in self.state.get("touched", []) if path not in paths]
            self.state["touched"] = [*touched, *paths][-limits.RECALL_PATHS :]
            kinds = map(kind_of, request.get("commands", []))
            self.state["command_kinds"] = sorted({*self.state.get("command_kinds", []), *kinds})
            # Further requests wait for the next event if they would be cut short, or run out of time.
            least_tokens = limits.RECALL_BUDGET
            if self.deadline.left < self.deadline.seconds / 5:
                return

    def _tokens_left(self) -> int:
        """Returns how many more tokens fit in this event's output, beside the texts that it has already."""
        return (self.room - sum(self.hooks.size(text) + 2 for text in self.texts)) // limits.BYTES_PER_TOKEN

    def _ask_recall(self, event: str, fields: dict[str, Any]) -> dict[str, Any]:
        fields = {**fields, "touched": self.state.get("touched", [])}
        if self.state["seen"] is not None:
            fields["seen"] = self.state["seen"]
        if changed := self.guards.saved.get("changed"):
            fields["changed"] = changed
        return self._ask("recall", event, fields)

    def _add_recall(self, recall: dict[str, Any]) -> None:
        if recall["text"]:
            self.texts.append(recall["text"])
        if self.state["seen"] is not None:
            self.state["seen"] = [*self.state["seen"], *recall.get("seen", [])][-limits.SEEN_ITEMS :]

    def _ask(self, route: str, event: str, fields: dict[str, Any]) -> dict[str, Any]:
        session, subagent = self.event.session[:_ID_CHARS], self.event.subagent[:_ID_CHARS]
        about_the_run = {
            "run": f"{session}/{subagent}" if subagent else session,
            "parent": session if subagent else "",
            "client": self.client,
            "event": event,
            "loaded": self._loaded(),
            "repository": self.repository,
            "branch": checkout.branch_of(self.started_in),
        }
        reply = ask(self.to, self.deadline, "POST", route, about_the_run | fields)
        self.guards.note_reply(reply)
        self.state |= {"failures": 0, "paused_until": 0, "knows_of_outage": False}
        return reply

    def _loaded(self) -> list[str]:
        if "loaded" not in self.state:
            self.state["loaded"] = loaded_files(self.hooks, self.event, self.started_in)
        return list(self.state["loaded"])

    def _handle_failure(self, failure: Failure, may_pause: bool) -> None:
        if failure.status in ACCESS_IS_GONE:
            self.last_briefing.drop()
        is_refused = failure.status in (400, 413)
        # Give up a request that would fail again, so that it does not hold up the later ones.
        if self.is_mid_run and (failure.status == 500 or (is_refused and self.state["seen"] is None)):
            del self.backlog.waiting[:1]
        if is_refused:
            # The server may have refused the `seen` list. Without that list, it uses its receipts.
            self.state["seen"] = None
        elif may_pause:
            # A restarting server fails at once, so trying it again costs nothing, and needs no longer pause.
            is_quick = isinstance(failure, Outage) and failure.status != 429 and self.deadline.left > 0
            failures = min(self.state.get("failures", 0) + (0 if is_quick else 1), len(_PAUSE_SECONDS) - 1)
            self.state |= {"failures": failures, "paused_until": time.time() + _PAUSE_SECONDS[failures]}
        has_room = self._tokens_left() * limits.BYTES_PER_TOKEN >= len(UNAVAILABLE)
        # A failed start and a saved copy have their own messages. A revoked key is named only at the start.
        if self.event.kind == "start" or "shown_copy" in self.state or failure.status in ACCESS_IS_GONE:
            self.state["knows_of_outage"] = True
        elif self.event.kind != "before_tool" and not self.state.get("knows_of_outage") and has_room:
            self.texts.append(UNAVAILABLE)
            self.state["knows_of_outage"] = True


class GuardDelivery(Delivery):
    """Handles the event before a tool call. If it gives the agent any text, the client refuses the call."""

    def _fetch(self, prompts: Prompts, paths: list[str]) -> None:
        # If the first reply shows that the guards have changed, the call is matched against the new ones.
        for _ in range(2):
            if not (matched := self.guards.matching(paths)):
                return
            reply = self._ask_recall("command" if self.event.command else "file", {"matched": matched})
            if reply["text"]:
                self.guards.note_stop(list(matched), reply.get("receiptId"))
                # If the stop cannot be saved, every retry would be stopped too, so the call is let through.
                if self.files.state.save(self.state):
                    self._add_recall(reply)
                return

    def _continue_briefing(self) -> None:
        """The rest of a long briefing waits for a later event, since it is no reason to stop a call."""
