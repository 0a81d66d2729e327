"""Converts each agent client's hook events into one `Event` type."""

import contextlib
import json
import os
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

_PATH_FIELDS = ("file_path", "filePath", "notebook_path")
_PATCH_FIELDS = ("command", "input", "patch", "patchText")
_PATCHED_FILE = re.compile(r"^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+?)\r?$", re.MULTILINE)
# What the clients call their tools, in lower case.
_SHELL_TOOLS = re.compile(r"bash|powershell|shell|run_shell_command|run_in_terminal")
_EDIT_TOOLS = re.compile(
    r"(multi|notebook)?edit|write(_file)?|create(_file)?|(str)?replace|delete|apply_patch|\w+_(in|into)_file"
)
# How Gemini, Copilot and Cursor give a command's exit code in its result.
_EXIT_CODE = re.compile(r'(?:\\nExit Code: |with exit code (?=\d+>)|exitCode\\?": ?)(-?\d+)')
# What shells and common tools print when a command was run in the wrong way.
_WRONG_COMMAND = re.compile(
    r"command not found|: not found$|No module named|Missing script|No rule to make target"
    r"|^(error|ERROR|npm error|npm ERR!)[: ]",
    re.MULTILINE,
)
_TRANSCRIPT_BYTES = 1_000_000
_GEMINI_CONTEXT = re.compile(r"\A<hook_context>[^<]*</hook_context>\s*")
_STARTS = {"resume": "resume", "fork": "resume", "compact": "compact"}
# Event names are looked up in lower case, since Cursor and Copilot capitalize them in two ways.
_KINDS = {
    "sessionstart": "start",
    "subagentstart": "subagent",
    "userpromptsubmit": "prompt",
    "beforeagent": "prompt",
    "beforesubmitprompt": "prompt",
    "pretooluse": "before_tool",
    "beforetool": "before_tool",
    "posttooluse": "file",
    "posttoolusefailure": "file",
    "aftertool": "file",
}


class Event(NamedTuple):
    """One event of an agent's run, in the same form for every client."""

    # One of start, resume, compact, subagent, prompt, before_tool, and file, which follows any tool call.
    kind: str
    session: str
    # The subagent's id. It is empty in the main conversation.
    subagent: str = ""
    folder: str = ""
    prompt: str = ""
    # The files that the tool reads or changes.
    paths: tuple[str, ...] = ()
    subagent_type: str = ""
    # Paths that may name a file or a folder, such as a search tool's. The hook keeps only existing files.
    possible_paths: tuple[str, ...] = ()
    # False if the client ignores the hook's output at this event.
    takes_text: bool = True
    # Whether a subagent starts with its parent's conversation, the briefing included.
    is_fork: bool = False
    # The shell line, if the tool runs one.
    command: str = ""
    # Whether the tool changes the files in `paths`.
    edits: bool = False
    # Whether the call failed. Codex does not say, so there it is judged by the output.
    failed: bool = False
    # Whether this is the client's own tool for reading a file.
    reads: bool = False


def read_event(sent: dict[str, Any]) -> Event | None:
    """Reads an event in Claude Code's format, which the other clients mostly follow."""
    kind = _KINDS.get(_text(sent, "hook_event_name").lower())
    session, subagent = _text(sent, "session_id"), _text(sent, "agent_id")
    if not (kind and session) or (kind == "subagent" and not subagent):
        return None
    event = Event(
        _STARTS.get(_text(sent, "source"), kind) if kind == "start" else kind,
        session,
        subagent,
        # The file system would raise an error for a name with a NUL or half a surrogate pair.
        "" if re.search("[\0\ud800-\udc7f\udd00-\udfff]", folder := _text(sent, "cwd")) else folder,
        _text(sent, "prompt"),
        subagent_type=_text(sent, "agent_type"),
    )
    return _with_tool_call(event, sent) if kind in ("before_tool", "file") else event


