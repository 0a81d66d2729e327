"""What a recall is made of."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from memory.core.briefing.material import Span
from memory.core.snapshot.entry import Correction, Entry, File, Marks

Source = Entry | File


class Stretch(NamedTuple):
    """Some of a memory's content, or of a file."""

    span: Span
    text: str


class Candidate(NamedTuple):
    source: Source
    stretch: Stretch
    # The heading and the introduction that it stands under, which are sent with it.
    leads: tuple[Stretch, ...] = ()
    # What speaks for it whatever is asked.
    merit: float = 0
    # The place, in the memory's paths, of the pattern that covers a file which was named.
    pattern: int | None = None


@dataclass(frozen=True, slots=True)
class Sent:
    """What a recall says of one memory or file, and why."""

    source: Source
    stretches: Sequence[Stretch]
    is_edit: bool = False
    # Where the words that matched stand in `text`.
    words: Sequence[Span] = ()
    pattern: int | None = None

    @property
    def is_whole(self) -> bool:
        if isinstance(self.source, File):
            return False
        return len("".join(self.source.content.split())) == sum(
            len("".join(s.text.split())) for s in self.stretches
        )

    @property
    def text(self) -> str:
        title = self.source.title if isinstance(self.source, Entry) else self.source.path
        return "\n".join([title, *(stretch.text for stretch in self.stretches)])

    @property
    def matched_words(self) -> list[str]:
        return [self.text[start:end] for start, end in self.words]

    @property
    def matched_pattern(self) -> str | None:
        patterns = self.source.paths if isinstance(self.source, Entry) else ()
        return patterns[self.pattern] if self.pattern is not None and self.pattern < len(patterns) else None


class Change(StrEnum):
    """What became of something that a run was sent."""

    DISPUTED = "disputed"
    OUTDATED = "outdated"
    CONFLICT = "conflict"
    # Its conflict is over, and another mark remains.
    RESOLVED = "resolved"
    CLEARED = "cleared"
    EDITED = "edited"
    HELD = "held"
    # A note whose text a memory now has.
    ACCEPTED = "accepted"
    # A draft whose text the team's file now has.
    APPROVED = "approved"
    ARCHIVED = "archived"
    EXPIRED = "expired"
    DELETED = "deleted"
    MOVED = "moved"


class Notice(NamedTuple):
    """It goes by id, so it holds no stored text. A file that is still there goes by its path too."""

    id: str
    change: Change
    path: str = ""
    conflicts_with: Sequence[str] = ()


class Edit(NamedTuple):
    """All of the new text, and the changed pieces that stand in where that has no room."""

    whole: Sent | None
    changed: Sequence[Sent]
    # Text that the run had is gone with nothing in its place, which the changed pieces do not show.
    drops: bool
    notice: Notice


@dataclass(frozen=True, slots=True)
class RecallPlan:
    budget: int
    notices: Sequence[Notice]
    sent: Sequence[Sent]
    marks: Mapping[str, Marks]
    corrections: Sequence[Correction] = ()
