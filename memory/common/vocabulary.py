"""The fixed choices that describe memories, findings, review items and runs."""

from enum import StrEnum
from typing import NamedTuple

# What the code map says of a route that has no access check. It avoids "public", since a proxy or a gateway
# may still protect the route.
NO_AUTH = "none detected"


class Wording(NamedTuple):
    label: str
    badge: str
    purpose: str


class Category(StrEnum):
    SITE_STRUCTURE = "site_structure"
    TEST_INSIGHTS = "test_insights"
    USER_PREFERENCES = "user_preferences"
    FEEDBACK = "feedback"
    TERMINOLOGY = "terminology"
    INFRA = "infra"
    PROJECT = "project"

    @property
    def wording(self) -> Wording:
        return _WORDING[self]


_WORDING = {
    Category.SITE_STRUCTURE: Wording("Site Structure", "site", "Routes, menus and where to find a feature"),
    Category.TEST_INSIGHTS: Wording("Test Insights", "test", "Waits, timing and flows that are flaky"),
    Category.USER_PREFERENCES: Wording("User Preferences", "general", "The team's accounts and conventions"),
    Category.FEEDBACK: Wording("Correction", "feedback", "A mistake that agents should not make again"),
    Category.TERMINOLOGY: Wording("Terminology", "term", "What a word or acronym means here"),
    Category.INFRA: Wording("Infrastructure", "infra", "Where and how the system runs"),
    Category.PROJECT: Wording("Project Fact", "project", "Anything true across services"),
}


class Language(StrEnum):
    """The language whose word forms a project's search recognizes, in addition to English."""

    ENGLISH = "english"
    FRENCH = "french"
    GERMAN = "german"
    RUSSIAN = "russian"
    SPANISH = "spanish"


class Importance(StrEnum):
    HIGH = "high"
    MEDIUM = "medium"
    LOW = "low"

    @property
    def weight(self) -> int:
        return _WEIGHTS[self]


_WEIGHTS = {Importance.LOW: 0, Importance.MEDIUM: 1, Importance.HIGH: 2}


class Source(StrEnum):
    MANUAL = "manual"
    LEARNED = "learned"


class Applies(StrEnum):
    """Whether a memory has paths."""

    SCOPED = "scoped"
    EVERYWHERE = "everywhere"


class Status(StrEnum):
    ACTIVE = "active"
    ARCHIVED = "archived"
    TRASHED = "trashed"


class ArchiveReason(StrEnum):
    PERSON = "person"
    PRUNED = "pruned"
    TRIMMED = "trimmed"
    SUPERSEDED = "superseded"
    EXPIRED = "expired"
    # Its section was removed from the repository's instruction files.
    REMOVED = "removed"


class FindingStatus(StrEnum):
    OPEN = "open"
    QUESTION = "question"
    RESOLVED = "resolved"
    DISMISSED = "dismissed"


LIVE_FINDING_STATUSES = (FindingStatus.OPEN, FindingStatus.QUESTION)


class Reason(StrEnum):
    """Why something is in the review queue, most pressing first."""

    FLAGGED = "flagged"
    CONFLICT = "conflict"
    DRIFT = "drift"
    DUPLICATE = "duplicate"
    LEARNED = "learned"
    STALE = "stale"


class ReceiptKind(StrEnum):
    BRIEFING = "briefing"
    RECALL = "recall"
    GUARD = "guard"


class RunEvent(StrEnum):
    """The event in an agent's run that made the hook ask for memories."""

    START = "start"
    COMPACT = "compact"
    SUBAGENT = "subagent"
    PROMPT = "prompt"
    FILE = "file"
    COMMAND = "command"
