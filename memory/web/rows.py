"""What a row of the Memory tab says, and which actions it offers."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.utils import timezone
from django.utils.timesince import timesince

from accounts.actor import Actor
from memory.core.access import Need, allows, with_inherited
from memory.models import Memory, Scope
from memory.rules.vocabulary import ArchiveReason, Category, Source, Status, Wording

_WHY_ARCHIVED: dict[str, str] = {
    ArchiveReason.PERSON: "archived by a person",
    ArchiveReason.PRUNED: "archived: pruned to free a slot",
    ArchiveReason.TRIMMED: "archived: trimmed for newer notes",
    ArchiveReason.SUPERSEDED: "archived: superseded by a memory",
}


@dataclass(frozen=True)
class Row:
    """Plain values, which a template prints far faster than a model's."""

    id: str
    title: str
    content: str
    category: Wording
    importance: str
    author: str
    run: str
    status: str
    why_archived: str
    learned: bool
    inherited: bool
    # When it was deleted, or else when it was made.
    moment: str
    age: str
    # Empty if no key was ever sent it.
    last_sent: str
    actions: list[str]


def rows_of(actor: Actor, scope: Scope, memories: Iterable[Memory]) -> list[Row]:
    allowed = {
        owner.pk: {need for need in Need if allows(actor, owner, need)}
        for owner in with_inherited(actor, scope)
    }
    return [_row(memory, scope, allowed[memory.scope_id]) for memory in memories]


def _row(memory: Memory, scope: Scope, allowed: set[Need]) -> Row:
    moment, now = memory.trashed_at or memory.created_at, timezone.now()
    sent = getattr(memory, "last_sent", None)
    return Row(
        id=memory.id.hex,
        title=memory.title,
        content=memory.content,
        category=Category(memory.category).wording,
        importance=memory.importance,
        author=memory.author,
        run=memory.run,
        status=memory.status,
        why_archived=_WHY_ARCHIVED.get(memory.archive_reason, ""),
        learned=memory.source == Source.LEARNED,
        inherited=memory.scope_id != scope.pk,
        moment=moment.isoformat(timespec="minutes"),
        age=_age(moment, now),
        last_sent=_age(sent.at, now) if sent else "",
        actions=[action for action, need in _actions(memory).items() if need in allowed],
    )


def _age(moment: datetime, now: datetime) -> str:
    return "just now" if now - moment < timedelta(minutes=1) else f"{timesince(moment, now, depth=1)} ago"


def _actions(memory: Memory) -> dict[str, Need]:
    if memory.status == Status.TRASHED:
        return {"restore": Need.WRITE, "erase": Need.ADMINISTER}
    active = memory.status == Status.ACTIVE
    actions = {"archive" if active else "restore": Need.ARCHIVE, "delete": Need.WRITE}
    if memory.source == Source.MANUAL:
        actions["edit"] = Need.WRITE
    elif active:
        actions["approve"] = Need.REVIEW
    return actions
