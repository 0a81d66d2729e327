"""Chooses and reads the files of an import: those that the user names, or a checkout's instruction files.

Each file is named by its path from the root of its checkout.
"""

import contextlib
import os
import posixpath
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import Path
from typing import NoReturn

from memory.client.disk import read_upload
from memory.client.failures import Failure
from memory.client.git import Git
from memory.common.limits import UPLOAD_BYTES, UPLOAD_FILES
from memory.formats.decoding import roughly_decoded
from memory.formats.instruction_files import (
    AGENT_FOLDERS,
    WORKTREES,
    governed_folder,
    in_import_order,
    is_instruction_file,
    is_text,
    loads_on_demand,
    may_hold_rules,
    pulled_in,
    resembles_instruction_file,
)
from memory.formats.uploads import TAKEN_FROM_FOLDERS, TOO_MANY_BYTES, TOO_MANY_FILES

_LINK_MODE = "120000"
_MOST_HOPS = 10
_ON_DEMAND = "clients load skills, commands and subagents by themselves, when they are needed"


@dataclass
class Picked:
    """The files to upload, each as its name and content, and the state of their git checkout."""

    files: list[tuple[str, bytes]] = field(default_factory=list)
    size: int = 0
    # The files that were skipped, each as "path: reason".
    passed_over: list[str] = field(default_factory=list)
    repository: str = ""
    position: dict[str, str] = field(default_factory=dict)

    @property
    def names(self) -> str:
        return "\n".join(" ".join(name.splitlines()) for name, _ in self.files)

    def read(self, name: str, path: Path) -> bytes:
        content = read_upload(path)
        self.add(name, content)
        return content

    def add(self, name: str, content: bytes) -> None:
        if len(self.files) == UPLOAD_FILES:
            raise Failure(TOO_MANY_FILES)
        self.files.append((name, content))
        self.size += len(content)
        if self.size > UPLOAD_BYTES:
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
        # Naming the repository is optional, so a missing checkout or git is no error.
        with contextlib.suppress(Failure):
            git = Git(roots.pop(), "")
            picked.repository, picked.position = git.repository(), git.position()
    return picked


def _root_for(path: Path) -> Path:
    """Returns the folder that names are relative to: the checkout's root, or else a nearby folder."""
    if root := next((folder for folder in (path, *path.parents) if (folder / ".git").exists()), None):
        return root
    folder = path if path.is_dir() else Path.cwd() if path.is_relative_to(Path.cwd()) else path.parent
    # Keep a folder such as .cursor/rules in the name, because the server recognizes rule files by it.
    above = list(takewhile(lambda part: part not in AGENT_FOLDERS, folder.parts))
    return (
        Path(*above)
        if folder.parts[len(above) + 1 :] in ((), ("rules",), ("instructions",), ("steering",))
        else folder
    )


def _walk(top: Path, root: Path, passed_over: list[str]) -> Iterator[Path]:
    """Yields the text files below `top`, and adds what it skips to `passed_over`."""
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
            elif path.match(WORKTREES) or os.path.isfile(path / ".git"):
                passed_over.append(f"{shown}: it holds a worktree or a submodule")
            elif loads_on_demand(f"{shown}/") or os.path.isfile(path / "SKILL.md"):
                passed_over.append(f"{shown}: {_ON_DEMAND}")
            elif path.name in AGENT_FOLDERS or not path.name.startswith("."):
                subfolders += [path.name] if path.is_dir() else []
            elif any(not loads_on_demand(file.relative_to(root).as_posix()) for file in path.rglob("*.md*")):
                passed_over.append(f"{shown}: it is a hidden folder. Name it to import its Markdown")


def _unreadable(error: OSError) -> NoReturn:
    raise Failure(f"Cannot read {error.filename} ({error.strerror}): check its permissions.") from None


def pick_checkout(folder: Path) -> Picked:
    return _Checkout(Git(folder, "name the files to import")).pick()


