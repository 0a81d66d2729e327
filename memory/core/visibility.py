"""What an agent may be shown, and with which marks. People read everything that is still kept.

Text that an agent wrote reaches only its author's agents until a person accepts it, and not even those while
the project holds learned memories for review. No agent gets a flagged note, or anything from the trash.
"""

import copy
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from datetime import datetime, timedelta
from itertools import islice

from django.db.models import Q, QuerySet
from django.utils import timezone

from accounts.actor import Actor
from accounts.models import ApiKey
from memory.common import knowledge_paths
from memory.common.limits import TRASH_DAYS
from memory.common.rights import Right
from memory.common.vocabulary import Source, Status
from memory.core.access import visible_scopes, with_inherited
from memory.core.briefing.plan import Withheld
from memory.core.files.outdated import outdated
from memory.core.findings.places import open_findings_in
from memory.core.recall.plan import Recallable
from memory.core.review.items import Item
from memory.core.similarity.conflicts import Conflicts, undecided_conflicts
from memory.core.snapshot.authors import EVERY_AUTHOR
from memory.core.snapshot.current import Snapshot, current_snapshot
from memory.core.snapshot.entry import Correction, Entry, Mark, Marks
from memory.models import (
    Confirmation,
    Event,
    Fact,
    Finding,
    Flag,
    KnowledgeFile,
    Memory,
    Revision,
    Scope,
)
from memory.models.finding import UNACCEPTED

WITHHELD = "[withheld]"
# A conflict mark names at most this many other texts, so that it stays short.
_CONFLICTS_NAMED = 3


def trash_cutoff() -> datetime:
    return timezone.now() - timedelta(days=TRASH_DAYS)


def may_read_unreviewed(actor: Actor, scope: Scope, authors: Collection[str]) -> bool:
    """Whether the actor may read text that these authors' agents wrote and that no person has accepted.

    People read everything. An agent reads only its own author's text, and not even that while the project
    holds learned memories for review. `authors` are values of `ApiKey.author`.
    """
    return actor.key is None or (not scope.hold_learned and actor.key.author in authors)


def own_author(actor: Actor, scope: Scope) -> str | None:
    """The author whose unreviewed text goes into this actor's briefings, or None while the project holds it.

    A person who previews a briefing sees what their own agents would get.
    """
    return None if scope.hold_learned else (actor.key or ApiKey(maker_id=actor.person_id)).author


def searched_author(actor: Actor, scope: Scope) -> str | None:
    """Whose notes the actor's searches cover. A person's cover everyone's."""
    return own_author(actor, scope) if actor.is_agent else EVERY_AUTHOR


def is_held(scope: Scope, fact: Fact) -> bool:
    return scope.hold_learned and fact.source == Source.LEARNED


def notes_held_from(actor: Actor, scope: Scope) -> bool:
    return actor.is_agent and scope.hold_learned


def sent_notes(actor: Actor, scope: Scope, snapshot: Snapshot) -> list[Entry]:
    """The active notes that this actor's briefings may carry."""
    own = snapshot.notes_by_author.get(own_author(actor, scope) or "", ())
    return [note for note in own if note.id not in snapshot.flags]


def withheld_notes(actor: Actor, scope: Scope, snapshot: Snapshot) -> dict[str, Withheld]:
    """The active notes that this actor's briefings leave out, each with the reason."""
    withheld = dict.fromkeys(snapshot.notes, Withheld.HELD if scope.hold_learned else Withheld.OTHER_AUTHOR)
    for note in sent_notes(actor, scope, snapshot):
        del withheld[note.id]
    return withheld | dict.fromkeys(flagged_notes(snapshot), Withheld.FLAGGED)


def has_own_text(actor: Actor, scope: Scope, snapshot: Snapshot) -> bool:
    """Whether this actor's briefings may say something that other authors' briefings do not."""
    author = own_author(actor, scope)
    return (
        author in snapshot.notes_by_author
        or author in snapshot.drafts
        or author in open_findings_in(snapshot).by_author
        or any(by == author for by, _ in snapshot.corrections)
    )


def flagged_notes(snapshot: Snapshot) -> set[str]:
    return snapshot.flags.keys() & snapshot.notes.keys()


