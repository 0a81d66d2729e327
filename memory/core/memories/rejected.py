"""Texts that the team has archived or decided against, which no agent may bring back as a note."""

from collections.abc import Collection, Sequence

from memory.common.vocabulary import ArchiveReason, Reason
from memory.core.changes import Change
from memory.database.direct_sql import execute, places
from memory.models import Action, Decision, Memory, Scope

KEY_CHARS = 32


def rejected_keys(scopes: Sequence[Scope]) -> set[str]:
    """The starts of their content keys."""
    kept = Memory.objects.filter(scope__in=scopes, archive_reason=ArchiveReason.PERSON)
    gone = Decision.objects.filter(scope__in=scopes, reason=Reason.LEARNED)
    return {key[:KEY_CHARS] for (key,) in kept.values_list("content_key").union(gone.values_list("item"))}


def is_rejected(scopes: Sequence[Scope], content_key: str) -> bool:
    """Whether it is among `rejected_keys`."""
    ids, here = [scope.pk for scope in scopes], f"scope_id IN ({places(scopes)})"
    sql = (
        f"SELECT 1 FROM memory_memory WHERE {here} AND content_key = %s AND archive_reason = %s "
        f"UNION SELECT 1 FROM memory_decision WHERE {here} AND item = %s AND reason = %s"
    )
    kept, gone = (content_key, ArchiveReason.PERSON.value), (content_key[:KEY_CHARS], Reason.LEARNED.value)
    return bool(execute(sql, *ids, *kept, *ids, *gone))


def reject(change: Change, scope: Scope, content_keys: Collection[str], action: Action | None = None) -> None:
    """Keep the refusal without the text. Only with an `action` does it leave events, which Undo reverses."""
    known = set(scope.decisions.filter(reason=Reason.LEARNED).values_list("item", flat=True))
    items = {key[:KEY_CHARS] for key in content_keys} - known
    decisions = [
        Decision(scope=scope, reason=Reason.LEARNED, item=item, created_at=change.now) for item in items
    ]
    for decision in Decision.objects.bulk_create(decisions, batch_size=500):
        if action:
            change.record(scope.pk, decision, action, after={"reason": decision.reason, "memory": None})
