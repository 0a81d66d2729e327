"""The JSON replies about flags, the review queue and findings."""

from collections.abc import Sequence
from typing import Annotated, Literal
from uuid import UUID

from accounts.actor import Actor
from memory.common.limits import CONTENT_CHARS, LEAST_QUOTE_CHARS
from memory.common.vocabulary import FindingStatus, Reason
from memory.core.findings.reports import STATUS_FILTERS, Reading, Reported, what_became_of
from memory.core.review.evidence import Case, cases
from memory.core.review.queue import Queued
from memory.core.visibility import WITHHELD, withheld_from
from memory.wire.memories import MemoryJson
from memory.wire.values import Content, Id, OrNull, Reply, Run, ScopeOf, Time, Title, at, one_of, stated, via

ReasonName = Annotated[str, one_of(Reason)]
FlagReason = Annotated[
    str,
    stated(
        f"What you saw that shows it to be wrong. Up to {CONTENT_CHARS:,} characters, with no secrets.",
        maxLength=CONTENT_CHARS,
    ),
]
Correction = Annotated[
    str,
    stated(
        "The whole content as it should read, which a reviewer can accept in its place. "
        f"Up to {CONTENT_CHARS:,} characters. Leave it out if you do not know.",
        maxLength=CONTENT_CHARS,
    ),
]


class FlagJson(Reply):
    id: UUID
    memory_id: UUID
    reason: Content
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
    resembles: Annotated[str | None, stated("What appeared in its place, or git's new name for it.")]


class ReviewItem(Reply):
    reason: Annotated[ReasonName, at("item.reason")]
    memory: Annotated[MemoryJson | None, stated("Null for a file. A flagged note's text reads `[withheld]`.")]
    related: Annotated[MemoryJson | None, stated("The other memory or note of a conflict or duplicate.")]
    repeats: Annotated[list[MemoryJson], stated("Notes that say the same as the item's note in other words.")]
    people: Annotated[int, stated("How many people's agents learned the note."), at("item.people")]
    detail: str
    path: Annotated[
        str | None, stated("The always-loaded file that has drifted, or the file that an agent changed.")
    ]
    project: Annotated[
        str | None,
        stated("The short id of the project in whose queue it waits."),
        at("scope.project"),
        via(lambda project: project and project.short_id),
    ]
    flags: Annotated[list[FlagJson], stated("Held words, and other authors', read `[withheld]`.")]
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
Rule = Annotated[
    str,
    stated(
        "The rule that is broken, quoted word for word from the team's instructions, memories or documents: "
        f"{LEAST_QUOTE_CHARS} to {CONTENT_CHARS:,} characters. Leave it out if no rule is at stake.",
        maxLength=CONTENT_CHARS,
    ),
]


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
    title: Title
    detail: Content
    rule: OrNull
    status: FindingStatusName
    source: Annotated[FileSource | MemorySource | None, stated("Where the quoted rule stands now.")]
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
