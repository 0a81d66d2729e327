"""Where the team has said what a finding quotes."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from memory.core.findings.quotes import only_cites
from memory.core.snapshot.entry import Entry
from memory.core.snapshot.scopes import ScopeIndex, locked
from memory.models import Scope


@dataclass(frozen=True)
class Place:
    """A line of a file, or a memory."""

    organization: bool
    path: str = ""
    line: int = 0
    memory: Entry | None = None


def place_of(scopes: Sequence[Scope], quote: str) -> Place | None:
    with locked(scopes, read_quotable) as indexes:
        return find_place(indexes, quote)


def read_quotable(scope: Scope, index: ScopeIndex) -> None:
    index.files.quotes().settle()
    index.entries.quotes.settle()


def find_place(indexes: Sequence[ScopeIndex], quote: str) -> Place | None:
    for found in reversed(indexes):
        organization = found is not indexes[-1]
        if spot := found.files.quotes().find(quote):
            return Place(organization, *spot)
        if spot := found.entries.quotes.find(quote, partial(_only_cites, found, quote)):
            return Place(organization, memory=found.entries.memories[spot[0]])
    return None


def _only_cites(home: ScopeIndex, quote: str, memory_id: str) -> bool:
    return only_cites(home.entries.memories[memory_id], quote)
