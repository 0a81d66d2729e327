"""Turns an export into unsaved rows, applying the same validation as any other write."""

from dataclasses import dataclass
from typing import Any

from accounts.actor import Actor
from memory.common import knowledge_paths, limits
from memory.common.code_maps import Vanished
from memory.common.inputs import clean_choice, is_blank, storable
from memory.common.refusals import Invalid
from memory.common.text import byte_size, title_from
from memory.common.vocabulary import (
    ArchiveReason,
    Category,
    FindingStatus,
    Importance,
    Reason,
    Source,
    Status,
)
from memory.core.access import Need, allows, require, require_project
from memory.core.files import file_records
from memory.core.files.code_maps import screen_map
from memory.core.files.knowledge import kind_at
from memory.core.memories import records
from memory.core.memories.fields import EDITABLE, TEXTS, clean_fields
from memory.core.screening import allowed_secrets, refuse_secrets
from memory.core.settings import check_settings
from memory.core.transfer.export.screening import Screen, check_history, fingerprints_in
from memory.core.transfer.rows import Destination, Row
from memory.formats.code_pages import code_pages
from memory.formats.export import shape
from memory.formats.export.parsing import parse_export
from memory.formats.imports.drafts import Draft
from memory.models import (
    CodeMap,
    Decision,
    FileRevision,
    Finding,
    Flag,
    KnowledgeFile,
    Memory,
    Revision,
    Scope,
)

# An imported draft belongs to no key here, so no agent reads it until it is approved.
IMPORTED_AUTHOR = "imported"
_FIRST_WITH_DRAFTS = 3


@dataclass(frozen=True)
class UnpackedFile:
    file: KnowledgeFile
    revisions: list[FileRevision]


@dataclass(frozen=True)
class Unpacked:
    export: shape.Export
    settings: dict[str, Any]
    rows: list[Row]
    files: list[UnpackedFile]
    findings: list[Finding]
    code_maps: list[CodeMap]
    details: dict[str, str]
    # Each flag is paired with the hash of its memory's text.
    inherited_flags: list[tuple[str, Flag]]
    not_secrets: set[str]
    warnings: list[str]


def unpack(actor: Actor, scope: Scope, name: str, data: bytes, *, is_upload: bool = True) -> Unpacked:
    require(actor, scope, Need.WRITE)
    export = parse_export(name, data, is_upload=is_upload)
    if scope.is_organization and export.scope != scope.kind:
        raise Invalid(
            f"{name} is a project's export, and the organization has no place for notes, files or findings. "
            "Import it into a project, or bring the memories alone as CSV, without the rows of notes.",
            field="file",
        )
    allowed = allowed_secrets(actor)
    not_secrets, warnings = _not_secrets(actor, scope, export, allowed)
    screen = Screen(name, allowed | not_secrets)
    settings = export.settings.model_dump(by_alias=False, exclude_none=True)
    with screen.locating():
        check_settings(settings)
        if export.findings or export.code_maps:
            require_project(scope, "findings and code maps")
        memories = [_row(screen, scope, *row) for row in enumerate(screen.each("memories", export.memories))]
        findings = [_finding(screen, scope, row) for row in screen.each("findings", export.findings)]
        maps, pages = _maps(actor, screen, scope, export)
        files = _files(actor, screen, scope, export, pages)
        details = export.project.model_dump(by_alias=False) if export.project and scope.project else {}
        details = {field: screen.redacted(storable(value, field), field) for field, value in details.items()}
        flag_records = screen.each("review.inheritedFlags", export.review.inherited_flags)
        flags = [(flag.text_hash, _flag(screen, scope, flag)) for flag in flag_records]
    warnings += screen.warnings
    return Unpacked(export, settings, memories, files, findings, maps, details, flags, not_secrets, warnings)


def _maps(
    actor: Actor, screen: Screen, scope: Scope, export: shape.Export
) -> tuple[list[CodeMap], dict[str, str]]:
    """Returns the code maps, and the text of each page that is generated from them, by its path."""
    maps: dict[str, CodeMap] = {}
    pages: dict[str, str] = {}
    for row in screen.each("codeMaps", export.code_maps):
        _check_name(actor, screen, row.repo, maps)
        maps[row.repo] = code_map = _map(screen, scope, row)
        for page, text in code_pages(code_map.repo, code_map.data).items():
            pages[path := knowledge_paths.code_path(code_map.repo, page)] = text
            file_records.check_size(KnowledgeFile(path=path), text)
    return [*maps.values()], pages


def _files(
    actor: Actor, screen: Screen, scope: Scope, export: shape.Export, pages: dict[str, str]
) -> list[UnpackedFile]:
    """Returns the team's files, followed by the agents' drafts."""
    files: dict[str, UnpackedFile] = {}
    drafts: list[UnpackedFile] = []
    for row in screen.each("files", export.files):
        _check_name(actor, screen, row.path, {} if row.draft else files)
        if kind_at(scope, row.path) == knowledge_paths.Kind.CODE:
            if row.path not in pages:
                raise Invalid("This page has no code map in the export.")
            # Code pages are generated, so use the page made from the map, not the export's text.
            row.content = pages[row.path]
        whole = _file(screen, scope, row)
        for part in [whole] if export.version >= _FIRST_WITH_DRAFTS else _split_off_draft(whole):
            if part.file.author:
                drafts.append(part)
            else:
                files[row.path] = part
    for draft in drafts:
        draft.file.base = team.file.content if (team := files.get(draft.file.path)) else ""
    return [*files.values(), *drafts]


