"""What an agent may be shown, and with which marks. People read everything that is still kept.

An agent gets no note and no flag's words while its project holds notes, no flagged note, and nothing from
the trash.
"""

import copy
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from datetime import datetime, timedelta
from itertools import chain, filterfalse, islice
from weakref import WeakKeyDictionary

from django.db.models import Q, QuerySet
from django.utils import timezone

from accounts.actor import Actor
from memory.core import index
from memory.core.access import visible_scopes, with_inherited
from memory.core.conflicts import Conflicts, undecided_conflicts
from memory.models import Fact, Flag, KnowledgeFile, Memory, Revision, Scope
from memory.rules.briefing import Correction, Mark, Marks
from memory.rules.briefing.explaining import Outcome
from memory.rules.limits import TRASH_DAYS
from memory.rules.paths import is_unreviewed
from memory.rules.recall.material import Source as Recallable
from memory.rules.review import Item
from memory.rules.vocabulary import Source, Status

WITHHELD = "[withheld]"
# Of one text's conflicts. However many notes contradict a memory, its mark stays short.
_SIDES_NAMED = 3
# With what they were made from, for as long as the snapshot.
_MARKS = WeakKeyDictionary[index.Snapshot, tuple[Conflicts, bool, Mapping[str, Marks]]]()


def trash_cutoff() -> datetime:
    return timezone.now() - timedelta(days=TRASH_DAYS)


def may_read_unreviewed(actor: Actor, scope: Scope, authors: Collection[str]) -> bool:
    """Whether the actor may read text that these authors' agents wrote and that no person has accepted.

    People read everything. An agent reads only its own author's text, and not even that while the project
    holds learned memories for review. `authors` are values of `ApiKey.author`.
    """
    return actor.key is None or (not scope.hold_learned and actor.key.author in authors)


def is_held(scope: Scope, fact: Fact) -> bool:
    return scope.hold_learned and fact.source == Source.LEARNED


def notes_held_from(actor: Actor, scope: Scope) -> bool:
    return actor.is_agent and scope.hold_learned


def withheld_notes(scope: Scope, now: index.Snapshot) -> dict[str, Outcome]:
    """The active notes that reach no agent until a reviewer decides, and why."""
    held = dict.fromkeys(now.notes if scope.hold_learned else (), Outcome.HELD)
    return held | dict.fromkeys(now.flags.keys() & now.notes.keys(), Outcome.FLAGGED)


def hidden_notes(actor: Actor, scope: Scope, now: index.Snapshot | None = None) -> Collection[str]:
    """Those of them that this actor may not read."""
    return (
        withheld_notes(scope, now or index.snapshot(with_inherited(actor, scope))) if actor.is_agent else ()
    )


def may_recall(scope: Scope, now: index.Snapshot) -> Callable[[Recallable], bool]:
    """A file that agents can write counts as a note."""
    withheld = withheld_notes(scope, now)
    return lambda source: source.id not in withheld and not (scope.hold_learned and source.learned)


def marks(
    scopes: Sequence[Scope], now: index.Snapshot, only: Collection[str] | None = None
) -> Mapping[str, Marks]:
    """By id. What is raised in the organization shows in every project. A withheld note marks nothing.

    `only` are the ids whose marks are wanted, if not all.
    """
    scope, conflicts = scopes[-1], undecided_conflicts(scopes, now, only)
    if only is not None:
        return _marks(scope, now, {pk: conflicts[pk] for pk in only if pk in conflicts}, only)
    known = _MARKS.get(now)
    if not known or known[0] is not conflicts or known[1] != scope.hold_learned:
        known = _MARKS[now] = conflicts, scope.hold_learned, _marks(scope, now, conflicts)
    return known[2]


def _marks(
    scope: Scope, now: index.Snapshot, conflicts: Conflicts, only: Collection[str] | None = None
) -> dict[str, Marks]:
    withheld = withheld_notes(scope, now) if conflicts else {}
    others = {
        pk: named
        for pk, ids in conflicts.items()
        if pk not in withheld and (named := tuple(islice(filterfalse(withheld.get, ids), _SIDES_NAMED)))
    }
    doubted: dict[Mark, Collection[str]] = {
        Mark.DISPUTED: {*now.inherited_flags, *now.flags},
        Mark.OUTDATED: {item.subject.id for item in now.drifted},
        Mark.CONFLICT: others,
    }
    return {
        pk: Marks(tuple(mark for mark, ids in doubted.items() if pk in ids), others.get(pk, ()))
        for pk in chain(*doubted.values())
        if only is None or pk in only
    }


def marks_in(actor: Actor, scope: Scope, only: Collection[str] | None = None) -> Mapping[str, Marks]:
    scopes = with_inherited(actor, scope)
    return marks(scopes, index.snapshot(scopes), only)


def proposed_corrections(scope: Scope, now: index.Snapshot) -> Mapping[str, Correction]:
    """By their memory's id. They count as notes."""
    return {} if scope.hold_learned else now.corrections


