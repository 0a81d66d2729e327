"""Which of an export's memories are new to a scope, and storing those."""

from collections.abc import Sequence

from memory.common.text import content_key
from memory.common.vocabulary import ArchiveReason, Reason, Source, Status
from memory.core.changes import Change
from memory.core.memories import records, slots
from memory.core.memories.rejected import KEY_CHARS, rejected_keys
from memory.core.transfer.rows import Destination, Import, Row, mark_repeats
from memory.models import Action, Decision, Flag, Memory, Revision, Scope


def match(scope: Scope, result: Import) -> slots.Repeats:
    """Mark the rows that add nothing."""
    kept = scope.memories.exclude(status=Status.TRASHED)
    # A memory that was edited or archived since it was exported is still the same memory.
    history = Revision.objects.filter(memory__in=kept)
    versions = history.values_list("memory", "memory__created_at", "content", "paths").iterator()
    same = {(created_at, content_key(content, paths)): pk for pk, created_at, content, paths in versions}
    same |= {(at, key): pk for pk, at, key in kept.values_list("pk", "created_at", "content_key")}
    archived = dict(kept.filter(archive_reason=ArchiveReason.PERSON).values_list("content_key", "pk"))
    rejected = rejected_keys([scope])
    rows = [row for row in result.rows if row.destination == Destination.MEMORY]
    if not any(row.memory.paths for row in rows):
        # Version 1 leaves paths out. Its rows must not come back beside their originals, for everywhere.
        for stored, prefix in ((history, "memory__"), (kept, "")):
            scoped = stored.exclude(paths=[]).values_list(f"{prefix}id", f"{prefix}created_at", "content")
            same = {(at, content_key(content)): pk for pk, at, content in scoped} | same
    for row in rows:
        key = row.memory.content_key
        known = same.get((row.memory.created_at, key))
        if row.memory.source == Source.LEARNED and not row.is_archived and key[:KEY_CHARS] in rejected:
            known = known or archived.get(key, row.memory.pk)
        row.repeats = Memory(id=known) if known else None
    twins = mark_repeats(scope, result)
    for row in rows:
        if row.repeats:
            # What it repeats may be a held note, so the reply shows what the caller sent, under that id.
            row.memory.id, row.repeats = row.repeats.pk, row.memory
    return twins


def store(change: Change, rows: Sequence[Row]) -> None:
    """Each row keeps its author's name, but is tied to no key, not even the one that imports it.

    So an imported note reaches no agent until a person accepts it, and uses up no author's room for notes.
    """
    records.insert(change, [row.memory for row in rows], Action.IMPORT)
    Revision.objects.bulk_create((revision for row in rows for revision in row.revisions), batch_size=500)
    store_flags(change, [flag for row in rows for flag in row.flags])
    confirmations = (
        Decision(scope=row.memory.scope, reason=Reason.STALE, memory=row.memory, created_at=row.confirmed_at)
        for row in rows
        if row.confirmed_at
    )
    Decision.objects.bulk_create(confirmations, batch_size=500)


def store_flags(change: Change, flags: Sequence[Flag]) -> None:
    """Their decisions leave no events: an Undo that deleted them would open the flags again."""
    for flag in flags:
        flag.user_id = change.actor.person_id
        if flag.decision:
            flag.decision.memory = flag.memory
        change.record(flag.scope_id, flag, Action.IMPORT, after={"memory": str(flag.memory_id)})
    Decision.objects.bulk_create([flag.decision for flag in flags if flag.decision], batch_size=500)
    Flag.objects.bulk_create(flags, batch_size=500)
