from collections.abc import Mapping
from typing import Annotated, Any, Literal
from uuid import UUID

from memory.common.expiry import written
from memory.common.limits import SIMILAR_CHARS
from memory.common.vocabulary import ArchiveReason
from memory.core.briefing.material import UNMARKED, Marks
from memory.core.memories.notes import what_became_of
from memory.core.memories.outcomes import Outcome
from memory.models import Memory, Scope
from memory.wire.fields import MemoryFields
from memory.wire.marks import Marked
from memory.wire.replies import Reply, at, via
from memory.wire.values import Ids, OrNull, ScopeName, SourceName, StatusName, Time, Title, stated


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


# Of a row for `listed`. Building a model for each would take longer than all the rest of a list.
COLUMNS = tuple(MemoryJson.model_fields)


def listed(row: Mapping[str, Any], scope: Scope, marks: Mapping[str, Marks]) -> ListedMemory:
    return ListedMemory.of({**row, "scope": scope, "marks": marks.get(str(row["id"]), UNMARKED)})


def read(memory: Memory, marks: Mapping[str, Marks]) -> MemoryRead:
    return MemoryRead.of(memory=memory, marks=marks.get(str(memory.pk), UNMARKED))


def remembered(outcome: Outcome) -> Remembered:
    sentences = [what_became_of(outcome)]
    if outcome.memory.expires_at and not outcome.duplicate:
        sentences.append(f"The note holds until {written(outcome.memory.expires_at)}.")
    similar = [Similar.of(entry, marks=outcome.marks.get(entry.id, UNMARKED)) for entry in outcome.similar]
    return Remembered.of(outcome, similar=similar, message=" ".join(sentences))
