"""What the drivers and the scenarios share."""

from typing import NamedTuple

from tests.factories import make_token

FACT = {"category": "infra", "title": "Deploys", "content": "Deploys run from main.", "importance": "medium"}


class Reply(NamedTuple):
    accepted: bool
    text: str
    # None for a door that has no status codes.
    status: int | None = None

    def refuses(self, *statuses, naming=""):
        return not self.accepted and self.status in (None, *statuses) and naming in self.text


def widest_token(person):
    """The write key that reaches furthest among those that this person can make."""
    project = None if person.can["administer"] else person.organization.projects.first()
    return make_token(person, "write", project)


def as_sent(fields):
    return {"expiresAt" if name == "expires_at" else name: value for name, value in fields.items()}
