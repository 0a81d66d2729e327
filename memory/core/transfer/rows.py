"""What every import shares, whatever it reads: its rows, the checks on them, and its last steps."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from uuid import UUID

from django.utils import timezone

from memory.common import knowledge_paths, limits
from memory.common.expiry import has_passed
from memory.common.origins import Origin
from memory.common.refusals import LimitTooLow, MemoryFull, Refusal
from memory.common.vocabulary import ArchiveReason, Source, Status
from memory.core.access import Need, require, with_inherited
from memory.core.briefing.composing import budget_warnings
from memory.core.changes import Change, in_chunks
from memory.core.memories import slots
from memory.core.settings import apply_settings
from memory.core.similarity.pairs import compare_after_write
from memory.formats.imports.drafts import Draft
from memory.formats.imports.reading import holds_records
from memory.formats.imports.sources import SourceFile
from memory.models import Action, Flag, KnowledgeFile, Memory, Revision, Scope

_SPARE_SLOTS = 50


class Destination(StrEnum):
    MEMORY = "memory"
    SKIP = "skip"
    RULES = knowledge_paths.RULES
    CONTEXT = knowledge_paths.CONTEXT


@dataclass
class Row:
    index: int
    draft: Draft
    destination: Destination
    memory: Memory
    # Set if the row adds no memory: the one that it repeats or updates, or the file that holds its text.
    repeats: Memory | KnowledgeFile | None = None
    # What an export brings along with the memory.
    revisions: Sequence[Revision] = ()
    flags: Sequence[Flag] = ()
    confirmed_at: datetime | None = None
    # For the rows of any other file.
    is_update: bool = False
    states_importance: bool = False
    origin: Origin = field(default_factory=Origin)

    def __post_init__(self) -> None:
        if not self.is_archived and has_passed(self.memory.expires_at, timezone.now()):
            self.memory.status, self.memory.archive_reason = Status.ARCHIVED, ArchiveReason.EXPIRED

    @property
    def is_new_memory(self) -> bool:
        return self.destination == Destination.MEMORY and self.repeats is None

    @property
    def is_repeat(self) -> bool:
        return self.repeats is not None and not self.is_update

    @property
    def has_other_expiry(self) -> bool:
        return isinstance(self.repeats, Memory) and self.memory.expires_at not in (
            None,
            self.repeats.expires_at,
        )

    @property
    def is_named(self) -> bool:
        """A record with no title is known only by its text."""
        return bool(self.origin.heading) or not holds_records(self.origin.file)

    @property
    def section(self) -> str:
        """As it is added to the instructions."""
        return f"{self.draft.heading}\n\n{self.draft.content}".strip()

    @property
    def is_archived(self) -> bool:
        return self.memory.status == Status.ARCHIVED

    @property
    def may_update(self) -> bool:
        """A row that has expired does too, or its memory would outlast the date that the file gives."""
        return not self.is_archived or self.memory.archive_reason == ArchiveReason.EXPIRED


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
    files: Sequence[SourceFile] = ()
    # Active memories whose section is no longer in their file.
    gone: Sequence[Memory] = ()
    # Set where slots are short, if a higher limit makes room.
    needed_limit: int | None = None

    @property
    def created(self) -> list[Memory]:
        return [row.memory for row in self.rows if row.is_new_memory]

    @property
    def updated(self) -> list[Memory]:
        return [row.repeats for row in self.rows if row.is_update and isinstance(row.repeats, Memory)]

    @property
    def needed_slots(self) -> int:
        return sum(m.status == Status.ACTIVE and m.source == Source.MANUAL for m in self.created)

    @property
    def duplicates(self) -> int:
        return sum(row.is_repeat for row in self.rows)

    def require_slots(self, change: Change, scope: Scope, *, raise_limit: bool) -> None:
        """An import never prunes."""
        used = slots.slots_used(scope)
        self.free_slots = scope.max_memories - used
        if self.needed_slots <= self.free_slots:
            return
        shortage = f"This import needs {self.needed_slots:,} slots, and {self.free_slots:,} are free."
        if (total := used + self.needed_slots) > limits.MOST_SLOTS:
            raise MemoryFull(f"{shortage} Leave some rows out, or archive some memories.")
        # Leave spare slots, or the next new memory would prune one of the imported ones.
        self.needed_limit = min((total + _SPARE_SLOTS + 99) // 100 * 100, limits.MOST_SLOTS)
        if not raise_limit:
            advice = "Leave some rows out, archive some memories, or have an admin raise the limit."
            raise LimitTooLow(f"{shortage} {advice}", self.needed_limit)
        require(change.actor, scope, Need.CONFIGURE)
        apply_settings(change, scope, {"max_memories": self.needed_limit}, Action.IMPORT)
        self.free_slots = scope.max_memories - used

    def finish(self, change: Change, scope: Scope) -> None:
        """Call it once the change has committed."""
        compare_after_write(with_inherited(change.actor, scope))
        # An import of files that only notes their new hashes has nothing to take back.
        changed = any(e.action != Action.EDIT and "origin" not in (e.before or {}) for e in change.events)
        self.batch = change.batch if change.touched(Action.IMPORT) and changed else None
        self.warnings += budget_warnings(change.actor, scope)


def mark_repeats(scope: Scope, result: Import) -> slots.Repeats:
    """An active row repeats an active memory. An archived one repeats any outside the trash."""
    rows = [row for row in result.rows if row.destination == Destination.MEMORY and not row.is_update]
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
    if not is_export and (differing := sum(row.has_other_expiry for row in result.rows)):
        result.warnings.append(
            f"Rows whose memory is stored already, and keeps another expiry: {differing:,}."
        )
    return twins
