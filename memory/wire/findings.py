from typing import Annotated, Literal

from typing_extensions import TypedDict

from memory.core.findings.reports import STATUS_FILTERS, Reading, Reported, what_became_of
from memory.core.index import Place
from memory.rules.limits import CONTENT_CHARS, LEAST_QUOTE_CHARS
from memory.rules.vocabulary import FindingStatus
from memory.wire.values import Content, Id, Run, ScopeName, Time, Title, one_of, stated, time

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


class FileSource(TypedDict):
    type: Literal["file"]
    scope: ScopeName
    path: str
    line: int


class MemorySource(TypedDict):
    type: Literal["memory"]
    scope: ScopeName
    id: Id
    title: Title


class FindingJson(TypedDict):
    id: Id
    title: Title
    detail: Content
    rule: str | None
    status: FindingStatusName
    source: Annotated[FileSource | MemorySource | None, stated("Where the quoted rule stands now.")]
    author: str
    run: Run
    decidedBy: str | None
    createdAt: Time
    updatedAt: Time


class FindingList(TypedDict):
    findings: list[FindingJson]
    count: int


class FindingReply(TypedDict):
    finding: FindingJson


class FindingReported(FindingReply):
    duplicate: bool
    message: str
    warnings: list[str]


def finding_json(reading: Reading) -> FindingJson:
    finding = reading.finding
    return {
        "id": str(finding.pk),
        "title": finding.title,
        "detail": finding.detail,
        "rule": finding.rule or None,
        "status": reading.status,
        "source": _source(reading.source) if reading.source else None,
        "author": finding.author,
        "run": finding.run,
        "decidedBy": finding.decided_by or None,
        "createdAt": time(finding.created_at),
        "updatedAt": time(finding.updated_at),
    }


def finding_reported(reported: Reported) -> FindingReported:
    return {
        "finding": finding_json(reported.reading),
        "duplicate": reported.duplicate,
        "message": what_became_of(reported),
        "warnings": reported.warnings,
    }


def _source(place: Place) -> FileSource | MemorySource:
    scope = "organization" if place.organization else "project"
    if place.memory:
        return {"type": "memory", "scope": scope, "id": place.memory.id, "title": place.memory.title}
    return {"type": "file", "scope": scope, "path": place.path, "line": place.line}
