from typing import Annotated, Literal

from pydantic import Field

from memory.core.search.results import Hit, MemoryHit
from memory.core.search.words.excerpts import MOST_CHARS
from memory.wire.marks import Marked
from memory.wire.replies import Reply, at, via
from memory.wire.values import CategoryName, Id, ImportanceName, ScopeOf, SourceOf, Time, stated

Score = Annotated[
    float,
    stated("Higher is better. Comparable only within one search."),
    via(lambda score: float(f"{score:.4g}")),
]
Excerpt = Annotated[str, stated(f"The part of `text` that matched, up to {MOST_CHARS} characters.")]
Unreviewed = Annotated[bool, stated("An agent wrote it, and no person has approved it yet.")]


class EntryJson(Reply):
    id: Annotated[Id, at("entry.id")]
    title: Annotated[str, at("entry.title")]
    scope: Annotated[ScopeOf, at("entry.organization")]
    unreviewed: Annotated[Unreviewed, at("entry.learned")]
    source: Annotated[SourceOf, at("entry.learned")]
    category: Annotated[CategoryName, at("entry.category")]
    importance: Annotated[ImportanceName, at("entry.importance")]
    paths: Annotated[list[str], stated("Where it applies. Empty means everywhere."), at("entry.paths")]
    expires_at: Annotated[Time | None, at("entry.expires_at")]


class MemoryResult(Marked, EntryJson):
    type: Literal["memory"] = "memory"
    text: Annotated[str, at("entry.content")]
    excerpt: Excerpt
    score: Score


class FileResult(Marked):
    type: Literal["file"] = "file"
    path: str
    line: Annotated[int, stated("Where the passage starts, counted from 1."), at("passage.line")]
    offset: Annotated[int, stated("The same place in characters, counted from 0."), at("passage.offset")]
    title: Annotated[
        str,
        stated("The heading above the passage, or else the path."),
        at("passage.heading"),
        via(lambda heading, result: heading or result.data["path"]),
    ]
    text: Annotated[str, at("passage.text")]
    excerpt: Excerpt
    score: Score
    scope: Annotated[ScopeOf, at("organization")]
    unreviewed: Annotated[Unreviewed, at("draft_id"), via(lambda draft_id: bool(draft_id))]


class SearchTotals(Reply):
    count: Annotated[int, stated("How many match, on all pages.")]
    semantic: Annotated[
        bool,
        stated("Whether a model ranked by meaning too."),
        at("pending"),
        via(lambda pending: pending is not None),
    ]
    pending: Annotated[
        int,
        stated("How many texts still await their vectors, and were matched by words alone."),
        via(lambda pending: pending or 0),
    ]
    spellings: Annotated[
        dict[str, str],
        stated("For a word that matched nothing, the near spelling that was searched instead."),
    ]


def result_json(hit: Hit) -> MemoryResult | FileResult:
    return MemoryResult.of(hit) if isinstance(hit, MemoryHit) else FileResult.of(hit)


# Without the tag, a finished result would be read again as the other kind.
_Result = Annotated[MemoryResult | FileResult, Field(discriminator="type")]


class SearchReply(SearchTotals):
    results: Annotated[list[_Result], at("hits"), via(lambda hits: map(result_json, hits))]