def _with_tool_call(event: Event, sent: dict[str, Any]) -> Event | None:
    """Adds the tool's command and files. Before a call, it returns None for all but commands and edits."""
    tool, tool_input = _text(sent, "tool_name").lower(), sent.get("tool_input")
    command = _text(tool_input, "command") if _SHELL_TOOLS.fullmatch(tool or "shell") else ""
    paths = (*filter(None, _paths(tool_input)),)
    # A command has paths only if it applies a patch.
    edits = bool(_EDIT_TOOLS.fullmatch(tool) or (command and paths))
    if event.kind == "before_tool" and not (command or edits):
        return None
    if (path := _text(tool_input, "path")) and edits:
        paths += (path,)
    if command and (folder := _text(tool_input, "dir_path") or _text(tool_input, "workdir")):
        event = event._replace(folder=os.path.join(event.folder, folder))
    return event._replace(
        paths=paths,
        possible_paths=(path,) if path else (),
        command="" if command.startswith("*** Begin Patch") else command,
        edits=edits,
        reads=tool in ("read", "read_file", "view"),
        failed=sent["hook_event_name"].endswith("Failure") or (bool(command) and _exited_badly(sent)),
    )


def _exited_badly(sent: dict[str, Any]) -> bool:
    """Searches only the fields to which a client adds the exit code, since a command may print one too."""
    results = [sent.get("tool_result"), sent.get("tool_output")]
    codes = _EXIT_CODE.findall(json.dumps([*results, _text(sent.get("tool_response"), "llmContent")]))
    return bool(codes) and codes[-1] != "0"


def read_codex_event(sent: dict[str, Any]) -> Event | None:
    """Reads a subagent's transcript too, to find out whether it inherited its parent's briefing."""
    event = read_event(sent)
    if event and event.kind == "subagent":
        with contextlib.suppress(OSError, ValueError), open(_text(sent, "transcript_path"), "rb") as file:
            return event._replace(is_fork=b'"# Briefing: ' in file.read(_TRANSCRIPT_BYTES))
    if event and event.command and _WRONG_COMMAND.search(_text(sent, "tool_response")):
        return event._replace(failed=True)
    return event


def read_gemini_event(sent: dict[str, Any]) -> Event | None:
    """Strips the briefing that headless Gemini puts before the prompt.

    Gemini drops the briefing when it resumes, so a resume counts as a new run.
    """
    return read_event({**sent, "source": "", "prompt": _GEMINI_CONTEXT.sub("", _text(sent, "prompt"))})


def read_cursor_event(sent: dict[str, Any]) -> Event | None:
    event = read_event({**sent, "session_id": sent.get("conversation_id")})
    is_ignored = sent.get("hook_event_name") == "postToolUseFailure"
    return event and event._replace(takes_text=event.kind not in ("prompt", "subagent") and not is_ignored)


def read_copilot_event(sent: dict[str, Any]) -> Event | None:
    """Copilot drops the briefing when it resumes, so a resume counts as a new run.

    Its CLI sends an unnamed event when a subagent starts. That is ignored, since a prompt event follows.
    """
    session = sent.get("parent_agent_id") or sent.get("session_id")
    event = read_event({**sent, "source": "", "session_id": session})
    return event and event._replace(takes_text=event.kind != "prompt" or is_copilot_cli())


def is_copilot_cli() -> bool:
    return "COPILOT_CLI" in os.environ


def sender_of(sent: dict[str, Any]) -> str:
    """Names the client that called Claude Code's hook, since Cursor and Copilot run that hook too."""
    if "cursor_version" in sent:
        return "cursor"
    if "timestamp" in sent and (is_copilot_cli() or "CLAUDE_CODE_ENTRYPOINT" not in os.environ):
        return "copilot"
    return "claude-code"


def _text(values: Any, name: str) -> str:
    value = values.get(name) if isinstance(values, dict) else None
    return value if isinstance(value, str) else ""


def _paths(tool_input: Any) -> Iterator[str]:
    yield from (_text(tool_input, name) for name in _PATH_FIELDS)
    patches = [tool_input] if isinstance(tool_input, str) else [_text(tool_input, n) for n in _PATCH_FIELDS]
    for patch in patches:
        yield from _PATCHED_FILE.findall(patch)
    # VS Code's tools for several files at once.
    for name in ("files", "replacements"):
        if isinstance(tool_input, dict) and isinstance(items := tool_input.get(name), list):
            yield from (item if isinstance(item, str) else _text(item, "filePath") for item in items)