def hidden_notes(actor: Actor, scope: Scope, snapshot: Snapshot | None = None) -> Collection[str]:
    """The ids of the active notes that this actor may not read."""
    if not actor.is_agent:
        return ()
    return withheld_notes(actor, scope, snapshot or current_snapshot(with_inherited(actor, scope)))


def may_recall(actor: Actor, scope: Scope, snapshot: Snapshot) -> Callable[[Recallable], bool]:
    """Whether a memory, note or file may be sent to this actor's agents."""
    author = own_author(actor, scope)

    def may_send(source: Recallable) -> bool:
        if not source.learned:
            return True
        if isinstance(source, Entry):
            return author in source.authors and source.id not in snapshot.flags
        return source.author == author

    return may_send


def marks(
    actor: Actor, scopes: Sequence[Scope], snapshot: Snapshot, only: Collection[str] | None = None
) -> Mapping[str, Marks]:
    """Each text's marks, as this actor's agents see them. The organization's marks show in every project.

    A note's conflict marks a memory only for those who are sent the note. Pass `only` to compute the marks of
    just those ids.
    """
    notes = {note.id for note in sent_notes(actor, scopes[-1], snapshot)}
    return _marks_with(notes, scopes, snapshot, only)


def marks_for_reading(
    actor: Actor, scopes: Sequence[Scope], snapshot: Snapshot, only: Collection[str] | None = None
) -> Mapping[str, Marks]:
    """As `marks`, except that a person sees the conflicts of every note that some agent is sent."""
    if actor.is_agent or scopes[-1].hold_learned:
        return marks(actor, scopes, snapshot, only)
    return _marks_with(snapshot.notes.keys() - snapshot.flags.keys(), scopes, snapshot, only)


def marks_in(actor: Actor, scope: Scope, only: Collection[str] | None = None) -> Mapping[str, Marks]:
    scopes = with_inherited(actor, scope)
    return marks_for_reading(actor, scopes, current_snapshot(scopes), only)


def _marks_with(
    notes: set[str], scopes: Sequence[Scope], snapshot: Snapshot, only: Collection[str] | None
) -> Mapping[str, Marks]:
    """The marks for a reader of these notes. Until something changes, it is the same object each time."""
    conflicts = undecided_conflicts(scopes, snapshot, only)
    if only is not None:
        return _marks(snapshot, conflicts, notes, only)

    def for_the_team() -> tuple[Mapping[str, Marks], object]:
        drifted = (item.subject.id for item in outdated(snapshot).items)
        marked = [*snapshot.inherited_flags, *snapshot.flags, *drifted, *conflicts]
        # The key has the `id()` of the conflicts, so keep them alive to stop Python from reusing that id.
        return _marks(snapshot, conflicts, set(), marked), conflicts

    team = snapshot.derive(("team marks", id(conflicts)), for_the_team)[0]
    if not (conflicting := frozenset(conflicts.keys() & notes)):
        return team

    def with_notes() -> tuple[Mapping[str, Marks], object]:
        affected = conflicting.union(*(conflicts[pk] for pk in conflicting))
        # The key has the `id()` of the team's marks, so keep them alive to stop Python from reusing that id.
        return {**team, **_marks(snapshot, conflicts, notes, affected)}, team

    return snapshot.derive(("marks", conflicting, id(team)), with_notes)[0]


def _marks(
    snapshot: Snapshot, conflicts: Conflicts, notes: set[str], wanted: Iterable[str]
) -> dict[str, Marks]:
    """The marks of the `wanted` ids. Of the notes, only those in `notes` count as a side of a conflict."""

    def counts(pk: str) -> bool:
        return pk in notes or pk not in snapshot.notes

    drifted, found = {item.subject.id for item in outdated(snapshot).items}, {}
    for pk in wanted:
        sides = tuple(islice(filter(counts, conflicts.get(pk, ())), _CONFLICTS_NAMED)) if counts(pk) else ()
        applying = {
            Mark.DISPUTED: pk in snapshot.flags or pk in snapshot.inherited_flags,
            Mark.OUTDATED: pk in drifted,
            Mark.CONFLICT: bool(sides),
        }
        if kinds := tuple(mark for mark, applies in applying.items() if applies):
            found[pk] = Marks(kinds, sides)
    return found


