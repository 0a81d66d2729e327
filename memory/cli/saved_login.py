"""The address, key and project that `carryover login` keeps for this user."""

import json
from pathlib import Path
from typing import NamedTuple

from memory.cli.disk import read_if_there, replace_file, user_folder
from memory.cli.failures import Failure


class Login(NamedTuple):
    base_url: str
    api_key: str
    project: str = ""


def path() -> Path:
    return user_folder("config") / "login.json"


def load() -> Login | None:
    content = read_if_there(path())
    if content is None:
        return None
    try:
        login = Login(**json.loads(content))
    except (ValueError, TypeError, RecursionError):
        login = None
    if login is None or not all(isinstance(value, str) for value in login):
        raise Failure(f"The saved login in {path()} does not parse: run `carryover login` to replace it.")
    return login


def save(login: Login) -> None:
    replace_file(path(), f"{json.dumps(login._asdict(), indent=2)}\n".encode(), private=True)
