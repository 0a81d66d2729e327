"""Each client's hooks: the events that it sends, the reply that it takes, and the files that it loads.

The hook reads this table at every prompt, so it imports nothing slow.
"""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

PROGRAM = "carryover-hook"


class Event(NamedTuple):
    """`kind` is start, resume, compact, subagent, prompt or file."""

    kind: str
    session: str
    # Empty in the main conversation.
    subagent: str = ""
    folder: str = ""
    prompt: str = ""
    paths: tuple[str, ...] = ()


class Hooks(NamedTuple):
    # The client's name for each event, with the tools that it is limited to.
    events: Mapping[str, str]
    read: Callable[[dict[str, Any]], Event | None]
    # Given the client's event, the agent's text, and a problem to show the person.
    reply: Callable[[dict[str, Any], str, str], dict[str, Any]]
    most_chars: int
    # Names the folder that the client was started in, which `Event.folder` may have left.
    folder_variable: str
    # The instruction files that it loads by itself, as git's glob pathspecs.
    loads: tuple[str, ...]


def _text(values: Any, name: str) -> str:
    value = values.get(name) if isinstance(values, dict) else None
    return value if isinstance(value, str) else ""


def _read_claude_code(sent: dict[str, Any]) -> Event | None:
    source = _text(sent, "source")
    kind = {
        "SessionStart": {"resume": "resume", "fork": "resume", "compact": "compact"}.get(source, "start"),
        "SubagentStart": "subagent",
        "UserPromptSubmit": "prompt",
        "PostToolUse": "file",
    }.get(_text(sent, "hook_event_name"))
    session, subagent = _text(sent, "session_id"), _text(sent, "agent_id")
    if not (kind and session) or (kind == "subagent" and not subagent):
        return None
    paths = (_text(sent.get("tool_input"), name) for name in ("file_path", "notebook_path"))
    return Event(kind, session, subagent, _text(sent, "cwd"), _text(sent, "prompt"), (*filter(None, paths),))


def _additional_context(sent: dict[str, Any], text: str, problem: str) -> dict[str, Any]:
    output = {"hookSpecificOutput": {"hookEventName": sent["hook_event_name"], "additionalContext": text}}
    return {**output, "systemMessage": problem} if problem else output


HOOKS = {
    "claude-code": Hooks(
        events={
            "SessionStart": "",
            "UserPromptSubmit": "",
            "PostToolUse": "Read|Edit|MultiEdit|Write|NotebookEdit",
            "SubagentStart": "",
        },
        read=_read_claude_code,
        reply=_additional_context,
        most_chars=10_000,
        folder_variable="CLAUDE_PROJECT_DIR",
        loads=("**/CLAUDE.md", "**/.claude/rules/**/*.md"),
    ),
}
