"""Finds the instruction files that a client loads by itself, so that the server need not repeat them.

When unsure, leave a file out. That only repeats its rules, whereas listing it wrongly would lose them.
"""

import contextlib
import os
import subprocess
from collections.abc import Iterator
from pathlib import Path

from memory.client.checkout import root_of
from memory.common.limits import LOADED_FILES, MIB
from memory.common.origins import file_hash
from memory.formats.clients.events import Event
from memory.formats.clients.hooks import Hooks
from memory.formats.markdown.markup import included_paths

_GIT_SECONDS = 0.5
_FILE_BYTES = MIB


def loaded_files(hooks: Hooks, event: Event, started_in: str) -> list[str]:
    """Lists the files that the client loads at its start, or later when it opens a file that they cover.

    Each is given by its hash, and by its path, which still identifies it after a branch has changed it.
    """
    found: dict[Path, list[str]] = {}
    with contextlib.suppress(OSError, ValueError):
        start = Path(os.path.realpath(started_in))
        root = Path(root_of(started_in))
        files = list(hooks.loads(event, start, _tracked(start)))
        for _ in range(hooks.include_hops + 1):
            included: list[Path] = []
            for file in files[:LOADED_FILES]:
                if file not in found and (content := _read(file)) is not None:
                    paths = [path for path in (file, file.resolve()) if path.is_relative_to(root)]
                    found[file] = [file_hash(content), *(path.relative_to(root).as_posix() for path in paths)]
                    included += _included(file, content, start)
            files = included
    names = (name for each in found.values() for name in each if name.isprintable())
    return list(dict.fromkeys(names))[:LOADED_FILES]


def _tracked(folder: Path) -> list[Path]:
    """Lists the Markdown files that git tracks. Walking the folder would be slow if it holds dependencies."""
    command = ["git", "ls-files", "-z", "--", "*.md"]
    try:
        listed = subprocess.run(command, cwd=folder, capture_output=True, timeout=_GIT_SECONDS).stdout
    except (OSError, subprocess.TimeoutExpired):
        return []
    return [folder / os.fsdecode(name) for name in listed.split(b"\0") if name]


def _read(file: Path) -> bytes | None:
    with contextlib.suppress(OSError, ValueError):
        if file.is_file() and file.stat().st_size <= _FILE_BYTES:
            return file.read_bytes()
    return None


def _included(file: Path, content: bytes, start: Path) -> Iterator[Path]:
    """Yields the included files. Clients ask before loading any outside `start`, so skip those."""
    for name in included_paths(content.decode(errors="replace"))[:LOADED_FILES]:
        if (path := Path(os.path.realpath(file.parent / name))).is_relative_to(start):
            yield path
