"""The flagged and the drifted, which a briefing marks until they are decided."""

from collections.abc import Iterator, Sequence

from memory.core.index import ScopeIndex
from memory.core.review.items import Item
from memory.rules.briefing import Document, Entry, Mark
from memory.rules.vocabulary import Reason


def entry_in(indexes: Sequence[ScopeIndex], memory_id: str) -> Entry | None:
    for found in indexes:
        if entry := found.entries.memories.get(memory_id) or found.entries.notes.get(memory_id):
            return entry
    return None


def subjects(indexes: Sequence[ScopeIndex]) -> Iterator[Entry | Document]:
    """Everything that a briefing could hold."""
    for found in indexes:
        yield from found.files.documents.values()
        yield from found.entries.memories.values()
        yield from found.entries.notes.values()


def texts_of(subject: Entry | Document) -> tuple[str, ...]:
    return (subject.title, subject.content) if isinstance(subject, Entry) else (subject.text,)


def flagged(indexes: Sequence[ScopeIndex]) -> list[Item]:
    """Those raised in the last scope, oldest first."""
    return [
        Item(Reason.FLAGGED, entry, flag_ids=flag_ids)
        for memory_id, flag_ids in indexes[-1].doubts.flags.items()
        if (entry := entry_in(indexes, memory_id))
    ]


def drifted(indexes: Sequence[ScopeIndex]) -> list[Item]:
    doubts = indexes[-1].doubts
    items = (
        Item(Reason.DRIFT, subject, mentions=mentions)
        for subject in (subjects(indexes) if doubts.drift else ())
        if (mentions := doubts.mentions(subject.id, subject.version, *texts_of(subject)))
    )
    return sorted(
        (item for item in items if item.key not in doubts.decided), key=lambda item: item.subject.id
    )


def marks(indexes: Sequence[ScopeIndex]) -> dict[str, Mark]:
    """By id. A flag raised in the organization itself shows in every project."""

    def find() -> dict[str, Mark]:
        disputed = [item for end in range(len(indexes)) for item in flagged(indexes[: end + 1])]
        return {item.subject.id: Mark.OUTDATED for item in drifted(indexes)} | {
            item.subject.id: Mark.DISPUTED for item in disputed
        }

    return indexes[-1].derived("marks", indexes[0].version, find)


def withheld_notes(indexes: Sequence[ScopeIndex]) -> set[str]:
    """A flagged note reaches no agent until it is decided."""
    return indexes[-1].doubts.flags.keys() & indexes[-1].entries.notes.keys()