def _not_secrets(
    actor: Actor, scope: Scope, export: shape.Export, allowed: set[str]
) -> tuple[set[str], list[str]]:
    """Returns the fingerprints to mark as no secret, and warnings. Only values in the export count."""
    marked = set(export.not_secrets) - allowed
    if marked:
        marked &= fingerprints_in(export)
    if not marked:
        return marked, []
    if not allows(actor, scope, Need.ADMINISTER):
        why = Need.ADMINISTER.right_in(scope).value
        return set(), [f"Values that the export marks as no secret are treated as secrets. {why}"]
    return marked, [
        f"Values that the export marks as no secret, for the whole organization: {len(marked):,}."
    ]


def _check_name(actor: Actor, screen: Screen, name: str, taken: dict[str, Any]) -> None:
    if any(fingerprint not in screen.allowed for fingerprint in fingerprints_in(name)):
        refuse_secrets(actor, {"name": name})
    if name in taken:
        raise Invalid("An earlier row has the same name.")


def _version_fields(screen: Screen, row: shape.Fact) -> dict[str, Any]:
    """Returns the validated, redacted fields of one version of a memory."""
    given = row.model_dump(include=set(EDITABLE), by_alias=False)
    if is_blank(row.title):
        # The first release could store a note with a blank title.
        given["title"] = title_from(row.content)
    fields = clean_fields(**given)
    redacted = {
        name: screen.redacted(text, name)
        if isinstance(text, str)
        else [screen.redacted(t, name) for t in text]
        for name in TEXTS
        if (text := fields.get(name))
    }
    source = clean_choice(row.source, "source", Source).value
    # Validate again, since "[redacted]" can be longer than the secret.
    return fields | clean_fields(**redacted) | {"source": source} | screen.signature(row)


def _row(screen: Screen, scope: Scope, index: int, row: shape.MemoryRecord) -> Row:
    if Status(row.status) == Status.ARCHIVED:
        clean_choice(row.archive_reason, "archive_reason", ArchiveReason)
    elif row.archive_reason:
        raise Invalid("An active memory has no archive reason.")
    if row.source == Source.LEARNED:
        require_project(scope, "learned notes")
    check_history(row.revisions, row)
    memory = records.draft(
        scope,
        **_version_fields(screen, row),
        **screen.authorship(row.author, row.run, row.created_at),
        status=row.status,
        archive_reason=row.archive_reason,
        active_since=screen.time(row.active_since, "activeSince"),
    )
    revisions = [
        Revision(memory=memory, **_version_fields(screen, r)) for r in screen.each("revisions", row.revisions)
    ]
    flags = [_own_flag(screen, memory, flag) for flag in screen.each("flags", row.flags)]
    flags += [_own_flag(screen, memory, flag) for flag in screen.each("decidedFlags", row.decided_flags)]
    confirmed_at = row.confirmed_at and screen.time(row.confirmed_at, "confirmedAt")
    memory.confirmations = row.confirmations
    memory.origin = row.origin and _origin(screen, row.origin)
    draft = Draft(
        memory.title, memory.content, Category(row.category), Importance(row.importance), screen.place
    )
    return Row(index, draft, Destination.MEMORY, memory, None, revisions, flags, confirmed_at)


def _origin(screen: Screen, row: shape.OriginRecord) -> dict[str, Any]:
    texts = {
        name: screen.text(getattr(row, name), f"origin's {name}", required=False)
        for name in ("file", "heading", "description", "repository", "also_in")
    }
    return row.model_dump(by_alias=False) | texts


def _own_flag(screen: Screen, memory: Memory, row: shape.FlagRecord) -> Flag:
    if row.memory_version > memory.version:
        raise Invalid("It is about a version that the memory has not reached.")
    flag = _flag(screen, memory.scope, row)
    flag.memory = memory
    return flag


def _flag(screen: Screen, scope: Scope, row: shape.FlagRecord) -> Flag:
    decision = None
    if isinstance(row, shape.DecidableFlag) and row.decided_at:
        decision = Decision(
            scope=scope, reason=Reason.FLAGGED, created_at=screen.time(row.decided_at, "decidedAt")
        )
    return Flag(
        scope=scope,
        decision=decision,
        memory_version=row.memory_version,
        reason=screen.text(row.reason, "reason"),
        correction=screen.text(row.correction, "correction", required=False),
        **screen.authorship(row.author, row.run, row.created_at),
    )


