"""What an agent may be shown, and with which marks."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta

from django.db.models import QuerySet
from django.utils import timezone

from accounts.actor import Actor
from memory.core import index
from memory.core.access import visible_scopes, with_inherited
from memory.core.index import ScopeIndex
from memory.models import Memory, Scope
from memory.rules.briefing import Document, Entry, Mark
from memory.rules.limits import TRASH_DAYS
from memory.rules.review import Item
from memory.rules.vocabulary import Reason, Source, Status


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


def trash_cutoff() -> datetime:
    return timezone.now() - timedelta(days=TRASH_DAYS)


def readable_memories(actor: Actor, scopes: Sequence[Scope] | QuerySet[Scope]) -> QuerySet[Memory]:
    """What the actor may list and change. A key sees neither the trash nor learned notes this way."""
    memories = Memory.objects.filter(scope__in=scopes)
    if actor.key:
        return memories.filter(source=Source.MANUAL, status__in=[Status.ACTIVE, Status.ARCHIVED])
    return memories


def may_name(actor: Actor, memory: Memory) -> bool:
    """Whether a reply may give the title of a memory that the actor did not ask for."""
    return actor.key is None or (memory.source == Source.MANUAL and memory.status != Status.TRASHED)


def unexpired(memories: QuerySet[Memory]) -> QuerySet[Memory]:
    return memories.exclude(trashed_at__lt=trash_cutoff())


def organization_memories(actor: Actor) -> QuerySet[Memory]:
    """Memories of every scope that the actor covers, in any status."""
    return unexpired(readable_memories(actor, visible_scopes(actor))).select_related("scope__project")


def marks_in(actor: Actor, scope: Scope) -> dict[str, Mark]:
    """What this scope's briefing would mark as disputed or possibly outdated, by id."""
    with index.current(with_inherited(actor, scope)) as indexes:
        return marks(indexes)


def notes_held_from(actor: Actor, scope: Scope) -> bool:
    """Under the hold, no key reads a learned note until a reviewer has approved it."""
    return actor.key is not None and scope.hold_learned


def withheld_from(actor: Actor, queued: Sequence[tuple[Scope, Item]]) -> set[str]:
    """The ids of flagged notes, under whichever reason they are listed. People read them all."""
    ids: set[str] = set()
    for scope in {scope for scope, item in queued if actor.key and item.is_note}:
        with index.current(with_inherited(actor, scope)) as indexes:
            ids |= withheld_notes(indexes)
    return ids
