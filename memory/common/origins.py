"""Where an imported memory came from."""

import hashlib
import re
from collections.abc import Collection
from typing import NamedTuple

REPOSITORY = r"[\w.-]{0,100}(@[0-9a-f]{1,64})?"


class Origin(NamedTuple):
    file: str = ""
    heading: str = ""
    # The `file_hash` of that file, as it was imported.
    file_hash: str = ""
    # The memory's `repeat_key` when it was imported. If it still has that key, nobody has edited it.
    repeat_key: str = ""
    # For an imported rule with no paths, its own description of when it applies.
    description: str = ""
    # True if a whole checkout was imported. If a later import of it lacks the file, the file was deleted.
    checkout: bool = False
    # The repository, as `name@first commit`. Either part may be missing.
    repository: str = ""
    # True once git no longer owns the memory: after `import --move`, or since its section was removed.
    moved: bool = False
    # If the section has changed since the memory was edited here, the `repeat_key` of its latest text.
    newer_key: str = ""
    # The other repositories that have the same section, separated by spaces.
    also_in: str = ""

    @property
    def is_tracked(self) -> bool:
        """Whether git owns the memory, so that each import of the checkout updates or archives it."""
        return self.checkout and not self.moved

    @property
    def repositories(self) -> set[str]:
        return {self.repository, *self.also_in.split()}

    @property
    def section_keys(self) -> set[str]:
        """The `repeat_key` of the section as it was imported, and as the last import saw it."""
        return {self.repeat_key, self.newer_key} - {""}

    def may_be_from(self, repository: str) -> bool:
        return is_same_repository(self.repository, repository)


def is_same_repository(one: str, other: str) -> bool:
    """Whether their names or first commits match. Either can change or be missing."""
    if one == other or not (one and other):
        return True
    parts = zip(one.split("@"), other.split("@"), strict=False)
    return any(first and first == second for first, second in parts)


def are_several(repositories: Collection[str]) -> bool:
    return not all(is_same_repository(one, other) for one in repositories for other in repositories)


def repository_name(place: str) -> str:
    """Returns the name of the repository at a URL or in a folder."""
    last = re.split(r"[/:\\]", place.rstrip("/").removesuffix(".git").rstrip("/\\"))[-1]
    return re.sub(r"[^\w.-]", "-", last.lower())[:100]


def file_hash(data: bytes) -> str:
    """A hash of a file that is the same whether git checked it out with LF or CRLF line ends."""
    return hashlib.sha256(data.replace(b"\r\n", b"\n") if b"\r" in data else data).hexdigest()
