"""What a reviewer does about items of the queue. Each call is one batch, which Undo reverses."""

from collections.abc import Sequence
from typing import Any

from accounts.actor import Actor
from accounts.refusals import Invalid, StaleEdit
from memory.core.access import Need, organization_scope
from memory.core.changes import Change, in_chunks, writing
from memory.core.memories import records
from memory.core.memories.archiving import archive_active
from memory.core.memories.editing import refuse_stale, rewrite
from memory.core.memories.fields import Fields, clean_fields, texts_in
from memory.core.memories.locking import writing_memories
from memory.core.memories.notes import promote
from memory.core.memories.outcomes import Outcome
from memory.core.review.queue import Queued
from memory.core.screening import refuse_secrets
from memory.models import Action, Decision, Flag, Memory, Scope
from memory.rules.review import Item, Verdict
from memory.rules.text import title_from
from memory.rules.vocabulary import ArchiveReason, Importance, Reason, Source, Status


def decide(
    actor: Actor,
    queued: Sequence[Queued],
    verdict: Verdict,
    *,
    flag_id: str = "",
    not_secret: bool = False,
    **given: Any,
) -> Outcome:
    """All or nothing. An item whose memory an earlier one of the batch has archived needs no decision.

    `given` are the fields that a reviewer typed or chose. `flag_id` says whose correction to accept: by
    default, the newest.
    """
    scopes = {scope.pk: scope for scope, _ in queued}
    entries = {entry.id: entry for _, item in queued for entry in item.entries}
    if any(entry.organization for entry in entries.values()):
        organization = organization_scope(actor)
        scopes.setdefault(organization.pk, organization)
    with writing(actor, Need.REVIEW, *scopes.values()) as change:
        rows = Memory.objects.filter(scope__in=scopes, status=Status.ACTIVE)
        memories = {str(m.pk): m for ids in in_chunks(list(entries)) for m in rows.filter(pk__in=ids)}
        for entry in entries.values():
            if entry.id not in memories:
                message = f"“{entry.title}” has been archived, moved or deleted in the meantime."
                raise StaleEdit(message, version=entry.version, title=entry.title, content=entry.content)
            refuse_stale(memories[entry.id], entry.version)
            memories[entry.id].scope = scopes[memories[entry.id].scope_id]
        for scope, item in queued:
            if verdict not in item.verdicts:
                raise Invalid(f"That action does not apply to an item that is {item.reason}.")
            own = [memories[entry.id] for entry in item.entries]
            if all(memory.status == Status.ACTIVE for memory in own):
                fields = clean_fields(**given)
                if verdict == Verdict.ACCEPT:
                    fields["content"] = _correction(item, flag_id)
                _carry_out(change, own, verdict, fields, not_secret)
                if verdict == Verdict.KEEP or item.reason in (Reason.FLAGGED, Reason.STALE):
                    _close(change, scope, item.reason, item.key, own[0] if own else None, item.flag_ids)
    return Outcome.of(change, list(memories.values()))


def confirm(actor: Actor, memories: Sequence[Memory]) -> Outcome:
    """Say that they are still true, which starts their time until review again."""
    with writing_memories(actor, Need.REVIEW, memories) as (change, memories):
        _require_active_manual(memories, "confirmed")
        for memory in memories:
            _close(change, memory.scope, Reason.STALE, "", memory)
    return Outcome.of(change, memories)


def merge(actor: Actor, memories: Sequence[Memory]) -> Outcome:
    """Keep the first, at the highest importance of them all, and archive the rest as superseded."""
    with writing_memories(actor, Need.REVIEW, memories) as (change, memories):
        _require_active_manual(memories, "merged")
        if len(memories) < 2:
            raise Invalid("Choose two or more memories to merge.")
        if any(
            not memories[0].scope.is_organization and m.scope_id != memories[0].scope_id for m in memories
        ):
            raise Invalid("The one that is kept would not reach every project that the others reach.")
        _merge(change, memories, {}, False)
    return Outcome.of(change, memories)


def _require_active_manual(memories: Sequence[Memory], done: str) -> None:
    for memory in memories:
        if (memory.status, memory.source) != (Status.ACTIVE, Source.MANUAL):
            raise Invalid(f"“{memory.title}” is not an active manual memory, so it cannot be {done}.")


def _carry_out(
    change: Change, memories: list[Memory], verdict: Verdict, fields: Fields, not_secret: bool
) -> None:
    match verdict:
        case Verdict.ARCHIVE:
            archive_active(change, memories)
        case Verdict.EDIT | Verdict.APPROVE | Verdict.ACCEPT:
            _reword(change, memories[0], fields, not_secret)
        case Verdict.KEEP_FIRST:
            records.archive(change, memories[1:], ArchiveReason.SUPERSEDED)
        case Verdict.KEEP_SECOND:
            records.archive(change, memories[:1], ArchiveReason.SUPERSEDED)
        case Verdict.MERGE:
            _merge(change, memories, fields, not_secret)


def _correction(item: Item, chosen: str) -> str:
    ids = [flag_id for flag_id in item.flag_ids if chosen in ("", flag_id)]
    flag = Flag.objects.filter(pk__in=ids).exclude(correction="").order_by("-created_at").first()
    if flag is None:
        raise Invalid("This flag offers no correction to accept. Edit the memory instead.")
    return flag.correction


def _reword(change: Change, memory: Memory, fields: Fields, not_secret: bool) -> None:
    if memory.source == Source.MANUAL:
        rewrite(change, memory, fields, not_secret=not_secret)
        return
    refuse_secrets(change.actor, texts_in(fields), not_secret=not_secret)
    # A note's title is often just the start of its text, which must not outlive a correction.
    if "title" not in fields and "content" in fields and memory.title == title_from(memory.content):
        fields = fields | {"title": title_from(fields["content"])}
    promote(change, memory, fields)


def _merge(change: Change, memories: Sequence[Memory], fields: Fields, not_secret: bool) -> None:
    kept, *others = memories
    importance = max((Importance(memory.importance) for memory in memories), key=lambda level: level.weight)
    records.archive(change, others, ArchiveReason.SUPERSEDED)
    rewrite(change, kept, {"importance": importance.value} | fields, not_secret=not_secret)


def _close(
    change: Change,
    scope: Scope,
    reason: Reason,
    key: str,
    memory: Memory | None,
    flag_ids: Sequence[str] = (),
) -> None:
    decision = Decision.objects.create(
        scope=scope, reason=reason, item=key, memory=memory, created_at=change.now
    )
    Flag.objects.filter(pk__in=flag_ids).update(decision=decision)
    about = {"reason": reason.value, "memory": str(memory.pk) if memory else None}
    change.record(scope.pk, decision, Action.DECIDE, after=about)
