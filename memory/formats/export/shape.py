"""Version 1 of the JSON export. Every later release has to read it, so any change here is a new version.

These are types only: lengths, choices and paths are the core's rules.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated, Literal, TypeVar

from pydantic import AwareDatetime, BaseModel, ConfigDict, FailFast, Field
from pydantic.alias_generators import to_camel

from memory.rules.map_changes import Vanished
from memory.rules.map_shape import MapData

FORMAT = "carryover"
VERSION = 1

Item = TypeVar("Item")
Rows = Annotated[list[Item], FailFast()]
# Well under the databases' largest integer, so that later edits can still raise it.
Version = Annotated[int, Field(ge=1, le=1_000_000_000)]


class Record(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, serialize_by_alias=True, strict=True, extra="forbid")


class Versioned(Record):
    version: Version
    editor: str
    door: str
    updated_at: AwareDatetime


class Fact(Versioned):
    title: str
    content: str
    category: str
    importance: str
    source: str


class FlagRecord(Record):
    memory_version: Version
    reason: str
    correction: str
    author: str
    run: str
    created_at: AwareDatetime


class MemoryRecord(Fact):
    id: str = ""
    status: Literal["active", "archived"]
    archive_reason: str
    author: str
    run: str
    created_at: AwareDatetime
    active_since: AwareDatetime
    flags: Rows[FlagRecord]
    revisions: Rows[Fact]


class FileText(Versioned):
    content: str
    by_key: bool


class FileRecord(FileText):
    path: str
    rules_source: bool
    entry_starts: Rows[int]
    revisions: Rows[FileText]


class FindingRecord(Record):
    id: str = ""
    title: str
    detail: str
    rule: str
    status: str
    author: str
    run: str
    decided_by: str
    created_at: AwareDatetime
    updated_at: AwareDatetime


class MapRecord(Versioned):
    repo: str
    data: MapData
    vanished: Rows[Vanished]


class Settings(Record):
    max_memories: int
    hold_learned: bool
    briefing_budget: int
    review_after_days: int


class Head(Record):
    format: Literal["carryover"]
    version: int
    scope: Literal["project", "organization"]
    left_out: Rows[str]
    settings: Settings


class Export(Head):
    memories: Rows[MemoryRecord]
    files: Rows[FileRecord]
    findings: Rows[FindingRecord]
    code_maps: Rows[MapRecord]


@dataclass(frozen=True)
class Contents:
    """An export on its way out. Each part is fetched as it is written, and a file's history apart from it."""

    name: str
    head: Head
    memories: Iterable[MemoryRecord]
    files: Iterable[tuple[FileRecord, Iterable[FileText]]]
    findings: Iterable[FindingRecord]
    code_maps: Iterable[MapRecord]
