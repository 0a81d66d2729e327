"""Edits the agent clients' files. All edits are planned first, and then either all or none are written."""

import codecs
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from memory.client.disk import read_if_there, remove_if_empty, write_all
from memory.client.failures import Failure
from memory.formats.clients.catalog import CLIENTS, AgentClient, Target
from memory.formats.clients.files import ClientFile
from memory.formats.clients.hooks import PROGRAM

# Finding or removing Carryover's part of a file does not depend on the server.
ANY_TARGET = Target("", "")


class Edit(NamedTuple):
    """A file's content before and after a change. None means that the file does not exist."""

    path: str
    before: bytes | None
    after: bytes | None

    @property
    def text(self) -> str:
        """The file's text before the change."""
        return (self.before or b"").decode("utf-8-sig", errors="replace")

    @property
    def changes(self) -> bool:
        return self.before != self.after

    @property
    def outcome(self) -> str:
        if not self.changes:
            return "unchanged"
        return "created" if self.before is None else "removed" if self.after is None else "updated"


def set_up(clients: Sequence[AgentClient], target: Target) -> list[Edit]:
    return [_plan(file, file.merge) for file in _files_of(clients, target)]


def take_out(clients: Sequence[AgentClient]) -> list[Edit]:
    """Plans the removal of Carryover. A shared file is left alone if a client that stays set up needs it."""
    files = _files_of(clients, ANY_TARGET)
    paths = {file.path for file in files}
    for other in CLIENTS.values():
        theirs = {file.path for file in other.files(ANY_TARGET)}
        if other not in clients and theirs & paths and is_set_up(other):
            paths -= theirs
    return _removals(file for file in files if file.path in paths)


def for_subfolders(clients: Sequence[AgentClient], *, remove: bool = False) -> list[Edit]:
    """Plans the hook in the user's own settings, which serves all of their connected checkouts."""
    files = [file for client in clients for file in client.user_files()]
    return _removals(files) if remove else [_plan(file, file.merge) for file in files]


def lacks_user_hook(client: AgentClient) -> bool:
    return any(
        PROGRAM.encode() not in (read_if_there(Path(file.path)) or b"") for file in client.user_files()
    )


def is_set_up(client: AgentClient) -> bool:
    """Whether Carryover is in a file that only this client reads."""
    others = [other for other in CLIENTS.values() if other != client]
    shared = {file.path for file in _files_of(others, ANY_TARGET)}
    own = [file for file in client.files(ANY_TARGET) if file.path not in shared]
    return bool(_removals(own))


def without_carryover(file: ClientFile) -> Edit:
    """Plans the removal of Carryover from a file. One that never mentions Carryover is not even parsed."""
    content = read_if_there(Path(file.path))
    return _plan(file, file.remove) if b"carryover" in (content or b"") else Edit(file.path, content, content)


def write(edits: Sequence[Edit]) -> None:
    write_all({Path(edit.path): edit.after for edit in edits if edit.changes})
    # Remove the checkout's folders that only held a deleted file, such as .opencode/plugins.
    for path in (Path(edit.path) for edit in edits if edit.outcome == "removed"):
        for folder in () if path.is_absolute() else path.parents[:-1]:
            remove_if_empty(folder)


def _files_of(clients: Iterable[AgentClient], target: Target) -> list[ClientFile]:
    """Lists each file once, even one that two clients share, such as .mcp.json."""
    return list({file.path: file for client in clients for file in client.files(target)}.values())


def _removals(files: Iterable[ClientFile]) -> list[Edit]:
    return [edit for file in files if (edit := without_carryover(file)).changes]


def _plan(file: ClientFile, change: Callable[[str], str]) -> Edit:
    before = read_if_there(Path(file.path))
    content = before or b""
    bom = codecs.BOM_UTF8 if content.startswith(codecs.BOM_UTF8) else b""
    try:
        text = content.decode("utf-8-sig")
        changed = change(text)
    except UnicodeDecodeError:
        raise Failure(
            f"{file.path} is not UTF-8, so nothing was changed: save it as UTF-8 and try again."
        ) from None
    if changed == text:
        return Edit(file.path, before, before)
    if not changed and Path(file.path).is_symlink():
        # Other checkouts may link to the same file, so it is emptied and not deleted.
        return Edit(file.path, before, b"{}\n" if file.path.endswith(".json") else b"")
    return Edit(file.path, before, bom + changed.encode() if changed else None)
