"""Stores receipts in batches: each in its run, and with what it adds to the counts by day."""

import json
from collections.abc import Sequence
from datetime import datetime
from functools import lru_cache, partial
from uuid import UUID

from django.db import connection, transaction
from django.db.models import QuerySet
from django.utils import timezone

from memory.common import limits
from memory.common.vocabulary import ReceiptKind, RunEvent
from memory.core.runs import shared_references, surplus
from memory.core.runs.counting import Counts
from memory.database.direct_sql import execute, select, table_by_id
from memory.models import Receipt, Run, SharedReferences

# The latest run with a label, or else the run of the subagent with that label. Every receipt needs this
# query, and the ORM would take longer to build it than the database takes to answer it.
_LATEST_RUN = """
    SELECT * FROM memory_run WHERE id = COALESCE(
        (SELECT id FROM memory_run WHERE key_id = %s AND scope_id = %s AND label = %s
         ORDER BY started_at DESC LIMIT 1),
        (SELECT part_of_id FROM memory_receipt WHERE key_id = %s AND scope_id = %s AND run = %s
         ORDER BY created_at DESC LIMIT 1)
    )
"""
# A briefing can have thousands of memories, and the ORM would build a model instance for each.
_SET_LAST_SENT = """
    INSERT INTO memory_lastsent (memory_id, at) SELECT id, value FROM {} ORDER BY id
    ON CONFLICT (memory_id) DO UPDATE SET at = excluded.at
"""


def latest_run(key_id: UUID, scope_id: UUID, label: str) -> Run | None:
    """Finds the run that a label continues, and locks it until the end of the transaction."""
    lock = "FOR UPDATE" if connection.features.has_select_for_update else ""
    return next(iter(select(Run, _LATEST_RUN + lock, *(key_id, scope_id, label) * 2)), None)


class _Runs:
    """The runs that one batch adds to. They are changed in memory, and then saved in one statement."""

    def __init__(self) -> None:
        self._by_id: dict[UUID, Run] = {}
        # Keyed by the key's id, the scope's id, and the label of the run or of one of its subagents.
        self._by_label: dict[tuple[UUID, UUID, str], Run] = {}

    def continued_by(self, receipt: Receipt) -> Run | None:
        """The run that the receipt continues, unless there is none or it is full."""
        # A briefing with no event or parent always starts a run, since a program may use one label for ever.
        if receipt.kind == ReceiptKind.BRIEFING and not (receipt.event or receipt.parent):
            return None
        if not (label := receipt.parent or receipt.run):
            return None
        wanted = (receipt.key_id, receipt.scope_id, label)
        if wanted not in self._by_label and (stored := latest_run(*wanted)):
            self._by_label[wanted] = self._by_id.setdefault(stored.pk, stored)
        run = self._by_label.get(wanted)
        return run if run and run.receipt_count < limits.RECEIPTS_PER_RUN else None

    def add(self, receipt: Receipt) -> Run:
        run = self.continued_by(receipt) or self._start(receipt)
        run.receipt_count += 1
        # Another worker may already have stored a later receipt of this run.
        if receipt.created_at >= run.active_at:
            run.active_at, run.branch = receipt.created_at, receipt.branch or run.branch
        self._by_label[receipt.key_id, receipt.scope_id, receipt.run] = run
        return run

    def _start(self, receipt: Receipt) -> Run:
        run = Run(
            id=receipt.pk,
            scope_id=receipt.scope_id,
            key_id=receipt.key_id,
            label=receipt.parent or receipt.run,
            client=receipt.client,
            repository=receipt.repository,
            started_at=receipt.created_at,
            active_at=receipt.created_at,
            receipt_count=0,
        )
        self._by_id[run.pk] = self._by_label[run.key_id, run.scope_id, run.label] = run
        return run

    def save(self) -> None:
        Run.objects.bulk_create(
            self._by_id.values(),
            update_conflicts=True,
            unique_fields=["id"],
            update_fields=["receipt_count", "active_at", "branch", "counted"],
        )


def store_receipts(batch: Sequence[Receipt]) -> None:
    _store_references(batch)
    runs, counts = _Runs(), Counts()
    for receipt in batch:
        run = runs.add(receipt)
        receipt.part_of_id = run.pk
        counts.add(receipt, run)
    runs.save()
    Receipt.objects.bulk_create(batch)
    counts.save()
    for receipt in batch:
        if receipt.part_of_id == receipt.pk:
            surplus.note_new_run(receipt.scope_id, receipt.key_id)


def count_without_storing(batch: Sequence[Receipt]) -> None:
    runs, counts = _Runs(), Counts()
    for receipt in batch:
        if run := runs.continued_by(receipt):
            counts.add(receipt, run)
    runs.save()
    counts.save()


def store_changed_commands(batch: Sequence[tuple[QuerySet[Receipt], bool]]) -> None:
    """Takes a query for each guard's receipt, and whether the agent then ran a different command."""
    counts = Counts()
    for found, is_changed in batch:
        for receipt in found.filter(event=RunEvent.COMMAND).select_for_update():
            # A hook may repeat its answer or take it back, so only the difference is counted.
            counts.on_day_of(receipt)["commands_changed"] += is_changed - bool(receipt.command_changed)
        found.update(command_changed=is_changed)
    counts.save()


@lru_cache(maxsize=1)
def _written_in(minute: datetime) -> set[str | UUID]:
    """The ids of the shared references and memories that this worker has marked as used in that minute."""
    return set()


def _store_references(batch: Sequence[Receipt]) -> None:
    """Stores shared references and memories' "last sent" times, each at most once a minute."""
    now = timezone.now()
    written = _written_in(now.replace(second=0, microsecond=0))
    shared: dict[UUID, SharedReferences] = {}
    last_sent: dict[str, str] = {}
    for receipt in batch:
        if receipt.shared_id in written or receipt.shared_id in shared:
            continue
        shared |= {row.pk: row for row in shared_references.rows_for(receipt, now)}
        sent_at = str(connection.ops.adapt_datetimefield_value(receipt.created_at))
        last_sent |= {pk: sent_at for pk, *_ in receipt.references["entries"] if pk not in written}
    # Rows are written in the order of their ids, so that two workers cannot deadlock.
    SharedReferences.objects.bulk_create(
        [shared[pk] for pk in sorted(shared)],
        update_conflicts=True,
        unique_fields=["id"],
        update_fields=["used_at"],
    )
    if last_sent:
        execute(_SET_LAST_SENT.format(table_by_id("timestamptz")), json.dumps(last_sent))
    # Wait for the commit, which can still fail, for example on a full disk.
    transaction.on_commit(partial(written.update, [*shared, *last_sent]))
