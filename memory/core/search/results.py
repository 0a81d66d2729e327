"""One ranked search over memories, learned notes and file passages."""

import heapq
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from accounts.actor import Actor
from memory.common import limits
from memory.common.inputs import clean_choice, clean_number, clean_text
from memory.common.refusals import Invalid
from memory.common.text import printable
from memory.core.access import with_inherited
from memory.core.search.meaning.backlog import meaning_of
from memory.core.search.scoring import Scored, score_texts
from memory.core.search.words.excerpts import excerpt, lines_before_match
from memory.core.search.words.passages import Passage
from memory.core.search.words.terms import SearchQuery
from memory.core.search.words.text_index import source_of
from memory.core.snapshot.entry import UNMARKED, Entry, Marks
from memory.core.visibility import flagged_notes, marks_for_reading, searched_author
from memory.models import Scope

_ENTRY, _PROJECT_FILE, _ORGANIZATION_FILE = range(3)


class ResultType(StrEnum):
    MEMORY = "memory"
    FILE = "file"


@dataclass(frozen=True)
class MemoryHit:
    score: float
    entry: Entry
    excerpt: str
    marks: Marks


@dataclass(frozen=True)
class FileHit:
    score: float
    path: str
    passage: Passage
    organization: bool
    excerpt: str
    marks: Marks
    # Empty unless the passage is in a draft.
    draft_id: str

    def line_of(self, query: SearchQuery) -> int:
        """The line that matched, which in a table or a list may be far below the passage's first."""
        return self.passage.line + lines_before_match(self.passage.text, self.excerpt, query)


Hit = MemoryHit | FileHit


@dataclass(frozen=True)
class Results:
    hits: list[Hit]
    # How many match, on all pages.
    count: int
    # How many texts have no vector yet, or None if no model was used.
    pending: int | None
    wanted: SearchQuery
    # The spelling that was searched for in place of each misspelt word.
    spellings: dict[str, str]


def search(
    actor: Actor, scope: Scope, query: str, *, limit: int | None = None, offset: int = 0, only: str = ""
) -> Results:
    """`only` is a `ResultType`. Unprintable characters in the query are treated as spaces."""
    scopes = with_inherited(actor, scope)
    limit = limits.SEARCH_RESULTS if limit is None else limit
    clean_number(limit, "limit", least=1, most=limits.MOST_SEARCH_RESULTS)
    if offset < 0:
        raise Invalid.about("offset", "must be 0 or more.")
    types = [clean_choice(only, "type", ResultType)] if only else list(ResultType)
    found = _score(actor, scopes, query, types, most=offset + limit)
    hits = _best(actor, scopes, found, offset, offset + limit)
    return Results(hits, found.match_count, found.pending, found.wanted, found.spellings)


def ranked_memories(actor: Actor, scope: Scope, query: str) -> list[str]:
    """The ids of all the memories and notes that `search` finds, in its order."""
    found = _score(actor, with_inherited(actor, scope), query, [ResultType.MEMORY])
    entries = filter(None, map(found.snapshot.entry, found.scores))
    return [entry.id for entry in sorted(entries, key=lambda e: (-found.scores[e.id], e.sort_key))]


def _score(
    actor: Actor, scopes: Sequence[Scope], query: str, types: Sequence[ResultType], most: int | None = None
) -> Scored:
    longest = limits.QUERY_CHARS
    query = clean_text(printable(query[:longest]) + query[longest:], "q", limit=longest, required=False)
    scope, memories = scopes[-1], ResultType.MEMORY in types
    return score_texts(
        scopes,
        query,
        meaning_of(query, scopes),
        memories=memories,
        notes_of=searched_author(actor, scope) if memories else None,
        files=ResultType.FILE in types,
        drafts_of=searched_author(actor, scope),
        respell=True,
        most=most,
        hide=lambda snapshot: flagged_notes(snapshot) if actor.is_agent else (),
    )


def _best(actor: Actor, scopes: Sequence[Scope], found: Scored, start: int, end: int) -> list[Hit]:
    """One page of hits. Ties go to memories, then to files by path, so every worker pages the same way."""
    scores = found.scores
    least = min(heapq.nlargest(min(end, len(scores)), scores.values()), default=0)
    keys = [key for key, value in scores.items() if value >= least]
    ranking: list[tuple[float, int, str, int, str, Entry | Passage]] = [
        (-scores[e.id], _ENTRY, e.sort_key, 0, e.id, e) for e in filter(None, map(found.snapshot.entry, keys))
    ]
    files = found.snapshot.files
    for passages in found.passages:
        for key in filter(passages.__contains__, keys):
            file, passage = files[source_of(key)], passages[key]
            home = _ORGANIZATION_FILE if file.organization else _PROJECT_FILE
            ranking.append((-scores[key], home, file.path, passage.offset, file.id, passage))
    marked = marks_for_reading(actor, scopes, found.snapshot)
    return [
        MemoryHit(-rank, text, excerpt(text.content, found.wanted), marked.get(pk, UNMARKED))
        if isinstance(text, Entry)
        else FileHit(
            -rank,
            name,
            text,
            home == _ORGANIZATION_FILE,
            excerpt(text.text, found.wanted),
            marked.get(pk, UNMARKED),
            pk if files[pk].author else "",
        )
        for rank, home, name, _, pk, text in heapq.nsmallest(end, ranking)[start:]
    ]
