"""Where the team has said what a finding quotes."""

from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID

from memory.core.index import ScopeIndex
from memory.rules.briefing import Entry


@dataclass(frozen=True)
class Place:
    """A line of a file, or a memory."""

    organization: bool
    path: str = ""
    line: int = 0
    memory: Entry | None = None


def place_of(indexes: Sequence[ScopeIndex], quote: str) -> Place | None:
    """`indexes` are a project's, with the organization's first."""
    for found in reversed(indexes):
        organization = found is not indexes[-1]
        if spot := found.files.quotes().find(quote):
            return Place(organization, *spot)
        if spot := found.entries.quotes.find(quote):
            return Place(organization, memory=found.entries.memories[spot[0]])
    return None


def answered_questions(indexes: Sequence[ScopeIndex]) -> list[UUID]:
    """The findings that are stored as questions and read as open, because their quote stands in a source."""
    return [pk for pk, quote in indexes[-1].questions.items() if place_of(indexes, quote)]
