"""The limits of a scope: how full it is, refusing repeats, and making room for a new memory or note."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from uuid import UUID

from django.db.models import Count, OuterRef, QuerySet, Subquery

from accounts.actor import Actor
from accounts.models import ApiKey
from memory.common.limits import LEARNED_BYTES, TRIMMED_NOTES_PER_KEY
from memory.common.refusals import Duplicate, MemoryFull
from memory.common.vocabulary import ArchiveReason, Importance, Source, Status
from memory.core.access import Need, require, visible_scopes
from memory.core.changes import Change, in_chunks
from memory.core.memories import records
from memory.core.snapshot.authors import authors_of
from memory.core.snapshot.current import last_made_snapshot
from memory.core.visibility import by_author_of, notes_of, organization_memories
from memory.database.direct_sql import execute, places, select
from memory.models import Action, Memory, Receipt, Scope

NEARLY_FULL = 0.9


def active(scope: Scope, source: Source) -> QuerySet[Memory]:
    return Memory.objects.filter(scope=scope, status=Status.ACTIVE, source=source)


def slots_used(scope: Scope) -> int:
    sql = "SELECT COUNT(*) FROM memory_memory WHERE scope_id = %s AND status = %s AND source = %s"
    return int(execute(sql, scope.pk, Status.ACTIVE.value, Source.MANUAL.value)[0][0])


def next_to_prune(scope: Scope, newcomer: Importance) -> Memory | None:
    """Return the oldest low-importance memory, else the oldest medium one. High ones are never pruned."""
    oldest_first = active(scope, Source.MANUAL).order_by("active_since", "id")
    levels = [level for level in (Importance.LOW, Importance.MEDIUM) if level.weight <= newcomer.weight]
    return next(filter(None, (oldest_first.filter(importance=level).first() for level in levels)), None)


class Repeats:
    """Finds the active memories and notes that have exactly the content and patterns of those being added.

    Ask `repeated_by` about each newcomer, and `add` those that will be stored. Then call `supersede_notes`.
    """

    def __init__(self, scope: Scope, newcomers: Sequence[Memory]) -> None:
        self._by_content: dict[str, Memory] = {}
        self._manual: dict[str, Memory] = {}
        self._notes: dict[str, list[Memory]] = defaultdict(list)
        self._outdated_notes: list[tuple[list[Memory], Memory]] = []
        own = {memory.pk for memory in newcomers}
        for keys in in_chunks(list({memory.content_key for memory in newcomers})):
            sql = "SELECT * FROM memory_memory WHERE scope_id = %s AND status = %s AND content_key IN "
            for existing in select(Memory, f"{sql}({places(keys)})", scope.pk, Status.ACTIVE.value, *keys):
                existing.scope = scope
                if existing.pk not in own:
                    self._hold(existing)

    def repeated_by(self, memory: Memory) -> Memory | None:
        """Return the row that `memory` duplicates. Notes compare content; memories compare titles too."""
        if memory.source == Source.LEARNED:
            return self._by_content.get(memory.content_key)
        return self._manual.get(memory.repeat_key)

    def add(self, memory: Memory) -> None:
        """Count a newly added memory or note as active."""
        if notes := self._notes.pop(memory.content_key, []):
            self._outdated_notes.append((notes, memory))
        self._hold(memory)

    def supersede_notes(self, change: Change) -> None:
        """Archive the notes whose content an added memory has."""
        for notes, memory in self._outdated_notes:
            records.supersede(change, notes, memory)

    def _hold(self, memory: Memory) -> None:
        self._by_content.setdefault(memory.content_key, memory)
        if memory.source == Source.LEARNED:
            self._notes[memory.content_key].append(memory)
        else:
            self._manual.setdefault(memory.repeat_key, memory)


def raise_importance(change: Change, existing: Memory, repeat: Memory) -> None:
    """A repeat is not stored, but if it has a higher importance, the existing memory takes that."""
    if Importance(repeat.importance).weight > Importance(existing.importance).weight:
        records.revise(change, existing, Action.EDIT, importance=repeat.importance)


def refuse_repeat(change: Change, scope: Scope, memory: Memory) -> None:
    """Refuse an edit, restore or move that would make the memory repeat another active one."""
    duplicates = Repeats(scope, [memory])
    if other := duplicates.repeated_by(memory):
        raise Duplicate(f"That would repeat the active memory “{other.title}” ({other.short_id}).")
    duplicates.add(memory)
    duplicates.supersede_notes(change)


def make_room(change: Change, scope: Scope, newcomer: Memory) -> None:
    """Prune a memory or trim notes if the scope is full. Call it before the new one becomes active."""
    if newcomer.source == Source.LEARNED:
        _trim_notes(change, scope, newcomer)
    elif not _surely_has_room(change, scope) and slots_used(scope) >= scope.max_memories:
        leaving = next_to_prune(scope, Importance(newcomer.importance))
        if leaving is None:
            raise MemoryFull(
                f"All {scope.max_memories:,} slots of this {scope.kind} are in use, and none can be pruned "
                f"for a {newcomer.importance} memory. Archive one, or ask an admin to raise the limit."
            )
        records.archive(change, [leaving], ArchiveReason.PRUNED)


def _surely_has_room(change: Change, scope: Scope) -> bool:
    """Whether the latest snapshot is current and shows a free slot. Counting a large scope is slow."""
    snapshot = last_made_snapshot(scope)
    if not snapshot or change.events or snapshot.scopes[-1].last_batch != scope.last_batch:
        return False
    return len(snapshot.own) < scope.max_memories


def admit(change: Change, scope: Scope, memory: Memory) -> None:
    """Prepare for a stored memory to become active in the scope, or refuse if it cannot."""
    refuse_repeat(change, scope, memory)
    make_room(change, scope, memory)


def _trim_notes(change: Change, scope: Scope, newcomer: Memory) -> None:
    """Archive each author's oldest notes until the new note fits in that author's allowance.

    A note with no author reaches no agent, so it needs no room.
    """
    # Most notes can stop at this check. It is raw SQL because the ORM would make `remember` a fifth slower.
    sql = "SELECT SUM(size) FROM memory_memory WHERE scope_id = %s AND status = %s AND source = %s"
    [(used,)] = execute(sql, scope.pk, Status.ACTIVE.value, Source.LEARNED.value)
    if (used or 0) + newcomer.size <= LEARNED_BYTES:
        return
    keys = [newcomer.key]
    if newcomer.confirmations:
        # It is coming back from the archive, and other authors may have learned it too.
        keys += ApiKey.objects.filter(pk__in=newcomer.confirmed_by.values("key"))
    for key in filter(None, keys):
        _trim_notes_of(key, change, scope, newcomer)


def _trim_notes_of(key: ApiKey, change: Change, scope: Scope, newcomer: Memory) -> None:
    others = active(scope, Source.LEARNED).filter(notes_of(key)).exclude(pk=newcomer.pk)
    sizes = list(others.order_by("active_since", "created_at").values_list("pk", "size"))
    excess = sum(size for _, size in sizes) + newcomer.size - LEARNED_BYTES
    leaving = []
    for pk, size in sizes:
        if excess > 0:
            leaving.append(Memory.objects.get(pk=pk))
            excess -= size
    if not leaving:
        return
    authors = authors_of([note.pk for note in leaving])
    trimmed = [note for note in leaving if authors[note.pk] == {key.author}]
    for note in leaving:
        if note not in trimmed:
            _leave_to_other_authors(change, note, key)
    records.archive(change, trimmed, ArchiveReason.TRIMMED)
    drop_surplus_notes(change, scope, trimmed, ArchiveReason.TRIMMED, but=[newcomer.pk])


def _leave_to_other_authors(change: Change, note: Memory, key: ApiKey) -> None:
    """Remove the key's author from a shared note. It stays active for its other authors."""
    note.confirmed_by.filter(by_author_of(key)).delete()
    wrote_it = note.key and note.key.author == key.author
    records.update(change, [note], Action.SHARE, key=None if wrote_it else note.key)


