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
from memory.core.review.doubts import withheld_notes
from memory.models import Scope
from memory.rules import limits
from memory.rules.briefing import Entry
from memory.rules.search import Passage, TextIndex, match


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
        raise Invalid("Offset must be 0 or more.", field="offset")
    types = [clean_choice(only, "type", ResultType)] if only else list(ResultType)
    with index.current(scopes) as indexes:
        words: list[TextIndex] = []
        if ResultType.MEMORY in types:
            words += _entry_words(indexes, notes=not (actor.key and scope.hold_learned))
        if ResultType.FILE in types:
            words += [found.files.words() for found in indexes]
        scores = match(query, words).ranked()
        for note_id in withheld_notes(indexes) if actor.key else ():
            scores.pop(note_id, None)
        least = min(heapq.nlargest(min(offset + limit, len(scores)), scores.values()), default=0)
        hits = [_hit(scopes, indexes, key, score) for key, score in scores.items() if score >= least]
    return Results(sorted(hits, key=_order)[offset : offset + limit], len(scores))


def relevance(indexes: Sequence[ScopeIndex], task: str, *, notes: bool) -> dict[str, float]:
    """A score for each memory, and each note if asked, that bears on `task`."""
    return match(task, _entry_words(indexes, notes=notes)).ranked()


def _entry_words(indexes: Sequence[ScopeIndex], *, notes: bool) -> list[TextIndex]:
    memories = [found.entries.memory_words for found in indexes]
    return [*memories, indexes[-1].entries.note_words] if notes else memories


def _hit(scopes: Sequence[Scope], indexes: Sequence[ScopeIndex], key: str, score: float) -> Hit:
    for scope, found in zip(scopes, indexes, strict=True):
        if entry := found.entries.memories.get(key) or found.entries.notes.get(key):
            return MemoryHit(score, entry)
        if key in found.files.passages:
            return FileHit(score, *found.files.passages[key], scope.is_organization)
    raise KeyError(key)


def _order(hit: Hit) -> tuple[float, int, str, int]:
    """Ties go as in a briefing, then to files in reading order, so that every worker pages alike."""
    if isinstance(hit, MemoryHit):
        return -hit.score, 0, hit.entry.sort_key, 0
    return -hit.score, 1 + hit.organization, hit.path, hit.passage.offset
