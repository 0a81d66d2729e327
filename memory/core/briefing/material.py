"""What a briefing is made from, and the plan of what it will say."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from memory.core.snapshot.entry import Correction, Document, Entry, Marks

# Where a stretch of a text starts and ends, in characters.
Span = tuple[int, int]


class Elsewhere(NamedTuple):
    """What reaches the agent by other ways, and so is not among a briefing's entries."""

    # The client is a hook: recall brings it what the briefing lacks.
    recall: bool = False
    # How many entries are left to recall for their paths, and how many the client has from its own files.
    scoped: int = 0
    loaded: int = 0


NOWHERE_ELSE = Elsewhere()


@dataclass(frozen=True, slots=True)
class Material:
    """Everything that a briefing could say.

    `marks` is keyed by the ids of these entries and documents, and no others. `relevance` comes only with a
    task: a higher score is more relevant, and an entry with none, or with zero, is irrelevant.
    """

    project: str
    documents: Sequence[Document]
    entries: Sequence[Entry]
    file_names: Sequence[str] = ()
    open_findings: int = 0
    marks: Mapping[str, Marks] = field(default_factory=dict)
    relevance: Mapping[str, float] | None = None
    elsewhere: Elsewhere = NOWHERE_ELSE
    # By their memory's id.
    corrections: Mapping[str, Correction] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Excerpt:
    """The first `chars` characters of a document. With none, the document is left out."""

    document: Document
    chars: int

    @property
    def is_cut(self) -> bool:
        return self.chars < len(self.document.text)


@dataclass(frozen=True, slots=True)
class Plan:
    """Every packing decision, so that the same text can be written again later."""

    project: str
    budget: int
    documents: Sequence[Excerpt]
    entries: Sequence[Entry]
    marks: Mapping[str, Marks]
    omitted: Sequence[Entry]
    omitted_count: int
    titles_listed: int
    file_names: Sequence[str]
    file_count: int
    open_findings: int
    elsewhere: Elsewhere = NOWHERE_ELSE
    corrections: Sequence[Correction] = ()

    @property
    def is_cut(self) -> bool:
        return self.omitted_count > 0 or any(excerpt.is_cut for excerpt in self.documents)
