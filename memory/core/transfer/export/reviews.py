"""Exports and restores review decisions and flags. They name memories by hash, since imports change ids."""

from collections.abc import Sequence

from accounts.actor import Actor
from memory.common import knowledge_paths
from memory.common.checkout_names import NameKind
from memory.common.text import digest, paths_key
from memory.common.vocabulary import Reason, Status
from memory.core.access import Need, allows, with_inherited
from memory.core.changes import Change
from memory.core.files.drift import REPORTED, Drift, Mention
from memory.core.files.outdated import stored_maps
from memory.core.review.items import Item
from memory.core.review.queue import kept_items
from memory.core.snapshot.entry import Document, DocumentKind, Entry, entry_of
from memory.formats.export import shape
from memory.models import Action, CodeMap, Decision, Flag, Memory, Scope


def text_hash(memory: Memory) -> str:
    return _hash(entry_of(memory, str(memory.pk), False))


def _hash(subject: Entry | Document) -> str:
    patterns = paths_key(subject.paths, subject.commands) if isinstance(subject, Entry) else ""
    return digest(subject.text + patterns)


def describe_kept(actor: Actor, scope: Scope) -> list[shape.Kept]:
    """Lists the review items that a reviewer chose to keep, in the export's format."""
    return sorted((_describe(scope, item) for item in kept_items(actor, scope)), key=repr)


def _describe(scope: Scope, item: Item) -> shape.Kept:
    subjects: Sequence[Entry | Document] = (
        [item.subject] if isinstance(item.subject, Document) else item.entries
    )
    return shape.Kept.model_construct(
        reason=item.reason.value,
        subjects=[_subject(scope, subject) for subject in subjects],
        vanished=[shape.Gone(repo=m.repo, name=m.name, version=m.version) for m in item.vanished],
    )


def _subject(scope: Scope, subject: Entry | Document) -> shape.Subject:
    shared = (
        subject.organization
        if isinstance(subject, Entry)
        else subject.kind == DocumentKind.ORGANIZATION_RULES
    )
    return shape.Subject.model_construct(
        text_hash=_hash(subject), inherited=shared and not scope.is_organization
    )


def store_kept(change: Change, scope: Scope, records: Sequence[shape.Kept]) -> int:
    """Stores decisions to keep review items, and returns how many could not be stored.

    Call it after the memories, files and code maps are stored.
    """
    if not records:
        return 0
    texts = {repr(_subject(scope, text)): text for text in _texts(change.actor, scope)}
    drift = Drift(stored_maps(scope))
    known = set(scope.decisions.values_list("item", flat=True))
    added = {row.repo if isinstance(row, CodeMap) else str(row.pk) for row in change.touched(Action.IMPORT)}
    decisions, missed = [], 0
    for record in records:
        found = [text for subject in record.subjects if (text := texts.get(repr(subject)))]
        item = _item(record, found, drift)
        if item is None or _describe(scope, item).vanished != record.vanished:
            missed += 1
        elif item.key not in known:
            # Without the right to review, a decision must concern something that this import added.
            causes = {*(text.id for text in found), *(mention.repo for mention in item.mentions)}
            if not (causes & added or allows(change.actor, scope, Need.REVIEW)):
                missed += 1
                continue
            known.add(item.key)
            memory_id = item.entries[0].id if item.entries else None
            decision = Decision(scope=scope, reason=item.reason, item=item.key, memory_id=memory_id)
            change.record(
                scope.pk, decision, Action.IMPORT, after={"reason": record.reason, "memory": memory_id}
            )
            decisions.append(decision)
    Decision.objects.bulk_create(decisions, batch_size=500)
    return missed


def _texts(actor: Actor, scope: Scope) -> list[Entry | Document]:
    """Loads active memories and instructions from the database. The cache must not see uncommitted writes."""
    texts: list[Entry | Document] = []
    for home in with_inherited(actor, scope):
        active = home.memories.filter(status=Status.ACTIVE).defer("folded")
        texts += [entry_of(memory, str(memory.pk), home.is_organization) for memory in active]
        rules = DocumentKind.ORGANIZATION_RULES if home.is_organization else DocumentKind.RULES
        for file in home.files.filter(
            trashed_at=None, path__in=[knowledge_paths.CONTEXT, knowledge_paths.RULES]
        ):
            kind = rules if file.path == knowledge_paths.RULES else DocumentKind.CONTEXT
            texts.append(Document(str(file.pk), file.version, kind, file.content))
    return texts


def _item(record: shape.Kept, texts: Sequence[Entry | Document], drift: Drift) -> Item | None:
    """Rebuilds the review item that a decision is about, or returns None if its texts are missing."""
    reason = Reason(record.reason)
    match texts:
        case [subject] if reason == Reason.DRIFT:
            # An export lacks the missing names that a checkout reported. Rebuild them from the decision, so
            # that it applies when they are reported again.
            reported = [
                Mention(NameKind.FILE, gone.name, gone.name, gone.repo, "", REPORTED, None)
                for gone in record.vanished
                if gone.version == REPORTED
            ]
            return Item(reason, subject, mentions=drift.mentions(subject.text) + reported)
        case [Entry() as first, Entry() as second] if reason != Reason.DRIFT:
            return Item(reason, first, second)
    return None


def store_inherited_flags(change: Change, scope: Scope, flags: Sequence[tuple[str, Flag]]) -> int:
    """Stores flags on the organization's memories, found by hash. Returns how many match none."""
    if not flags:
        return 0
    shared = Memory.objects.filter(scope__in=with_inherited(change.actor, scope)[:-1], status=Status.ACTIVE)
    memories = {text_hash(memory): memory for memory in shared.defer("folded")}
    known = set(scope.flags.values_list("memory", "created_at", "reason"))
    new = []
    for hashed, flag in flags:
        if (memory := memories.get(hashed)) and (memory.pk, flag.created_at, flag.reason) not in known:
            flag.memory, flag.memory_version = memory, min(flag.memory_version, memory.version)
            new.append(flag)
    store_flags(change, new)
    return sum(hashed not in memories for hashed, _ in flags)


def store_flags(change: Change, flags: Sequence[Flag]) -> None:
    """Stores flags with their decisions. These get no events, or Undo would reopen the flags."""
    for flag in flags:
        flag.user_id = change.actor.person_id
        if flag.decision:
            flag.decision.memory = flag.memory
        change.record(flag.scope_id, flag, Action.IMPORT, after={"memory": str(flag.memory_id)})
    Decision.objects.bulk_create([flag.decision for flag in flags if flag.decision], batch_size=500)
    Flag.objects.bulk_create(flags, batch_size=500)
