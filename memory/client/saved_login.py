"""This user's saved logins, and the servers that they trust with their key."""

import json
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from memory.client.disk import read_if_there, replace_file, user_folder
from memory.client.failures import Failure
from memory.client.rest import clean_address

_TRUSTED_FILE = "trusted-servers.txt"
# Earlier releases kept the newest login in `login.json`, and the list of all logins in this file.
_OLD_LIST_FILE = "logins.json"
_THIS_MACHINE = re.compile(r"https?://(localhost|127(\.\d{1,3}){3}|\[::1\])(:\d+)?(/.*)?")


class Damaged(Failure):
    pass


class Login(NamedTuple):
    """`project` is the default project. `covers` maps short ids to UUIDs for the key's projects at login."""

    base_url: str
    api_key: str
    project: str = ""
    covers: Mapping[str, str] = {}

    @property
    def projects(self) -> set[str]:
        return {name.lower() for name in (self.project, *self.covers, *self.covers.values()) if name}

    @property
    def is_for_one_project(self) -> bool:
        return len(self.covers) == 1

    def replaces(self, old: "Login") -> bool:
        if old.base_url != self.base_url:
            return False
        # Logins from earlier releases have no `covers`. Such a key may reach more projects than this one.
        known = bool(old.covers) or not self.is_for_one_project
        return old.api_key == self.api_key or (known and old.projects <= self.projects)


def path() -> Path:
    return user_folder("config") / "login.json"


def load() -> list[Login]:
    """Returns the saved logins, newest first."""
    content = read_if_there(path())
    if content is None:
        return []
    try:
        saved = json.loads(content)
        logins = _read_old_format(saved) if isinstance(saved, dict) else [Login(**fields) for fields in saved]
        if logins and all(
            isinstance(text, str) for login in logins for text in (*login[:3], *login.covers.values())
        ):
            return logins
    except (ValueError, TypeError, AttributeError, RecursionError):
        pass
    raise Damaged(f"The saved login in {path()} does not parse: run `carryover login` to replace it.")


def save(login: Login) -> list[Login]:
    """Adds a login, and returns the older logins that it replaces."""
    try:
        earlier = load()
    except Damaged:
        earlier = []
    store([login, *(old for old in earlier if not login.replaces(old))])
    return [old for old in earlier if login.replaces(old)]


def store(logins: Sequence[Login]) -> None:
    """Overwrites the saved logins with these."""
    content = json.dumps([login._asdict() for login in logins], indent=2)
    replace_file(path(), f"{content}\n".encode(), private=True)
    path().with_name(_OLD_LIST_FILE).unlink(missing_ok=True)
    if not logins:
        path().unlink()


def _read_old_format(newest: dict[str, Any]) -> list[Login]:
    """Reads the logins that an earlier release saved in two files."""
    first = Login(**newest)
    logins = [
        Login(**fields) for fields in json.loads(read_if_there(path().with_name(_OLD_LIST_FILE)) or "[]")
    ]
    return logins if logins and logins[0][:3] == first[:3] else [first, *logins]


def has_login(address: str) -> bool:
    return any(clean_address(login.base_url) == address for login in load())


def is_trusted(address: str) -> bool:
    """Whether CARRYOVER_API_KEY may be sent to a server that only a checkout's files name.

    This machine is trusted, and so is any server that this user has connected or logged in to.
    """
    return bool(_THIS_MACHINE.fullmatch(address)) or address in _trusted_list().split() or has_login(address)


def trust(address: str) -> None:
    if not is_trusted(address):
        lines = "".join(f"{each}\n" for each in [*_trusted_list().split(), address])
        replace_file(path().with_name(_TRUSTED_FILE), lines.encode(), private=True)


def _trusted_list() -> str:
    return (read_if_there(path().with_name(_TRUSTED_FILE)) or b"").decode(errors="replace")
