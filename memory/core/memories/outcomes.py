from dataclasses import dataclass, field
from typing import Any, Self
from uuid import UUID

from memory.core.changes import Change, may_undo
from memory.core.snapshot.entry import Entry, Marks
from memory.models import Action, Memory


@dataclass
class Outcome:
    """What a write to memories came to in the end, whatever its steps were. `batch` is what Undo takes."""

    batch: UUID
    memories: list[Memory]
    # Those of `memories` that it changed or decided on, and those that gave way to others of the same write.
    changed: list[Memory]
    crowded_out: list[Memory]
    # Others, which made room.
    pruned: list[Memory]
    trimmed: list[Memory]
    superseded: list[Memory]
    # Whether the writer has every right that an Undo of this write needs.
    may_undo: bool
    duplicate: bool = False
    held: bool = False
    similar: list[Entry] = field(default_factory=list)
    # By id, for a reply that gives their text.
    marks: dict[str, Marks] = field(default_factory=dict)
    # The change's remarks are among the warnings too, which is where programs read them.
    remarks: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, change: Change, memories: list[Memory], **more: Any) -> Self:
        ends = {event.subject_id: event.after or {} for event in change.events}
        decided = {end.get("memory") for end in ends.values()}
        for memory in memories:
            # Making room reads its own copy of a row, so the caller's may be behind.
            if end := ends.get(memory.pk):
                memory.status, memory.archive_reason = end["status"], end["archive_reason"]
        own = set(memories)
        pruned, trimmed = change.touched(Action.PRUNE), change.touched(Action.TRIM)
        gave_way = {*pruned, *trimmed}
        return cls(
            change.batch,
            memories,
            changed=[m for m in memories if (m.pk in ends or str(m.pk) in decided) and m not in gave_way],
            crowded_out=[m for m in memories if m in gave_way],
            pruned=[m for m in pruned if m not in own],
            trimmed=[m for m in trimmed if m not in own],
            superseded=change.touched(Action.SUPERSEDE),
            may_undo=all(may_undo(change.actor, e, change.scopes[e.scope_id]) for e in change.events),
            remarks=change.remarks,
            warnings=[*change.remarks, *more.pop("warnings", ())],
            **more,
        )

    @property
    def undoable(self) -> UUID | None:
        """The batch, unless the write changed nothing or the writer may not undo it."""
        return self.batch if self.may_undo and (self.changed or self.superseded) else None

    @property
    def displaced(self) -> list[Memory]:
        """All that lack of room left in the archive."""
        return [*self.pruned, *self.trimmed, *self.crowded_out]

    @property
    def memory(self) -> Memory:
        return self.memories[0]
