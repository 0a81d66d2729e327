"""Storing receipts: the run that each joins, what they share, and how many are kept."""

import hashlib
import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import lru_cache, partial
from itertools import accumulate
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import Count, Exists, OuterRef, QuerySet, Sum
from django.utils import timezone
from pydantic_core import to_json

from memory.common import limits
from memory.common.vocabulary import ReceiptKind
from memory.core.changes import in_chunks
from memory.database import background_writes
from memory.database.direct_sql import count_changed, execute, places
from memory.models import Receipt, SharedReferences

# Well past the minute for which a worker trusts that a shared row is there.
_SHARED_GRACE = timedelta(minutes=5)
_SCOPES_NOTED = 1_024

_FIELDS = [field for field in Receipt._meta.concrete_fields if field.name != "own_references"]
_INSERT = f"""
    INSERT INTO memory_receipt ({", ".join(f'"{field.column}"' for field in _FIELDS)}, "references")
    VALUES ({places(_FIELDS)}, %s)
"""
_SHARE = """
    INSERT INTO memory_sharedreferences (id, scope_id, used_at, "references") VALUES (%s, %s, %s, %s)
    ON CONFLICT (id) DO UPDATE SET used_at = excluded.used_at
"""
# The label's latest run, and the latest that one of its subagents began.
_RUNS_TO_JOIN = """
    SELECT (
        SELECT COALESCE(first_id, id) FROM memory_receipt WHERE key_id = %s AND scope_id = %s AND run = %s
        ORDER BY created_at DESC LIMIT 1
    ), (
        SELECT id FROM memory_receipt WHERE key_id = %s AND scope_id = %s AND parent = %s
        AND first_id IS NULL AND parent > '' ORDER BY created_at DESC LIMIT 1
    )
"""
_JOIN = (
    "UPDATE memory_receipt SET run_size = run_size + 1, run_active_at = %s WHERE id = %s AND run_size < %s"
)

# The runs that this worker has started since it last looked for surplus ones, by scope and key or None.
_started: Counter[tuple[UUID, UUID | None]] = Counter()


@dataclass(frozen=True)
class _Packed:
    text: str
    digest: UUID
    memory_ids: Sequence[str]


_Unstored = tuple[Receipt, _Packed]


def store(receipt: Receipt, references: dict[str, Any]) -> None:
    """Now, or once a long writer is done. `references` must not change afterwards."""
    if receipt.kind == ReceiptKind.BRIEFING:
        packed = _pack_once(receipt.scope_id, _Same(references))
        receipt.shared_id = packed.digest
    else:
        packed = _pack(receipt.scope_id, references)
    background_writes.write(_store_all, receipt.pk, (receipt, packed))


def waiting(key_id: UUID, scope_id: UUID, run: str) -> list[Receipt]:
    """That run's receipts that this worker has yet to store, with what `since_briefing` reads."""
    return [
        Receipt(
            id=each.pk, kind=each.kind, created_at=each.created_at, own_references=json.loads(packed.text)
        )
        for each, packed in background_writes.waiting(_store_all)
        if each.run == run and each.key_id == key_id and each.scope_id == scope_id
    ]


@dataclass(frozen=True, eq=False)
class _Same:
    """Equal only to a holder of the very same object, which takes no time to tell."""

    references: dict[str, Any]

    def __hash__(self) -> int:
        return id(self.references)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Same) and other.references is self.references


@lru_cache(maxsize=64)
def _pack_once(scope_id: UUID, same: _Same) -> _Packed:
    return _pack(scope_id, same.references)


def _pack(scope_id: UUID, references: dict[str, Any]) -> _Packed:
    text = to_json(references)
    digest = hashlib.sha256(scope_id.bytes + text).digest()
    return _Packed(text.decode(), UUID(bytes=digest[:16]), [entry[0] for entry in references["entries"]])


def _store_all(batch: Sequence[_Unstored]) -> None:
    _note_use(batch)
    for receipt, packed in batch:
        receipt.first_id = _join_run(receipt)
        own = "{}" if receipt.shared_id else packed.text
        execute(_INSERT, *(getattr(receipt, field.attname) for field in _FIELDS), own)
        if not receipt.first_id:
            _count_run(receipt.scope_id, receipt.key_id)
            _count_run(receipt.scope_id, None)


def _join_run(receipt: Receipt) -> UUID | None:
    """Counts it into the run that it continues, and gives that run's id. After a full run, a new one starts.

    A briefing that names no event or parent always starts a run, since a program may use one label for ever.
    """
    label = receipt.parent or receipt.run
    if not label or (receipt.kind == ReceiptKind.BRIEFING and not (receipt.event or receipt.parent)):
        return None
    [run_ids] = execute(_RUNS_TO_JOIN, *(receipt.key_id, receipt.scope_id, label) * 2)
    for run_id in filter(None, run_ids):
        if count_changed(_JOIN, receipt.created_at, run_id, limits.RECEIPTS_PER_RUN):
            return UUID(str(run_id))
    return None


