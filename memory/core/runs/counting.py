"""Adds receipts to the counts by day as they are stored, and reads how many runs got each memory."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from datetime import date, timedelta
from itertools import chain
from uuid import UUID

from django.db.models import Model, Q, QuerySet, Sum
from django.utils import timezone

from memory.common.limits import INSIGHT_DAYS, SHORT_ID_CHARS
from memory.common.vocabulary import ReceiptKind, RunEvent
from memory.core.changes import in_chunks
from memory.database.direct_sql import Value, execute, places
from memory.models import DailySent, DailyUse, Receipt, Scope

_USE_KEY = ("scope_id", "day", "person")
_USE_COUNTS = [field.attname for field in DailyUse._meta.fields if field.attname not in ("id", *_USE_KEY)]
# This keeps a statement under SQLite's limit on parameters.
_ROWS_A_STATEMENT = 90


class Counts:
    """What one batch of receipts adds to the counts. `save` writes it with one statement for each table."""

    def __init__(self) -> None:
        self.use: dict[tuple[UUID, str, int], Counter[str]] = defaultdict(Counter)
        self.sent: Counter[tuple[UUID, str, str]] = Counter()

    def on_day_of(self, receipt: Receipt) -> Counter[str]:
        return self.use[receipt.scope_id, receipt.created_at.date().isoformat(), receipt.key.maker_id or 0]

    def add(self, receipt: Receipt, counted: str) -> str:
        """Counts the receipt. Takes its run's `counted`, and returns the new value for that field."""
        use, day, had = self.on_day_of(receipt), receipt.created_at.date().isoformat(), set(counted.split())
        use["runs"] += receipt.part_of_id == receipt.pk
        use["tokens"] += receipt.tokens
        if receipt.kind == ReceiptKind.GUARD:
            use.update(guards=1, commands_stopped=int(receipt.event == RunEvent.COMMAND))
        new = {pk for pk, *_ in receipt.references["entries"] if pk[:SHORT_ID_CHARS] not in had}
        self.sent.update((receipt.scope_id, day, pk.replace("-", "")) for pk in new)
        if receipt.covering:
            use["hook_tokens"] += receipt.tokens
            use["hook_runs"] += had.isdisjoint(receipt.covering)
            use["covering_bytes"] += sum(size for name, size in receipt.covering.items() if name not in had)
        return " ".join(sorted(had.union(receipt.covering, (pk[:SHORT_ID_CHARS] for pk in new))))

    def save(self) -> None:
        use: list[tuple[Value, ...]] = [
            (*key, *(counts[name] for name in _USE_COUNTS)) for key, counts in self.use.items()
        ]
        _add_to(DailyUse, _USE_KEY, _USE_COUNTS, use)
        sent = [(*key, runs) for key, runs in self.sent.items()]
        _add_to(DailySent, ("scope_id", "day", "memory_id"), ["runs"], sent)


def _add_to(
    model: type[Model], key: Sequence[str], counts: Sequence[str], rows: Sequence[tuple[Value, ...]]
) -> None:
    """Inserts the rows, or adds their counts to the rows that have the same key. The ORM cannot do this."""
    table = model._meta.db_table
    sums = ", ".join(f"{name} = {table}.{name} + excluded.{name}" for name in counts)
    # Rows are written in the order of their keys, so that two workers cannot deadlock.
    for chunk in in_chunks(sorted(rows), _ROWS_A_STATEMENT):
        values = ", ".join(f"({places(row)})" for row in chunk)
        insert = f"INSERT INTO {table} ({', '.join([*key, *counts])}) VALUES {values}"
        execute(f"{insert} ON CONFLICT ({', '.join(key)}) DO UPDATE SET {sums}", *chain(*chunk))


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
