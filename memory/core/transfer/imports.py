"""Bringing files in: a preview, then all of it or nothing."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from typing import NamedTuple

from accounts.actor import Actor
from accounts.inputs import clean_choice, is_blank
from accounts.refusals import Invalid, Refusal, TooLarge
from memory.core.access import Need, require
from memory.core.changes import writing
from memory.core.files import file_records, knowledge
from memory.core.memories import records, slots
from memory.core.memories.fields import clean_fields
from memory.core.screening import allowed_secrets
from memory.core.transfer.restoring import restore
from memory.core.transfer.rows import Destination, Import, Row, mark_repeats
from memory.core.transfer.unpacking import Unpacked, unpack
from memory.formats.drafts import Draft, Split
from memory.formats.export.parsing import is_export
from memory.formats.reading import read_file
from memory.formats.uploads import check_upload_size
from memory.models import Action, KnowledgeFile, Memory, Scope
from memory.rules import limits
from memory.rules.text import squeeze, title_from
from memory.rules.vocabulary import ArchiveReason, Category, Importance, Status


class Upload(NamedTuple):
    name: str
    data: bytes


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


def preview_import(actor: Actor, scope: Scope, request: ImportRequest) -> Import:
    if _holds_an_export(request):
        return restore(actor, scope, _unpack(actor, scope, request), dry_run=True)
    result = _read(actor, scope, request)
    mark_repeats(scope, result)
    for check in (Import.require_slots, _extend_files):
        try:
            check(result, scope)
        except Refusal as refusal:
            result.obstacle = refusal
    return result


def run_import(actor: Actor, scope: Scope, request: ImportRequest) -> Import:
    if _holds_an_export(request):
        return restore(actor, scope, _unpack(actor, scope, request))
    result = _read(actor, scope, request)
    with writing(actor, Need.WRITE, scope) as change:
        twins = mark_repeats(scope, result)
        result.require_slots(scope)
        for position, memory in enumerate(result.created):
            records.sign(change, memory)
            # Lists and briefings go newest first, so this keeps a file's own order in both.
            memory.created_at = memory.active_since = change.now - timedelta(microseconds=position)
        records.insert(change, result.created, Action.IMPORT)
        twins.supersede_notes(change)
        for row in result.rows:
            if isinstance(row.repeats, Memory) and not row.is_archived:
                slots.absorb(change, row.repeats, row.memory)
        for file, content in _extend_files(result, scope):
            file_records.store(change, file, content, Action.IMPORT)
    result.finish(change, scope)
    return result


def _holds_an_export(request: ImportRequest) -> bool:
    return any(is_export(upload.data) for upload in request.uploads)


def _unpack(actor: Actor, scope: Scope, request: ImportRequest) -> Unpacked:
    (name, data), *others = request.uploads
    if others:
        raise Invalid("One of these files is a Carryover export. Import it on its own.", field="file")
    check_upload_size(name, data)
    unpacked = unpack(actor, scope, name, data)
    _check_choices(request, len(unpacked.rows))
    for index, choice in request.choices.items():
        row = unpacked.rows[index]
        if choice.destination not in (Destination.MEMORY, Destination.SKIP):
            raise Invalid(f"{row.draft.place}: an export's memory cannot be sent to a file.", field="file")
        row.destination = Destination(choice.destination)
        chosen = clean_fields(category=choice.category or None, importance=choice.importance or None)
        for attribute, value in chosen.items():
            setattr(row.memory, attribute, value)
    return unpacked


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
            title=title_from(draft.content) if is_blank(draft.title) else draft.title,
            content=draft.content,
            category=choice.category or draft.category or defaults["category"],
            importance=choice.importance or draft.importance or defaults["importance"],
        )
    except Invalid as refusal:
        raise Invalid(f"{draft.place}: {refusal.message}", field="file") from None
    if draft.status == Status.ARCHIVED:
        fields |= {"status": Status.ARCHIVED.value, "archive_reason": ArchiveReason.PERSON.value}
    return Row(index, draft, destination, records.draft(scope, **fields))


def _extend_files(result: Import, scope: Scope) -> list[tuple[KnowledgeFile, str]]:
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
