"""Finds a checkout's root, name and branch, and the paths of files within it.

The hook does this at every event, so it reads git's own files instead of running git.
"""

import contextlib
import ntpath
import os
import re
from collections.abc import Iterable
from pathlib import Path

from memory.common.limits import PATH_CHARS, RUN_CHARS
from memory.common.origins import repository_name
from memory.formats.clients.events import Event
from memory.formats.clients.hooks import Hooks
from memory.formats.clients.loading import from_root

_REMOTE = re.compile(r'^\s*\[remote "(.+)"\][^[]*?^\s*url\s*=\s*"?([^"\n]+)', re.MULTILINE)
_MOST_REMOTES = 7


def start_folder(hooks: Hooks, event: Event) -> str:
    """Returns the folder in which the agent client was started."""
    if not hooks.folder_variable:
        return os.getcwd()
    return os.environ.get(hooks.folder_variable) or event.folder or os.getcwd()


def root_of(folder: str) -> str:
    """Returns the root of the git checkout that holds this folder, or the folder itself if there is none."""
    return str(from_root(Path(os.path.realpath(folder)))[0])


def relative_paths(paths: Iterable[str], folder: str, started_in: str) -> list[str]:
    """Makes the paths relative to the root of the checkout or worktree, and drops any outside it."""
    found = []
    for path in paths:
        with contextlib.suppress(ValueError):
            found.append(_relative(path, folder or started_in, started_in))
    return list(dict.fromkeys(filter(_is_inside, found)))


def _is_inside(path: str) -> bool:
    is_usable = path.isprintable() and len(path) <= PATH_CHARS and not ntpath.splitdrive(path)[0]
    return is_usable and not {"", ".", ".."} & set(path.split("/"))


def _relative(path: str, folder: str, started_in: str) -> str:
    if os.name != "nt" and ntpath.splitdrive(started_in)[0]:
        # The client runs on Windows and the hook in WSL or a container, so compare the paths only as text.
        return ntpath.relpath(ntpath.join(folder, path), started_in).replace("\\", "/")
    root = root_of(started_in)
    parent, name = os.path.split(os.path.join(folder, path.replace("\\", "/")))
    parent = os.path.realpath(parent)
    if repository := repository_of(root):
        upwards = [parent, *map(str, Path(parent).parents)]
        root = next((above for above in upwards if repository_of(above) == repository), root)
    return os.path.relpath(os.path.join(parent, name), root).replace("\\", "/")


def repository_of(folder: str) -> str | None:
    """Returns the git folder that a checkout shares with its worktrees, or None if `folder` is not a root."""
    git = os.path.join(folder, ".git")
    if not os.path.exists(git):
        return None
    with contextlib.suppress(OSError):
        git = os.path.join(folder, _first_line(git).removeprefix("gitdir: "))
        git = os.path.join(git, _first_line(os.path.join(git, "commondir")))
    return os.path.normcase(os.path.realpath(git))


def repository_names(folder: str) -> str:
    """Returns the names by which the server may know the repository, separated by commas.

    The first comes from `origin`, the next from other remotes such as a fork's upstream, and the last from
    the repository's folder.
    """
    with contextlib.suppress(OSError, ValueError):
        if git := repository_of(root_of(folder)):
            remotes = dict(_REMOTE.findall(Path(git, "config").read_text("utf-8", "replace")))
            places = [remotes.pop("origin", git), *list(remotes.values())[:_MOST_REMOTES], git]
            names = (repository_name(place.strip().partition("?")[0]) for place in places)
            return ",".join(dict.fromkeys(names))
    return ""


def branch_of(folder: str) -> str:
    """Returns the branch that is checked out, or an empty string if there is none."""
    root = root_of(folder)
    git = os.path.join(root, ".git")
    with contextlib.suppress(OSError, ValueError):
        if os.path.isfile(git):
            git = os.path.join(root, _first_line(git).removeprefix("gitdir: "))
        branch = _first_line(os.path.join(git, "HEAD")).partition("ref: refs/heads/")[2]
        # A repository in git's reftable format has this placeholder in the file.
        if branch.isprintable() and branch != ".invalid":
            return branch[:RUN_CHARS]
    return ""


def _first_line(path: str) -> str:
    with open(path, "rb") as file:
        return os.fsdecode(file.readline().strip())