def may_read_correction(actor: Actor, scope: Scope, memory_status: str) -> bool:
    """In a receipt."""
    return not (actor.is_agent and (scope.hold_learned or memory_status == Status.TRASHED))


def readable_flags(actor: Actor, scope: Scope) -> QuerySet[Flag]:
    """Nobody has reviewed a flag's words, so they are held with the notes."""
    return scope.flags.none() if notes_held_from(actor, scope) else scope.flags.all()


def shown_flag(actor: Actor, scope: Scope, flag: Flag) -> Flag:
    """For the queue, which says that there is a flag even if it is not among `readable_flags`."""
    if notes_held_from(actor, scope):
        flag = copy.copy(flag)
        flag.reason, flag.correction, flag.run = WITHHELD, flag.correction and WITHHELD, ""
    return flag


def listed_file_names(scope: Scope, now: index.Snapshot) -> Sequence[str]:
    """In a folder that agents write to, even a file's name is their words."""
    if not scope.hold_learned:
        return now.file_names
    return [name for name in now.file_names if not ("/" in name and is_unreviewed(name))]


def listed_memories(actor: Actor, scopes: Sequence[Scope] | QuerySet[Scope]) -> QuerySet[Memory]:
    """What the actor may list and change. An agent gets no note this way."""
    memories = Memory.objects.filter(scope__in=scopes)
    if actor.is_agent:
        # One that has expired is still stored as active if the database takes no write.
        current = memories.exclude(status=Status.ACTIVE, expires_at__lte=timezone.now())
        return current.filter(source=Source.MANUAL, status__in=[Status.ACTIVE, Status.ARCHIVED])
    return memories.exclude(trashed_at__lt=trash_cutoff())


def organization_memories(actor: Actor) -> QuerySet[Memory]:
    """Those of every scope that the actor covers."""
    return listed_memories(actor, visible_scopes(actor)).select_related("scope__project")


def may_name(actor: Actor, memory: Memory) -> bool:
    """Whether a reply may give the title of a memory that the actor did not ask for."""
    return not actor.is_agent or (memory.source == Source.MANUAL and memory.status != Status.TRASHED)


def known_memories(actor: Actor, scopes: Sequence[Scope]) -> QuerySet[Memory]:
    """Memories and notes of whose existence the actor may know. The last scope is the one that it asks in."""
    known = Memory.objects.filter(scope__in=scopes).exclude(status=Status.TRASHED)
    return known.filter(source=Source.MANUAL) if notes_held_from(actor, scopes[-1]) else known


def known_notes(actor: Actor, scopes: Sequence[Scope] | QuerySet[Scope]) -> QuerySet[Memory]:
    """The notes among those, for any number of projects, and the held ones that the key wrote itself."""
    notes = Memory.objects.filter(scope__in=scopes, source=Source.LEARNED).exclude(status=Status.TRASHED)
    return notes.filter(Q(scope__hold_learned=False) | Q(key=actor.key)) if actor.is_agent else notes


def readable_memories(actor: Actor, scope: Scope) -> QuerySet[Memory]:
    """Those of a scope's own whose text it may read."""
    known, flagged = known_memories(actor, [scope]), scope.flags.filter(decision=None).values("memory")
    return known.exclude(source=Source.LEARNED, pk__in=flagged) if actor.is_agent else known


def readable_revisions(actor: Actor, scope: Scope) -> QuerySet[Revision]:
    # What a reviewer edited out of a held note was never approved.
    revisions = Revision.objects.all()
    return revisions.filter(source=Source.MANUAL) if notes_held_from(actor, scope) else revisions


def unreadable_versions(actor: Actor, scope: Scope, sent: Sequence[tuple[Memory, Fact]]) -> set[Memory]:
    """Of memories, each with the version that a run was sent, those that the actor may not read again."""
    if not actor.is_agent:
        return set()
    notes = [memory.pk for memory, _ in sent if memory.source == Source.LEARNED]
    flagged = set(scope.flags.filter(decision=None, memory__in=notes).values_list("memory", flat=True))

    def approved(memory: Memory, fact: Fact) -> bool:
        return memory.source == Source.MANUAL and (memory.title, memory.content) == (fact.title, fact.content)

    return {
        memory
        for memory, fact in sent
        if memory.pk in flagged
        or memory.status == Status.TRASHED
        or (is_held(scope, fact) and not approved(memory, fact))
    }


def may_read_file(actor: Actor, scope: Scope, file: KnowledgeFile) -> bool:
    """In a receipt."""
    return not (actor.is_agent and (file.trashed_at or (scope.hold_learned and is_unreviewed(file.path))))


def known_items(actor: Actor, scope: Scope, items: Iterable[Item]) -> list[Item]:
    held = notes_held_from(actor, scope)
    return [item for item in items if not (held and item.notes)]


def withheld_from(actor: Actor, queued: Sequence[tuple[Scope, Item]]) -> set[str]:
    """The ids of the notes, among these items, whose text the actor may not read."""
    return {
        pk for scope in {scope for scope, item in queued if item.notes} for pk in hidden_notes(actor, scope)
    }
