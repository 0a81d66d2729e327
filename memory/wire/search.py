from typing import Annotated, Literal

from typing_extensions import TypedDict

from memory.core.search.results import FileHit, Hit, MemoryHit, Results
from memory.rules.paths import Kind, kind_of
from memory.rules.vocabulary import Source
from memory.wire.values import CategoryName, Id, ImportanceName, ScopeName, SourceName, stated

Score = Annotated[float, stated("Higher is better. Comparable only within one search.")]
Unreviewed = Annotated[bool, stated("Agents write it, and nobody has to approve it.")]


class MemoryResult(TypedDict):
    type: Literal["memory"]
    id: Id
    title: str
    text: str
    score: Score
    scope: ScopeName
    unreviewed: Unreviewed
    source: SourceName
    category: CategoryName
    importance: ImportanceName


class FileResult(TypedDict):
    type: Literal["file"]
    path: str
    line: Annotated[int, stated("Where the passage starts, counted from 1.")]
    offset: Annotated[int, stated("The same place in characters, counted from 0.")]
    title: Annotated[str, stated("The heading above the passage, or else the path.")]
    text: str
    score: Score
    scope: ScopeName
    unreviewed: Unreviewed


class SearchTotals(TypedDict):
    count: Annotated[int, stated("How many match, on all pages.")]
    semantic: Annotated[bool, stated("Whether a model ranked by meaning too.")]
    pending: Annotated[
        int, stated("How many texts still await their vectors, and were matched by words alone.")
    ]


class SearchReply(SearchTotals):
    results: list[MemoryResult | FileResult]


def search_totals(found: Results) -> SearchTotals:
    return {"count": found.count, "semantic": found.pending is not None, "pending": found.pending or 0}


def search_reply(found: Results) -> SearchReply:
    return {"results": [result_json(hit) for hit in found.hits], **search_totals(found)}


def result_json(hit: Hit) -> MemoryResult | FileResult:
    return _memory_result(hit) if isinstance(hit, MemoryHit) else _file_result(hit)


def _memory_result(hit: MemoryHit) -> MemoryResult:
    entry = hit.entry
    return {
        "type": "memory",
        "id": entry.id,
        "title": entry.title,
        "text": entry.content,
        "score": _score(hit),
        "scope": "organization" if entry.organization else "project",
        "unreviewed": entry.learned,
        "source": Source.LEARNED if entry.learned else Source.MANUAL,
        "category": entry.category,
        "importance": entry.importance,
    }


def _file_result(hit: FileHit) -> FileResult:
    return {
        "type": "file",
        "path": hit.path,
        "line": hit.passage.line,
        "offset": hit.passage.offset,
        "title": hit.passage.heading or hit.path,
        "text": hit.passage.text,
        "score": _score(hit),
        "scope": "organization" if hit.organization else "project",
        "unreviewed": kind_of(hit.path) in (Kind.NOTES, Kind.ARCHIVE),
    }


def _score(hit: Hit) -> float:
    return float(f"{hit.score:.4g}")
