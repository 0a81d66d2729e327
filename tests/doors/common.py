"""What every driver uses."""

from typing import NamedTuple

from tests.factories import make_token


class Reply(NamedTuple):
    accepted: bool
    text: str
    # None for a door that has no status codes.
    status: int | None = None


def widest_token(person):
    """The write key that reaches furthest among those that this person can make."""
    project = None if person.can["administer"] else person.organization.projects.first()
    return make_token(person, "write", project)
