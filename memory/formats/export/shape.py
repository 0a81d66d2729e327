"""The types of the JSON export. Only its newest version is written, but every version can be read.

One set of types reads them all, because a new version only adds fields. Each field that was added after
version 1 has a default, which says what an export without it means.

Lengths, choices and paths are not checked here, but in `core/transfer/export/unpacking.py`.
"""

from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import (
    AwareDatetime,
    BaseModel,
    ConfigDict,
    FailFast,
    Field,
    GetCoreSchemaHandler,
    GetPydanticSchema,
    model_validator,
)
from pydantic.alias_generators import to_camel
from pydantic_core import CoreSchema

from memory.common.code_maps import MapData, Vanished
from memory.common.origins import REPOSITORY

FORMAT = "carryover"
VERSION = 3
VERSIONS = range(1, VERSION + 1)

Item = TypeVar("Item")
Rows = Annotated[list[Item], FailFast()]
# Well under the databases' largest integer, so that later edits can still raise it.
Version = Annotated[int, Field(ge=1, le=1_000_000_000)]
Hash = Annotated[str, Field(pattern="^[0-9a-f]{64}$")]
# New text, or the start and end of a passage in the version before.
Piece = str | tuple[int, int]


def _failing_fast(source: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
    """Makes every list in a type stop at its first error. It is for types that cannot import pydantic."""
    schema = handler(source)
    pending: list[Any] = [schema]
    while pending:
        part = pending.pop()
        if part.get("type") == "definition-ref":
            part = handler.resolve_ref_schema(part)
        if part.get("type") == "list":
            part["fail_fast"] = True
        pending += [inner for inner in part.values() if isinstance(inner, dict)]
    return schema


class Record(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, serialize_by_alias=True, strict=True, extra="forbid")


class Versioned(Record):
    version: Version
    editor: str
    door: str
    updated_at: AwareDatetime


class Fact(Versioned):
    """One version of a memory."""

    title: str
    content: str
    category: str
    importance: str
    source: str
    paths: Rows[str] = []
    commands: Rows[str] = []
    expires_at: AwareDatetime | None = None


class FlagRecord(Record):
    memory_version: Version
    reason: str
    correction: str
    author: str
    run: str
    created_at: AwareDatetime


class DecidableFlag(FlagRecord):
    decided_at: AwareDatetime | None


class InheritedFlag(DecidableFlag):
    """A flag that was raised in a project about one of the organization's memories."""

    text_hash: Hash


class OriginRecord(Record):
    file: str
    heading: str
    description: str
    file_hash: Hash | Literal[""]
    repeat_key: Hash | Literal[""]
    checkout: bool
    repository: str = ""
    moved: bool = False
    also_in: str = ""
    newer_key: Hash | Literal[""] = ""


class MirrorRecord(Record):
    repository: Annotated[str, Field(pattern=f"^{REPOSITORY}$")]
    branch: Annotated[str, Field(pattern=r"^[^\x00-\x20]*$", max_length=500)]
    commit: Annotated[str, Field(pattern="^([0-9a-f]{12})?$")]
    committed_at: Annotated[int, Field(ge=0, lt=2**40)]
    deleted: Rows[Hash]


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
    origin: OriginRecord | None = None
    decided_flags: Rows[DecidableFlag] = []
    confirmed_at: AwareDatetime | None = None
    confirmations: Annotated[int, Field(ge=0, le=1_000_000_000)] = 0


class FileText(Versioned):
    content: str
    by_key: bool


class EarlierText(FileText):
    """An earlier version of a file. It has either `content` or `pieces`; see `history.py`."""

    content: str = ""
    pieces: Rows[Piece] = []

    @model_validator(mode="after")
    def _has_one_text(self) -> Self:
        if ("content" in self.model_fields_set) == bool(self.pieces):
            raise ValueError("a version has either content or pieces")
        return self


class FileRecord(FileText):
    path: str
    rules_source: bool
    entry_starts: Rows[int]
    revisions: Rows[EarlierText]
    upload_name: str = ""
    # An agent's changes to the file at this path, which wait for review.
    draft: bool = False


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
    data: Annotated[MapData, GetPydanticSchema(_failing_fast)]
    vanished: Rows[Vanished]


class Settings(Record):
    max_memories: int
    hold_learned: bool
    briefing_budget: int
    review_after_days: int
    language: str | None = None


class Head(Record):
    """The fields of an export that are written before the memories."""

    format: Literal["carryover"]
    version: int
    scope: Literal["project", "organization"]
    left_out: Rows[str]
    settings: Settings


class Subject(Record):
    """A memory or an instructions file, identified by its text's hash, since an import changes ids."""

    text_hash: Hash
    inherited: bool


class Gone(Record):
    """A name that a text mentions and that the code no longer has."""

    repo: str
    name: str
    version: Version | Literal[0]


class Kept(Record):
    """An item of the review queue that a reviewer left as it is."""

    reason: Literal["conflict", "duplicate", "drift"]
    subjects: Annotated[list[Subject], Field(min_length=1, max_length=2)]
    vanished: Rows[Gone]


class Review(Record):
    kept: Rows[Kept] = []
    inherited_flags: Rows[InheritedFlag] = []
    rejected: Rows[Annotated[str, Field(pattern="^[0-9a-f]{32}$")]] = []


class Details(Record):
    name: str
    url: str
    project_type: str
    description: str


class Tail(Record):
    """The fields of an export that are written after the code maps."""

    project: Details | None = None
    review: Review = Review()
    not_secrets: Rows[Hash] = []
    repositories: Rows[MirrorRecord] = []


class Export(Tail, Head):
    memories: Rows[MemoryRecord]
    files: Rows[FileRecord]
    findings: Rows[FindingRecord]
    code_maps: Rows[MapRecord]
