"""The types that readers return, and the redaction of secrets that they all share."""

from collections.abc import Container
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from functools import cached_property

from memory.common.secrets import REDACTED, Secret, redact
from memory.common.text import content_key
from memory.common.vocabulary import ArchiveReason, Category, Importance, Status

_LISTED_SECRETS = 100


class Split(StrEnum):
    SECTION = "section"
    BULLET = "bullet"


@dataclass
class Draft:
    """A memory that was read from a file and is not stored yet."""

    title: str
    content: str
    category: Category | None = None
    importance: Importance | None = None
    # Where it is in its file, for messages: "AGENTS.md, line 12".
    place: str = ""
    # The Markdown heading that became the title, unless that heading is still part of the content.
    heading: str = ""
    status: Status = Status.ACTIVE
    paths: tuple[str, ...] = ()
    commands: tuple[str, ...] = ()
    # This identifies it in a later import: the headings above it, or a record's own title.
    section: str = ""
    # The title without its file's subject in front. Earlier releases stored the memory under this one.
    short_title: str = ""
    expires_at: datetime | None = None
    # A category or importance that the record gave and we do not know. The import's default is used.
    unknown_category: str = ""
    unknown_importance: str = ""
    # The unknown columns in which this row of a table has a value.
    unread_columns: tuple[str, ...] = ()
    # The mem0 user whose memory it was. The title and the content name that user too.
    user: str = ""
    archive_reason: ArchiveReason | None = None
    # The `projectId` that its record had, as in Superlog's lists.
    project: str = ""

    @cached_property
    def text_key(self) -> str:
        """A hash of the content alone. An import compares it with stored memories to recognize the text."""
        return content_key(self.content)


@dataclass(frozen=True)
class Reading:
    drafts: list[Draft]
    warnings: list[str]
    # Every user who has mem0 records in the file. The drafts hold only one user's records.
    users: tuple[str, ...] = ()
    # The warning that the file only includes or links to others. It is dropped if those are imported too.
    pointer_warning: str = ""


class Redactor:
    """Redacts secrets and collects a warning for each. Values with a fingerprint in `allowed` are kept."""

    def __init__(self, name: str, allowed: Container[str]) -> None:
        self.allowed = allowed
        self._name = name
        self._listed: list[str] = []
        self._unlisted = 0

    def clean(self, text: str, place: str, where: str = "") -> str:
        safe_text, secrets = redact(text, self.allowed)
        for secret in secrets:
            self.report(secret, place, where)
        return safe_text

    def report(self, secret: Secret, place: str, where: str = "") -> None:
        self.warn(f"{place}: a secret ({secret.kind}){where} was replaced by {REDACTED}.")

    def warn(self, warning: str) -> None:
        if len(self._listed) < _LISTED_SECRETS:
            self._listed.append(warning)
        else:
            self._unlisted += 1

    @property
    def warnings(self) -> list[str]:
        further = f"{self._name}: further secrets replaced by {REDACTED}: {self._unlisted:,}."
        return [*self._listed, further] if self._unlisted else self._listed
