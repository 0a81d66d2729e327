from dataclasses import dataclass, field
from typing import Any, Self
from uuid import UUID

from memory.core.changes import Change
from memory.models import Action, Memory
from memory.rules.briefing import Entry


@dataclass
class Outcome:
    """What a write to memories did. `batch` is what Undo takes."""

    batch: UUID
    memories: list[Memory]
    pruned: list[Memory]
    trimmed: list[Memory]
    superseded: list[Memory]
    duplicate: bool = False
    held: bool = False
    similar: list[Entry] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, change: Change, memories: list[Memory], **more: Any) -> Self:
        side_effects = (change.touched(action) for action in (Action.PRUNE, Action.TRIM, Action.SUPERSEDE))
        pruned, trimmed, superseded = side_effects
        return cls(change.batch, memories, pruned, trimmed, superseded, **more)

    @property
    def memory(self) -> Memory:
        return self.memories[0]
