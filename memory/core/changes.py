"""Every write runs inside `writing`, which locks its scopes, opens a transaction and stores its events."""

import threading
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

from django.db import connection, models, transaction
from django.utils import timezone

from accounts.actor import Actor
from memory.common.refusals import Forbidden, NotFound
from memory.common.vocabulary import Status
from memory.core.access import Need, allows, check_expiry, require
from memory.core.storage import empty_write_ahead_log
from memory.database.direct_sql import execute, insert, places, select
from memory.models import Action, CodeMap, Event, Finding, Memory, Scope

Item = TypeVar("Item")
State = dict[str, Any]

_IDS_PER_QUERY = 500
_NEW_VERSION = "UPDATE memory_scope SET version = %s, last_batch = %s WHERE id = %s"

# Set after each write, to wake this worker's background work.
committed = threading.Event()


def in_chunks(items: Sequence[Item], size: int = _IDS_PER_QUERY) -> Iterator[Sequence[Item]]:
    """Split a list, so that an IN clause stays under every database's limit on parameters."""
    for start in range(0, len(items), size):
        yield items[start : start + size]


def original_need(event: Event) -> Need:
    """The permission that the event's batch required. Undoing an agent's report requires WRITE."""
    return Need.WRITE if event.need == Need.REPORT.name else Need[event.need]


def needs_to_undo(event: Event) -> set[Need]:
    """The permissions to undo an event: its batch's, and the one for writing the earlier state back.

    The two can differ. For example, a review decision needs only REVIEW, yet it may reword a memory.
    """
    if event.subject in ("decision", "flag"):
        return {original_need(event)}
    return {original_need(event), Need.ARCHIVE if _only_archives_or_restores(event) else Need.WRITE}


def _only_archives_or_restores(event: Event) -> bool:
    before, after = event.before, event.after
    if event.subject != "memory" or not before or not after or "origin" in before:
        return False
    same_text_and_scope = all(before[name] == after[name] for name in ("version", "scope"))
    return same_text_and_scope and Status.TRASHED not in (before["status"], after["status"])


def may_undo(actor: Actor, event: Event, scope: Scope) -> bool:
    """Whether the actor may undo the event. `scope` must be the event's own."""
    return all(allows(actor, scope, need) for need in needs_to_undo(event))


class ReachesEveryProject(Forbidden):
    """A write that was meant for one project would change organization memories, so it needs confirming.

    `changes` maps each of those memories to the last event that the write would have recorded for it.
    """

    def __init__(self, changes: dict[Memory, Event]) -> None:
        super().__init__("This would change the organization's memory, which reaches every project.")
        self.changes = changes


