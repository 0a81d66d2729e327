"""Writes the export of a scope, with only what the caller may read."""

import io
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import IO, Any, NamedTuple, TextIO, TypeVar

from django.db import models
from django.db.models import Exists, Max, OuterRef, Prefetch, Q

from accounts.actor import Actor
from memory.common import knowledge_paths
from memory.common.inputs import clean_choice
from memory.common.origins import Origin
from memory.common.vocabulary import ArchiveReason, Reason, Status
from memory.core.access import Need, require
from memory.core.memories.records import KEY_CHARS, rejected_keys
from memory.core.screening import allowed_secrets
from memory.core.storage import one_moment
from memory.core.transfer.export.reviews import describe_kept, text_hash
from memory.core.transfer.export.screening import fingerprints_in
from memory.core.visibility import (
    exports_everything,
    last_deleted_version,
    notes_held_from,
    readable_files,
    readable_findings,
    readable_flags,
    readable_memories,
    readable_revisions,
)
from memory.formats.export import shape
from memory.formats.export.kinds import Format
from memory.formats.export.writing import write_array, write_csv, write_files, write_markdown
from memory.models import Action, Event, Flag, KnowledgeFile, Scope

Record = TypeVar("Record", bound=shape.Record)

_ROWS_AT_ONCE = 200
_LEFT_OUT = [
    "the trash",
    "receipts and the activity log",
    "decisions to keep a pair or an outdated text that has since been changed or archived",
    "members and keys",
    "whatever belongs to another project, or is inherited from the organization",
]
_HIDDEN_FROM_AGENTS = (
    "notes that await review, their earlier versions, other authors' unaccepted findings, "
    "and the earlier text of deleted files"
)
_HELD_FLAGS = "flags, since the project holds notes for review"


class Exported(NamedTuple):
    """A finished export. `file` is temporary, and is deleted when it is closed."""

    file: IO[bytes]
    name: str
    media_type: str


def _left_out(actor: Actor, scope: Scope) -> list[str]:
    """Returns the export's `leftOut` list, which tells its reader what the file lacks."""
    parts = list(_LEFT_OUT)
    if notes_held_from(actor, scope):
        parts.append(_HELD_FLAGS)
    return [*parts, _HIDDEN_FROM_AGENTS] if actor.is_agent else parts


def export(actor: Actor, scope: Scope, format: str = Format.JSON, *, trash: bool = False) -> Exported:
    """Writes the whole export to disk first, so that a failure never leaves half a download."""
    require(actor, scope, Need.READ)
    if exports_everything(actor):
        # Dropping the key gives the caller a person's view, which includes unreviewed text.
        actor = replace(actor, key=None)
    format = clean_choice(format, "format", Format)
    # This reads the cached snapshot, which is not allowed inside the read transaction below.
    kept = describe_kept(actor, scope) if format == Format.JSON else []
    text = io.TextIOWrapper(tempfile.TemporaryFile(), encoding="utf-8", newline="")  # noqa: SIM115
    with one_moment():
        if format == Format.JSON:
            _write_json(actor, scope, kept, text, trash)
        elif format == Format.CSV:
            write_csv(_memories(actor, scope), text)
        else:
            files = (file for file, _ in _files(actor, scope))
            write_markdown(str(scope), _memories(actor, scope), files, text)
    text.seek(0)
    name = f"carryover-{(scope.project or scope.organization).short_id}.{format.suffix}"
    return Exported(text.detach(), name, format.media_type)


def _write_json(actor: Actor, scope: Scope, kept: list[shape.Kept], out: TextIO, trash: bool) -> None:
    """Streams the export with one record on each line, so that two exports can be compared with diff."""
    allowed = allowed_secrets(actor)
    not_secrets: set[str] = set()

    def scanned(record: Record) -> Record:
        # List only the allowed values that the export contains. Any other could be guessed from its hash.
        if allowed:
            not_secrets.update(allowed & fingerprints_in(record))
        return record

    head = shape.Head.model_construct(
        format=shape.FORMAT,
        version=shape.VERSION,
        scope=scope.kind,
        left_out=_left_out(actor, scope),
        settings=_record(shape.Settings, scope),
    )
    out.write(head.model_dump_json().removesuffix("}"))
    write_array("memories", (scanned(row).model_dump_json() for row in _memories(actor, scope, trash)), out)
    write_files(((scanned(file), map(scanned, history)) for file, history in _files(actor, scope)), out)
    write_array("findings", (scanned(row).model_dump_json() for row in _findings(actor, scope)), out)
    write_array("codeMaps", (scanned(row).model_dump_json() for row in _maps(scope)), out)
    details = scanned(_record(shape.Details, scope.project)) if scope.project else None
    review = scanned(_review(actor, scope, kept))
    repositories = [_record(shape.MirrorRecord, mirror) for mirror in scope.mirrors.order_by("pk")]
    tail = shape.Tail.model_construct(
        project=details, review=review, not_secrets=sorted(not_secrets), repositories=repositories
    )
    out.write(f",\n{tail.model_dump_json().removeprefix('{')}\n")


