"""The immutable values that a snapshot holds: memories, notes and files, and how an agent sees them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from enum import IntEnum, StrEnum
from functools import cached_property
from typing import Any, NamedTuple, Self

from memory.common.expiry import written
from memory.common.limits import SHORT_ID_CHARS
from memory.common.origins import Origin
from memory.common.text import byte_size, squeeze, title_from
from memory.common.vocabulary import Category, Importance, Source

# Indenting content this far keeps it inside its list item, so it cannot pass for a heading or a bullet.
_INDENT = "    "
_NO_ORIGIN = Origin()
_END_OF_TIME_MICROSECONDS = 10**18 - 1


def indented(lines: Sequence[str]) -> str:
    return "".join([f"{_INDENT}{line}\n" if line else "\n" for line in lines])


class Mark(StrEnum):
    DISPUTED = "disputed"
    OUTDATED = "outdated"
    CONFLICT = "conflict"


@dataclass(frozen=True)
class Marks:
    """The warnings that an agent sees beside one text. `str()` is the form that receipts and `seen` store."""

    kinds: tuple[Mark, ...] = ()
    # The ids of the other sides of its conflicts.
    conflicts_with: tuple[str, ...] = ()

    @classmethod
    def read(cls, kinds: str, conflicts_with: Sequence[str] = ()) -> Self:
        return cls(tuple(Mark(kind) for kind in kinds.split("+") if kind), tuple(conflicts_with))

    def __str__(self) -> str:
        return "+".join(self.kinds)

    def __bool__(self) -> bool:
        return bool(self.kinds)

    @property
    def labels(self) -> list[str]:
        others = " ".join(other[:SHORT_ID_CHARS] for other in self.conflicts_with)
        words = {Mark.OUTDATED: "possibly outdated", Mark.CONFLICT: f"conflicts with {others}"}
        return [words.get(kind, kind.value) for kind in self.kinds]

    @property
    def suffix(self) -> str:
        return "".join(f", {label}" for label in self.labels)

    @cached_property
    def size(self) -> int:
        """The size of the suffix in bytes. It is cached, because each briefing measures every mark."""
        return byte_size(self.suffix)


UNMARKED = Marks()


class Correction(NamedTuple):
    """The text that a flag proposes for a memory. Nobody has reviewed it, so it is sent among the notes."""

    flag_id: str
    memory_id: str
    text: str

    def bullet(self) -> str:
        label = f"correction proposed for {self.memory_id[:SHORT_ID_CHARS]}"
        return f"- [{label}]\n{indented(self.text.splitlines())}"


class DocumentKind(StrEnum):
    """The always-loaded files, in the order in which a briefing prints them."""

    CONTEXT = "context"
    ORGANIZATION_RULES = "organization_rules"
    RULES = "rules"


class Tier(IntEnum):
    HIGH_MEMORY = 0
    OTHER_MEMORY = 1
    NOTE = 2


@dataclass(frozen=True, slots=True)
class Entry:
    """A memory or a learned note. `unmarked` is its plain bullet, and `size` the bytes of that."""

    id: str
    version: int
    title: str
    content: str
    category: Category
    importance: Importance
    learned: bool
    organization: bool
    created: float
    paths: tuple[str, ...] = ()
    commands: tuple[str, ...] = ()
    # Its `file_hash` is empty once somebody has edited the memory.
    origin: Origin = _NO_ORIGIN
    expires_at: datetime | None = None
    # For a note, the authors whose agents wrote it. Only their agents are sent it.
    authors: frozenset[str] = frozenset()
    # If a briefing sends only some of the content, where each of those pieces starts and ends.
    spans: tuple[tuple[int, int], ...] = field(default=(), compare=False)
    unmarked: str = field(init=False, repr=False, compare=False)
    size: int = field(init=False, repr=False, compare=False)
    sort_key: str = field(init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        # One ASCII string sorts several times faster than a tuple of the same fields.
        lightness = Importance.HIGH.weight - self.importance.weight
        is_plain = self.category != Category.FEEDBACK
        narrowness = 3 if self.spans else 1 if self.paths else 2 if self.origin.description else 0
        age = _END_OF_TIME_MICROSECONDS - round(self.created * 1e6)
        object.__setattr__(
            self, "sort_key", f"{self.tier}{narrowness}{lightness}{is_plain:d}{age:019}{self.id}"
        )
        object.__setattr__(self, "unmarked", self.bullet())
        object.__setattr__(self, "size", byte_size(self.unmarked))

    def __hash__(self) -> int:
        return hash(self.id)

    @property
    def text(self) -> str:
        return f"{self.title}\n{self.content}"

    @property
    def reference(self) -> tuple[str, int, bool, bool]:
        """How a receipt names this version."""
        return self.id, self.version, self.learned, self.organization

    @property
    def tier(self) -> Tier:
        if self.learned:
            return Tier.NOTE
        return Tier.HIGH_MEMORY if self.importance == Importance.HIGH else Tier.OTHER_MEMORY

    def part(self, texts: Iterable[str]) -> str:
        """Joins pieces of the content, without a heading that only repeats the title."""
        return "\n".join(text for text in texts if not (text[:1] == "#" and text.lstrip("# ") in self.title))

    def bullet(self, mark: Marks | None = None, *, part: str | None = None, more: str = "") -> str:
        """The entry as one Markdown list item. `part` replaces the content, and `more` adds to the labels."""
        labels = f"{self.id[:SHORT_ID_CHARS]} {self.category.wording.badge} {self.importance}"
        if self.spans:
            # These bullets are short and many, so full labels would take much of their room.
            labels = f"{self.id[:SHORT_ID_CHARS]} part"
            part = self.part(self.content[start:end] for start, end in self.spans)
        if self.organization:
            labels += " org"
        if mark:
            labels += mark.suffix
        labels += more
        if self.expires_at:
            labels += f", until {written(self.expires_at)}"
        if self.paths:
            labels += f", for {' '.join(self.paths)}"
        labels += "".join(f", before `{pattern}`" for pattern in self.commands)
        title = squeeze(self.title)
        lines = (self.content if part is None else part).splitlines()
        # A title that was made from the content, as a note's is, would only say the same twice.
        is_repeated = self.learned or (part is None and self.title == title_from(self.content))
        if is_repeated and lines and squeeze(lines[0]).startswith(title):
            title = lines.pop(0)
        return f"- [{labels}] {title}\n{indented(lines)}"


@dataclass(frozen=True, slots=True)
class Document:
    """An always-loaded file."""

    id: str
    version: int
    kind: DocumentKind
    text: str


@dataclass(frozen=True, slots=True)
class File:
    id: str
    version: int
    path: str
    organization: bool
    # The author, if this is a draft. It is empty for the team's file.
    author: str = ""
    # The bytes of its text.
    size: int = field(default=0, compare=False)

    @property
    def learned(self) -> bool:
        """A draft is unreviewed text, so the rules for learned notes apply to it."""
        return bool(self.author)


def entry_of(
    fact: Any, memory_id: str, organization: bool, created: float = 0, authors: Iterable[str] = ()
) -> Entry:
    """Builds an `Entry` from `fact`, which is the row of a memory or of a revision."""
    origin = Origin(**getattr(fact, "origin", None) or {})
    return Entry(
        id=memory_id,
        version=fact.version,
        title=fact.title,
        content=fact.content,
        category=Category(fact.category),
        importance=Importance(fact.importance),
        learned=fact.source == Source.LEARNED,
        organization=organization,
        created=created,
        paths=tuple(fact.paths),
        commands=tuple(fact.commands),
        expires_at=fact.expires_at,
        authors=frozenset(authors),
        origin=origin
        if origin.repeat_key == getattr(fact, "repeat_key", "")
        else origin._replace(file_hash=""),
    )
