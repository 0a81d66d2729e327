"""Each client's hooks: the events that it sends, the reply that it takes, and the files that it loads.

The hook reads this table at every prompt, so it imports nothing slow.
"""

from collections.abc import Callable, Mapping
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
# A long briefing needs several start hooks. Each after the first has `--part N` before the client's name.
PART_FLAG = "--part"
# This marks the hook in the user's own settings, which serves a client that starts in a subfolder.
USER_FLAG = "--user"
# The clients that need that hook, since they read this file only in the folder where they start.
START_FOLDER_SETTINGS = {"claude-code": ".claude/settings.json", "gemini": ".gemini/settings.json"}
# The events at which a briefing is due, for the clients that need several hooks to carry it.
START_EVENTS = ("SessionStart", "SubagentStart")
# Codex cuts the middle out of a hook's text past this many tokens, of 4 bytes each. `connect` sets it.
CODEX_TOKENS = 10_000
# The most text that most clients accept from one hook.
_USUAL_ROOM = 10_000
# The limit for clients that set none. Even tripled by JSON escapes, it fits the 1 MiB that OpenCode reads.
_LARGE_ROOM = 150_000


def _bytes(text: str) -> int:
    return len(text.encode(errors="replace"))


def _javascript_length(text: str) -> int:
    return len(text.encode("utf-16-le", errors="replace")) // 2


def _large_except_after_tools(event: Event) -> int:
    """Allows less after a tool call, where the hook's text shares one limit with the tool's output."""
    return _USUAL_ROOM if event.kind == "file" else _LARGE_ROOM


def _copilot_room(event: Event) -> int:
    return _large_except_after_tools(event) if is_copilot_cli() else _USUAL_ROOM


def _additional_context(sent: dict[str, Any], text: str, problem: str) -> dict[str, Any]:
    output = {"hookSpecificOutput": {"hookEventName": sent["hook_event_name"], "additionalContext": text}}
    return {**output, "systemMessage": problem} if problem else output


def _copilot_reply(sent: dict[str, Any], text: str, problem: str) -> dict[str, Any]:
    """Copilot's CLI and cloud agent read `additionalContext`, while VS Code reads Claude Code's fields."""
    # The CLI does not show a system message.
    problem = "" if is_copilot_cli() else problem
    return {"additionalContext": text, **_additional_context(sent, text, problem)}


def _refusal(reason: str) -> dict[str, Any]:
    decision = {"permissionDecision": "deny", "permissionDecisionReason": reason}
    return {"hookSpecificOutput": {"hookEventName": "PreToolUse", **decision}}


def _copilot_refusal(reason: str) -> dict[str, Any]:
    return {"permissionDecision": "deny", "permissionDecisionReason": reason, **_refusal(reason)}


def _usual_events(before: str = "", after: str = "") -> dict[str, str]:
    tools = {"PreToolUse": before, "PostToolUse": after}
    return {"SessionStart": "", "UserPromptSubmit": "", **tools, "SubagentStart": ""}


class Hooks(NamedTuple):
    """How one client runs hooks. The defaults follow Claude Code, which most clients imitate."""

    # The client's name for each event, and a pattern of the tools that trigger it. Empty means all tools.
    events: Mapping[str, str]
    # The instruction files that the client loads by itself.
    loads: loading.Loading = loading.Loading()
    read: Callable[[dict[str, Any]], Event | None] = read_event
    # Builds the hook's output from the client's event, the text for the agent, and a problem for the user.
    reply: Callable[[dict[str, Any], str, str], dict[str, Any]] = _additional_context
    # Builds the output that stops a tool call at a `before_tool` event, from the reason that the agent reads.
    refuse: Callable[[str], dict[str, Any]] = _refusal
    # The longest text that the client accepts from one hook at an event, as `size` measures it.
    room: Callable[[Event], int] = lambda event: _USUAL_ROOM
    size: Callable[[str], int] = _bytes
    # The environment variable that names the folder where the client started, if it sets one.
    folder_variable: str = ""
    # A glob of the client's own hook files. It is set only for clients that also run Claude Code's hooks.
    own_files: str = ""
    # Whether a conversation can begin with no start event.
    may_skip_start: bool = False
    # How many hooks run at each of the START_EVENTS. Together they hold a briefing of the default budget.
    start_hooks: int = 1


# The tools that run a command or change a file.
_CLAUDE_CODE_TOOLS = "Bash|PowerShell|Edit|MultiEdit|Write|NotebookEdit"
_GEMINI_TOOLS = "run_shell_command|write_file|replace"

HOOKS = {
    "claude-code": Hooks(
        events={
            **_usual_events(_CLAUDE_CODE_TOOLS, f"Read|{_CLAUDE_CODE_TOOLS}"),
            "PostToolUseFailure": "Bash|PowerShell",
        },
        size=_javascript_length,
        start_hooks=8,
        folder_variable="CLAUDE_PROJECT_DIR",
        loads=loading.CLAUDE_CODE,
    ),
    "codex": Hooks(
        events=_usual_events("Bash|apply_patch", "Bash|apply_patch"),
        read=read_codex_event,
        room=lambda event: CODEX_TOKENS * BYTES_PER_TOKEN,
        start_hooks=3,
        loads=loading.CODEX,
    ),
    "gemini": Hooks(
        events={
            "SessionStart": "",
            "BeforeAgent": "",
            "BeforeTool": _GEMINI_TOOLS,
            "AfterTool": f"read_file|{_GEMINI_TOOLS}",
        },
        read=read_gemini_event,
        refuse=lambda reason: {"decision": "deny", "reason": reason},
        room=_large_except_after_tools,
        folder_variable="GEMINI_PROJECT_DIR",
        loads=loading.GEMINI,
    ),
    # Cursor ignores output at a prompt, so the hook runs after every tool to deliver the prompt's recall.
    "cursor": Hooks(
        events={
            "sessionStart": "",
            "beforeSubmitPrompt": "",
            "preToolUse": "Shell|Write|Delete",
            "postToolUse": "",
            "postToolUseFailure": "Shell",
        },
        refuse=lambda reason: {"permission": "deny", "agent_message": reason, "user_message": reason},
        read=read_cursor_event,
        reply=lambda sent, text, problem: {"additional_context": text},
        folder_variable="CURSOR_PROJECT_DIR",
        own_files=".cursor/hooks.json",
        may_skip_start=True,
    ),
    # With these event names, Copilot's CLI, its cloud agent and VS Code all send the same format.
    "copilot": Hooks(
        events=_usual_events(),
        read=read_copilot_event,
        reply=_copilot_reply,
        refuse=_copilot_refusal,
        room=_copilot_room,
        folder_variable="COPILOT_PROJECT_DIR",
        loads=loading.COPILOT,
        own_files=".github/hooks/*.json",
    ),
    # These events come from opencode_plugin.js.
    "opencode": Hooks(
        events=_usual_events(),
        room=_large_except_after_tools,
        # The plugin reads only the text for the agent.
        reply=lambda sent, text, problem: _additional_context(sent, text, ""),
        loads=loading.OPENCODE,
    ),
}