def drop_surplus_notes(
    change: Change, scope: Scope, archived: Sequence[Memory], reason: ArchiveReason, but: Sequence[UUID] = ()
) -> None:
    """Remove a key's oldest archived notes, so that a key which keeps writing cannot fill the archive."""
    notes = scope.memories.filter(status=Status.ARCHIVED, source=Source.LEARNED, archive_reason=reason)
    for key_id in {note.key_id for note in archived}:
        newest_first = notes.filter(key=key_id).exclude(pk__in=but).order_by("-active_since")
        if newest_first.count() > TRIMMED_NOTES_PER_KEY:
            # Remove a twentieth more than is needed, so that the next notes do not each cause a removal.
            staying = TRIMMED_NOTES_PER_KEY - TRIMMED_NOTES_PER_KEY // 20
            records.destroy(change, list(newest_first[staying:]), Action.EXPIRE)


@dataclass(frozen=True)
class Usage:
    scope: Scope
    used: int
    slots: int
    notes: int
    # The size of the notes of the author who has the most. Each author has `note_limit`.
    note_bytes: int
    note_limit: int = LEARNED_BYTES

    @property
    def full(self) -> bool:
        return self.used >= self.slots

    @property
    def nearly_full(self) -> bool:
        return self.used >= self.slots * NEARLY_FULL

    @cached_property
    def next_out(self) -> Memory | None:
        """The memory to be pruned first once the slots run out. None if all are of high importance."""
        return next_to_prune(self.scope, Importance.HIGH)


def usage(actor: Actor, scope: Scope) -> Usage:
    require(actor, scope, Need.READ)
    sizes = dict(active(scope, Source.LEARNED).values_list("pk", "size"))
    by_author = Counter[str]()
    for pk, authors in authors_of(list(sizes)).items():
        by_author.update(dict.fromkeys(authors, sizes[pk]))
    return Usage(
        scope=scope,
        used=slots_used(scope),
        slots=scope.max_memories,
        notes=len(sizes),
        note_bytes=max(by_author.values(), default=0),
    )


@dataclass(frozen=True)
class ProjectUsage:
    scope: Scope
    used: int
    notes: int
    last_briefing: datetime | None

    @property
    def nearly_full(self) -> bool:
        return self.used >= self.scope.max_memories * NEARLY_FULL


def usage_by_project(actor: Actor, scopes: Sequence[Scope]) -> list[ProjectUsage]:
    in_use = organization_memories(actor).filter(scope__in=scopes, status=Status.ACTIVE)
    rows = in_use.values_list("scope", "source").annotate(Count("pk"))
    counts = Counter({(pk, source): count for pk, source, count in rows})
    latest = Receipt.objects.filter(scope=OuterRef("pk")).order_by("-created_at").values("created_at")[:1]
    shown = visible_scopes(actor).filter(pk__in=[scope.pk for scope in scopes])
    briefed = dict(shown.annotate(last=Subquery(latest)).values_list("pk", "last"))
    return [
        ProjectUsage(
            each, counts[each.pk, Source.MANUAL], counts[each.pk, Source.LEARNED], briefed.get(each.pk)
        )
        for each in scopes
    ]
