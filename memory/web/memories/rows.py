"""What a row of the Memory tab says, and which actions it offers."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from urllib.parse import urlencode

from django.utils import timezone
from django.utils.timesince import timesince

from accounts.actor import Actor
from memory.common.expiry import written
from memory.common.vocabulary import ArchiveReason, Category, Source, Status, Wording
from memory.core.access import Need, allows, with_inherited
from memory.core.memories.history import last_archivings
from memory.core.snapshot.entry import Marks
from memory.core.visibility import marks_in
from memory.models import Event, Memory, Scope

_WHY_ARCHIVED: dict[str, str] = {
    ArchiveReason.PERSON: "archived",
    ArchiveReason.PRUNED: "archived: pruned to free a slot",
    ArchiveReason.TRIMMED: "archived: trimmed for newer notes",
    ArchiveReason.SUPERSEDED: "archived: superseded by a memory",
    ArchiveReason.EXPIRED: "archived: expired",
}


@dataclass(frozen=True)
class Row:
    """Plain values, which a template prints far faster than a model's."""

    id: str
    title: str
    content: str
    paths: list[str]
    until: str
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
    marks: Marks | None
    # A note's filters: the query strings that list its key's notes, and its run's.
    key_query: str
    run_query: str
    actions: list[str]
    # Those that the bar can take on it, with spaces between.
    bulk_actions: str


def rows_of(actor: Actor, scope: Scope, memories: Sequence[Memory]) -> list[Row]:
    allowed = {
        owner.pk: {need for need in Need if allows(actor, owner, need)}
        for owner in with_inherited(actor, scope)
    }
    marks = marks_in(actor, scope, {str(memory.pk) for memory in memories})
    archivings = last_archivings(actor, memories)
    may_share = all(Need.WRITE in needs for needs in allowed.values()) and not scope.is_organization
    return [
        _row(
            memory,
            scope,
            allowed[memory.scope_id],
            may_share,
            marks.get(str(memory.pk)),
            archivings.get(memory.pk),
        )
        for memory in memories
    ]


def _row(
    memory: Memory,
    scope: Scope,
    allowed: set[Need],
    may_share: bool,
    marks: Marks | None,
    archiving: Event | None,
) -> Row:
    moment, now = memory.trashed_at or memory.created_at, timezone.now()
    sent = getattr(memory, "last_sent", None)
    learned, inherited = memory.source == Source.LEARNED, memory.scope_id != scope.pk
    actions = [action for action, need in actions_on(memory).items() if need in allowed]
    bulk_actions = [action for action in actions if action not in ("edit", "erase")]
    if "edit" in actions:
        bulk_actions += ["importance", "move"] if may_share and not inherited else ["importance"]
    by_key = {"view": "auto", "key": memory.key_id.hex} if learned and memory.key_id else {}
    by_run = {"view": "auto", **by_key, "run": memory.run} if learned and memory.run else {}
    return Row(
        id=memory.id.hex,
        title=memory.title,
        content=memory.content,
        paths=memory.paths,
        until=written(memory.expires_at) if memory.expires_at else "",
        category=Category(memory.category).wording,
        importance=memory.importance,
        author=memory.author,
        run=memory.run,
        status=memory.status,
        why_archived=f"archived by {archiving.actor}"
        if archiving
        else _WHY_ARCHIVED.get(memory.archive_reason, ""),
        learned=learned,
        inherited=inherited,
        moment=moment.isoformat(timespec="minutes"),
        age=_age(moment, now),
        last_sent=_age(sent.at, now) if sent else "",
        marks=marks,
        key_query=urlencode(by_key),
        run_query=urlencode(by_run),
        actions=actions,
        bulk_actions=" ".join(bulk_actions),
    )


def _age(moment: datetime, now: datetime) -> str:
    return "just now" if now - moment < timedelta(minutes=1) else f"{timesince(moment, now, depth=1)} ago"


def actions_on(memory: Memory) -> dict[str, Need]:
    if memory.status == Status.TRASHED:
        return {"restore": Need.WRITE, "erase": Need.ADMINISTER}
    active = memory.status == Status.ACTIVE
    actions = {"archive" if active else "restore": Need.ARCHIVE, "delete": Need.WRITE}
    if memory.source == Source.MANUAL:
        actions["edit"] = Need.WRITE
    elif active:
        actions["approve"] = Need.REVIEW
    return actions
