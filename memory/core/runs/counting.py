"""Adds receipts to the counts by day as they are stored, and reads how many runs got each memory."""

import json
import zlib
from collections import Counter, defaultdict
from collections.abc import Collection
from datetime import date, timedelta
from uuid import UUID

from django.db import transaction
from django.db.models import Q, QuerySet, Sum
from django.utils import timezone

from memory.common.limits import INSIGHT_DAYS
from memory.common.vocabulary import ReceiptKind, RunEvent
from memory.database.direct_sql import execute, places, table_by_id
from memory.models import DailySent, DailyUse, PastSent, Receipt, Scope

_USE_KEY = ("scope_id", "day", "person")
_USE_COUNTS = [field.attname for field in DailyUse._meta.fields if field.attname not in ("id", *_USE_KEY)]
# These statements insert a row, or add to the counts of the row that has its key. The ORM cannot do this.
_ADD_USE = f"""
    INSERT INTO memory_dailyuse ({", ".join([*_USE_KEY, *_USE_COUNTS])})
    VALUES ({places([*_USE_KEY, *_USE_COUNTS])})
    ON CONFLICT ({", ".join(_USE_KEY)}) DO UPDATE
    SET {", ".join(f"{name} = memory_dailyuse.{name} + excluded.{name}" for name in _USE_COUNTS)}
"""
_ADD_SENT = """
    INSERT INTO memory_dailysent (scope_id, day, memory_id, runs) SELECT %s, %s, id, value FROM {} ORDER BY id
    ON CONFLICT (scope_id, day, memory_id) DO UPDATE SET runs = memory_dailysent.runs + excluded.runs
"""


class Counts:
    """What one batch of receipts adds to the counts. One receipt takes at most two statements to save."""

    def __init__(self) -> None:
        self.use: dict[tuple[UUID, str, int], Counter[str]] = defaultdict(Counter)
        # For each project and day: how many runs got each memory, by its id.
        self.sent: dict[tuple[UUID, str], Counter[str]] = defaultdict(Counter)

    def on_day_of(self, receipt: Receipt) -> Counter[str]:
        return self.use[receipt.scope_id, receipt.created_at.date().isoformat(), receipt.key.maker_id or 0]

    def add(self, receipt: Receipt, counted: bytes) -> bytes:
        """Counts the receipt. Takes its run's `Run.counted`, and returns the new value for that field."""
        use, day = self.on_day_of(receipt), receipt.created_at.date().isoformat()
        had = set(counted.hex(" ", 4).split())
        use["runs"] += receipt.part_of_id == receipt.pk
        use["tokens"] += receipt.tokens
        if receipt.kind == ReceiptKind.GUARD:
            use.update(guards=1, commands_stopped=int(receipt.event == RunEvent.COMMAND))
        new = {entry[0] for entry in receipt.references["entries"] if entry[0][:8] not in had}
        self.sent[receipt.scope_id, day].update(new)
        if receipt.covering:
            use["hook_tokens"] += receipt.tokens
            use["hook_runs"] += had.isdisjoint(receipt.covering)
            use["covering_bytes"] += sum(size for name, size in receipt.covering.items() if name not in had)
        return bytes.fromhex("".join(had.union(receipt.covering, (pk[:8] for pk in new))))

    def save(self) -> None:
        """Rows are written in the order of their keys, so that two workers cannot deadlock."""
        for key, counts in sorted(self.use.items()):
            execute(_ADD_USE, *key, *(counts[name] for name in _USE_COUNTS))
        for scope_and_day, runs in sorted(self.sent.items()):
            if runs:
                execute(_ADD_SENT.format(table_by_id("bigint")), *scope_and_day, json.dumps(runs))


def first_day(days: int = INSIGHT_DAYS) -> date:
    """The first day of a period that ends today."""
    return timezone.now().date() - timedelta(days=days - 1)


def within(scope: Scope) -> Q:
    """Selects a project's rows or, for the organization, those of all its projects."""
    return Q(scope__organization=scope.organization_id) if scope.is_organization else Q(scope=scope)


def sent_in(scope: Scope, days: int = INSIGHT_DAYS) -> QuerySet[DailySent]:
    return DailySent.objects.filter(within(scope), day__gte=first_day(days))


def runs_by_memory(scope: Scope, ids: Collection[UUID] | None = None) -> Counter[str]:
    """How many runs got each memory in the last `INSIGHT_DAYS`, by its id. `ids` selects a few memories."""
    return _totals(sent_in(scope) if ids is None else sent_in(scope).filter(memory__in=ids))


def runs_by_memory_in(scope: Scope, days: int) -> Counter[str]:
    """Like `runs_by_memory`, for a period that may be long enough to include compressed counts."""
    runs, start = _totals(sent_in(scope, days)), first_day(days)
    for past in PastSent.objects.filter(within(scope), last_day__gte=start).iterator(20):
        for pk, by_day in json.loads(zlib.decompress(past.packed)).items():
            runs[pk] += sum(count for day, count in by_day.items() if day >= str(start))
    return runs


def _totals(rows: QuerySet[DailySent]) -> Counter[str]:
    return Counter({str(pk): runs for pk, runs in rows.values_list("memory").annotate(Sum("runs"))})


def compress_old_counts() -> None:
    """Moves the `DailySent` rows that are older than `INSIGHT_DAYS` into `PastSent`, a week at a time."""
    old = DailySent.objects.filter(day__lt=first_day())
    a_week_old = old.filter(day__lt=first_day(INSIGHT_DAYS + 6))
    for scope_id in set(a_week_old.values_list("scope", flat=True)):
        with transaction.atomic():
            # The rows are locked, so a second worker that does the same waits, and then finds none.
            rows = old.filter(scope=scope_id).select_for_update().order_by("day", "pk")
            runs: dict[str, dict[str, int]] = defaultdict(dict)
            for pk, day, count in rows.values_list("memory", "day", "runs"):
                runs[str(pk)][str(day)] = count
            if runs:
                packed = zlib.compress(json.dumps(runs).encode())
                PastSent.objects.create(scope_id=scope_id, last_day=day, packed=packed)
                rows.delete()
