"""The JSON replies about flags, the review queue and findings."""

from collections.abc import Sequence
from typing import Annotated, Literal
from uuid import UUID

from accounts.actor import Actor
from memory.common.vocabulary import FindingStatus, Reason
from memory.core.findings.reports import STATUS_FILTERS, Reading, Reported, what_became_of
from memory.core.review.evidence import Case, cases
from memory.core.review.queue import Queued
from memory.core.visibility import WITHHELD, withheld_from
from memory.wire.memories import MemoryJson
from memory.wire.values import Id, OrNull, Reply, Run, ScopeOf, Time, Title, at, doc, one_of, via

ReasonName = Annotated[str, one_of(Reason)]


class FlagJson(Reply):
    id: UUID
    memory_id: UUID
    reason: str
    correction: OrNull
    author: str
    run: Run
    created_at: Time


class FlagRaised(Reply):
    flag: FlagJson
    duplicate: bool
    message: str
    warnings: list[str]


class VanishedName(Reply):
    kind: str
    name: str
    repo: str
    resembles: Annotated[str | None, doc("What appeared in its place, or git's new name for it.")]


class ReviewItem(Reply):
    reason: Annotated[ReasonName, at("item.reason")]
    memory: Annotated[MemoryJson | None, doc("Null for a file. A flagged note's text reads `[withheld]`.")]
    related: Annotated[MemoryJson | None, doc("The other memory or note of a conflict or duplicate.")]
    repeats: Annotated[list[MemoryJson], doc("Notes that say the same as the item's note in other words.")]
    people: Annotated[int, doc("How many people's agents learned the note."), at("item.people")]
    detail: str
    path: Annotated[
        str | None, doc("The always-loaded file that has drifted, or the file that an agent changed.")
    ]
    project: Annotated[
        str | None,
        doc("The short id of the project in whose queue it waits."),
        at("scope.project"),
        via(lambda project: project and project.short_id),
    ]
    flags: Annotated[list[FlagJson], doc("Held words, and other authors', read `[withheld]`.")]
    vanished: Annotated[list[VanishedName], at("item.vanished")]


class ReviewList(Reply):
    items: list[ReviewItem]
    count: int


def review_items(actor: Actor, queued: Sequence[Queued]) -> list[ReviewItem]:
    withheld = withheld_from(actor, queued)
    return [_item(case, withheld) for case in cases(actor, queued)]


def _item(case: Case, withheld: set[str]) -> ReviewItem:
    item = ReviewItem.of(case)
    for memory in (item.memory, item.related, *item.repeats):
        if memory and str(memory.id) in withheld:
            memory.title = memory.content = WITHHELD
            memory.paths, memory.commands = [], []
    return item


FindingStatusName = Annotated[str, one_of(FindingStatus)]
StatusFilter = Annotated[str, one_of(STATUS_FILTERS, "all by default. live is open and question together.")]


class FileSource(Reply):
    type: Literal["file"] = "file"
    scope: Annotated[ScopeOf, at("organization")]
    path: str
    line: int


class MemorySource(Reply):
    type: Literal["memory"] = "memory"
    scope: Annotated[ScopeOf, at("organization")]
    id: Annotated[Id, at("memory.id")]
    title: Annotated[Title, at("memory.title")]


class FindingJson(Reply):
    id: UUID
    title: str
    detail: str
    rule: OrNull
    status: FindingStatusName
    source: Annotated[FileSource | MemorySource | None, doc("Where the quoted rule stands now.")]
    author: str
    run: Run
    decided_by: OrNull
    created_at: Time
    updated_at: Time


class FindingList(Reply):
    findings: list[FindingJson]
    count: int


class FindingReply(Reply):
    finding: FindingJson


class FindingReported(FindingReply):
    duplicate: bool
    message: str
    warnings: list[str]


def finding_json(reading: Reading) -> FindingJson:
    source = reading.source and (MemorySource if reading.source.memory else FileSource).of(reading.source)
    return FindingJson.of(reading.finding, status=reading.status, source=source)


def finding_reported(reported: Reported) -> FindingReported:
    return FindingReported.of(
        reported, finding=finding_json(reported.reading), message=what_became_of(reported)
    )
