"""The addresses, keys and projects that `carryover login` keeps for this user."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from memory.cli.disk import read_if_there, replace_file, user_folder
from memory.cli.failures import Failure


class Damaged(Failure):
    pass


class Login(NamedTuple):
    """`project` is the default one. `covers` maps the short ids that the key reached then to UUIDs."""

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
        # An earlier release did not note what a key covers, so its key may reach more than this one.
        known = bool(old.covers) or not self.is_for_one_project
        return old.api_key == self.api_key or (known and old.projects <= self.projects)


def path() -> Path:
    return user_folder("config") / "login.json"


def _all_path() -> Path:
    """Apart, since an older command on this machine reads just one plain login from `login.json`."""
    return path().with_name("logins.json")


def load() -> list[Login]:
    """Newest first."""
    content = read_if_there(path())
    if content is None:
        return []
    try:
        newest = Login(**json.loads(content))
        logins = [Login(**fields) for fields in json.loads(read_if_there(_all_path()) or "[]")]
        if not logins or logins[0][:3] != newest[:3]:
            logins.insert(0, newest)
        if all(isinstance(text, str) for login in logins for text in (*login[:3], *login.covers.values())):
            return logins
    except (ValueError, TypeError, AttributeError, RecursionError):
        pass
    raise Damaged(f"The saved login in {path()} does not parse: run `carryover login` to replace it.")


def save(login: Login) -> None:
    try:
        earlier = [old._asdict() for old in load() if not login.replaces(old)]
    except Damaged:
        earlier = []
    newest = {name: getattr(login, name) for name in Login._fields[:3]}
    for file, content in ((_all_path(), [login._asdict(), *earlier]), (path(), newest)):
        replace_file(file, f"{json.dumps(content, indent=2)}\n".encode(), private=True)
