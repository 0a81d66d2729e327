"""Each client's hooks: the events that it sends, the reply that it takes, and the files that it loads.

The hook reads this table at every prompt, so it imports nothing slow.
"""

from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from memory.common.limits import BYTES_PER_TOKEN
from memory.formats.clients import loading
from memory.formats.clients.events import (
    Event,
    is_copilot_cli,
    read_codex_event,
    read_copilot_event,
    read_cursor_event,
    read_event,
    read_gemini_event,
)

PROGRAM = "carryover-hook"
# It stands before the client's name, in each start hook but the first.
PART_FLAG = "--part"
# The events at which a briefing is due, for the clients that need several hooks to carry it.
START_EVENTS = ("SessionStart", "SubagentStart")
# Codex cuts the middle out of a hook's text past this many tokens, of 4 bytes each. `connect` sets it.
CODEX_TOKENS = 10_000
_USUAL_ROOM = 10_000
# Where a client has no cap of its own. OpenCode's plugin reads 1 MiB of JSON, which may triple the bytes.
_AMPLE_ROOM = 150_000


def _bytes(text: str) -> int:
    return len(text.encode(errors="replace"))


def _javascript_length(text: str) -> int:
    return len(text.encode("utf-16-le", errors="replace")) // 2


def _ample_except_after_tools(event: Event) -> int:
    """Text that comes after a tool call shares a cap with the tool's own output."""
    return _USUAL_ROOM if event.kind == "file" else _AMPLE_ROOM


def _copilot_room(event: Event) -> int:
    return _ample_except_after_tools(event) if is_copilot_cli() else _USUAL_ROOM


class Hooks(NamedTuple):
    # The client's name for each event, with the tools that it is limited to.
    events: Mapping[str, str]
    read: Callable[[dict[str, Any]], Event | None]
    # Given the client's event, the agent's text, and a problem to show the person.
    reply: Callable[[dict[str, Any], str, str], dict[str, Any]]
    # The most text that it takes from one hook at an event, as `size` measures it.
    room: Callable[[Event], int]
    # Names the folder that the client was started in, which `Event.folder` may have left.
    # Without one, it is the folder that the hook is run in.
    folder_variable: str
    # The instruction files that it loads by itself, given that folder and the tracked Markdown below it.
    loads: Callable[[Event, Path, list[Path]], Iterator[Path]]
    # How far it follows `@path` from those.
    include_hops: int
    # Its own hook files, as a glob, if it also runs Claude Code's hooks.
    own_files: str = ""
    # Whether a conversation can begin with no event for its start.
    may_skip_start: bool = False
    size: Callable[[str], int] = _bytes
    # How many hooks run at each of the START_EVENTS. Together they hold a briefing of the default budget.
    start_hooks: int = 1


def _additional_context(sent: dict[str, Any], text: str, problem: str) -> dict[str, Any]:
    output = {"hookSpecificOutput": {"hookEventName": sent["hook_event_name"], "additionalContext": text}}
    return {**output, "systemMessage": problem} if problem else output


def _cursor_reply(sent: dict[str, Any], text: str, problem: str) -> dict[str, Any]:
    return {"additional_context": text}


def _copilot_reply(sent: dict[str, Any], text: str, problem: str) -> dict[str, Any]:
    """The CLI and the cloud agent read the first field, and VS Code the others."""
    others = _additional_context(sent, text, problem) if "hook_event_name" in sent else {}
    return {"additionalContext": text, **others}


HOOKS = {
    "claude-code": Hooks(
        events={
            "SessionStart": "",
            "UserPromptSubmit": "",
            "PostToolUse": "Read|Edit|MultiEdit|Write|NotebookEdit",
            "SubagentStart": "",
        },
        read=read_event,
        reply=_additional_context,
        room=lambda event: _USUAL_ROOM,
        size=_javascript_length,
        start_hooks=8,
        folder_variable="CLAUDE_PROJECT_DIR",
        loads=loading.claude_code,
        include_hops=4,
    ),
    "codex": Hooks(
        events={
            "SessionStart": "",
            "UserPromptSubmit": "",
            "PostToolUse": "Bash|apply_patch",
            "SubagentStart": "",
        },
        read=read_codex_event,
        reply=_additional_context,
        room=lambda event: CODEX_TOKENS * BYTES_PER_TOKEN,
        start_hooks=3,
        folder_variable="",
        loads=loading.codex,
        include_hops=0,
    ),
    "gemini": Hooks(
        events={"SessionStart": "", "BeforeAgent": "", "AfterTool": "read_file|write_file|replace"},
        read=read_gemini_event,
        reply=_additional_context,
        room=_ample_except_after_tools,
        folder_variable="GEMINI_PROJECT_DIR",
        loads=loading.gemini,
        include_hops=4,
    ),
    # After every tool, since what a prompt recalls has to wait for the first.
    "cursor": Hooks(
        events={"sessionStart": "", "beforeSubmitPrompt": "", "postToolUse": ""},
        read=read_cursor_event,
        reply=_cursor_reply,
        room=lambda event: _USUAL_ROOM,
        folder_variable="CURSOR_PROJECT_DIR",
        loads=loading.cursor,
        include_hops=0,
        own_files=".cursor/hooks.json",
        may_skip_start=True,
    ),
    # Spelled so, the events come in one format from the CLI, the cloud agent and VS Code.
    "copilot": Hooks(
        events={"SessionStart": "", "UserPromptSubmit": "", "PostToolUse": "", "SubagentStart": ""},
        read=read_copilot_event,
        reply=_copilot_reply,
        room=_copilot_room,
        folder_variable="COPILOT_PROJECT_DIR",
        loads=loading.copilot,
        include_hops=0,
        own_files=".github/hooks/*.json",
    ),
    # Its plugin sends these.
    "opencode": Hooks(
        events={"SessionStart": "", "UserPromptSubmit": "", "PostToolUse": "", "SubagentStart": ""},
        read=read_event,
        reply=_additional_context,
        room=_ample_except_after_tools,
        folder_variable="",
        loads=loading.opencode,
        include_hops=0,
    ),
}
