"""The instruction files that each client loads by itself.

Each function is given the event, the folder that the client started in, and the tracked Markdown below it.
"""

import re
from collections.abc import Iterator
from pathlib import Path

from memory.formats.clients.events import Event, is_copilot_cli
from memory.formats.synced_block import CODEX_READ_BYTES

_CURSOR_APPLIES = rb"alwaysApply: *true|globs: *[^\s\[]|globs: *\[ *[^\s\]]"


def claude_code(event: Event, start: Path, tracked: list[Path]) -> Iterator[Path]:
    """Follows Claude Code 2.1.358. A CLAUDE.md beside an AGENTS.md, or in or above `start`, hides it."""

    def named(folder: Path, *names: str) -> list[Path]:
        found = (place / name for place in (folder, folder / ".claude") for name in names)
        return [file for file in found if file.is_file()]

    def own(folder: Path) -> list[Path]:
        return named(folder, "CLAUDE.md", "CLAUDE.local.md")

    top = [start, *start.parents]
    # The person's own ~/.claude/CLAUDE.md does not stop AGENTS.md from being loaded.
    takes_agents = not any(own(folder) for folder in top if folder != Path.home())
    below = {file.parent for file in tracked if file.name in ("CLAUDE.md", "AGENTS.md")}
    below = {folder.parent if folder.name == ".claude" else folder for folder in below} - {start}
    rules = [
        file for folder in top for file in sorted(folder.glob(".claude/rules/**/*.md")) if file.is_file()
    ]
    # These subagents load nothing at their start, only the rules for files that they open.
    if event.subagent_type in ("Explore", "Plan"):
        top = []
        rules = [file for file in rules if _has_field(file, rb"paths:")]
    for folder in [*top, *sorted(below)]:
        yield from own(folder) or (named(folder, "AGENTS.md") if takes_agents else [])
    yield from rules
    yield from (file for file in tracked if file.relative_to(start).as_posix().find("/.claude/rules/") > 0)


def codex(event: Event, start: Path, tracked: list[Path]) -> Iterator[Path]:
    """Follows Codex 0.177.3: one file from each folder down to `start`, up to a total size."""
    size = 0
    for folder in _from_root(start):
        for file in _existing([folder], "AGENTS.override.md", "AGENTS.md")[:1]:
            if (size := size + file.stat().st_size) <= CODEX_READ_BYTES:
                yield file


def gemini(event: Event, start: Path, tracked: list[Path]) -> Iterator[Path]:
    """Follows Gemini CLI 0.72.0. If its settings name other instruction files, none is listed."""
    settings = _existing([start, Path.home()], ".gemini/settings.json")
    if not any(b'"fileName"' in file.read_bytes() for file in settings):
        yield from _existing(_from_root(start), "GEMINI.md")
        yield from _named(tracked, "GEMINI.md")


def opencode(event: Event, start: Path, tracked: list[Path]) -> Iterator[Path]:
    """Follows OpenCode 1.19.5."""
    yield from _existing(_from_root(start), "AGENTS.md") or _existing(_from_root(start), "CLAUDE.md")
    yield from _named(tracked, "AGENTS.md")


def cursor(event: Event, start: Path, tracked: list[Path]) -> Iterator[Path]:
    """Follows Cursor's docs. A rule with only a description is left out, since it is loaded on request."""
    yield from _named(tracked, "AGENTS.md")
    rules = sorted(start.glob(".cursor/rules/**/*.mdc"))
    yield from (file for file in rules if _has_field(file, _CURSOR_APPLIES))


def copilot(event: Event, start: Path, tracked: list[Path]) -> Iterator[Path]:
    """Follows Copilot CLI 1.0.102. VS Code loads the last two kinds only by a setting, so skip them."""
    root = _from_root(start)[0]
    yield from _existing([root], ".github/copilot-instructions.md", "AGENTS.md")
    scoped = sorted(root.glob(".github/instructions/**/*.instructions.md"))
    yield from (file for file in scoped if _has_field(file, rb"applyTo:"))
    if is_copilot_cli():
        yield from _named(tracked, "AGENTS.md", "CLAUDE.md", "GEMINI.md")
        rules = sorted(root.glob(".claude/rules/*.md"))
        yield from (file for file in rules if not _has_field(file, rb"paths:"))


def _from_root(start: Path) -> list[Path]:
    """The folders from the checkout's root down to this one."""
    upwards = [start, *start.parents]
    depth = next((index for index, folder in enumerate(upwards) if (folder / ".git").exists()), 0)
    return upwards[depth::-1]


def _existing(folders: list[Path], *names: str) -> list[Path]:
    return [folder / name for folder in folders for name in names if (folder / name).is_file()]


def _named(tracked: list[Path], *names: str) -> list[Path]:
    return [file for file in tracked if file.name in names and not file.parent.name.startswith(".")]


def _has_field(file: Path, field: bytes) -> bool:
    """Whether the file's front matter has a line that starts with this pattern."""
    return file.is_file() and bool(re.match(rb"---\s+(?:\w.*\n)*(?:%s)" % field, file.read_bytes()))
