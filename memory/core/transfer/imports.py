"""Bringing files in: a preview, then all of it or nothing."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from enum import StrEnum
from typing import NamedTuple
from uuid import UUID

from accounts.actor import Actor
from accounts.inputs import clean_choice
from accounts.refusals import Invalid, MemoryFull, Refusal, TooLarge
from memory.core.access import Need, require, with_inherited
from memory.core.briefings.composing import budget_warnings
from memory.core.changes import in_chunks, writing
from memory.core.files import file_records, knowledge
from memory.core.memories import records, slots
from memory.core.memories.fields import clean_fields
from memory.core.memories.pairs import compare_after_write
from memory.core.screening import allowed_secrets
from memory.core.transfer import restoring, unpacking
from memory.core.transfer.memories import takes_a_slot
from memory.formats.drafts import Draft, Split
from memory.formats.export.parsing import is_export
from memory.formats.reading import read_file
from memory.formats.uploads import check_upload_size
from memory.models import Action, KnowledgeFile, Memory, Scope
from memory.rules import limits, paths
from memory.rules.text import squeeze
from memory.rules.vocabulary import ArchiveReason, Category, Importance, Source, Status


class Upload(NamedTuple):
    name: str
    data: bytes


class Destination(StrEnum):
    MEMORY = "memory"
    SKIP = "skip"
    RULES = paths.RULES
    CONTEXT = paths.CONTEXT


@dataclass(frozen=True)
class Choice:
    """What a person decided about one row of the preview."""

    destination: str = Destination.MEMORY
    category: str = ""
    importance: str = ""


@dataclass(frozen=True)
class ImportRequest:
    """`category` and `importance` serve rows whose file states none. `choices` are by row index, from 0."""

    uploads: Sequence[Upload]
    split: str = Split.SECTION
    category: str = ""
    importance: str = ""
    choices: Mapping[int, Choice] = field(default_factory=dict)


@dataclass
class Row:
    index: int
    draft: Draft
    destination: Destination
    memory: Memory
    # Set if the row adds nothing: the memory that it repeats, or the file that already holds its text.
    repeats: Memory | KnowledgeFile | None = None

    @property
    def is_new_memory(self) -> bool:
        return self.destination == Destination.MEMORY and self.repeats is None

    @property
    def is_archived(self) -> bool:
        return self.memory.status == Status.ARCHIVED


@dataclass
class Import:
    rows: list[Row]
    warnings: list[str]
    free_slots: int = 0
    # Why it cannot go through as it stands. A preview reports this; an import raises it.
    obstacle: Refusal | None = None
    # None for a preview, and for an import that added nothing.
    batch: UUID | None = None
    # For Carryover's own export: how many files, findings, codeMaps and settings come with it.
    also: dict[str, int] | None = None

    @property
    def created(self) -> list[Memory]:
        return [row.memory for row in self.rows if row.is_new_memory]

    @property
    def needed_slots(self) -> int:
        return sum(map(takes_a_slot, self.created))

    @property
    def duplicates(self) -> int:
        return sum(row.repeats is not None for row in self.rows)


def preview_import(actor: Actor, scope: Scope, request: ImportRequest) -> Import:
    if _holds_an_export(request):
        return _import_export(actor, scope, request, restoring.rehearse)
    result = _read(actor, scope, request)
    _match_memories(scope, result)
    try:
        _extend_files(scope, result)
    except Refusal as refusal:
        result.obstacle = refusal
    return result


def run_import(actor: Actor, scope: Scope, request: ImportRequest) -> Import:
    if _holds_an_export(request):
        return _import_export(actor, scope, request, restoring.restore)
    result = _read(actor, scope, request)
    with writing(actor, Need.WRITE, scope) as change:
        twins = _match_memories(scope, result)
        if result.obstacle:
            raise result.obstacle
        for position, memory in enumerate(result.created):
            records.sign(change, memory)
            # Lists and briefings go newest first, so this keeps a file's own order in both.
            memory.created_at = memory.active_since = change.now - timedelta(microseconds=position)
        records.insert(change, result.created, Action.IMPORT)
        twins.supersede_notes(change)
        for row in result.rows:
            if isinstance(row.repeats, Memory) and not row.is_archived:
                slots.absorb(change, row.repeats, row.memory)
        for file, content in _extend_files(scope, result):
            file_records.store(change, file, content, Action.IMPORT)
    compare_after_write(with_inherited(actor, scope))
    result.batch = change.batch if change.touched(Action.IMPORT) else None
    result.warnings += budget_warnings(actor, scope)
    return result


def _holds_an_export(request: ImportRequest) -> bool:
    return any(is_export(upload.data) for upload in request.uploads)


def _import_export(
    actor: Actor,
    scope: Scope,
    request: ImportRequest,
    bring_in: Callable[[Actor, Scope, unpacking.Unpacked], restoring.Restored],
) -> Import:
    (name, data), *others = request.uploads
    if others:
        raise Invalid("One of these files is a Carryover export. Import it on its own.", field="file")
    check_upload_size(name, data)
    unpacked = unpacking.unpack(actor, scope, name, data)
    _check_choices(request, len(unpacked.memories))
    rows = []
    for index, arriving in enumerate(unpacked.memories):
        memory, choice = arriving.memory, request.choices.get(index, Choice())
        if choice.destination not in (Destination.MEMORY, Destination.SKIP):
            raise Invalid(f"{arriving.place}: an export's memory cannot be sent to a file.", field="file")
        stated = Category(memory.category), Importance(memory.importance)
        draft = Draft(memory.title, memory.content, *stated, arriving.place)
        chosen = clean_fields(category=choice.category or None, importance=choice.importance or None)
        for attribute, value in chosen.items():
            setattr(memory, attribute, value)
        arriving.left_out = choice.destination == Destination.SKIP
        rows.append(Row(index, draft, Destination(choice.destination), memory))
    done = bring_in(actor, scope, unpacked)
    for row, arriving in zip(rows, unpacked.memories, strict=True):
        row.repeats = arriving.repeats
    return Import(rows, done.warnings, done.free_slots, done.obstacle, done.batch, done.also)


def _read(actor: Actor, scope: Scope, request: ImportRequest) -> Import:
    require(actor, scope, Need.WRITE)
    if not request.uploads:
        raise Invalid("Choose a file to import.", field="file")
    if sum(len(upload.data) for upload in request.uploads) > limits.UPLOAD_BYTES:
        raise TooLarge(f"An import may have {limits.UPLOAD_BYTES // limits.MIB} MiB in all.", field="file")
    split = clean_choice(request.split, "split", Split)
    defaults = clean_fields(
        category=request.category or Category.PROJECT, importance=request.importance or Importance.MEDIUM
    )
    allowed = allowed_secrets(actor)
    drafts: list[Draft] = []
    warnings: list[str] = []
    for upload in request.uploads:
        reading = read_file(upload.name, upload.data, split=split, allowed_secrets=allowed)
        drafts += reading.drafts
        warnings += reading.warnings
        if len(drafts) > limits.MOST_SLOTS:
            raise TooLarge(f"These files hold more than {limits.MOST_SLOTS:,} memories.", field="file")
    _check_choices(request, len(drafts))
    rows = [
        _row(scope, index, draft, request.choices.get(index, Choice()), defaults)
        for index, draft in enumerate(drafts)
    ]
    return Import(rows, warnings)


def _check_choices(request: ImportRequest, count: int) -> None:
    if unknown := [index for index in request.choices if not 0 <= index < count]:
        raise Invalid(f"There is no row {unknown[0]}: the files have {count:,}, counted from 0.")


def _row(scope: Scope, index: int, draft: Draft, choice: Choice, defaults: Mapping[str, str]) -> Row:
    try:
        destination = clean_choice(choice.destination, "destination", Destination)
        fields = clean_fields(
            title=draft.title,
            content=draft.content,
            category=choice.category or draft.category or defaults["category"],
            importance=choice.importance or draft.importance or defaults["importance"],
        )
    except Invalid as refusal:
        raise Invalid(f"{draft.place}: {refusal.message}", field="file") from None
    if draft.status == Status.ARCHIVED:
        fields |= {"status": Status.ARCHIVED.value, "archive_reason": ArchiveReason.PERSON.value}
    return Row(index, draft, destination, records.draft(scope, **fields))


def _match_memories(scope: Scope, result: Import) -> slots.Repeats:
    """Mark the rows that are repeats, and see whether the rest fit. An import never prunes."""
    rows = [row for row in result.rows if row.destination == Destination.MEMORY]
    active = [row for row in rows if not row.is_archived]
    twins = slots.Repeats(scope, [row.memory for row in active])
    for row in active:
        row.repeats = twins.repeated_by(row.memory)
        if row.repeats is None:
            twins.add(row.memory)
    _match_archived(scope, rows)
    result.free_slots = scope.max_memories - slots.slots_used(scope)
    if (needed := result.needed_slots) > result.free_slots:
        result.obstacle = MemoryFull(
            f"This import needs {needed:,} slots, and {result.free_slots:,} are free. "
            "Leave some rows out, archive some memories, or ask an admin to raise the limit."
        )
    return twins


def _match_archived(scope: Scope, rows: Sequence[Row]) -> None:
    """An archived row repeats any memory outside the trash, active or not."""
    archived = [row for row in rows if row.is_archived]
    known = {row.memory.repeat_key: row.memory for row in rows if row.is_new_memory and not row.is_archived}
    held = scope.memories.filter(source=Source.MANUAL).exclude(status=Status.TRASHED)
    for keys in in_chunks(list({row.memory.content_key for row in archived})):
        known |= {memory.repeat_key: memory for memory in held.filter(content_key__in=keys)}
    for row in archived:
        row.repeats = known.get(row.memory.repeat_key)
        known.setdefault(row.memory.repeat_key, row.memory)


def _extend_files(scope: Scope, result: Import) -> list[tuple[KnowledgeFile, str]]:
    """The files that rows are sent to, each with its new text."""
    extended = []
    for destination in (Destination.RULES, Destination.CONTEXT):
        rows = [row for row in result.rows if row.destination == destination]
        if not rows:
            continue
        knowledge.kind_at(scope, destination)
        file = file_records.row_for(scope, destination)
        present = f" {squeeze(file_records.live_text(file))} "
        sections = []
        for row in rows:
            section = f"{row.draft.heading}\n\n{row.draft.content}".strip()
            if f" {squeeze(section)} " in present:
                row.repeats = file
            else:
                sections.append(section)
        if sections:
            extended.append((file, knowledge.extended(file, "\n\n".join(sections))))
    return extended