@lru_cache(maxsize=_SCOPES_NOTED)
def _noted(scope_id: UUID) -> dict[datetime, set[str | UUID]]:
    return {}


def _noted_in(scope_id: UUID, now: datetime) -> set[str | UUID]:
    """The memories and shared references that this worker has marked as used in that minute."""
    minutes, minute = _noted(scope_id), now.replace(second=0, microsecond=0)
    if minute not in minutes:
        minutes.clear()
    return minutes.setdefault(minute, set())


def _note_use(batch: Sequence[_Unstored]) -> None:
    now = timezone.now()
    sent: dict[str, datetime] = {}
    for receipt, packed in {packed.digest: (receipt, packed) for receipt, packed in batch}.values():
        noted = _noted_in(receipt.scope_id, now)
        if packed.digest in noted:
            continue
        due: list[str | UUID] = []
        if receipt.shared_id:
            execute(_SHARE, packed.digest, receipt.scope_id, now, packed.text)
            due.append(packed.digest)
        memory_ids = [pk for pk in packed.memory_ids if pk not in noted]
        sent |= dict.fromkeys(memory_ids, receipt.created_at)
        # Only then, since the commit is where a full disk shows.
        transaction.on_commit(partial(noted.update, due + memory_ids))
    # Sorted, so that two workers cannot wait for each other's rows.
    for rows in in_chunks(sorted(sent.items())):
        execute(
            f"INSERT INTO memory_lastsent (memory_id, at) VALUES {', '.join(['(%s, %s)'] * len(rows))} "
            "ON CONFLICT (memory_id) DO UPDATE SET at = excluded.at",
            *(value for pk, at in rows for value in (UUID(pk), at)),
        )


def _limits(key_id: UUID | None) -> tuple[int, int]:
    """The most runs and receipts of one key in a project, or of all its keys."""
    if key_id:
        return limits.RUNS_PER_KEY, limits.RECEIPTS_PER_KEY
    return limits.RUNS_PER_PROJECT, limits.RECEIPTS_PER_PROJECT


def _count_run(scope_id: UUID, key_id: UUID | None) -> None:
    """Looking for surplus runs reads all of them, so it is done now and then."""
    _started[scope_id, key_id] += 1
    if _started[scope_id, key_id] >= min(_limits(key_id)[0] // 20, 200):
        del _started[scope_id, key_id]
        # Readers wait for this, so a great surplus is left to the sweep.
        if _drop_runs(list(_surplus_runs(scope_id, key_id)[:500])):
            _drop_unshared(SharedReferences.objects.filter(scope=scope_id))


def drop_surplus() -> None:
    """Of every key and project."""
    runs = Receipt.objects.filter(first=None).values_list("scope", "key")
    counted = list(runs.annotate(Count("pk"), Sum("run_size")))
    runs_in: Counter[UUID] = Counter()
    receipts_in: Counter[UUID] = Counter()
    for scope_id, _, count, size in counted:
        runs_in[scope_id] += count
        receipts_in[scope_id] += size
    for scope_id, key_id, count, size in counted + [
        (pk, None, n, receipts_in[pk]) for pk, n in runs_in.items()
    ]:
        most_runs, most_receipts = _limits(key_id)
        if count > most_runs or size > most_receipts:
            _drop_runs(list(_surplus_runs(scope_id, key_id)))
    _drop_unshared(SharedReferences.objects.all())


def _surplus_runs(scope_id: UUID, key_id: UUID | None) -> "QuerySet[Receipt, UUID]":
    """Whole runs go, the longest idle first."""
    most_runs, most_receipts = _limits(key_id)
    runs = Receipt.objects.filter(scope=scope_id, first=None).order_by("-run_active_at")
    runs = runs.filter(key=key_id) if key_id else runs
    totals = accumulate(runs.values_list("run_size", flat=True)[:most_runs])
    kept = next((n for n, total in enumerate(totals) if total > most_receipts), most_runs)
    return runs.values_list("pk", flat=True)[kept:]


def _drop_runs(run_ids: Sequence[UUID]) -> bool:
    for ids in in_chunks(run_ids):
        with transaction.atomic():
            # In this order, a receipt that is joining one of them either goes too or starts a new run.
            execute(f"DELETE FROM memory_receipt WHERE id IN ({places(ids)})", *ids)
            execute(f"DELETE FROM memory_receipt WHERE first_id IN ({places(ids)})", *ids)
    return bool(run_ids)


def _drop_unshared(among: QuerySet[SharedReferences]) -> None:
    in_use = Exists(Receipt.objects.filter(shared=OuterRef("pk")))
    unused = among.filter(~in_use, used_at__lt=timezone.now() - _SHARED_GRACE)
    for ids in in_chunks(list(unused.values_list("pk", flat=True))):
        # Asked again in the statement that deletes, since one may be back in use.
        unused.filter(pk__in=ids).delete()
