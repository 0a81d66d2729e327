"""Reading the files and folders that an import names, each under its path from the checkout's root."""

import contextlib
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import Path
from typing import NoReturn

from memory.client.failures import Failure
from memory.client.git import Git
from memory.common.limits import UPLOAD_BYTES, UPLOAD_FILES
from memory.formats.instruction_files import AGENT_FOLDERS, WORKTREES
from memory.formats.uploads import TAKEN_FROM_FOLDERS, TOO_MANY_BYTES, TOO_MANY_FILES


@dataclass
class Picked:
    files: list[tuple[str, bytes]] = field(default_factory=list)
    # Each a path, and why.
    passed_over: list[str] = field(default_factory=list)
    repository: str = ""

    @property
    def names(self) -> str:
        return "\n".join(" ".join(name.splitlines()) for name, _ in self.files)

    def read(self, name: str, path: Path) -> bytes:
        try:
            with path.open("rb") as file:
                content = file.read(UPLOAD_BYTES + 1)
        except OSError as error:
            _unreadable(error)
        self.add(name, content)
        return content

    def add(self, name: str, content: bytes) -> None:
        if len(self.files) == UPLOAD_FILES:
            raise Failure(TOO_MANY_FILES)
        self.files.append((name, content))
        if sum(len(data) for _, data in self.files) > UPLOAD_BYTES:
            raise Failure(f"{name} does not fit. {TOO_MANY_BYTES}")


def pick_named(paths: Sequence[Path]) -> Picked:
    picked = Picked()
    names: dict[Path, str] = {}
    roots: set[Path] = set()
    for given in paths:
        path = Path(os.path.abspath(given))
        roots.add(root := _root_for(path))
        files = list(_walk(path, root, picked.passed_over)) if path.is_dir() else [path]
        if not files:
            passed_over = "".join(f" Passed over {what}." for what in picked.passed_over)
            raise Failure(f"{given} has no Markdown or text file: name the files to import.{passed_over}")
        names |= {file: file.relative_to(root).as_posix() for file in files}
    for file, name in names.items():
        picked.read(name, file)
    if len(roots) == 1:
        # Named files need no checkout, and no git.
        with contextlib.suppress(Failure):
            picked.repository = Git(roots.pop(), "").repository()
    return picked


def _root_for(path: Path) -> Path:
    """Its checkout's root. With no checkout: the folder named, or the one that a file was named from."""
    if root := next((folder for folder in (path, *path.parents) if (folder / ".git").exists()), None):
        return root
    folder = path if path.is_dir() else Path.cwd() if path.is_relative_to(Path.cwd()) else path.parent
    # A rule is known by its client's folder.
    above = list(takewhile(lambda part: part not in AGENT_FOLDERS, folder.parts))
    return Path(*above) if folder.parts[len(above) + 1 :] in ((), ("rules",), ("instructions",)) else folder


def _walk(top: Path, root: Path, passed_over: list[str]) -> Iterator[Path]:
    for folder, subfolders, names in os.walk(top, onerror=_unreadable):
        texts = sorted(name for name in names if name.lower().endswith(TAKEN_FROM_FOLDERS))
        candidates, subfolders[:] = texts + sorted(set(subfolders) - {".git", "node_modules"}), []
        for path in (Path(folder, name) for name in candidates):
            shown = path.relative_to(root).as_posix()
            # A link in a checkout could point at any file of this user's.
            if path.is_symlink():
                passed_over.append(f"{shown}: it is a link")
            elif path.is_file():
                yield path
            elif path.match(WORKTREES):
                passed_over.append(f"{shown}: it holds other copies of the checkout")
            elif path.name in AGENT_FOLDERS or not path.name.startswith("."):
                subfolders += [path.name] if path.is_dir() else []
            elif any(name.endswith((".md", ".mdc")) for *_, inside in os.walk(path) for name in inside):
                passed_over.append(f"{shown}: it is a hidden folder. Name it to import its Markdown")


def _unreadable(error: OSError) -> NoReturn:
    raise Failure(f"Cannot read {error.filename} ({error.strerror}): check its permissions.") from None
