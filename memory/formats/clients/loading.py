"""The instruction files that each client loads by itself, at the start of a run and when it opens a file.

A file is listed only where tests/clients shows that the real client loads it. So Cursor and VS Code, which
cannot be run there, have none. `start` is the folder that the client started in.
"""

import contextlib
import json
import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from memory.formats.clients.events import Event, is_copilot_cli
from memory.formats.synced_block import CODEX_READ_BYTES

_CLAUDE_FILES = ("CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md")
_AGENTS_FILES = ("AGENTS.md", ".claude/AGENTS.md")
_CLAUDE_RULES = ".claude/rules/**/*.md"
_COPILOT_RULES = ".github/instructions/**/*.instructions.md"


class Loading(NamedTuple):
    at_start: Callable[[Event, Path], Iterable[Path]] = lambda event, start: ()
    # The third argument is a file below `start` that the agent has just read or edited with a tool.
    on_opening: Callable[[Event, Path, Path], Iterable[Path]] = lambda event, start, opened: ()
    # The files that the user has told the client to skip. `tracked()` lists git's Markdown files.
    excluded: Callable[[Path, Callable[[], list[Path]]], Iterable[Path]] = lambda start, tracked: ()
    # How many levels of `@path` includes the client follows from its files.
    include_hops: int = 0
    # Whether the client is known to load files for its subagents too.
    in_subagents: bool = False

    def applies_to(self, event: Event) -> bool:
        return self.in_subagents or not event.subagent


def _claude_at_start(event: Event, start: Path) -> Iterator[Path]:
    # Any other kind of subagent may be defined to start without the instruction files.
    if event.subagent and event.subagent_type != "general-purpose":
        return
    for folder in (start, *start.parents):
        yield from _existing([folder], *_CLAUDE_FILES) or _claude_agents_files(folder, start)
        yield from (rule for rule in sorted(folder.glob(_CLAUDE_RULES)) if not _field(rule, "paths"))


def _claude_on_opening(event: Event, start: Path, opened: Path) -> Iterator[Path]:
    for folder in _below(start, opened):
        own = _existing([folder], *_CLAUDE_FILES)
        yield from own or (_claude_agents_files(folder, start) if event.reads else [])
    for folder in [start, *_below(start, opened)]:
        for rule in sorted(folder.glob(_CLAUDE_RULES)):
            patterns = _field(rule, "paths")
            if _matches(patterns, opened.relative_to(folder)) or (folder != start and not patterns):
                yield rule


def _claude_agents_files(folder: Path, start: Path) -> list[Path]:
    """A CLAUDE.md in or above `start` hides every AGENTS.md, unless it is the one in ~/.claude."""
    hiding = set(_existing([start, *start.parents], *_CLAUDE_FILES)) - {Path.home() / ".claude/CLAUDE.md"}
    return [] if hiding else _existing([folder], *_AGENTS_FILES)


def _claude_excluded(start: Path, tracked: Callable[[], list[Path]]) -> Iterator[Path]:
    is_off = os.environ.get("CLAUDE_CODE_DISABLE_CLAUDE_MDS", "").lower() in ("1", "true", "yes", "on")
    patterns = ["**"] if is_off else []
    for settings in (user_settings("claude-code"), *start.glob(".claude/settings*.json")):
        with contextlib.suppress(OSError, ValueError, LookupError, TypeError):
            patterns += map(str, json.loads(settings.read_bytes())["claudeMdExcludes"])
    for file in tracked() if patterns else []:
        is_claudes = file.name in (*_CLAUDE_FILES, *_AGENTS_FILES) or "/.claude/rules/" in file.as_posix()
        if is_claudes and _matches(patterns, file):
            yield file


def _codex_at_start(event: Event, start: Path) -> Iterator[Path]:
    """Codex loads one file from each folder down to `start`, up to a total size."""
    size = 0
    for folder in from_root(start):
        for file in _existing([folder], "AGENTS.override.md", "AGENTS.md")[:1]:
            if (size := size + file.stat().st_size) <= CODEX_READ_BYTES:
                yield file


