"""Previews and runs an import. An import stores all of its rows or none of them."""

import copy
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import timedelta
from functools import partial

from django.utils import timezone

from accounts.actor import Actor
from memory.common import limits
from memory.common.expiry import has_passed
from memory.common.inputs import clean_choice, is_blank
from memory.common.origins import REPOSITORY, Origin, repository_name
from memory.common.refusals import Invalid, Refusal, TooLarge
from memory.common.secrets import redact
from memory.common.text import squeeze, title_from
from memory.common.vocabulary import ArchiveReason, Category, Importance, Status
from memory.core.access import Need, require
from memory.core.changes import Change, writing
from memory.core.files import file_records, knowledge
from memory.core.memories import records
from memory.core.memories.fields import clean_fields
from memory.core.screening import allowed_secrets
from memory.core.transfer.export.restoring import restore
from memory.core.transfer.export.unpacking import Unpacked, unpack
from memory.core.transfer.importing.matching import (
    Matching,
    StoredMemory,
    has_changed,
    load_remaining_fields,
    load_stored,
)
from memory.core.transfer.importing.mirroring import Mirroring, Position
from memory.core.transfer.importing.placing import find_paths
from memory.core.transfer.importing.reimporting import listed, raise_importances, update_matched
from memory.core.transfer.importing.skipping import Skipping
from memory.core.transfer.rows import Destination, Import, Row, mark_repeats
from memory.formats.export.parsing import is_export
from memory.formats.imports.drafts import Draft, Split
from memory.formats.imports.sources import (
    SourceFile,
    StoredTexts,
    Upload,
    open_sources,
    read_sources,
)
from memory.formats.uploads import TOO_MANY_BYTES
from memory.models import Action, KnowledgeFile, Scope


@dataclass(frozen=True)
class Choice:
    """What a person decided about one row of the preview."""

    destination: str = Destination.MEMORY
    category: str = ""
    importance: str = ""


@dataclass(frozen=True)
class ImportRequest:
    """The files to import, and the caller's options."""

    uploads: Sequence[Upload]
    # If empty, a file is split as it was in its last import, and a new file by section.
    split: str = ""
    # These two are the defaults for rows whose file states none.
    category: str = ""
    importance: str = ""
    # The keys are row indexes, counted from 0.
    choices: Mapping[int, Choice] = field(default_factory=dict)
    # True if the uploads are the complete set of a checkout's instruction files.
    checkout: bool = False
    repository: str = ""
    # The name of the folder that was chosen in a browser, unless that is the root of a checkout.
    folder: str = ""
    position: Position = field(default_factory=Position)
    # Allows an import from a checkout that is off the default branch, or behind the last import.
    any_branch: bool = False
    # Allows an import to archive many memories that are no longer in the files.
    prune: bool = False
    # Stops tracking the checkout's memories, so that later imports neither update nor archive them.
    move: bool = False
    raise_limit: bool = False
    # Whose memories to take, from mem0 records of several users.
    user: str = ""
    # The encoding of those files that are not UTF-8 or UTF-16.
    encoding: str = ""
    # Whether the caller needs every row. If not, a checkout's unchanged files can be skipped.
    lists_rows: bool = True


class _ChangedMeanwhile(Exception):
    """Somebody changed a memory after the import had decided which files to skip."""


def preview_import(actor: Actor, scope: Scope, request: ImportRequest) -> Import:
    return _import(actor, scope, request, dry_run=True)


def run_import(actor: Actor, scope: Scope, request: ImportRequest) -> Import:
    return _import(actor, scope, request, dry_run=False)


def _import(actor: Actor, scope: Scope, request: ImportRequest, *, dry_run: bool) -> Import:
    require(actor, scope, Need.WRITE)
    if sum(len(upload.data) for upload in request.uploads) > limits.UPLOAD_BYTES:
        raise TooLarge(TOO_MANY_BYTES, field="file")
    if any(is_export(upload.data) for upload in request.uploads):
        unpacked = _unpack(actor, scope, request)
        return restore(actor, scope, unpacked, dry_run=dry_run, raise_limit=request.raise_limit)
    _check_options(scope, request)
    try:
        return _import_files(actor, scope, request, dry_run=dry_run)
    except _ChangedMeanwhile:
        return _import_files(actor, scope, replace(request, lists_rows=True), dry_run=dry_run)


