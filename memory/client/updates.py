"""Tells the user, once for each version, that the server offers a newer client."""

import contextlib
import re

from memory import VERSION
from memory.client.disk import user_folder
from memory.common.client_package import wheel_url

# The client version that each server has named in its replies to this process, by the server's address.
offered: dict[str, str] = {}
_VERSION = re.compile(r"[0-9]{1,6}(\.[0-9]{1,6}){1,3}\+h[0-9a-f]{10}")


def take_notice() -> str:
    """Returns how to update, or an empty string if there is no need or the user was told already."""
    for address, version in list(offered.items()):
        if _VERSION.fullmatch(version) and _is_update(version):
            # Creating the file fails if it exists, so only one of several processes gives the notice.
            with contextlib.suppress(OSError):
                told = user_folder("cache") / "updates" / f"{VERSION}-to-{version}"
                told.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                told.touch(exist_ok=False)
                command = f"`pipx install --force {wheel_url(address, version)}`"
                return f"Carryover has an update. Run {command}, or the same with `uv tool`."
    return ""


def _is_update(version: str) -> bool:
    theirs, ours = ([int(n) for n in each.partition("+")[0].split(".")] for each in (version, VERSION))
    # Only a client that came from a server has a hash of its code to compare.
    return theirs > ours or (theirs == ours and "+" in VERSION and version != VERSION)
