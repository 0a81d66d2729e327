"""Finding a checkout's instruction files: those that git tracks, and the tracked files that they pull in."""

import os
import posixpath
from collections.abc import Iterator
from pathlib import Path

from memory.client.commands.picked_files import Picked
from memory.client.git import Git
from memory.common.refusals import Invalid
from memory.formats.decoding import decode
from memory.formats.instruction_files import (
    AGENT_FOLDERS,
    TEXT_SUFFIXES,
    governed_folder,
    is_instruction_file,
    may_hold_rules,
    pulled_in,
)

_LINK_MODE = "120000"
_MOST_HOPS = 10


def pick_checkout(folder: Path) -> Picked:
    return _Checkout(Git(folder, "name the files to import")).pick()


def _text(name: str, data: bytes) -> str:
    try:
        return decode(name, data).text
    except Invalid:
        # The server refuses the file, with the cause.
        return ""


class _Checkout:
    def __init__(self, git: Git) -> None:
        self._git, self._root = git, git.root
        entries = (entry.partition("\t") for entry in git.fields("ls-files", "--stage"))
        # Git lists a deleted file until that is staged.
        deleted = set(git.fields("ls-files", "--deleted"))
        modes = {name: about.partition(" ")[0] for about, _, name in entries if name not in deleted}
        self._tracked = modes.keys()
        self._picked = Picked(repository=git.repository())
        self._seen: set[str] = set()
        # Where each link leads. A link to a folder counts as one for each rule in it.
        self._links = {name: self._target(name) for name, mode in modes.items() if mode == _LINK_MODE}
        for link in [link for link in self._links if may_hold_rules(link) and not is_instruction_file(link)]:
            self._open_folder(link)

    def pick(self) -> Picked:
        """The root's own files first, since a short briefing takes memories in this order."""
        names = filter(is_instruction_file, {*self._tracked, *self._links})
        for name in sorted(names, key=lambda n: (bool(governed_folder(n)), n.count("/"), n[0] == ".", n)):
            waiting = [name]
            while waiting:
                waiting += reversed(list(self._take(waiting.pop())))
        self._name_the_rest()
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
        """Whatever git tracks, a link may stand in the file's place by now, or in a folder's above it."""
        path = self._root / name
        return path.is_file() and path.resolve() == path

    def _open_folder(self, link: str) -> None:
        target = self._links[link]
        inside = {link + name[len(target) :]: name for name in self._tracked if name.startswith(f"{target}/")}
        self._links |= inside
        if not inside:
            self._pass_over(link, "it links to no tracked folder of this checkout")

    def _end_of(self, link: str) -> str:
        for _ in range(_MOST_HOPS):
            link = self._links.get(link, link)
        return link if link in self._tracked and link not in self._links else ""

    def _take(self, name: str) -> Iterator[str]:
        """Yields what it pulls in."""
        if name in self._seen:
            return
        self._seen.add(name)
        if name in self._links:
            yield from self._take_link(name)
        elif not self._is_plain_file(name):
            self._pass_over(name, "it is missing, or has become a link")
        else:
            text = _text(name, self._picked.read(name, self._root / name))
            known = pulled_in(name, text, lambda path: path in self._tracked or path in self._links)
            for written, path in known:
                if path and _is_text(path):
                    yield from [] if is_instruction_file(path) else [path]
                else:
                    why = "Markdown or text" if path else "a tracked file of this checkout"
                    self._pass_over(f"{written}, which {name} names", f"it is not {why}")

    def _take_link(self, name: str) -> Iterator[str]:
        """Sent as git writes it on Windows, so that the server knows what it leads to."""
        target = self._end_of(name)
        if target and _is_text(target):
            self._picked.add(name, os.fsencode(posixpath.relpath(target, posixpath.dirname(name) or ".")))
            yield from [] if is_instruction_file(target) and governed_folder(target) else [target]
        else:
            self._pass_over(name, "it links to no tracked text file of this checkout")

    def _name_the_rest(self) -> None:
        folders = set()
        for name in self._tracked - self._seen:
            *above, _ = name.split("/")
            hidden = next((depth for depth, part in enumerate(above) if part.startswith(".")), None)
            if hidden is not None and name.endswith((".md", ".mdc")):
                depth = hidden + 1 + (above[hidden] in AGENT_FOLDERS)
                folders.add("/".join(above[:depth]))
        for folder in sorted(folders):
            self._pass_over(
                f"the other Markdown in {folder}",
                "it is no place for the checkout's rules. Name it to import it",
            )
        untracked = self._git.fields("ls-files", "--others", "--exclude-standard")
        for name in filter(is_instruction_file, untracked):
            self._pass_over(name, "git does not track it")

    def _pass_over(self, name: str, why: str) -> None:
        self._picked.passed_over.append(f"{name}: {why}")


def _is_text(name: str) -> bool:
    return name.lower().endswith(TEXT_SUFFIXES) or is_instruction_file(name) or not Path(name).suffix
