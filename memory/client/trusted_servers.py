"""The servers that may get the key in the environment when only a checkout names them."""

import re
from pathlib import Path

from memory.client import saved_login
from memory.client.disk import read_if_there, replace_file, user_folder
from memory.client.rest import clean_address

_THIS_MACHINE = re.compile(r"https?://(localhost|127(\.\d{1,3}){3}|\[::1\])(:\d+)?(/.*)?")


def includes(address: str) -> bool:
    """This machine, and those that this user has connected or logged in to."""
    return (
        bool(_THIS_MACHINE.fullmatch(address))
        or address in _connected()
        or any(clean_address(login.base_url) == address for login in saved_login.load())
    )


def add(address: str) -> None:
    if not includes(address):
        replace_file(
            _path(), "".join(f"{each}\n" for each in [*_connected(), address]).encode(), private=True
        )


def _connected() -> list[str]:
    return (read_if_there(_path()) or b"").decode(errors="replace").split()


def _path() -> Path:
    return user_folder("config") / "trusted-servers.txt"
