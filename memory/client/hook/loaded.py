"""Finds the instruction files that a client loads by itself, so that the server need not repeat them.

When unsure, leave a file out. That only repeats its rules, whereas listing it wrongly would lose them.
"""

import contextlib
import os
import re
from collections.abc import Iterator
from pathlib import Path

from memory.client.checkout import root_of
from memory.client.deadline import Deadline
from memory.client.failures import Failure
from memory.common.limits import LOADED_FILES, MIB
from memory.common.origins import file_hash
from memory.formats.clients.events import Event
from memory.formats.clients.hooks import Hooks

_GIT_SECONDS = 0.5
_FILE_BYTES = MIB
# Clients read includes differently. All of them follow a plain path, such as `@docs/style.md`.
_PLAIN_INCLUDE = re.compile(r"(?<!\S)@([A-Za-z./][\w./-]*)(?!\S)")


def loaded_files(hooks: Hooks, event: Event, started_in: str) -> list[str]:
    """Lists the files that the client loads at its start. Files that the user has excluded get a `!`."""
    start, loads = Path(os.path.realpath(started_in)), hooks.loads
    with contextlib.suppress(OSError, ValueError):
        files = list(loads.at_start(event, start)) if loads.applies_to(event) else []
        loaded = _hashes_and_paths(files, loads.include_hops, start)
        skipped = list(loads.excluded(start, lambda: _tracked(start)))
        excluded = [f"!{name}" for name in _hashes_and_paths(skipped, loads.include_hops, start)]
        return [*loaded, *excluded][:LOADED_FILES]
    return []


def newly_loaded(hooks: Hooks, event: Event, started_in: str) -> list[str]:
    """Lists the files that the client loads because of this tool call."""
    start, files = Path(os.path.realpath(started_in)), list[Path]()
    if event.failed or event.command or not hooks.loads.applies_to(event):
        return []
    with contextlib.suppress(OSError, ValueError):
        for name in (*event.paths, *event.possible_paths):
            opened = Path(event.folder or start, name).resolve()
            if opened.is_relative_to(start) and opened.is_file():
                files += hooks.loads.on_opening(event, start, opened)
    return _hashes_and_paths(files, hooks.loads.include_hops, start)


def _hashes_and_paths(files: list[Path], include_hops: int, start: Path) -> list[str]:
    """Returns the hash and the path of each file, and of each file that it includes.

    The path lets the server recognize a file whose text has changed on this branch.
    """
    found: dict[Path, list[str]] = {}
    with contextlib.suppress(OSError, ValueError):
        root = Path(root_of(str(start)))
        for _ in range(include_hops + 1):
            included: list[Path] = []
            for file in files[:LOADED_FILES]:
                if file not in found and (content := _read(file)) is not None:
                    paths = [path for path in (file, file.resolve()) if path.is_relative_to(root)]
                    found[file] = [file_hash(content), *(path.relative_to(root).as_posix() for path in paths)]
                    included += _included(file, content, start)
            files = included
    names = (name for each in found.values() for name in each if name.isprintable())
    return list(dict.fromkeys(names))[:LOADED_FILES]


def _tracked(start: Path) -> list[Path]:
    """Lists the Markdown files that git tracks. Walking the folder would be slow if it holds dependencies."""
    from memory.client.git import Git

    def ask_git() -> list[Path]:
        git = Git(start)
        return [git.root / name for name in git.fields("ls-files", "--", "*.md")]

    with contextlib.suppress(Failure):
        return Deadline(_GIT_SECONDS).run(ask_git, "Git did not answer in time.")
    return []


def _read(file: Path) -> bytes | None:
    with contextlib.suppress(OSError, ValueError):
        if file.is_file() and file.stat().st_size <= _FILE_BYTES:
            return file.read_bytes()
    return None


def _included(file: Path, content: bytes, start: Path) -> Iterator[Path]:
    """Yields the included files, except those outside `start`, which clients ask the user about."""
    from memory.formats.markdown.markup import included_paths

    text = content.decode(errors="replace")
    plain = set(_PLAIN_INCLUDE.findall(text))
    for name in included_paths(text)[:LOADED_FILES]:
        if name in plain and (path := Path(os.path.realpath(file.parent / name))).is_relative_to(start):
            yield path
