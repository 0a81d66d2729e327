"""Adds receipts to the counts by day as they are stored, and reads how many runs got each memory."""

import json
import struct
import zlib
from collections import Counter, defaultdict
from collections.abc import Collection
from datetime import date, timedelta
from uuid import UUID

from django.db import transaction
from django.db.models import Q, QuerySet, Sum
from django.utils import timezone

from memory.common.limits import INSIGHT_DAYS, INSIGHT_DAYS_KEPT
from memory.common.vocabulary import ReceiptKind, RunEvent
from memory.database.direct_sql import execute, places, table_by_id
from memory.models import DailySent, DailyUse, Receipt, Run, Scope, SentHistory

# `Run.counted` holds only the first bytes of each id. They are enough to tell one run's memories apart.
COUNTED_ID_BYTES = 4
# The format of one day's count in `SentHistory.runs`.
_COUNT = struct.Struct("<I")
_NO_COUNTS = zlib.compress(b"")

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
    """What one batch of receipts adds to the counts."""

    def __init__(self) -> None:
        self.use: dict[tuple[UUID, str, int], Counter[str]] = defaultdict(Counter)
        # For each project and day: how many runs got each memory, by its id.
        self.sent: dict[tuple[UUID, str], Counter[str]] = defaultdict(Counter)

    def on_day_of(self, receipt: Receipt) -> Counter[str]:
        return self.use[receipt.scope_id, receipt.created_at.date().isoformat(), receipt.key.maker_id or 0]

    def add(self, receipt: Receipt, run: Run) -> None:
        """Counts the receipt, and records in `run.counted` the memories and groups that it has counted."""
        use, day = self.on_day_of(receipt), receipt.created_at.date().isoformat()
        counted = set(run.counted.hex(" ", COUNTED_ID_BYTES).split())
        new_memories = {pk for pk, *_ in receipt.references["entries"] if _shortened(pk) not in counted}
        new_groups = receipt.covering.keys() - counted
        new_ids = bytes.fromhex("".join([*map(_shortened, new_memories), *new_groups]))
        run.counted = b"".join([run.counted, new_ids])
        self.sent[receipt.scope_id, day].update(new_memories)
        use["runs"] += run.pk == receipt.pk
        use["tokens"] += receipt.tokens
        if receipt.kind == ReceiptKind.GUARD:
            use.update(guards=1, commands_stopped=int(receipt.event == RunEvent.COMMAND))
        if receipt.covering:
            use["hook_tokens"] += receipt.tokens
            use["hook_runs"] += counted.isdisjoint(receipt.covering)
            use["covering_bytes"] += sum(receipt.covering[group] for group in new_groups)

    def save(self) -> None:
        """Rows are written in the order of their keys, so that two workers cannot deadlock."""
        for key, counts in sorted(self.use.items()):
            execute(_ADD_USE, *key, *(counts[name] for name in _USE_COUNTS))
        for scope_and_day, runs in sorted(self.sent.items()):
            if runs:
                execute(_ADD_SENT.format(table_by_id("bigint")), *scope_and_day, json.dumps(runs))


def _shortened(memory_id: str) -> str:
    # Each byte is two hex digits.
    return memory_id[: 2 * COUNTED_ID_BYTES]


def first_day(days: int = INSIGHT_DAYS) -> date:
    """The first day of a period that ends today."""
    return timezone.now().date() - timedelta(days=days - 1)


def within(scope: Scope) -> Q:
    """Selects a project's rows or, for the organization, those of all its projects."""
    return Q(scope__organization=scope.organization_id) if scope.is_organization else Q(scope=scope)


def _sent_since(scope: Scope, start: date) -> tuple[QuerySet[DailySent], QuerySet[SentHistory]]:
    recent = DailySent.objects.filter(within(scope), day__gte=start)
    return recent, SentHistory.objects.filter(within(scope), last_day__gte=start)


def was_sent(scope: Scope) -> Q:
    """Selects the memories that a run got in the last `INSIGHT_DAYS`."""
    recent, earlier = _sent_since(scope, first_day())
    return Q(pk__in=recent.values("memory")) | Q(pk__in=earlier.values("memory"))


def runs_by_memory(
    scope: Scope, ids: Collection[UUID] | None = None, days: int = INSIGHT_DAYS
) -> Counter[str]:
    """How many runs got each memory in the last `days`, by its id. `ids` selects a few memories."""
    start, chosen = first_day(days), Q() if ids is None else Q(memory__in=ids)
    recent, earlier = _sent_since(scope, start)
    runs = Counter(
        {str(pk): n for pk, n in recent.filter(chosen).values_list("memory").annotate(Sum("runs"))}
    )
    for pk, last_day, packed in earlier.filter(chosen).values_list("memory", "last_day", "runs"):
        in_period = zlib.decompress(packed)[: ((last_day - start).days + 1) * _COUNT.size]
        runs[str(pk)] += sum(count for (count,) in _COUNT.iter_unpack(in_period))
    return runs


def move_counts_to_history() -> None:
    """Moves the `DailySent` rows from before yesterday, which no longer change, into `SentHistory`."""
    finished = DailySent.objects.filter(day__lt=first_day(2))
    for scope_id in set(finished.values_list("scope", flat=True)):
        with transaction.atomic():
            # Lock the project, so that a second worker that does the same waits, and then finds no rows.
            list(Scope.objects.filter(pk=scope_id).select_for_update(no_key=True))
            rows = finished.filter(scope=scope_id)
            histories = SentHistory.objects.filter(scope=scope_id, memory__in=rows.values("memory"))
            by_memory = {history.memory_id: history for history in histories}
            for pk, day, runs in rows.select_for_update().values_list("memory", "day", "runs"):
                if pk not in by_memory:
                    by_memory[pk] = SentHistory(
                        scope_id=scope_id, memory_id=pk, last_day=day, runs=_NO_COUNTS
                    )
                _add_day(by_memory[pk], day, runs)
            histories.delete()
            SentHistory.objects.bulk_create(by_memory.values())
            rows.delete()


def _add_day(history: SentHistory, day: date, runs: int) -> None:
    last_day = max(day, history.last_day)
    counts = bytearray((last_day - history.last_day).days * _COUNT.size) + zlib.decompress(history.runs)
    place = (last_day - day).days * _COUNT.size
    counts = counts.ljust(place + _COUNT.size, b"\0")
    _COUNT.pack_into(counts, place, _COUNT.unpack_from(counts, place)[0] + runs)
    history.last_day, history.runs = last_day, zlib.compress(counts[: INSIGHT_DAYS_KEPT * _COUNT.size])