def _import_files(actor: Actor, scope: Scope, request: ImportRequest, *, dry_run: bool) -> Import:
    version, allowed = scope.version, allowed_secrets(actor)
    may_skip = request.checkout and not (request.lists_rows or request.move or request.choices)
    options = request.split, request.category, request.importance, request.user, request.encoding
    skipping = Skipping(scope, request.repository, (*options, sorted(allowed)), enabled=may_skip)
    request, files, stored = _read_files(scope, request, allowed, skipping)
    warnings = [warning for file in files for warning in file.include_warnings + file.warnings]
    result = Import(_rows(scope, request, files), warnings, files=files, skipped_rows=skipping.row_count)
    load_remaining_fields(stored, result.rows)
    # A preview may raise the limit. That is rolled back, and must not stay on the caller's instance either.
    scope = copy.copy(scope) if dry_run else scope
    match = partial(
        Matching,
        scope,
        result=result,
        checkout=request.checkout,
        repository=request.repository,
        skipped_ids=skipping.memory_ids,
    )
    # Matching is slow, so it comes before the lock. On SQLite, every project's writes wait for that lock.
    matching = match(stored)
    with writing(actor, Need.WRITE, scope, dry_run=dry_run) as change:
        if has_changed(scope, version):
            if skipping.row_count:
                raise _ChangedMeanwhile
            matching = match(load_stored(scope))
        mirroring = _update_stored(change, scope, request, result, matching)
        duplicates = mark_repeats(scope, result)
        if request.move:
            mirroring.move(result)
        if left := [memory for memory in result.gone if not Origin(**memory.origin or {}).moved]:
            result.warnings.append(
                f"No longer in their files, and still active until you archive them: {listed(left)}."
            )
        extended = []
        with _as_obstacle(result, dry_run):
            if not request.any_branch:
                mirroring.refuse_other_branch(result)
            if not request.prune:
                mirroring.refuse_mass_removal()
            _check_projects(scope, result.rows)
            _check_categories_and_importances(request, result.rows)
        with _as_obstacle(result, dry_run):
            result.require_slots(change, scope, raise_limit=request.raise_limit)
        with _as_obstacle(result, dry_run):
            extended = _extend_files(result, scope)
        if dry_run:
            raise_importances(change, [row for row in result.rows if row.before == row.repeats], matching)
            return result
        for position, memory in enumerate(result.created):
            records.sign(change, memory)
            # Lists show the newest first, so give each row an earlier time to keep the file's order.
            memory.created_at = memory.active_since = change.now - timedelta(microseconds=position)
        records.insert(change, result.created, Action.IMPORT)
        duplicates.supersede_notes(change)
        if request.checkout:
            mirroring.record_position(any_branch=request.any_branch)
        raise_importances(change, result.rows, matching)
        skipping.store_summaries(change, result)
        for file, content in extended:
            file_records.store(change, file, content, Action.IMPORT)
    result.finish(change, scope)
    return result


def _update_stored(
    change: Change, scope: Scope, request: ImportRequest, result: Import, matching: Matching
) -> Mirroring:
    """Updates the memories of earlier imports. For a checkout, also archives those whose section is gone."""
    mirroring = Mirroring(change, scope, matching, request.repository, request.position)
    if request.checkout and request.repository:
        mirroring.update_shared(result)
    active = [old for old in matching.unpaired if old.memory.status == Status.ACTIVE]
    result.gone = [old.memory for old in active if old.memory.origin and not old.origin.moved]
    if request.checkout and not request.move:
        mirroring.archive_removed(result)
    update_matched(change, scope, result, matching)
    if request.checkout:
        mirroring.match_deleted_and_removed(result)
    return mirroring


@contextmanager
def _as_obstacle(result: Import, dry_run: bool) -> Iterator[None]:
    """In a dry run, records a refusal on the result instead of raising it."""
    try:
        yield
    except Refusal as refusal:
        if not dry_run:
            raise
        result.obstacle = result.obstacle or refusal


def _unpack(actor: Actor, scope: Scope, request: ImportRequest) -> Unpacked:
    """Validates an uploaded export, and applies the person's choices to its rows."""
    (name, data), *others = request.uploads
    if others:
        raise Invalid("One of these files is a Carryover export. Import it on its own.", field="file")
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


def _check_options(scope: Scope, request: ImportRequest) -> None:
    # An empty checkout is allowed if one was imported before, since its last file may have been deleted.
    if not request.uploads and not (
        request.checkout and scope.memories.filter(origin__checkout=True).exists()
    ):
        missing = "Git tracks no instruction file here, such as AGENTS.md: add one, or name the files."
        raise Invalid(missing if request.checkout else "Choose a file to import.", field="file")
    if (request.prune and request.move) or ((request.prune or request.move) and not request.checkout):
        raise Invalid("Give either --prune or --move, and only with --checkout.")
    if not re.fullmatch(REPOSITORY, request.repository):
        raise Invalid.about(
            "repository", "must be a name of up to 100 letters, digits, dots or dashes, such as shop."
        )