class Change:
    """One batch of writes by one actor. Holding one means that its scopes are locked."""

    def __init__(self, actor: Actor, need: Need, scopes: Sequence[Scope]) -> None:
        self.actor = actor
        self.need = need
        self.scopes = {scope.pk: scope for scope in reversed(scopes)}
        self.batch = uuid.uuid4()
        self.now = timezone.now()
        self.events: list[Event] = []
        # Sentences that tell the writer about the write's side effects.
        self.remarks: list[str] = []
        self._subjects: list[models.Model] = []

    @property
    def signature(self) -> dict[str, Any]:
        """The fields that say who wrote a version."""
        return {"editor": self.actor.name, "door": self.actor.door.value, "updated_at": self.now}

    def record(
        self,
        scope_id: uuid.UUID,
        subject: models.Model,
        action: Action,
        before: State | None = None,
        after: State | None = None,
    ) -> None:
        self._subjects.append(subject)
        self.events.append(
            Event(
                scope_id=scope_id,
                scope_version=self.scopes[scope_id].version + 1,
                batch=self.batch,
                action=action,
                need=self.need.name,
                actor=self.actor.name,
                user=self.actor.user,
                key=self.actor.key,
                door=self.actor.door,
                created_at=self.now,
                subject=subject._meta.model_name or "",
                subject_id=subject.pk,
                before=before,
                after=after,
            )
        )

    def trash(self, row: Finding | CodeMap, state: State) -> None:
        row.trashed_at = self.now
        row.save(update_fields=["trashed_at"])
        self.record(row.scope_id, row, Action.DELETE, before=state)

    def untrash(self, row: Finding | CodeMap, state: State) -> None:
        row.trashed_at = None
        row.save(update_fields=["trashed_at"])
        self.record(row.scope_id, row, Action.UNDO, after=state)

    def touched(self, action: Action) -> list[Any]:
        """The rows to which this change has applied `action`, in order."""
        pairs = zip(self._subjects, self.events, strict=True)
        return [subject for subject, event in pairs if event.action == action]

    def _refuse_if_shared(self) -> None:
        """Refuse if an organization memory was changed. Checking the events covers every kind of write."""
        shared = {str(pk) for pk, scope in self.scopes.items() if scope.is_organization}
        changes = {
            subject: event
            for subject, event in zip(self._subjects, self.events, strict=True)
            if isinstance(subject, Memory) and event.before and event.before["scope"] in shared
        }
        if changes:
            raise ReachesEveryProject(changes)

    def _finish(self) -> None:
        insert(Event, self.events)
        for scope_id in {event.scope_id for event in self.events}:
            scope = self.scopes[scope_id]
            scope.version, scope.last_batch = scope.version + 1, self.batch
            execute(_NEW_VERSION, scope.version, self.batch, scope_id)


_LOCKED_FIELDS = [
    "version",
    "last_batch",
    "compared_version",
    "compared_inherited_version",
    "next_expiry",
    "max_memories",
    "hold_learned",
    "briefing_budget",
    "review_after_days",
    "language",
]


@contextmanager
def writing(actor: Actor, need: Need, *scopes: Scope, dry_run: bool = False) -> Iterator[Change]:
    """Check access, lock the scopes, refresh their fields, and yield the `Change` that records the write.

    An exception rolls everything back. So does `dry_run`, which therefore previews exactly what would happen.
    """
    for scope in scopes:
        require(actor, scope, need)
        check_expiry(scope, to_write=True)
    # Never nested in a transaction: indexes are refreshed right after, and must not see an uncommitted write.
    with transaction.atomic(durable=True):
        current = _lock(scopes)
        for scope in scopes:
            if scope.pk not in current:
                raise NotFound(f"This {scope.kind} has been deleted.")
            for field in _LOCKED_FIELDS:
                setattr(scope, field, getattr(current[scope.pk], field))
        change = Change(actor, need, scopes)
        yield change
        if dry_run:
            transaction.set_rollback(True)
            return
        if actor.means_one_project:
            change._refuse_if_shared()
        change._finish()
    for scope in scopes:
        written = change.scopes[scope.pk]
        scope.version, scope.last_batch = written.version, written.last_batch
        scope.next_expiry = written.next_expiry
    committed.set()
    if change.touched(Action.ERASE):
        transaction.on_commit(empty_write_ahead_log, robust=True)


@contextmanager
def writing_in_signal(actor: Actor, need: Need, *scopes: Scope) -> Iterator[Change]:
    """Like `writing`, for a signal from `accounts`, which has checked access and opened the transaction."""
    change = Change(actor, need, list(_lock(scopes).values()))
    yield change
    change._finish()


def _lock(scopes: Sequence[Scope]) -> dict[uuid.UUID, Scope]:
    """Lock the scopes' rows, always in the same order so that two writers cannot deadlock."""
    if not scopes:
        return {}
    # On SQLite the transaction itself is the lock.
    locking = " FOR NO KEY UPDATE" if connection.features.has_select_for_update else ""
    sql = f"SELECT * FROM memory_scope WHERE id IN ({places(scopes)}) ORDER BY id{locking}"
    return {row.pk: row for row in select(Scope, sql, *(scope.pk for scope in scopes))}
