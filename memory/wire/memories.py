"""The JSON replies about memories, learned notes and search results."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal
from uuid import UUID

from pydantic import Field

from memory.common.expiry import written
from memory.common.limits import SIMILAR_CHARS
from memory.common.vocabulary import ArchiveReason
from memory.core.memories.notes import what_became_of
from memory.core.memories.records import WriteResult
from memory.core.search.results import Hit, MemoryHit
from memory.core.search.words.excerpts import MOST_CHARS
from memory.core.snapshot.entry import UNMARKED, Mark, Marks
from memory.models import Memory, Scope
from memory.wire.fields import MemoryFields
from memory.wire.values import (
    CategoryName,
    Id,
    Ids,
    ImportanceName,
    OrNull,
    Reply,
    ScopeName,
    ScopeOf,
    SourceName,
    SourceOf,
    StatusName,
    Time,
    Title,
    at,
    stated,
    via,
)


class Marked(Reply):
    marks: Annotated[
        list[str],
        stated(f"Why it is in doubt until a reviewer decides: {', '.join(Mark)}."),
        via(lambda marks: marks.kinds),
    ]
    conflicts_with: Annotated[
        list[Id],
        stated("With `conflict`: the first few that say otherwise."),
        at("marks"),
        via(lambda marks: marks.conflicts_with),
    ]


class _Identified(Reply):
    id: UUID


class OriginJson(Reply):
    file: str
    heading: str
    repository: Annotated[str, stated("`name@first commit`, as far as they are known.")] = ""


class MemoryJson(MemoryFields, _Identified):
    created_at: Time
    updated_at: Time
    scope: Annotated[ScopeName, via(lambda scope: scope.kind)]
    source: SourceName
    status: StatusName
    archive_reason: Annotated[OrNull, stated(f"One of: {', '.join(ArchiveReason)}.")]
    version: int
    author: str
    origin: Annotated[OriginJson | None, stated("Where it was imported from.")]
    confirmations: Annotated[int, stated("How many other runs learned it again, as a note.")]


class MemoryReply(Reply):
    memory: MemoryJson


class ListedMemory(Marked, MemoryJson):
    pass


class MemoryRead(Marked, MemoryReply):
    pass


class MemoryList(Reply):
    memories: list[ListedMemory]
    count: int
    max_memories: int


class MemoryEdited(MemoryReply):
    pruned: Annotated[int, via(len)]
    pruned_ids: Annotated[Ids, at("pruned")]
    warnings: list[str]


class LookAlike(Reply):
    id: UUID
    title: Title


class MemoryCreated(MemoryEdited):
    duplicate: bool
    similar: list[LookAlike]


class MemoryDeleted(Reply):
    deleted: Literal[True] = True
    id: Annotated[UUID, at("memory.id")]


class Similar(Marked, LookAlike):
    text: Annotated[
        str,
        stated(f"Its content, cut at {SIMILAR_CHARS} characters."),
        at("content"),
        via(lambda text: text if len(text) <= SIMILAR_CHARS else f"{text[: SIMILAR_CHARS - 1]}…"),
    ]
    unreviewed: Annotated[bool, stated("It is an agent's note."), at("learned")]


class Remembered(MemoryReply):
    trimmed: Annotated[int, via(len)]
    trimmed_ids: Annotated[Ids, at("trimmed")]
    held: bool
    duplicate: bool
    similar: Annotated[list[Similar], stated("The nearest memories and notes. Flag one that is now wrong.")]
    message: str
    warnings: list[str]


class RevisionJson(MemoryFields):
    version: int
    source: SourceName
    author: Annotated[str, at("editor")]
    door: str
    updated_at: Time


class RevisionList(Reply):
    revisions: list[RevisionJson]


# The columns that `listed` needs. Lists read plain rows, because building Django models is much slower.
COLUMNS = tuple(MemoryJson.model_fields)


def listed(row: Mapping[str, Any], scope: Scope, marks: Mapping[str, Marks]) -> ListedMemory:
    return ListedMemory.of({**row, "scope": scope, "marks": marks.get(str(row["id"]), UNMARKED)})


def read(memory: Memory, marks: Mapping[str, Marks]) -> MemoryRead:
    return MemoryRead.of(memory=memory, marks=marks.get(str(memory.pk), UNMARKED))


def remembered(outcome: WriteResult) -> Remembered:
    sentences = [what_became_of(outcome)]
    if outcome.memory.expires_at and not outcome.duplicate:
        sentences.append(f"The note holds until {written(outcome.memory.expires_at)}.")
    similar = [Similar.of(entry, marks=outcome.marks.get(entry.id, UNMARKED)) for entry in outcome.similar]
    return Remembered.of(outcome, similar=similar, message=" ".join(sentences))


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
    commands: Annotated[list[str], stated("The shell commands that it guards."), at("entry.commands")]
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


# Without the discriminator, pydantic could validate a file result as a memory result, or the reverse.
_Result = Annotated[MemoryResult | FileResult, Field(discriminator="type")]


class SearchReply(SearchTotals):
    results: Annotated[list[_Result], at("hits"), via(lambda hits: map(result_json, hits))]
