"""Each client's hooks: the events that it sends, the reply that it takes, and the files that it loads.

The hook reads this table at every prompt, so it imports nothing slow.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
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
    subagent_type: str = ""


class Hooks(NamedTuple):
    # The client's name for each event, with the tools that it is limited to.
    events: Mapping[str, str]
    read: Callable[[dict[str, Any]], Event | None]
    # Given the client's event, the agent's text, and a problem to show the person.
    reply: Callable[[dict[str, Any], str, str], dict[str, Any]]
    most_chars: int
    # Names the folder that the client was started in, which `Event.folder` may have left.
    folder_variable: str
    # The instruction files that it loads by itself, given that folder and the tracked Markdown below it.
    loads: Callable[[Event, Path, list[Path]], Iterator[Path]]
    # How far it follows `@path` from those.
    include_hops: int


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
    return Event(
        kind,
        session,
        subagent,
        _text(sent, "cwd"),
        _text(sent, "prompt"),
        (*filter(None, paths),),
        _text(sent, "agent_type"),
    )


def _claude_code_loads(event: Event, start: Path, tracked: list[Path]) -> Iterator[Path]:
    """As version 2.1.358 does. AGENTS.md counts only where no CLAUDE.md stands beside it or at the top."""

    def named(folder: Path, *names: str) -> list[Path]:
        found = (place / name for place in (folder, folder / ".claude") for name in names)
        return [file for file in found if file.is_file()]

    def own(folder: Path) -> list[Path]:
        return named(folder, "CLAUDE.md", "CLAUDE.local.md")

    top = [start, *start.parents]
    # The person's own ~/.claude/CLAUDE.md is no project's.
    takes_agents = not any(own(folder) for folder in top if folder != Path.home())
    below = {file.parent for file in tracked if file.name in ("CLAUDE.md", "AGENTS.md")}
    below = {folder.parent if folder.name == ".claude" else folder for folder in below} - {start}
    rules = [
        file for folder in top for file in sorted(folder.glob(".claude/rules/**/*.md")) if file.is_file()
    ]
    # These subagents get only what opening a file brings.
    if event.subagent_type in ("Explore", "Plan"):
        top = []
        rules = [file for file in rules if re.match(rb"---\s+(?:\w.*\n)*paths:", file.read_bytes())]
    for folder in [*top, *sorted(below)]:
        yield from own(folder) or (named(folder, "AGENTS.md") if takes_agents else [])
    yield from rules
    yield from (file for file in tracked if file.relative_to(start).as_posix().find("/.claude/rules/") > 0)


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
        loads=_claude_code_loads,
        include_hops=4,
    ),
}
