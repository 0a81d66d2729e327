"""The instruction files that each client loads by itself.

Each function is given the event, the folder that the client started in, and the tracked Markdown below it.
"""

import re
from collections.abc import Iterator
from pathlib import Path

from memory.formats.clients.events import Event


def claude_code(event: Event, start: Path, tracked: list[Path]) -> Iterator[Path]:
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


def agents_md(event: Event, start: Path, tracked: list[Path]) -> Iterator[Path]:
    yield start / "AGENTS.md"


def gemini(event: Event, start: Path, tracked: list[Path]) -> Iterator[Path]:
    yield start / "GEMINI.md"
