"""Stores an unpacked export in a scope, all or nothing. It never overwrites what the scope has."""

import copy
from collections import Counter
from collections.abc import Sequence
from itertools import count

from accounts.actor import Actor
from memory.common import knowledge_paths, limits
from memory.common.refusals import LimitReached, MemoryFull
from memory.common.text import byte_size, content_key
from memory.common.vocabulary import ArchiveReason, Reason, Source, Status
from memory.core.access import Need, allows
from memory.core.changes import Change, writing
from memory.core.files import file_records
from memory.core.files.diffs import merge
from memory.core.memories import records, slots
from memory.core.memories.records import KEY_CHARS, reject, rejected_keys
from memory.core.memories.tracked import mirror_of
from memory.core.settings import LABELS, apply_settings
from memory.core.transfer.export import details, reviews
from memory.core.transfer.export.unpacking import IMPORTED_AUTHOR, Unpacked, UnpackedFile
from memory.core.transfer.rows import Destination, Import, Row, mark_repeats
from memory.models import (
    Action,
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

_COUNTED_MODELS = {"files": KnowledgeFile, "findings": Finding, "codeMaps": CodeMap}


def restore(
    actor: Actor, scope: Scope, unpacked: Unpacked, *, dry_run: bool = False, raise_limit: bool = False
) -> Import:
    """Stores the export. A dry run does the same work and rolls it back, so its preview is exact."""
    also = dict.fromkeys([*_COUNTED_MODELS, "settings"], 0)
    result = Import(unpacked.rows, unpacked.warnings, also=also)
    scope = copy.copy(scope) if dry_run else scope
    try:
        with writing(actor, Need.WRITE, scope, dry_run=dry_run) as change:
            also |= _store_all(change, scope, unpacked, result, raise_limit)
    except (MemoryFull, LimitReached) as refusal:
        if not dry_run:
            raise
        result.obstacle = refusal
    if not dry_run:
        result.finish(change, scope)
    return result


def _store_all(
    change: Change, scope: Scope, unpacked: Unpacked, result: Import, raise_limit: bool
) -> dict[str, int]:
    """Returns how much was stored besides the memories, by kind."""
    duplicates = _mark_known_memories(scope, result)
    settings = _apply_settings(change, scope, unpacked, result)
    result.require_slots(change, scope, raise_limit=raise_limit)
    duplicates.supersede_notes(change)
    if notes := sum(m.source == Source.LEARNED and m.status == Status.ACTIVE for m in result.created):
        result.warnings.append(f"Notes that wait in Review, and reach no agent until approved: {notes:,}.")
    _store_memories(change, [row for row in result.rows if row.is_new_memory])
    for record in unpacked.export.repositories:
        mirror = mirror_of(scope.pk, record.repository)
        mirror.deleted = sorted({*mirror.deleted, *record.deleted})
        if not mirror.commit:
            mirror.branch = record.branch
            mirror.commit, mirror.committed_at = record.commit, record.committed_at
        mirror.save()
    repos = _store_maps(change, scope, unpacked.code_maps)
    # If the scope keeps its own code map, it also keeps the pages that were generated from that map.
    pages = {knowledge_paths.code_path(repo, page) for repo in repos for page in knowledge_paths.CODE_PAGES}
    files = [row for row in unpacked.files if row.file.path not in pages]
    for name in [*(f"The code map {repo}" for repo in repos), *_store_files(change, scope, files)]:
        result.warnings.append(
            f"{name} differs from the export's, and stays as it is here. "
            "To take the export's, delete it here and import again."
        )
    _store_findings(change, scope, unpacked.findings)
    missed = reviews.store_kept(change, scope, unpacked.export.review.kept)
    missed += reviews.store_inherited_flags(change, scope, unpacked.inherited_flags)
    if missed:
        result.warnings.append(
            f"Review decisions and flags that are left out: {missed:,}. What they are about is missing or "
            "differs here, or only a reviewer may decide it. Import the organization's export first."
        )
    reject(change, scope, set(unpacked.export.review.rejected) - rejected_keys([scope]), Action.IMPORT)
    filled = details.fill_details(change, scope, unpacked.details, result.warnings)
    added = set(change.touched(Action.IMPORT))
    if added:
        details.allow_values(change, unpacked.not_secrets)
    counts = {name: sum(isinstance(row, model) for row in added) for name, model in _COUNTED_MODELS.items()}
    decisions = sum(
        isinstance(row, Decision) or bool(isinstance(row, Flag) and row.decision) for row in added
    )
    decisions += sum(bool(row.is_new_memory and row.confirmed_at) for row in result.rows)
    return counts | {"settings": settings, "decisions": decisions, "details": filled}


def _apply_settings(change: Change, scope: Scope, unpacked: Unpacked, result: Import) -> int:
    """Applies the export's settings if the caller may change them, and returns how many changed."""
    changed = {name: value for name, value in unpacked.settings.items() if getattr(scope, name) != value}
    if not changed:
        return 0
    if unpacked.export.scope != scope.kind:
        result.warnings.append("The export's settings are not applied: they are an organization's.")
        return 0
    if not allows(change.actor, scope, Need.CONFIGURE):
        why = Need.CONFIGURE.right_in(scope).value
        result.warnings.append(f"The export's settings are not applied. {why}")
        return 0
    needed = slots.slots_used(scope) + result.needed_slots
    if changed.get("max_memories", needed) < min(needed, scope.max_memories):
        del changed["max_memories"]
        result.warnings.append(f"The limit stays at {scope.max_memories:,} slots: the export's is too low.")
    for name, value in changed.items():
        step = f"from {getattr(scope, name)} to {value}".replace("True", "on").replace("False", "off")
        result.warnings.append(f"The export changes “{LABELS[name]}” {step}.")
    apply_settings(change, scope, changed, Action.IMPORT)
    return len(changed)


def _mark_known_memories(scope: Scope, result: Import) -> slots.Repeats:
    """Sets `repeats` on the rows whose memory the scope already has, or has rejected."""
    kept = scope.memories.exclude(status=Status.TRASHED)
    # Recognize a memory by its creation time and the text of any version, since it may have been edited.
    history = Revision.objects.filter(memory__in=kept)
    versions = history.values_list("memory", "memory__created_at", "content", "paths", "commands")
    same = {(created_at, content_key(*texts)): pk for pk, created_at, *texts in versions.iterator()}
    same |= {(at, key): pk for pk, at, key in kept.values_list("pk", "created_at", "content_key")}
    archived = dict(kept.filter(archive_reason=ArchiveReason.PERSON).values_list("content_key", "pk"))
    rejected = rejected_keys([scope])
    rows = [row for row in result.rows if row.destination == Destination.MEMORY]
    if not any(row.memory.paths for row in rows):
        # A version 1 export has no paths. Match its rows by text alone, or each would be stored again as a
        # copy that applies everywhere.
        for stored, prefix in ((history, "memory__"), (kept, "")):
            scoped = stored.exclude(paths=[]).values_list(f"{prefix}id", f"{prefix}created_at", "content")
            same = {(at, content_key(content)): pk for pk, at, content in scoped} | same
    for row in rows:
        key = row.memory.content_key
        known = same.get((row.memory.created_at, key))
        if row.memory.source == Source.LEARNED and not row.is_archived and key[:KEY_CHARS] in rejected:
            known = known or archived.get(key, row.memory.pk)
        row.repeats = Memory(id=known) if known else None
    duplicates = mark_repeats(scope, result)
    for row in rows:
        if row.repeats:
            # The stored memory may be an unreviewed note that the caller must not read. So the reply shows
            # the caller's own text under the stored memory's id.
            row.memory.id, row.repeats = row.repeats.pk, row.memory
    return duplicates


def _store_memories(change: Change, rows: Sequence[Row]) -> None:
    """Stores the rows with their history. They keep their authors' names, but belong to no key.

    So an imported note reaches no agent until a person accepts it, and counts towards no author's quota.
    """
    records.insert(change, [row.memory for row in rows], Action.IMPORT)
    Revision.objects.bulk_create((revision for row in rows for revision in row.revisions), batch_size=500)
    reviews.store_flags(change, [flag for row in rows for flag in row.flags])
    confirmations = (
        Decision(scope=row.memory.scope, reason=Reason.STALE, memory=row.memory, created_at=row.confirmed_at)
        for row in rows
        if row.confirmed_at
    )
    Decision.objects.bulk_create(confirmations, batch_size=500)


def _store_maps(change: Change, scope: Scope, code_maps: Sequence[CodeMap]) -> list[str]:
    """Stores the code maps that the scope lacks. Returns the names of those that it has with other data."""
    differing = []
    for code_map in code_maps:
        if present := scope.code_maps.filter(repo=code_map.repo).first():
            differing += [code_map.repo] if present.data != code_map.data else []
            continue
        if scope.code_maps.count() >= limits.CODE_MAPS:
            raise LimitReached(f"With this import the project would pass its {limits.CODE_MAPS} code maps.")
        code_map.save(force_insert=True)
        change.record(scope.pk, code_map, Action.IMPORT, after={"version": code_map.version})
    return differing


def _store_files(change: Change, scope: Scope, rows: Sequence[UnpackedFile]) -> list[str]:
    """Stores the files that the scope lacks. Returns the paths of those that it has with other text."""
    differing = []
    drafts = [row for row in rows if row.file.author]
    rows = [row for row in rows if not row.file.author]
    live = scope.files.filter(trashed_at=None, author="").values_list("path", flat=True)
    counts = Counter(map(knowledge_paths.kind_of, {*live, *(row.file.path for row in rows)}))
    for kind, allowance in knowledge_paths.ALLOWANCES.items():
        if counts[kind] > allowance.files:
            raise LimitReached(
                f"With this import the project would have {counts[kind]:,} files under {kind}; "
                f"the limit is {allowance.files:,}."
            )
    for row in rows:
        file, present = row.file, file_records.row_for(scope, row.file.path)
        if not present.version:
            _insert(change, row)
            file_records.update_drafts(change, file)
        elif present.trashed_at or (file.content and not present.content):
            _fill_empty_file(change, present, file)
        elif present.content != file.content:
            differing.append(file.path)
    for row in drafts:
        _store_draft(change, scope, row)
    return differing


def _insert(change: Change, row: UnpackedFile) -> None:
    row.file.save(force_insert=True)
    FileRevision.objects.bulk_create(row.revisions, batch_size=20)
    change.record(row.file.scope_id, row.file, Action.IMPORT, after=file_records.state(row.file))


def _store_draft(change: Change, scope: Scope, row: UnpackedFile) -> None:
    """Merges a draft onto this scope's version of the file, and stores it if it adds anything new."""
    draft = row.file
    team_text = file_records.live_text(file_records.row_for(scope, draft.path))
    text = merge(draft.base, team_text, draft.content)
    waiting = dict(
        file_records.waiting_drafts(scope).filter(path=draft.path).values_list("author", "content")
    )
    if text in (team_text, *waiting.values()):
        return
    if text != draft.content:
        draft.content, draft.size, draft.entry_starts = text, byte_size(text), []
    authors = (f"{IMPORTED_AUTHOR}:{number}" for number in count(1))
    draft.base, draft.author = team_text, next(author for author in authors if author not in waiting)
    _insert(change, row)


def _fill_empty_file(change: Change, present: KnowledgeFile, file: KnowledgeFile) -> None:
    """Gives the export's text to a file that is empty or in the trash. The file keeps its own history."""
    present.upload_name = file.upload_name
    present.save(update_fields=["upload_name"])
    if present.content != file.content:
        file_records.store(change, present, file.content, Action.IMPORT, file.entry_starts)
    file_records.update(change, present, Action.IMPORT, trashed_at=None, rules_source=file.rules_source)


def _store_findings(change: Change, scope: Scope, findings: Sequence[Finding]) -> None:
    """Stores new findings. They belong to no key, so agents see none that is still unaccepted."""
    known = set(scope.findings.values_list("title", "detail", "rule"))
    new = [finding for finding in findings if (finding.title, finding.detail, finding.rule) not in known]
    for finding in new:
        change.record(scope.pk, finding, Action.IMPORT, after={"status": finding.status})
    Finding.objects.bulk_create(new, batch_size=500)