def _gemini_files(start: Path, folders: list[Path]) -> list[Path]:
    """If Gemini's settings name other instruction files, none is listed."""
    settings = [*_existing([start], ".gemini/settings.json"), user_settings("gemini")]
    is_renamed = any(file.is_file() and b'"fileName"' in file.read_bytes() for file in settings)
    return [] if is_renamed else _existing(folders, "GEMINI.md")


def _opencode_at_start(event: Event, start: Path) -> list[Path]:
    return _existing(from_root(start), "AGENTS.md") or _existing(from_root(start), "CLAUDE.md")


def _opencode_on_opening(event: Event, start: Path, opened: Path) -> Iterator[Path]:
    for folder in _below(start, opened) if event.reads else []:
        yield from _existing([folder], "AGENTS.md", "CLAUDE.md")[:1]


def _copilot_at_start(event: Event, start: Path) -> Iterator[Path]:
    if is_copilot_cli():
        root = from_root(start)[0]
        yield from _existing([root], ".github/copilot-instructions.md")
        yield from _existing([root, start], "AGENTS.md", "CLAUDE.md", "GEMINI.md")
        yield from (rule for rule in sorted(root.glob(".claude/rules/*.md")) if not _field(rule, "paths"))
        yield from (rule for rule in sorted(root.glob(_COPILOT_RULES)) if _field(rule, "applyTo") == ["**"])


def _copilot_on_opening(event: Event, start: Path, opened: Path) -> Iterator[Path]:
    if is_copilot_cli() and event.reads:
        yield from _existing(_below(start, opened), "AGENTS.md", "CLAUDE.md", "GEMINI.md")
        for rules, key in ((_COPILOT_RULES, "applyTo"), (".claude/rules/*.md", "paths")):
            for rule in sorted(start.glob(rules)):
                patterns = [each.removeprefix("./" if key == "paths" else "") for each in _field(rule, key)]
                if _matches(patterns, opened.relative_to(start)):
                    yield rule


def _copilot_excluded(start: Path, tracked: Callable[[], list[Path]]) -> Iterator[Path]:
    for rule in sorted(from_root(start)[0].glob(_COPILOT_RULES)):
        if {"coding-agent", "cloud-agent"} & set(_field(rule, "excludeAgent")):
            yield rule


CLAUDE_CODE = Loading(
    _claude_at_start, _claude_on_opening, _claude_excluded, include_hops=4, in_subagents=True
)
CODEX = Loading(_codex_at_start)
GEMINI = Loading(
    lambda event, start: _gemini_files(start, from_root(start)),
    lambda event, start, opened: _gemini_files(start, _below(start, opened)),
    include_hops=4,
)
OPENCODE = Loading(_opencode_at_start, _opencode_on_opening)
COPILOT = Loading(_copilot_at_start, _copilot_on_opening, _copilot_excluded)


def user_settings(client: str) -> Path:
    """Returns the user's own settings file for Claude Code or Gemini CLI, which applies in every folder."""
    if client == "gemini":
        return Path(os.environ.get("GEMINI_CLI_HOME") or Path.home(), ".gemini/settings.json")
    return Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude", "settings.json")


def from_root(start: Path) -> list[Path]:
    """The folders from the checkout's root down to this one."""
    upwards = [start, *start.parents]
    depth = next((index for index, folder in enumerate(upwards) if os.path.exists(folder / ".git")), 0)
    return upwards[depth::-1]


def _below(start: Path, opened: Path) -> list[Path]:
    """The folders below `start` that contain the opened file."""
    return [folder for folder in opened.parents if start in folder.parents]


def _existing(folders: list[Path], *names: str) -> list[Path]:
    return [folder / name for folder in folders for name in names if (folder / name).is_file()]


def _field(file: Path, key: str) -> list[str]:
    """The items of a key in the file's front matter."""
    from memory.formats.markdown import front_matter

    text = file.read_text("utf-8-sig", "replace") if file.is_file() else ""
    return front_matter.values(text[: front_matter.end_of(text)], key)


def _matches(patterns: list[str], path: Path) -> bool:
    """A pattern that starts with `./` never matches in Claude Code, so it is not relied on."""
    from memory.common.globs import covering

    usable = [pattern for pattern in patterns if not pattern.startswith("./")]
    return covering(usable, path.as_posix().lstrip("/")) is not None
