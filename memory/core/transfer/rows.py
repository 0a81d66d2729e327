"""The rows and the result of an import, whether it reads ordinary files or restores an export."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from operator import attrgetter
from uuid import UUID

from django.utils import timezone

from memory.common import knowledge_paths, limits
from memory.common.expiry import has_passed
from memory.common.origins import Origin
from memory.common.refusals import LimitTooLow, MemoryFull, Refusal
from memory.common.text import repeat_key
from memory.common.vocabulary import ArchiveReason, Source, Status
from memory.core.access import Need, require, with_inherited
from memory.core.briefing.composing import budget_warnings_in, has_essentials
from memory.core.changes import Change, in_chunks
from memory.core.memories import slots
from memory.core.recall.warming import compare_after_import
from memory.core.settings import apply_settings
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
    """One line of the preview: a piece of a file, and the unsaved memory that it would become."""

    index: int
    draft: Draft
    destination: Destination
    memory: Memory
    # Set if the row adds no memory: the one that it repeats or updates, or the file that holds its text.
    repeats: Memory | KnowledgeFile | None = None
    # These three are set only when an export is restored.
    revisions: Sequence[Revision] = ()
    flags: Sequence[Flag] = ()
    confirmed_at: datetime | None = None
    # The rest are set only when ordinary files are imported. `before` is the matched memory as it was.
    before: Memory | None = None
    is_update: bool = False
    # True if a person deleted this section's memory, so that the section stays out.
    was_deleted: bool = False
    # True if the file or the person gave an importance, so that it is not just the default.
    states_importance: bool = False
    origin: Origin = field(default_factory=Origin)

    def __post_init__(self) -> None:
        if not self.is_archived and has_passed(self.memory.expires_at, timezone.now()):
            self.memory.status, self.memory.archive_reason = Status.ARCHIVED, ArchiveReason.EXPIRED

    @property
    def is_new_memory(self) -> bool:
        return self.destination == Destination.MEMORY and self.repeats is None and not self.was_deleted

    @property
    def is_repeat(self) -> bool:
        return self.was_deleted or (self.repeats is not None and not self.is_update)

    @property
    def has_other_expiry(self) -> bool:
        stored = self.repeats
        return isinstance(stored, Memory) and self.memory.expires_at not in (None, stored.expires_at)

    @property
    def is_limited(self) -> bool:
        """Whether the row applies only in some cases, which an instructions file cannot express."""
        memory = self.memory
        conditions = memory.paths, memory.commands, memory.expires_at, self.origin.description
        return any(conditions) or self.is_archived

    @property
    def raises_importance(self) -> bool:
        before, after = self.before, self.repeats
        # Two model instances are equal if they are of the same database row.
        return isinstance(after, Memory) and before == after and before.importance != after.importance

    @property
    def is_named(self) -> bool:
        """False for a JSON or CSV record with no title, which a later import recognizes only by its text."""
        return bool(self.origin.heading) or not holds_records(self.origin.file)

    @property
    def section(self) -> str:
        """The row's heading and text as Markdown, for appending to an instructions file."""
        return f"{self.draft.heading}\n\n{self.draft.content}".strip()

    def repeat_keys(self) -> Iterator[str]:
        """Yields the row's key, and then the keys that earlier releases stored for the same section.

        Those releases used the short title, and did not add `**/` to a pattern that matches at any depth.
        """
        memory, title = self.memory, self.draft.short_title or self.memory.title
        yield memory.repeat_key
        as_written = [re.sub(r"^(!?)\*\*/(?=[^/]+/)", r"\1", pattern) for pattern in memory.paths]
        for paths in dict.fromkeys(map(tuple, (memory.paths, as_written))):
            yield repeat_key(title, memory.content, paths, memory.commands)

    @property
    def is_already_stored(self) -> bool:
        """Whether `repeats` is an active memory of the row's scope that says the same as the row."""
        stored, same = self.repeats, attrgetter("scope_id", "status", "repeat_key")
        return isinstance(stored, Memory) and not self.is_archived and same(stored) == same(self.memory)

    @property
    def is_archived(self) -> bool:
        return self.memory.status == Status.ARCHIVED

    @property
    def may_update(self) -> bool:
        """Whether the row may update a stored memory. An expired row may, to pass on its expiry."""
        return not self.is_archived or self.memory.archive_reason == ArchiveReason.EXPIRED


@dataclass
class Import:
    """What an import did, or in a preview would do."""

    rows: list[Row]
    warnings: list[str]
    free_slots: int = 0
    # The reason why the import would be refused. A preview reports it, and a real import raises it.
    obstacle: Refusal | None = None
    # The id that Undo takes. It is None for a preview, and for an import that changed nothing.
    batch: UUID | None = None
    # For Carryover's own export: how many files, findings and so on come with it.
    also: dict[str, int] | None = None
    files: Sequence[SourceFile] = ()
    # How many sections are in the files that were skipped as unchanged. They are not in `rows`.
    skipped_rows: int = 0
    # The memories whose section is no longer in their file, and those of them that the import archived.
    gone: Sequence[Memory] = ()
    archived: Sequence[Memory] = ()
    # How many memories `--move` stopped tracking.
    moved: int = 0
    # True if `--move` stopped tracking memories, or repositories started or stopped sharing one.
    changes_owners: bool = False
    # If too few slots are free, this is a limit on memories that would fit the import.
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
        return self.skipped_rows + sum(row.is_repeat for row in self.rows)

    def require_slots(self, change: Change, scope: Scope, *, raise_limit: bool) -> None:
        """Refuses the import, or raises the limit, if too few slots are free. It never prunes."""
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
        """Fills in `batch` and the warnings, and starts the search for conflicts. Call it after a commit."""
        # If the import only recorded the files' new hashes, there is nothing to undo.
        changed = any(e.action != Action.EDIT and "origin" not in (e.before or {}) for e in change.events)
        self.batch = (
            change.batch if change.touched(Action.IMPORT) and (changed or self.changes_owners) else None
        )
        scopes = with_inherited(change.actor, scope)
        # Checking the budget loads every memory, which a project's first import can usually do without.
        if has_essentials(scopes):
            self.warnings += budget_warnings_in(change.actor, scopes)
        compare_after_import(scopes, self.created + self.updated)


def mark_repeats(scope: Scope, result: Import) -> slots.Repeats:
    """Sets `repeats` on each row that duplicates a stored memory or an earlier row.

    An active row is compared with active memories, and an archived row with all that are not in the trash.
    """
    rows = [row for row in result.rows if row.destination == Destination.MEMORY and not row.is_update]
    # Most rows of a repeated import have found their memory already.
    rows = [row for row in rows if not row.is_already_stored]
    duplicates = slots.Repeats(scope, [row.memory for row in rows])
    # Unlike other files, an export may hold notes, and several archived memories with the same text.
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
            row.repeats = duplicates.repeated_by(row.memory) or row.repeats
        if row.repeats is None and not row.is_archived:
            duplicates.add(row.memory)
        if row.repeats is None and not is_export:
            known.setdefault(row.memory.repeat_key, row.memory)
    if not is_export and (differing := sum(row.has_other_expiry for row in result.rows)):
        result.warnings.append(
            f"Rows whose memory is stored already, and keeps another expiry: {differing:,}."
        )
    return duplicates
