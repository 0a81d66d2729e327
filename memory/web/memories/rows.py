"""What a row of the Memory tab says, and which actions it offers."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from urllib.parse import urlencode

from django.utils import timezone
from django.utils.timesince import timesince

from accounts.actor import Actor
from memory.common.expiry import written
from memory.common.vocabulary import ArchiveReason, Category, Source, Status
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


class Row:
    """One memory in the list, as plain values, which a template prints much faster than a model's fields."""

    def __init__(self, memory: Memory, scope: Scope, marks: Marks | None, archiving: Event | None) -> None:
        self.id, self.title, self.content = memory.id.hex, memory.title, memory.content
        self.importance, self.status, self.paths = memory.importance, memory.status, memory.paths
        self.author, self.run, self.marks = memory.author, memory.run, marks
        self.category = Category(memory.category).wording
        self.until = written(memory.expires_at) if memory.expires_at else ""
        self.learned = memory.source == Source.LEARNED
        self.inherited = memory.scope_id != scope.pk
        self.why_archived = _WHY_ARCHIVED.get(memory.archive_reason, "")
        if archiving:
            self.why_archived = f"archived by {archiving.actor}"
        moment = memory.trashed_at or memory.created_at
        self.moment, self.age = moment.isoformat(timespec="minutes"), _age(moment)
        sent = getattr(memory, "last_sent", None)
        self.last_sent = _age(sent.at) if sent else ""
        # A learned note links to the other notes of the same key, and to those of the same run.
        by_key = {"view": "auto", "key": memory.key_id.hex} if self.learned and memory.key_id else {}
        by_run = {"view": "auto", **by_key, "run": memory.run} if self.learned and memory.run else {}
        self.key_query, self.run_query = urlencode(by_key), urlencode(by_run)

    def offer(self, actions: list[str], may_move: bool) -> None:
        """Set the row's own buttons, and the actions that the selection bar may apply to the row."""
        self.actions = actions
        in_bulk = [action for action in actions if action not in ("edit", "erase")]
        if "edit" in actions:
            in_bulk += ["importance", "move"] if may_move and not self.inherited else ["importance"]
        self.bulk_actions = " ".join(in_bulk)


def rows_of(actor: Actor, scope: Scope, memories: Sequence[Memory]) -> list[Row]:
    allowed = {
        owner.pk: {need for need in Need if allows(actor, owner, need)}
        for owner in with_inherited(actor, scope)
    }
    marks = marks_in(actor, scope, {str(memory.pk) for memory in memories})
    archivings = last_archivings(actor, memories)
    may_move = all(Need.WRITE in needs for needs in allowed.values()) and not scope.is_organization
    rows = [Row(m, scope, marks.get(str(m.pk)), archivings.get(m.pk)) for m in memories]
    for row, memory in zip(rows, memories, strict=True):
        needs = allowed[memory.scope_id]
        row.offer([action for action, need in actions_on(memory).items() if need in needs], may_move)
    return rows


def _age(moment: datetime) -> str:
    now = timezone.now()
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