def _record(kind: type[Record], row: object, **given: Any) -> Record:
    """Builds a record from the row's attributes of the same names, overridden by `given`."""
    stored = {name: getattr(row, name) for name in kind.model_fields if name not in given}
    return kind.model_construct(**stored, **given)


def _flag(kind: type[Record], flag: Flag, **given: Any) -> Record:
    return _record(kind, flag, decided_at=flag.decision.created_at if flag.decision else None, **given)


def _flags(actor: Actor, scope: Scope) -> models.QuerySet[Flag]:
    return readable_flags(actor, scope).select_related("decision").order_by("created_at", "reason")


def _memories(actor: Actor, scope: Scope, trash: bool = False) -> Iterator[shape.MemoryRecord]:
    memories = readable_memories(actor, scope, trash=trash).defer("folded")
    if trash:
        # `export --checkout` removes deleted memories from the files. Undoing an import also fills the trash,
        # but those sections should stay in git, so list only what somebody deleted.
        deletions = Event.objects.filter(subject_id=OuterRef("pk"), created_at=OuterRef("trashed_at"))
        memories = memories.filter(~Q(status=Status.TRASHED) | Exists(deletions.filter(action=Action.DELETE)))
    revisions = readable_revisions(actor, scope).order_by("version")
    confirmations = scope.decisions.filter(reason=Reason.STALE).values_list("memory")
    confirmed = dict(confirmations.annotate(Max("created_at")))
    # Sort by id only as a last resort, so that the order survives an import, which changes ids.
    memories = memories.order_by("created_at", "repeat_key", "status", "id")
    history = Prefetch("revisions", revisions), Prefetch("flags", _flags(actor, scope))
    for memory in memories.prefetch_related(*history).iterator(_ROWS_AT_ONCE):
        earlier = memory.revisions.all()
        shown = {memory.version, *(revision.version for revision in earlier)}
        flags = [flag for flag in memory.flags.all() if flag.memory_version in shown]
        yield _record(
            shape.MemoryRecord,
            memory,
            id=str(memory.pk),
            status=Status.ARCHIVED.value if memory.status == Status.TRASHED else memory.status,
            revisions=[_record(shape.Fact, revision) for revision in earlier],
            flags=[_record(shape.FlagRecord, flag) for flag in flags if not flag.decision],
            decided_flags=[_flag(shape.DecidableFlag, flag) for flag in flags if flag.decision],
            confirmed_at=confirmed.get(memory.pk),
            origin=_record(shape.OriginRecord, Origin(**memory.origin)) if memory.origin else None,
        )


def _review(actor: Actor, scope: Scope, kept: list[shape.Kept]) -> shape.Review:
    inherited = _flags(actor, scope).exclude(memory__scope=scope).filter(memory__status=Status.ACTIVE)
    # Leave out a rejected text if the export has its archived memory, which implies the rejection.
    archived = readable_memories(actor, scope).filter(archive_reason=ArchiveReason.PERSON)
    with_rows = {key[:KEY_CHARS] for key in archived.values_list("content_key", flat=True)}
    return shape.Review.model_construct(
        kept=kept,
        inherited_flags=[
            _flag(shape.InheritedFlag, flag, text_hash=text_hash(flag.memory))
            for flag in inherited.select_related("memory")
        ],
        rejected=sorted(rejected_keys([scope]) - with_rows),
    )


def _files(actor: Actor, scope: Scope) -> Iterator[tuple[shape.FileRecord, Iterable[shape.FileText]]]:
    listed = readable_files(actor, scope).values_list("path", "author", "updated_at", "pk")
    for *_, pk in sorted(listed, key=lambda row: (knowledge_paths.order(row[0]), bool(row[1]), row[2])):
        file = scope.files.get(pk=pk)
        record = _record(shape.FileRecord, file, revisions=[], draft=bool(file.author))
        if actor.is_agent and knowledge_paths.has_drafts(file.path) and not file.author:
            # An earlier version may hold an agent's text whose approval was undone.
            yield record, []
        else:
            yield record, _history(file, last_deleted_version(actor, file))


def _history(file: KnowledgeFile, after: int) -> Iterator[shape.FileText]:
    revisions = file.revisions.filter(version__gt=after, version__lt=file.version).order_by("version")
    for revision in revisions.iterator(chunk_size=1):
        yield _record(shape.FileText, revision)


def _findings(actor: Actor, scope: Scope) -> Iterator[shape.FindingRecord]:
    findings = readable_findings(actor, scope).order_by("created_at", "title", "detail", "id")
    for finding in findings.iterator(_ROWS_AT_ONCE):
        yield _record(shape.FindingRecord, finding, id=str(finding.pk))


def _maps(scope: Scope) -> Iterator[shape.MapRecord]:
    for repo in sorted(scope.code_maps.values_list("repo", flat=True)):
        if code_map := scope.code_maps.filter(repo=repo).first():
            yield _record(shape.MapRecord, code_map)