def proposed_corrections(actor: Actor, scope: Scope, snapshot: Snapshot) -> Mapping[str, Correction]:
    """For each memory id, the newest correction that a person or one of the actor's own agents proposed."""
    readable = (author, EVERY_AUTHOR) if (author := own_author(actor, scope)) else ()
    return {correction.memory_id: correction for by, correction in snapshot.corrections if by in readable}


def may_read_flag(actor: Actor, scope: Scope, flag: Flag) -> bool:
    """Whether the actor may read its reason, its correction and its run's label."""
    if flag.by_a_person:
        return not notes_held_from(actor, scope)
    return may_read_unreviewed(actor, scope, [flag.key.author] if flag.key else [])


def shown_flag(actor: Actor, scope: Scope, flag: Flag) -> Flag:
    """The flag as the review queue shows it: with its text withheld if the actor may not read that."""
    if not may_read_flag(actor, scope, flag):
        flag = copy.copy(flag)
        flag.reason, flag.correction, flag.run = WITHHELD, flag.correction and WITHHELD, ""
    return flag


def shown_memory(actor: Actor, memory: Memory) -> Memory:
    """The memory as the review queue shows it. Among agents, only a note's first author sees its run."""
    if memory.source == Source.LEARNED and actor.is_agent and not wrote_first(actor, memory):
        memory = copy.copy(memory)
        memory.run = ""
    return memory


def wrote_first(actor: Actor, note: Memory) -> bool:
    """Whether the actor's author wrote the note first, as opposed to learning it again later."""
    return bool(actor.key and note.key and note.key.author == actor.key.author)


def by_author_of(key: ApiKey, link: str = "key") -> Q:
    """The rows whose `link` leads to a key with the same author as this one."""
    return Q((f"{link}__maker", key.maker_id)) if key.maker_id else Q((link, key))


def notes_of(key: ApiKey) -> Q:
    """The notes that agents of this key's author wrote, or learned again."""
    return by_author_of(key) | Q(pk__in=Confirmation.objects.filter(by_author_of(key)).values("note"))


def listed_file_names(actor: Actor, scope: Scope, snapshot: Snapshot) -> Sequence[str]:
    """The team's files and the actor's own drafts. A draft's name is unreviewed text too."""
    drafts = snapshot.drafts.get(own_author(actor, scope) or "")
    return (
        sorted({*snapshot.file_names, *drafts}, key=knowledge_paths.order) if drafts else snapshot.file_names
    )


def readable_files(actor: Actor, scope: Scope) -> QuerySet[KnowledgeFile]:
    """The team's files, and after them the drafts that the actor may read. None is in the trash."""
    files = scope.files.filter(trashed_at=None).order_by("author")
    return files.filter(author__in=["", own_author(actor, scope) or ""]) if actor.is_agent else files


def listed_memories(actor: Actor, scopes: Sequence[Scope] | QuerySet[Scope]) -> QuerySet[Memory]:
    """The memories that the actor may list and change. For an agent, that excludes learned notes."""
    memories = Memory.objects.filter(scope__in=scopes)
    if actor.is_agent:
        # An expired memory is still stored as active if the write that archives it has failed.
        current = memories.exclude(status=Status.ACTIVE, expires_at__lte=timezone.now())
        return current.filter(source=Source.MANUAL, status__in=[Status.ACTIVE, Status.ARCHIVED])
    # Only trashed memories have `trashed_at`. Testing the indexed status first saves reading every row.
    return memories.exclude(status=Status.TRASHED, trashed_at__lt=trash_cutoff())


def organization_memories(actor: Actor) -> QuerySet[Memory]:
    """The `listed_memories` of every scope that the actor can reach."""
    return listed_memories(actor, visible_scopes(actor)).select_related("scope__project")


def may_name(actor: Actor, memory: Memory) -> bool:
    """Whether a reply may give the title of a memory that the actor did not ask for."""
    return not actor.is_agent or (memory.source == Source.MANUAL and memory.status != Status.TRASHED)


def known_memories(actor: Actor, scopes: Sequence[Scope]) -> QuerySet[Memory]:
    """The memories and notes that the actor may know exist. The request is about the last of `scopes`."""
    known = Memory.objects.filter(scope__in=scopes).exclude(status=Status.TRASHED)
    if notes_held_from(actor, scopes[-1]):
        return known.filter(source=Source.MANUAL)
    return known.filter(Q(source=Source.MANUAL) | notes_of(actor.key)) if actor.key else known


