"""Which of an export's memories are new to a scope, and storing those."""

from collections.abc import Sequence

from django.db.models import Sum

from memory.core.changes import Change
from memory.core.memories import records, slots
from memory.core.transfer.rows import Destination, Import, Row, mark_repeats
from memory.models import Action, Flag, Memory, Revision, Scope
from memory.rules.limits import LEARNED_BYTES
from memory.rules.text import repeat_key
from memory.rules.vocabulary import ArchiveReason, Source, Status


def match(scope: Scope, result: Import) -> slots.Repeats:
    """Mark the rows that add nothing."""
    kept = scope.memories.exclude(status=Status.TRASHED)
    # A memory that was edited or archived since it was exported is still the same memory.
    history = Revision.objects.filter(memory__in=kept)
    versions = history.values_list("memory", "memory__created_at", "title", "content").iterator()
    same = {(created_at, repeat_key(title, content)): pk for pk, created_at, title, content in versions}
    same |= {(at, key): pk for pk, at, key in kept.values_list("pk", "created_at", "repeat_key")}
    rejected = dict(kept.filter(archive_reason=ArchiveReason.PERSON).values_list("content_key", "pk"))
    rows = [row for row in result.rows if row.destination == Destination.MEMORY]
    for row in rows:
        known = same.get((row.memory.created_at, row.memory.repeat_key))
        if row.memory.source == Source.LEARNED and not row.is_archived:
            known = known or rejected.get(row.memory.content_key)
        row.repeats = Memory(id=known) if known else None
    twins = mark_repeats(scope, result)
    for row in rows:
        if row.repeats:
            # What it repeats may be a held note, so the reply shows what the caller sent, under that id.
            row.memory.id, row.repeats = row.repeats.pk, row.memory
    return twins


def fit_notes(scope: Scope, memories: Sequence[Memory]) -> list[str]:
    """The scope's own notes stay, so the oldest newcomers that pass the cap arrive archived."""
    room = LEARNED_BYTES - (slots.active(scope, Source.LEARNED).aggregate(sum=Sum("size"))["sum"] or 0)
    notes = [m for m in memories if m.status == Status.ACTIVE and m.source == Source.LEARNED]
    trimmed = 0
    for note in sorted(notes, key=lambda note: note.active_since, reverse=True):
        room -= note.size
        if room < 0:
            note.status, note.archive_reason = Status.ARCHIVED, ArchiveReason.TRIMMED
            trimmed += 1
    why = f"a project's active notes may have {LEARNED_BYTES:,} bytes"
    return [f"Notes that arrive archived, because {why}: {trimmed:,}."] if trimmed else []


def store(change: Change, rows: Sequence[Row]) -> None:
    """Authors keep their names, but each row is tied to the key that brought it, if one did."""
    flags = [flag for row in rows for flag in row.flags]
    for row in rows:
        row.memory.key = change.actor.key
    records.insert(change, [row.memory for row in rows], Action.IMPORT)
    Revision.objects.bulk_create((revision for row in rows for revision in row.revisions), batch_size=500)
    for flag in flags:
        flag.key = change.actor.key
        change.record(flag.scope_id, flag, Action.IMPORT, after={"memory": str(flag.memory_id)})
    Flag.objects.bulk_create(flags, batch_size=500)
