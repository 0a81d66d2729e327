"""Where an imported memory came from."""

import hashlib
from typing import NamedTuple

REPOSITORY = r"[\w.-]{0,100}(@[0-9a-f]{1,64})?"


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
    # `name@first commit`, either of which may be missing.
    repository: str = ""

    def may_be_from(self, repository: str) -> bool:
        """Either part will do: a repository may be renamed, and a shallow clone has no first commit."""
        parts = zip(self.repository.split("@"), repository.split("@"), strict=False)
        return not (self.repository and repository) or any(own and own == other for own, other in parts)


def file_hash(data: bytes) -> str:
    """The same on every machine, whichever line ends git checks out."""
    return hashlib.sha256(data.replace(b"\r\n", b"\n")).hexdigest()
