"""Setting a memory's expiry, and archiving it once that has passed.

Agents stop getting an expired memory even before it is archived, because every read checks the time.
"""

import copy
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from typing import Any

from django.db import DatabaseError
from django.db.models import Min
from django.dispatch import receiver

from accounts.actor import for_server
from memory.common.expiry import has_passed, latest, written
from memory.common.refusals import Invalid
from memory.common.vocabulary import ArchiveReason, Source, Status
from memory.core.access import Need, expiry_due
from memory.core.changes import Change, writing
from memory.core.memories import records, slots
from memory.core.memories.fields import Fields
from memory.core.storage import without_waiting
from memory.models import Action, Memory, Scope


def refuse_past(change: Change, expiry: datetime | None) -> None:
    if has_passed(expiry, change.now):
        now = written(change.now.replace(microsecond=0))
        raise Invalid.about(
            "expires_at", f"must be in the future: {written(expiry)} has passed. It is {now}."
        )


def extend_for_repeat(change: Change, existing: Memory, repeat: Memory) -> None:
    """Writing the same text again can postpone the expiry, if both are notes or both are memories.

    It never makes the expiry earlier, adds one or removes one.
    """
    had, asked = existing.expires_at, repeat.expires_at
    if had == asked or existing.status != Status.ACTIVE:
        return
    if had and asked and asked > had and existing.source == repeat.source:
        records.revise(change, existing, Action.EDIT, expires_at=asked)
        change.remarks.append(f"Its expiry moved from {written(had)} to {written(asked)}.")
    elif had:
        change.remarks.append(f"It keeps its expiry, {written(had)}.")
    else:
        change.remarks.append("It has no expiry, and a repeat does not give it one.")


def after_merge(change: Change, kept: Memory, sources: Sequence[Memory]) -> Fields:
    """The fields that give `kept` the latest expiry of the merged `sources`. Empty if it already has that."""
    end = latest([source.expires_at for source in sources])
    if end == kept.expires_at:
        return {}
    lasts = f"holds until {written(end)}" if end else "has no expiry"
    change.remarks.append(f"“{kept.title}” now {lasts}.")
    return {"expires_at": end}


def remove_if_passed(change: Change, memory: Memory) -> None:
    """Remove a past expiry from a memory that is being restored, or it would be archived again at once."""
    if has_passed(memory.expires_at, change.now):
        change.remarks.append(
            f"“{memory.title}” had expired ({written(memory.expires_at)}), and now has no expiry."
        )
        records.revise(change, memory, Action.EDIT, expires_at=None)


def archive_expired(scope: Scope) -> None:
    """Archive what has expired. This is the server's own batch, so no user's Undo includes it."""
    # Work on a copy, so that the caller's object keeps its version if the write fails.
    own = copy.copy(scope)
    own.next_expiry = None
    with writing(for_server(scope.organization), Need.ADMINISTER, own) as change:
        active = own.memories.filter(status=Status.ACTIVE)
        expired = list(active.filter(expires_at__lte=change.now))
        records.archive(change, expired, ArchiveReason.EXPIRED)
        notes = [memory for memory in expired if memory.source == Source.LEARNED]
        slots.drop_surplus_notes(change, own, notes, ArchiveReason.EXPIRED)
        records.set_next_expiry(own, active.aggregate(first=Min("expires_at"))["first"])
    scope.version, scope.last_batch, scope.next_expiry = own.version, own.last_batch, own.next_expiry


@receiver(expiry_due)
def _archive_when_due(scope: Scope, to_write: bool, **_: Any) -> None:
    if to_write:
        archive_expired(scope)
        return
    # A read must still succeed if the database is busy. It must also succeed inside a transaction, where
    # `writing` raises RuntimeError.
    with suppress(DatabaseError, RuntimeError), without_waiting():
        archive_expired(scope)
