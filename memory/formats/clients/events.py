"""What each client's hook events say, in the one shape that the hook works with."""

import contextlib
import re
import shlex
from collections.abc import Iterator
from typing import Any, NamedTuple

_PATH_FIELDS = ("file_path", "filePath", "notebook_path", "path")
_PATCH_FIELDS = ("command", "input", "patch", "patchText")
_PATCHED_FILE = re.compile(r"^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+?)\r?$", re.MULTILINE)
_COMMAND_CHARS = 4_000
_STARTS = {"resume": "resume", "fork": "resume", "compact": "compact"}
# By the name in lower case, since Cursor and Copilot spell each in two ways.
_KINDS = {
    "sessionstart": "start",
    "subagentstart": "subagent",
    "userpromptsubmit": "prompt",
    "beforeagent": "prompt",
    "beforesubmitprompt": "prompt",
    "posttooluse": "file",
    "aftertool": "file",
}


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
    # The words of a shell command. Those that name a file count as paths.
    words: tuple[str, ...] = ()


def read_event(sent: dict[str, Any]) -> Event | None:
    """Claude Code's fields, which the other clients follow."""
    kind = _KINDS.get(_text(sent, "hook_event_name").lower())
    session, subagent = _text(sent, "session_id"), _text(sent, "agent_id")
    if not (kind and session) or (kind == "subagent" and not subagent):
        return None
    tool_input = sent.get("tool_input")
    return Event(
        _STARTS.get(_text(sent, "source"), kind) if kind == "start" else kind,
        session,
        subagent,
        _text(sent, "cwd"),
        _text(sent, "prompt"),
        (*filter(None, _paths(tool_input)),),
        _text(sent, "agent_type"),
        (*_words(_text(tool_input, "command")),),
    )


def read_cursor_event(sent: dict[str, Any]) -> Event | None:
    return read_event({**sent, "session_id": sent.get("conversation_id")})


def _text(values: Any, name: str) -> str:
    value = values.get(name) if isinstance(values, dict) else None
    return value if isinstance(value, str) else ""


def _paths(tool_input: Any) -> Iterator[str]:
    yield from (_text(tool_input, name) for name in _PATH_FIELDS)
    for name in _PATCH_FIELDS:
        yield from _PATCHED_FILE.findall(_text(tool_input, name))


def _words(command: str) -> Iterator[str]:
    words = shlex.shlex(command[:_COMMAND_CHARS], posix=True, punctuation_chars=True)
    words.whitespace_split = True
    with contextlib.suppress(ValueError):
        yield from words
