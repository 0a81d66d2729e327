"""Moving flags when the memory that they dispute is moved or merged, and closing them."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Any
from uuid import UUID

from django.db.models import QuerySet

from memory.common.refusals import Invalid
from memory.common.text import content_key
from memory.common.vocabulary import Reason
from memory.core.changes import Change, State, in_chunks
from memory.models import Action, Decision, Flag, Memory, Scope


def scopes_with_flags(memory_ids: Sequence[Any]) -> list[Scope]:
    """Any project can flag an organization memory, so a write to one locks those projects too."""
    chunks = (Scope.objects.filter(flags__memory__in=ids) for ids in in_chunks(memory_ids))
    return list({scope for chunk in chunks for scope in chunk})


def state(flag: Flag) -> State:
    return {"memory": str(flag.memory_id), "scope": str(flag.scope_id), "memory_version": flag.memory_version}


def refile(change: Change, flag: Flag, action: Action = Action.MOVE, **to: Any) -> None:
    """Move a flag, with its decision, to another memory or scope. `to` has new values for its `state`."""
    before = state(flag)
    after: State = before | {name: str(new) if isinstance(new, UUID) else new for name, new in to.items()}
    # Outside an Undo, record even a flag that stays put. Otherwise Undo would think it was raised later.
    if after == before and action == Action.UNDO:
        return
    old_scope_id = _locked(change, flag.scope_id)
    flag.memory_id, flag.scope_id = UUID(after["memory"]), UUID(after["scope"])
    flag.memory_version = after["memory_version"]
    flag.save(update_fields=["memory", "scope", "memory_version"])
    Decision.objects.filter(flags=flag).update(scope=flag.scope_id)
    for scope_id in dict.fromkeys([old_scope_id, flag.scope_id]):
        change.record(scope_id, flag, action, before, after)


def follow_move(change: Change, memory: Memory, *, but: Collection[UUID] = ()) -> None:
    """After a memory has moved, move its flags and its "still true" decisions to its new scope."""
    for flag in memory.flags.exclude(pk__in=but):
        refile(change, flag, scope=memory.scope_id)
    memory.decisions.filter(reason=Reason.STALE).update(scope=memory.scope_id)


def hand_over(change: Change, copies: Sequence[Memory], kept: Memory) -> None:
    """Move the open flags of `copies` to `kept`, the memory that supersedes them."""
    homes = {copy.pk: copy.scope_id for copy in copies}
    for flag in _open(Flag.objects.filter(memory__in=copies)):
        scope_id = flag.scope_id if homes[flag.memory_id] == kept.scope_id else kept.scope_id
        refile(change, flag, memory=kept.pk, scope=scope_id, memory_version=kept.version)


def close_corrected(change: Change, memory: Memory) -> None:
    """Close the flags, in every project, whose correction is now the memory's content."""
    by_scope = defaultdict(list)
    for flag in _open(Flag.objects.filter(memory=memory.pk).exclude(correction="")):
        if content_key(flag.correction, memory.paths, memory.commands) == memory.content_key:
            by_scope[_locked(change, flag.scope_id)].append(str(flag.pk))
    for scope_id, flag_ids in by_scope.items():
        close(change, scope_id, Reason.FLAGGED, "", memory, flag_ids, verdict="accept")


def close(
    change: Change,
    scope_id: UUID,
    reason: Reason,
    key: str,
    memory: Memory | None,
    flag_ids: Sequence[str] = (),
    verdict: str = "",
) -> None:
    """Store a decision about the review item with this `key`, and close its flags.

    Nothing is stored if those flags are already closed. `verdict` is recorded only for the Activity page.
    """
    flags = _open(Flag.objects.filter(pk__in=flag_ids))
    if flag_ids and not flags.exists():
        return
    decision = Decision.objects.create(
        scope_id=scope_id, reason=reason, item=key, memory=memory, created_at=change.now
    )
    flags.update(decision=decision)
    about = {"reason": reason.value, "memory": str(memory.pk) if memory else None, "verdict": str(verdict)}
    change.record(scope_id, decision, Action.DECIDE, after=about)


def _open(flags: QuerySet[Flag]) -> QuerySet[Flag]:
    return flags.filter(decision=None).order_by("created_at")


def _locked(change: Change, scope_id: UUID) -> UUID:
    """Return the id. Refuse if the flag is so new that its scope was not among those that were locked."""
    if scope_id not in change.scopes:
        raise Invalid("Someone flagged a memory at this very moment, so nothing was changed. Try again.")
    return scope_id
