"""One ranked search over memories, learned notes and file passages."""

import heapq
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from accounts.actor import Actor
from accounts.inputs import clean_choice, clean_number, clean_text
from accounts.refusals import Invalid
from memory.core import index
from memory.core.access import with_inherited
from memory.core.index import ScopeIndex
from memory.core.search.scoring import Collection, entry_collections, meaning_of, score
from memory.core.visibility import notes_held_from, withheld_notes
from memory.models import Scope
from memory.rules import limits
from memory.rules.briefing import Entry
from memory.rules.search import Passage

_ENTRY, _PROJECT_FILE, _ORGANIZATION_FILE = range(3)


class ResultType(StrEnum):
    MEMORY = "memory"
    FILE = "file"


@dataclass(frozen=True)
class MemoryHit:
    score: float
    entry: Entry


@dataclass(frozen=True)
class FileHit:
    score: float
    path: str
    passage: Passage
    organization: bool


Hit = MemoryHit | FileHit


@dataclass(frozen=True)
class Results:
    hits: list[Hit]
    # How many match, on all pages.
    count: int
    # How many texts await their vectors. None: no model took part.
    pending: int | None


def search(
    actor: Actor, scope: Scope, query: str, *, limit: int | None = None, offset: int = 0, only: str = ""
) -> Results:
    """`only` is a `ResultType`. A query may hold any character; those that no text can hold are spaces."""
    scopes = with_inherited(actor, scope)
    printable = "".join(char if char.isprintable() else " " for char in query[: limits.QUERY_CHARS])
    query = clean_text(printable + query[limits.QUERY_CHARS :], "q", limit=limits.QUERY_CHARS, required=False)
    limit = limits.SEARCH_RESULTS if limit is None else limit
    clean_number(limit, "limit", least=1, most=limits.MOST_SEARCH_RESULTS)
    if offset < 0:
        raise Invalid.about("offset", "must be 0 or more.")
    types = [clean_choice(only, "type", ResultType)] if only else list(ResultType)
    meaning = meaning_of(query, scopes)
    with index.current(scopes) as indexes:
        collections: list[Collection] = []
        if ResultType.MEMORY in types:
            collections += entry_collections(scopes, indexes, notes=not notes_held_from(actor, scope))
        if ResultType.FILE in types:
            collections += [(home, found.files.words()) for home, found in zip(scopes, indexes, strict=True)]
        scores, pending = score(query, meaning, collections)
        for note_id in withheld_notes(indexes) if actor.key else ():
            scores.pop(note_id, None)
        hits = _best(scopes, indexes, scores, offset + limit)
    return Results(hits[offset:], len(scores), pending)


def _best(
    scopes: Sequence[Scope], indexes: Sequence[ScopeIndex], scores: dict[str, float], count: int
) -> list[Hit]:
    """Ties go as in a briefing, then to files in reading order, so that every worker pages alike."""
    least = min(heapq.nlargest(min(count, len(scores)), scores.values()), default=0)
    keys = [key for key, value in scores.items() if value >= least]
    ranking: list[tuple[float, int, str, int, Entry | Passage]] = []
    for scope, found in zip(scopes, indexes, strict=True):
        for entries in (found.entries.memories, found.entries.notes):
            ranking += [
                (-scores[e.id], _ENTRY, e.sort_key, 0, e) for e in filter(None, map(entries.get, keys))
            ]
        home = _ORGANIZATION_FILE if scope.is_organization else _PROJECT_FILE
        for key in found.files.passages.keys() & keys:
            path, passage = found.files.passages[key]
            ranking.append((-scores[key], home, path, passage.offset, passage))
    return [
        MemoryHit(-rank, text)
        if isinstance(text, Entry)
        else FileHit(-rank, name, text, home == _ORGANIZATION_FILE)
        for rank, home, name, _, text in heapq.nsmallest(count, ranking)
    ]
