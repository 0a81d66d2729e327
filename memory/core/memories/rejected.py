"""Texts that the team has archived, which no agent may bring back as a note."""

from collections.abc import Collection, Sequence

from memory.core.changes import Change
from memory.models import Action, Decision, Memory, Scope
from memory.rules.vocabulary import ArchiveReason, Reason

KEY_CHARS = 32


def rejected_keys(scopes: Sequence[Scope], content_key: str = "") -> set[str]:
    """The starts of their content keys: all of them, or that of the given one if it is among them."""
    kept = Memory.objects.filter(scope__in=scopes, archive_reason=ArchiveReason.PERSON)
    gone = Decision.objects.filter(scope__in=scopes, reason=Reason.LEARNED)
    if content_key:
        kept, gone = kept.filter(content_key=content_key), gone.filter(item=content_key[:KEY_CHARS])
    return {key[:KEY_CHARS] for (key,) in kept.values_list("content_key").union(gone.values_list("item"))}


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
