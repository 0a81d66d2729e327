"""Each client's hooks: the events that it sends, the reply that it takes, and the files that it loads.

The hook reads this table at every prompt, so it imports nothing slow.
"""

from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from memory.formats.clients import loading
from memory.formats.clients.events import (
    Event,
    read_codex_event,
    read_copilot_event,
    read_cursor_event,
    read_event,
    read_gemini_event,
)

PROGRAM = "carryover-hook"


class Hooks(NamedTuple):
    # The client's name for each event, with the tools that it is limited to.
    events: Mapping[str, str]
    read: Callable[[dict[str, Any]], Event | None]
    # Given the client's event, the agent's text, and a problem to show the person.
    reply: Callable[[dict[str, Any], str, str], dict[str, Any]]
    most_chars: int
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
        most_chars=10_000,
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
        most_chars=10_000,
        folder_variable="",
        loads=loading.codex,
        include_hops=0,
    ),
    "gemini": Hooks(
        events={"SessionStart": "", "BeforeAgent": "", "AfterTool": "read_file|write_file|replace"},
        read=read_gemini_event,
        reply=_additional_context,
        most_chars=10_000,
        folder_variable="GEMINI_PROJECT_DIR",
        loads=loading.gemini,
        include_hops=4,
    ),
    # After every tool, since what a prompt recalls has to wait for the first.
    "cursor": Hooks(
        events={"sessionStart": "", "beforeSubmitPrompt": "", "postToolUse": ""},
        read=read_cursor_event,
        reply=_cursor_reply,
        most_chars=10_000,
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
        most_chars=10_000,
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
        most_chars=10_000,
        folder_variable="",
        loads=loading.opencode,
        include_hops=0,
    ),
}
