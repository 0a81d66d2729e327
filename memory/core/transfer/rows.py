"""What every import shares, whatever it reads: its rows, the checks on them, and its last steps."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from uuid import UUID

from accounts.refusals import MemoryFull, Refusal
from memory.core.access import with_inherited
from memory.core.briefings.composing import budget_warnings
from memory.core.changes import Change, in_chunks
from memory.core.memories import slots
from memory.core.memories.pairs import compare_after_write
from memory.formats.drafts import Draft
from memory.models import Action, Flag, KnowledgeFile, Memory, Revision, Scope
from memory.rules import paths
from memory.rules.vocabulary import Source, Status


class Destination(StrEnum):
    MEMORY = "memory"
    SKIP = "skip"
    RULES = paths.RULES
    CONTEXT = paths.CONTEXT


@dataclass
class Row:
    index: int
    draft: Draft
    destination: Destination
    memory: Memory
    # Set if the row adds nothing: the memory that it repeats, or the file that already holds its text.
    repeats: Memory | KnowledgeFile | None = None
    # What an export brings along with the memory.
    revisions: Sequence[Revision] = ()
    flags: Sequence[Flag] = ()
    confirmed_at: datetime | None = None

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
    # For Carryover's own export: how many files, findings and so on come with it.
    also: dict[str, int] | None = None

    @property
    def created(self) -> list[Memory]:
        return [row.memory for row in self.rows if row.is_new_memory]

    @property
    def needed_slots(self) -> int:
        return sum(m.status == Status.ACTIVE and m.source == Source.MANUAL for m in self.created)

    @property
    def duplicates(self) -> int:
        return sum(row.repeats is not None for row in self.rows)

    def require_slots(self, scope: Scope) -> None:
        """An import never prunes."""
        self.free_slots = scope.max_memories - slots.slots_used(scope)
        if self.needed_slots > self.free_slots:
            raise MemoryFull(
                f"This import needs {self.needed_slots:,} slots, and {self.free_slots:,} are free. "
                "Leave some rows out, archive some memories, or ask an admin to raise the limit."
            )

    def finish(self, change: Change, scope: Scope) -> None:
        """Call it once the change has committed."""
        compare_after_write(with_inherited(change.actor, scope))
        self.batch = change.batch if change.touched(Action.IMPORT) else None
        self.warnings += budget_warnings(change.actor, scope)


def mark_repeats(scope: Scope, result: Import) -> slots.Repeats:
    """An active row repeats an active memory. An archived one repeats any outside the trash."""
    rows = [row for row in result.rows if row.destination == Destination.MEMORY]
    twins = slots.Repeats(scope, [row.memory for row in rows])
    # An export may hold notes, and the same text archived several times over.
    is_export = result.also is not None
    held = scope.memories.exclude(status=Status.TRASHED).filter(
        source__in=Source if is_export else [Source.MANUAL]
    )
    keys = in_chunks(list({row.memory.content_key for row in rows if row.is_archived}))
    known = {memory.repeat_key: memory for chunk in keys for memory in held.filter(content_key__in=chunk)}
    for row in sorted(rows, key=lambda row: (row.is_archived, row.memory.source == Source.LEARNED)):
        if row.is_archived:
            row.repeats = row.repeats or known.get(row.memory.repeat_key)
        else:
            row.repeats = twins.repeated_by(row.memory) or row.repeats
        if row.repeats is None and not row.is_archived:
            twins.add(row.memory)
        if row.repeats is None and not is_export:
            known.setdefault(row.memory.repeat_key, row.memory)
    return twins
