from typing import Annotated, Literal
from uuid import UUID

from memory.common.limits import CONTENT_CHARS, LEAST_QUOTE_CHARS
from memory.common.vocabulary import FindingStatus
from memory.core.findings.reports import STATUS_FILTERS, Reading, Reported, what_became_of
from memory.wire.replies import Reply, at
from memory.wire.values import Content, Id, OrNull, Run, ScopeOf, Time, Title, one_of, stated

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
