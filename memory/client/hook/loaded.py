"""Finds the instruction files that a client loads by itself, so that the server need not repeat them.

When unsure, leave a file out. That only repeats its rules, whereas listing it wrongly would lose them.
"""

import contextlib
import os
import subprocess
from collections.abc import Iterator
from pathlib import Path

from memory.common.limits import LOADED_FILES, MIB
from memory.common.origins import file_hash
from memory.formats.clients.events import Event
from memory.formats.clients.hooks import Hooks
from memory.formats.markdown.markup import included_paths

_GIT_SECONDS = 0.5
_FILE_BYTES = MIB


def loaded_hashes(hooks: Hooks, event: Event, started_in: str) -> list[str]:
    """Hashes the files that the client loads at its start, or later when it opens a file that they cover."""
    hashes: dict[Path, str] = {}
    with contextlib.suppress(OSError, ValueError):
        start = Path(os.path.realpath(started_in))
        files = list(hooks.loads(event, start, _tracked(start)))
        for _ in range(hooks.include_hops + 1):
            included: list[Path] = []
            for file in files[:LOADED_FILES]:
                if file not in hashes and (content := _read(file)):
                    hashes[file] = file_hash(content)
                    included += _included(file, content, start)
            files = included
    return list(dict.fromkeys(hashes.values()))[:LOADED_FILES]


def _tracked(folder: Path) -> list[Path]:
    """Lists the Markdown files that git tracks. Walking the folder would be slow if it holds dependencies."""
    command = ["git", "ls-files", "-z", "--", "*.md"]
    try:
        listed = subprocess.run(command, cwd=folder, capture_output=True, timeout=_GIT_SECONDS).stdout
    except (OSError, subprocess.TimeoutExpired):
        return []
    return [folder / os.fsdecode(name) for name in listed.split(b"\0") if name]


def _read(file: Path) -> bytes:
    with contextlib.suppress(OSError, ValueError):
        if file.is_file() and file.stat().st_size <= _FILE_BYTES:
            return file.read_bytes()
    return b""


def _included(file: Path, content: bytes, start: Path) -> Iterator[Path]:
    """Yields the included files. Clients ask before loading any outside `start`, so skip those."""
    for name in included_paths(content.decode(errors="replace"))[:LOADED_FILES]:
        if (path := Path(os.path.realpath(file.parent / name))).is_relative_to(start):
            yield path