class _Checkout:
    """Finds the instruction files that git tracks, and the tracked files that they include."""

    def __init__(self, git: Git) -> None:
        self._git, self._root = git, git.root
        entries = (entry.partition("\t") for entry in git.fields("ls-files", "--stage"))
        # Git still lists a deleted file until the deletion is staged.
        deleted = set(git.fields("ls-files", "--deleted"))
        modes = {name: about.partition(" ")[0] for about, _, name in entries if name not in deleted}
        self._tracked = modes.keys()
        self._picked = Picked(repository=git.repository(), position=git.position())
        # Maps each link to its target. A link to a folder is expanded into a link for each file in it.
        self._links = {name: self._target(name) for name, mode in modes.items() if mode == _LINK_MODE}
        for link in [link for link in self._links if may_hold_rules(link) and not is_instruction_file(link)]:
            self._expand_folder_link(link)

    def pick(self) -> Picked:
        self._report_skipped_files(in_import_order({*self._tracked, *self._links}, self._take))
        return self._picked

    def _target(self, link: str) -> str:
        path = self._root / link
        try:
            # Where git cannot make links, as on Windows, the file holds the target.
            target = os.readlink(path) if path.is_symlink() else os.fsdecode(self._bytes(link).strip())
        except OSError:
            return ""
        return posixpath.normpath(posixpath.join(posixpath.dirname(link), target.replace("\\", "/")))

    def _bytes(self, name: str) -> bytes:
        return (self._root / name).read_bytes() if self._is_plain_file(name) else b""

    def _is_plain_file(self, name: str) -> bool:
        """Checks the disk, since a tracked file or one of its folders may have been replaced by a link."""
        path = os.path.normpath(os.path.join(self._root, name))
        return os.path.isfile(path) and os.path.realpath(path) == path

    def _expand_folder_link(self, link: str) -> None:
        target = self._links[link]
        inside = {link + name[len(target) :]: name for name in self._tracked if name.startswith(f"{target}/")}
        self._links |= inside
        if not inside:
            self._pass_over(link, "it links to no tracked folder of this checkout")

    def _final_target(self, link: str) -> str:
        for _ in range(_MOST_HOPS):
            link = self._links.get(link, link)
        return link if link in self._tracked and link not in self._links else ""

    def _take(self, name: str) -> Iterator[str]:
        """Adds one file to the import, and yields the files that it includes."""
        if name in self._links:
            yield from self._take_link(name)
        elif not self._is_plain_file(name):
            self._pass_over(name, "it is missing, or has become a link")
        else:
            text = roughly_decoded(self._picked.read(name, self._root / name))
            known = pulled_in(name, text, lambda path: path in self._tracked or path in self._links)
            for written, path in known:
                if path and is_text(path):
                    yield from [] if is_instruction_file(path) else [path]
                else:
                    why = "Markdown or text" if path else "a tracked file of this checkout"
                    self._pass_over(f"{written}, which {name} names", f"it is not {why}")

    def _take_link(self, name: str) -> Iterator[str]:
        """Adds a link as a file that holds the target's path, which is how the server recognizes links."""
        target = self._final_target(name)
        if target and is_text(target):
            self._picked.add(name, os.fsencode(posixpath.relpath(target, posixpath.dirname(name) or ".")))
            yield from [] if is_instruction_file(target) and governed_folder(target) else [target]
        else:
            self._pass_over(name, "it links to no tracked text file of this checkout")

    def _report_skipped_files(self, seen: list[str]) -> None:
        folders: dict[str, str] = {}
        for name in sorted(self._tracked - set(seen)):
            *above, _ = name.split("/")
            hidden = next((depth for depth, part in enumerate(above) if part.startswith(".")), None)
            if hidden is not None and name.endswith((".md", ".mdc")):
                on_demand = loads_on_demand(name)
                depth = hidden + 1 + (on_demand or above[hidden] in AGENT_FOLDERS)
                why = (
                    _ON_DEMAND
                    if on_demand
                    else "Carryover does not know it as a folder of rules. Name it to import it"
                )
                folder = "/".join(above[:depth])
                folders[folder] = why if on_demand else folders.get(folder, why)
            elif resembles_instruction_file(name):
                self._pass_over(name, "not every client reads a file of this name here. Name it to import it")
        for folder, why in folders.items():
            self._pass_over(f"the other Markdown in {folder}", why)
        untracked = self._git.fields("ls-files", "--others", "--exclude-standard")
        for name in filter(is_instruction_file, untracked):
            self._pass_over(name, "git does not track it")

    def _pass_over(self, name: str, why: str) -> None:
        self._picked.passed_over.append(f"{name}: {why}")
