"""Stores this user's logins, and the list of servers that they trust with their key."""

import json
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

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
    base_url: str
    api_key: str
    # The default project.
    project: str = ""
    # The projects that the key covered at the time of the login: each one's UUID, by its short id.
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
        if isinstance(saved, dict):
            listed = json.loads(read_if_there(path().with_name(_OLD_LIST_FILE)) or "[]")
            saved = listed if listed and listed[0].items() >= saved.items() else [saved, *listed]
        logins = [Login(**fields) for fields in saved]
        if logins and all(
            isinstance(text, str) for login in logins for text in (*login[:3], *login.covers.values())
        ):
            return logins
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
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
