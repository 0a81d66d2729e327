"""What a reader makes of a file: memories that are not stored yet."""

from collections.abc import Container
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from memory.common.secrets import REDACTED, Secret, redact
from memory.common.vocabulary import ArchiveReason, Category, Importance, Status

_LISTED_SECRETS = 100


class Split(StrEnum):
    SECTION = "section"
    BULLET = "bullet"


@dataclass(frozen=True)
class Draft:
    """`heading` is the Markdown that the title stands for. It is empty when the content lacks nothing."""

    title: str
    content: str
    category: Category | None = None
    importance: Importance | None = None
    place: str = ""
    heading: str = ""
    status: Status = Status.ACTIVE
    paths: tuple[str, ...] = ()
    # What names it within its file: the headings above it, or a record's own title.
    section: str = ""
    expires_at: datetime | None = None
    # What a record gave in place of a known category or importance. The import's default serves instead.
    unknown_category: str = ""
    unknown_importance: str = ""
    # The columns in which a table's row had something that is not read.
    unread_columns: tuple[str, ...] = ()
    # Not a refusal, since a file may use such a field for something else.
    has_unread_expiry: bool = False
    # Whose memory it was in mem0. Its title and content say so too.
    user: str = ""
    archive_reason: ArchiveReason | None = None
    # The `projectId` that its record had, as in Superlog's lists.
    project: str = ""


@dataclass(frozen=True)
class Reading:
    drafts: list[Draft]
    warnings: list[str]
    # With any secret redacted.
    front_matter: str = ""
    # Every user who has mem0 records in the file. The drafts hold those of one.
    users: tuple[str, ...] = ()


class Redactor:
    """`allowed` are the fingerprints of values that a person said are not secrets."""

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
