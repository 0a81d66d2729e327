"""Adds receipts to the counts by day as they are stored, and reads how many runs got each memory."""

import json
from collections import Counter, defaultdict
from collections.abc import Collection
from datetime import date, timedelta
from uuid import UUID

from django.db.models import Q, QuerySet, Sum
from django.utils import timezone

from memory.common.limits import INSIGHT_DAYS, SHORT_ID_CHARS
from memory.common.vocabulary import ReceiptKind, RunEvent
from memory.database.direct_sql import execute, places, table_by_id
from memory.models import DailySent, DailyUse, Receipt, Scope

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

    def add(self, receipt: Receipt, counted: str) -> str:
        """Counts the receipt. Takes its run's `counted`, and returns the new value for that field."""
        use, day, had = self.on_day_of(receipt), receipt.created_at.date().isoformat(), set(counted.split())
        use["runs"] += receipt.part_of_id == receipt.pk
        use["tokens"] += receipt.tokens
        if receipt.kind == ReceiptKind.GUARD:
            use.update(guards=1, commands_stopped=int(receipt.event == RunEvent.COMMAND))
        new = {entry[0] for entry in receipt.references["entries"] if entry[0][:SHORT_ID_CHARS] not in had}
        self.sent[receipt.scope_id, day].update(new)
        if receipt.covering:
            use["hook_tokens"] += receipt.tokens
            use["hook_runs"] += had.isdisjoint(receipt.covering)
            use["covering_bytes"] += sum(size for name, size in receipt.covering.items() if name not in had)
        return " ".join(sorted(had.union(receipt.covering, (pk[:SHORT_ID_CHARS] for pk in new))))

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


def runs_by_memory(
    scope: Scope, ids: Collection[UUID] | None = None, days: int = INSIGHT_DAYS
) -> Counter[str]:
    """How many of the scope's recent runs got each memory, or each of a page of `ids`."""
    rows = sent_in(scope, days) if ids is None else sent_in(scope, days).filter(memory__in=ids)
    return Counter({str(pk): runs for pk, runs in rows.values_list("memory").annotate(Sum("runs"))})