def _split_off_draft(unpacked_file: UnpackedFile) -> list[UnpackedFile]:
    """Splits a file from an export older than version 3 into the team's file and a draft.

    The draft holds what agents wrote after a person last saved the file.
    """
    file, revisions = unpacked_file.file, unpacked_file.revisions
    if not (file.by_key and knowledge_paths.has_drafts(file.path)):
        return [unpacked_file]
    file.author = IMPORTED_AUTHOR
    saved = [place for place, revision in enumerate(revisions) if not revision.by_key]
    if not saved:
        return [unpacked_file]
    last, earlier, later = revisions[saved[-1]], revisions[: saved[-1]], revisions[saved[-1] + 1 :]
    if set(filter(None, last.content.splitlines())).isdisjoint([*later, file][0].content.splitlines()):
        # The agent's version shares no line with the person's, so the file may have been deleted in between.
        # To avoid reviving deleted text, the whole file becomes a draft.
        return [unpacked_file]
    text = {field: getattr(last, field) for field in file_records.REVISION_FIELDS}
    team_file = KnowledgeFile(scope=file.scope, path=file.path, size=byte_size(last.content), **text)
    for revision in earlier:
        revision.file = team_file
    return [UnpackedFile(team_file, earlier), UnpackedFile(file, later)]


def _file_text(screen: Screen, file: KnowledgeFile, row: shape.FileText) -> dict[str, Any]:
    file_records.check_size(file, storable(row.content, "content"))
    content = screen.redacted(row.content, "content")
    file_records.check_size(file, content)
    return {"content": content, "by_key": row.by_key, **screen.signature(row)}


def _file(screen: Screen, scope: Scope, row: shape.FileRecord) -> UnpackedFile:
    blank = KnowledgeFile(path=row.path, author=IMPORTED_AUTHOR if row.draft else "")
    if row.draft and not knowledge_paths.has_drafts(row.path):
        raise Invalid("Only a file that agents write to can be a draft.")
    if row.rules_source and blank.kind != knowledge_paths.Kind.DOCUMENT:
        raise Invalid("Only a document has the rulesSource switch.")
    if sorted(edges := [0, *row.entry_starts, len(row.content)]) != edges:
        raise Invalid("entryStarts must be rising offsets into the content.")
    if sum(revision.by_key for revision in row.revisions) > limits.KEY_REVISIONS_PER_FILE:
        raise Invalid(f"A file keeps at most {limits.KEY_REVISIONS_PER_FILE} revisions made by keys.")
    check_history(row.revisions, row)
    file = KnowledgeFile(
        scope=scope, path=row.path, rules_source=row.rules_source, **_file_text(screen, blank, row)
    )
    file.author, file.size = blank.author, byte_size(file.content)
    if row.upload_name:
        if blank.kind != knowledge_paths.Kind.DOCUMENT:
            raise Invalid("Only a document has an uploadName.")
        file.upload_name = screen.label(row.upload_name, "uploadName", limits.UPLOAD_NAME_CHARS)
    # Drop the offsets if a redaction changed the text, since they would be wrong.
    file.entry_starts = row.entry_starts if file.content == row.content else []
    history = screen.each("revisions", row.revisions)
    return UnpackedFile(file, [FileRevision(file=file, **_file_text(screen, file, r)) for r in history])


def _finding(screen: Screen, scope: Scope, row: shape.FindingRecord) -> Finding:
    finding = Finding(
        scope=scope,
        title=screen.line(row.title, "title", limits.TITLE_CHARS),
        detail=screen.text(row.detail, "detail"),
        rule=screen.text(row.rule, "rule", required=False),
        status=clean_choice(row.status, "status", FindingStatus).value,
        decided_by=screen.label(row.decided_by, "decided_by"),
        updated_at=screen.time(row.updated_at, "updatedAt"),
        **screen.authorship(row.author, row.run, row.created_at),
    )
    if finding.status == FindingStatus.QUESTION and not finding.rule:
        raise Invalid("Only a finding that quotes a rule can be a question.")
    return finding


def _map(screen: Screen, scope: Scope, row: shape.MapRecord) -> CodeMap:
    if not knowledge_paths.is_name(row.repo):
        raise Invalid(f"That is not a name for a repository. {knowledge_paths.NAME_RULE}")
    if len(row.vanished) > limits.VANISHED_PER_MAP:
        raise Invalid(f"A map remembers at most {limits.VANISHED_PER_MAP:,} vanished entries.")
    data, warnings = screen_map(row.data, screen.allowed)
    for warning in warnings:
        screen.warn(f"{screen.place}: {warning}")
    vanished = [_vanished(screen, entry) for entry in screen.each("vanished", row.vanished)]
    return CodeMap(scope=scope, repo=row.repo, data=data, vanished=vanished, **screen.signature(row))


def _vanished(screen: Screen, entry: Vanished) -> Vanished:
    successor = entry["resembles"]
    return {
        **entry,
        "name": screen.line(entry["name"], "name", limits.MAP_TEXT_CHARS),
        "file": screen.line(entry["file"], "file", limits.MAP_TEXT_CHARS, required=False),
        "resembles": screen.line(successor, "resembles", limits.MAP_TEXT_CHARS) if successor else None,
    }
