"""What an export holds, for whom."""

import io
import tempfile
from collections.abc import Iterable, Iterator
from typing import IO, Any, NamedTuple, TypeVar
from uuid import UUID

from django.db import models
from django.db.models import Prefetch

from accounts.actor import Actor
from accounts.inputs import clean_choice
from memory.core.access import Need, require
from memory.core.files.knowledge import list_files
from memory.core.visibility import readable_memories, readable_revisions
from memory.formats.export import shape
from memory.formats.export.kinds import Format
from memory.formats.export.writing import write
from memory.models import KnowledgeFile, Scope

Record = TypeVar("Record", bound=shape.Record)

_ROWS_AT_ONCE = 200
_LEFT_OUT = [
    "the trash",
    "receipts and the activity log",
    "review decisions, decided flags, and flags raised in another scope or about another scope's memories",
    "members, keys, the project's name and details, and values marked as not secret",
    "whatever belongs to another project, or is inherited from the organization",
]
_KEPT_FROM_KEYS = "notes that await review, their earlier versions, and the earlier text of deleted files"


class Exported(NamedTuple):
    """`file` is temporary, and goes when it is closed."""

    file: IO[bytes]
    name: str
    media_type: str


def export(actor: Actor, scope: Scope, format: str = Format.JSON) -> Exported:
    """Written to disk in full first, so that a failure is a refusal and never half a download."""
    require(actor, scope, Need.READ)
    format = clean_choice(format, "format", Format)
    head = shape.Head.model_construct(
        format=shape.FORMAT,
        version=shape.VERSION,
        scope=scope.kind,
        left_out=[*_LEFT_OUT, _KEPT_FROM_KEYS] if actor.is_agent else _LEFT_OUT,
        settings=_record(shape.Settings, scope),
    )
    contents = shape.Contents(
        str(scope), head, _memories(actor, scope), _files(actor, scope), _findings(scope), _maps(scope)
    )
    text = io.TextIOWrapper(tempfile.TemporaryFile(), encoding="utf-8", newline="")  # noqa: SIM115
    write(contents, format, text)
    text.seek(0)
    name = f"carryover-{(scope.project or scope.organization).short_id}.{format.suffix}"
    return Exported(text.detach(), name, format.media_type)


def _record(kind: type[Record], row: models.Model, **given: Any) -> Record:
    return kind.model_construct(**{name: getattr(row, name) for name in kind.model_fields} | given)


def _memories(actor: Actor, scope: Scope) -> Iterator[shape.MemoryRecord]:
    memories = readable_memories(actor, scope).defer("folded")
    revisions = readable_revisions(actor, scope).order_by("version")
    flags = scope.flags.filter(decision=None).order_by("created_at", "reason")
    # Ids come last in each order, because an import changes them.
    memories = memories.order_by("created_at", "repeat_key", "status", "id")
    history = Prefetch("revisions", revisions), Prefetch("flags", flags)
    for memory in memories.prefetch_related(*history).iterator(_ROWS_AT_ONCE):
        # An export takes no lock, so it leaves out what was written after it read the memory.
        earlier = [revision for revision in memory.revisions.all() if revision.version < memory.version]
        shown = {memory.version, *(revision.version for revision in earlier)}
        yield _record(
            shape.MemoryRecord,
            memory,
            id=str(memory.pk),
            revisions=[_record(shape.Fact, revision) for revision in earlier],
            flags=[_record(shape.FlagRecord, f) for f in memory.flags.all() if f.memory_version in shown],
        )


def _files(actor: Actor, scope: Scope) -> Iterator[tuple[shape.FileRecord, Iterable[shape.FileText]]]:
    deleted_up_to = _deleted_versions(scope) if actor.is_agent else {}
    for listed in list_files(actor, scope):
        if file := scope.files.filter(pk=listed.pk, trashed_at=None).first():
            yield _record(shape.FileRecord, file, revisions=[]), _history(file, deleted_up_to.get(file.pk, 0))


def _deleted_versions(scope: Scope) -> dict[UUID, int]:
    """Writing to the path of a file in the trash makes the deleted text its history."""
    events = scope.events.filter(subject=KnowledgeFile._meta.model_name, before__trashed=True).order_by("pk")
    return {
        file_id: before["version"]
        for file_id, before, after in events.values_list("subject_id", "before", "after")
        if before and after and after["version"] > before["version"]
    }


def _history(file: KnowledgeFile, after: int) -> Iterator[shape.FileText]:
    revisions = file.revisions.filter(version__gt=after, version__lt=file.version).order_by("version")
    for revision in revisions.iterator(chunk_size=1):
        yield _record(shape.FileText, revision)


def _findings(scope: Scope) -> Iterator[shape.FindingRecord]:
    for finding in scope.findings.order_by("created_at", "title", "detail", "id").iterator(_ROWS_AT_ONCE):
        yield _record(shape.FindingRecord, finding, id=str(finding.pk))


def _maps(scope: Scope) -> Iterator[shape.MapRecord]:
    for repo in sorted(scope.code_maps.values_list("repo", flat=True)):
        if code_map := scope.code_maps.filter(repo=repo).first():
            yield _record(shape.MapRecord, code_map)