def known_notes(actor: Actor, scopes: Sequence[Scope] | QuerySet[Scope]) -> QuerySet[Memory]:
    """The notes whose id the actor may know, in any number of projects. That includes its held notes."""
    notes = Memory.objects.filter(scope__in=scopes, source=Source.LEARNED).exclude(status=Status.TRASHED)
    return notes.filter(notes_of(actor.key)) if actor.key else notes


def exports_everything(actor: Actor) -> bool:
    """People and `write` keys export unreviewed text too, so that moving a project loses nothing."""
    return not actor.is_agent or Right.WRITE in actor.rights


def readable_memories(actor: Actor, scope: Scope, *, trash: bool = False) -> QuerySet[Memory]:
    """The scope's own memories and notes that go into this actor's export."""
    if exports_everything(actor):
        return scope.memories.all() if trash else scope.memories.exclude(status=Status.TRASHED)
    flagged = scope.flags.filter(decision=None).values("memory")
    return known_memories(actor, [scope]).exclude(source=Source.LEARNED, pk__in=flagged)


def readable_flags(actor: Actor, scope: Scope) -> QuerySet[Flag]:
    """The flags that go into this actor's export: those that `may_read_flag` allows."""
    if exports_everything(actor):
        return scope.flags.all()
    flags = scope.flags.select_related("key").defer("reason", "correction")
    return scope.flags.filter(pk__in=[flag.pk for flag in flags if may_read_flag(actor, scope, flag)])


def readable_revisions(actor: Actor, scope: Scope, *, exporting: bool = True) -> QuerySet[Revision]:
    """An agent reads a note's versions from before it was accepted only if its own author wrote them."""
    revisions = Revision.objects.all()
    if not actor.key or (exporting and exports_everything(actor)):
        return revisions
    accepted = Q(source=Source.MANUAL)
    return revisions.filter(
        accepted if scope.hold_learned else accepted | by_author_of(actor.key, "memory__key")
    )


def last_deleted_version(actor: Actor, file: KnowledgeFile) -> int:
    """The version up to which this actor may not read the file's history, or 0.

    Writing to the path of a file in the trash makes the deleted text its history, which is for people only.
    """
    if not actor.is_agent:
        return 0
    events = Event.objects.filter(scope=file.scope_id, subject_id=file.pk, before__trashed=True)
    steps = events.values_list("before__version", "after__version")
    return max((before for before, after in steps if after and after > before), default=0)


def findings_known_to(key: ApiKey | None, scope: Scope) -> QuerySet[Finding]:
    """The team's findings and all that this key's author reported. Without a key, every finding."""
    return scope.findings.filter(~UNACCEPTED | by_author_of(key)) if key else scope.findings.all()


def readable_findings(actor: Actor, scope: Scope) -> QuerySet[Finding]:
    """The findings that the actor may read. This applies the rule of `may_read_unreviewed` in SQL."""
    if notes_held_from(actor, scope):
        return scope.findings.exclude(UNACCEPTED)
    return findings_known_to(actor.key, scope)


def open_findings(actor: Actor, scope: Scope, snapshot: Snapshot) -> int:
    """How many open findings this actor's briefings report."""
    return sum(
        open_findings_in(snapshot).by_author.get(by, 0)
        for by in (EVERY_AUTHOR, own_author(actor, scope))
        if by
    )


def known_items(actor: Actor, scope: Scope, items: Iterable[Item]) -> list[Item]:
    """Filter review items. An agent does not get those about a note or draft that it may not read."""
    return [
        item
        for item in items
        if all(may_read_unreviewed(actor, scope, note.authors) for note in item.notes)
        and (not item.draft or may_read_unreviewed(actor, scope, [item.draft.author]))
    ]


def withheld_from(actor: Actor, queued: Sequence[tuple[Scope, Item]]) -> set[str]:
    """The ids of the notes, among these items, whose text the actor may not read."""
    return {
        pk for scope in {scope for scope, item in queued if item.notes} for pk in hidden_notes(actor, scope)
    }
