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
from memory.wire import values
from memory.wire.values import Id, Ids, OrNull, Reply, ScopeOf, SourceOf, Time, at, doc, via


class Marked(Reply):
    marks: Annotated[
        list[str],
        doc(f"Why it is in doubt until a reviewer decides: {', '.join(Mark)}."),
        via(lambda marks: marks.kinds),
    ]
    conflicts_with: Annotated[
        list[Id],
        doc("With `conflict`: the first few that say otherwise."),
        at("marks"),
        via(lambda marks: marks.conflicts_with),
    ]


class MemoryFields(Reply):
    category: values.CategoryName
    title: values.Title
    content: values.Content
    importance: values.ImportanceName
    paths: values.Paths
    commands: values.Commands
    expires_at: Time | None


class OriginJson(Reply):
    file: str
    heading: str
    repository: Annotated[str, doc("`name@first commit`, as far as they are known.")] = ""


class MemoryJson(MemoryFields):
    id: UUID
    created_at: Time
    updated_at: Time
    scope: Annotated[values.ScopeName, via(lambda scope: scope.kind)]
    source: values.SourceName
    status: values.StatusName
    archive_reason: Annotated[OrNull, doc(f"One of: {', '.join(ArchiveReason)}.")]
    version: int
    author: str
    origin: Annotated[OriginJson | None, doc("Where it was imported from.")]
    confirmations: Annotated[int, doc("How many other runs learned it again, as a note.")]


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


class SimilarMemory(Reply):
    id: UUID
    title: values.Title


class MemoryCreated(MemoryEdited):
    duplicate: bool
    similar: list[SimilarMemory]


class MemoryDeleted(Reply):
    deleted: Literal[True] = True
    id: Annotated[UUID, at("memory.id")]


class SimilarText(Marked, SimilarMemory):
    text: Annotated[
        str,
        doc(f"Its content, cut at {SIMILAR_CHARS} characters."),
        at("content"),
        via(lambda text: text if len(text) <= SIMILAR_CHARS else f"{text[: SIMILAR_CHARS - 1]}…"),
    ]
    unreviewed: Annotated[bool, doc("It is an agent's note."), at("learned")]


class Remembered(MemoryReply):
    trimmed: Annotated[int, via(len)]
    trimmed_ids: Annotated[Ids, at("trimmed")]
    held: bool
    duplicate: bool
    similar: Annotated[list[SimilarText], doc("The nearest memories and notes. Flag one that is now wrong.")]
    message: str
    warnings: list[str]


class RevisionJson(MemoryFields):
    version: int
    source: values.SourceName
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
    similar = [
        SimilarText.of(entry, marks=outcome.marks.get(entry.id, UNMARKED)) for entry in outcome.similar
    ]
    return Remembered.of(outcome, similar=similar, message=" ".join(sentences))


Score = Annotated[
    float,
    doc("Higher is better. Comparable only within one search."),
    via(lambda score: float(f"{score:.4g}")),
]
Excerpt = Annotated[str, doc(f"The part of `text` that matched, up to {MOST_CHARS} characters.")]
Unreviewed = Annotated[bool, doc("An agent wrote it, and no person has approved it yet.")]


class EntryJson(Reply):
    id: Annotated[Id, at("entry.id")]
    title: Annotated[str, at("entry.title")]
    scope: Annotated[ScopeOf, at("entry.organization")]
    unreviewed: Annotated[Unreviewed, at("entry.learned")]
    source: Annotated[SourceOf, at("entry.learned")]
    category: Annotated[values.CategoryName, at("entry.category")]
    importance: Annotated[values.ImportanceName, at("entry.importance")]
    paths: Annotated[values.Paths, at("entry.paths")]
    commands: Annotated[values.Commands, at("entry.commands")]
    expires_at: Annotated[Time | None, at("entry.expires_at")]


class MemoryResult(Marked, EntryJson):
    type: Literal["memory"] = "memory"
    text: Annotated[str, at("entry.content")]
    excerpt: Excerpt
    score: Score


class FileResult(Marked):
    type: Literal["file"] = "file"
    path: str
    line: Annotated[int, doc("Where the passage starts, counted from 1."), at("passage.line")]
    offset: Annotated[int, doc("The same place in characters, counted from 0."), at("passage.offset")]
    title: Annotated[
        str,
        doc("The heading above the passage, or else the path."),
        at("passage.heading"),
        via(lambda heading, result: heading or result.data["path"]),
    ]
    text: Annotated[str, at("passage.text")]
    excerpt: Excerpt
    score: Score
    scope: Annotated[ScopeOf, at("organization")]
    unreviewed: Annotated[Unreviewed, at("draft_id"), via(lambda draft_id: bool(draft_id))]


class SearchTotals(Reply):
    count: Annotated[int, doc("How many match, on all pages.")]
    semantic: Annotated[
        bool,
        doc("Whether a model ranked by meaning too."),
        at("pending"),
        via(lambda pending: pending is not None),
    ]
    pending: Annotated[
        int,
        doc("How many texts still await their vectors, and were matched by words alone."),
        via(lambda pending: pending or 0),
    ]
    spellings: Annotated[
        dict[str, str],
        doc("For a word that matched nothing, the near spelling that was searched instead."),
    ]


def result_json(hit: Hit) -> MemoryResult | FileResult:
    return MemoryResult.of(hit) if isinstance(hit, MemoryHit) else FileResult.of(hit)


# Without the discriminator, pydantic could validate a file result as a memory result, or the reverse.
_Result = Annotated[MemoryResult | FileResult, Field(discriminator="type")]


class SearchReply(SearchTotals):
    results: Annotated[list[_Result], at("hits"), via(lambda hits: map(result_json, hits))]
