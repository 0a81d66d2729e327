"""Where an imported memory came from."""

import hashlib
from typing import NamedTuple


class Origin(NamedTuple):
    file: str = ""
    heading: str = ""
    # The `file_hash` of that file, as it was imported.
    file_hash: str = ""
    # The memory's `repeat_key` as the import left it. While the two are equal, nobody has edited it.
    repeat_key: str = ""
    # What a rule with no paths says about when it applies.
    description: str = ""
    # It came with a whole checkout, so its file is gone once a checkout comes without it.
    checkout: bool = False


def file_hash(data: bytes) -> str:
    """The same on every machine, whichever line ends git checks out."""
    return hashlib.sha256(data.replace(b"\r\n", b"\n")).hexdigest()