def _read_files(
    scope: Scope, request: ImportRequest, allowed: set[str], skipping: Skipping
) -> tuple[ImportRequest, list[SourceFile], list[StoredMemory]]:
    """Returns the request, which may gain a repository's name, the files, and the memories to match."""
    split = clean_choice(request.split, "split", Split) if request.split else None
    files = open_sources(request.uploads, split, allowed, request.encoding, skipping.known_hashes)
    changed = skipping.files_to_read(files)
    if not changed and skipping.covers_all_tracked:
        return request, files, []
    stored = load_stored(scope, skipping.memory_ids)
    texts = _texts_of(stored, request.repository)
    read_sources(changed, split, allowed, texts, request.user, skipping.row_count)
    if request.checkout or request.repository:
        return request, files, stored
    names = find_paths(files, stored, request.folder)
    if names == [file.name for file in files]:
        # The folder's name tells fe/CLAUDE.md from be/CLAUDE.md, since both arrive as CLAUDE.md.
        repository = repository_name(redact(request.folder, allowed)[0])
        return replace(request, repository=repository), files, stored
    # Read the files again, because their paths decide where their rules apply.
    uploads = [Upload(name, upload.data) for name, upload in zip(names, request.uploads, strict=True)]
    files = open_sources(uploads, split, allowed, request.encoding)
    read_sources(files, split, allowed, texts, request.user)
    return request, files, stored


def _texts_of(stored: Sequence[StoredMemory], repository: str) -> StoredTexts:
    texts = StoredTexts()
    for old in stored:
        for version in old.versions:
            texts.add(version.content)
        if old.memory.status == Status.ACTIVE and old.origin.may_be_from(repository):
            texts.by_file[old.origin.file].append(old.memory.content)
    return texts


def _rows(scope: Scope, request: ImportRequest, files: list[SourceFile]) -> list[Row]:
    """Turns ordinary files into rows, without storing anything."""
    defaults = clean_fields(
        category=request.category or Category.PROJECT, importance=request.importance or Importance.MEDIUM
    )
    drafts = [(file, draft) for file in files for draft in file.reading.drafts]
    _check_choices(request, len(drafts))
    rows = []
    for index, (file, draft) in enumerate(drafts):
        choice = request.choices.get(index, Choice())
        row = _row(scope, index, draft, choice, defaults)
        row.states_importance = bool(choice.importance or draft.importance or request.importance)
        row.origin = Origin(
            file.name,
            draft.section,
            file.hash,
            row.memory.repeat_key,
            file.applies.description,
            request.checkout,
            request.repository,
            request.move,
        )
        row.memory.origin = row.origin._asdict()
        rows.append(row)
    return rows


def _check_categories_and_importances(request: ImportRequest, rows: Sequence[Row]) -> None:
    """Refuses an unknown category or importance, unless the person has chosen what replaces it."""
    for row in rows:
        choice = request.choices.get(row.index, Choice())
        for name, unknown, chosen in (
            ("category", row.draft.unknown_category, choice.category or request.category),
            ("importance", row.draft.unknown_importance, choice.importance or request.importance),
        ):
            if unknown and not chosen and row.destination == Destination.MEMORY:
                raise Invalid(
                    f"{row.draft.place}: “{unknown}” is not a known {name}. "
                    f"Correct it, or choose a default {name} (`carryover import --{name}`).",
                    field="file",
                )


def _check_projects(scope: Scope, rows: Sequence[Row]) -> None:
    """Refuses records with a `projectId` if they go to the organization or name several projects."""
    owned = [row.draft for row in rows if row.draft.project and row.destination != Destination.SKIP]
    for draft in owned:
        if not scope.project_id or draft.project != owned[0].project:
            raise Invalid(
                f"{draft.place}: this record has a projectId, and would reach another project's agents. "
                "Import each project's records into that project, and skip the other rows.",
                field="file",
            )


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
            paths=draft.paths,
            commands=draft.commands,
            expires_at=draft.expires_at,
        )
    except Invalid as refusal:
        raise Invalid(f"{draft.place}: {refusal.message}", field="file") from None
    if draft.status == Status.ARCHIVED:
        # Prefer the reason "expired", since the reason "person" stops agents from learning the text again.
        has_expired = has_passed(draft.expires_at, timezone.now())
        reason = draft.archive_reason or (ArchiveReason.EXPIRED if has_expired else ArchiveReason.PERSON)
        fields |= {"status": Status.ARCHIVED.value, "archive_reason": reason.value}
    return Row(index, draft, destination, records.draft(scope, **fields))


def _extend_files(result: Import, scope: Scope) -> list[tuple[KnowledgeFile, str]]:
    """Returns each instructions file that rows are sent to, with its text after adding them."""
    extended = []
    for destination in (Destination.RULES, Destination.CONTEXT):
        rows = [row for row in result.rows if row.destination == destination]
        if not rows:
            continue
        if limited := next((row for row in rows if row.is_limited), None):
            raise Invalid(
                f"{limited.draft.place}: “{limited.memory.title}” applies only to some files, commands or "
                "dates, but the instructions and the project context always apply. Import it as a memory.",
                field="file",
            )
        knowledge.kind_at(scope, destination)  # This refuses a file that the scope cannot have.
        file = file_records.row_for(scope, destination)
        present = f" {squeeze(file_records.live_text(file))} "
        sections = []
        for row in rows:
            if f" {squeeze(row.section)} " in present:
                row.repeats = file
            else:
                sections.append(row.section)
        if sections:
            extended.append((file, knowledge.extended(file, "\n\n".join(sections))))
    return extended
