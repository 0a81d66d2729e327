"""Where the team has said what a finding quotes."""

from collections.abc import Sequence
from dataclasses import dataclass

from memory.core.index.scopes import ScopeIndex, locked
from memory.models import Scope
from memory.rules.briefing import Entry


@dataclass(frozen=True)
class Place:
    """A line of a file, or a memory."""

    organization: bool
    path: str = ""
    line: int = 0
    memory: Entry | None = None


def place_of(scopes: Sequence[Scope], quote: str) -> Place | None:
    with locked(scopes) as indexes:
        return find_place(indexes, quote)


def find_place(indexes: Sequence[ScopeIndex], quote: str) -> Place | None:
    for found in reversed(indexes):
        organization = found is not indexes[-1]
        if spot := found.files.quotes().find(quote):
            return Place(organization, *spot)
        if spot := found.entries.quotes.find(quote):
            return Place(organization, memory=found.entries.memories[spot[0]])
    return None
