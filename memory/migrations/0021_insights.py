"""Adds the counts by day, and counts the receipts that exist. Those do not say which files a run opened."""

import json
import zlib
from collections import Counter, defaultdict
from functools import lru_cache
from itertools import groupby
from typing import Any

from django.db import migrations, models


def count_receipts(apps: Any, schema_editor: Any) -> None:
    def rows(name: str) -> Any:
        return apps.get_model("memory", name).objects.using(schema_editor.connection.alias)

    @lru_cache(maxsize=1_000)
    def memories_in(shared_id: Any) -> set[str]:
        found = rows("SharedReferences").filter(pk=shared_id).values_list("packed", flat=True)
        return {entry[0] for packed in found for entry in json.loads(zlib.decompress(packed))["entries"]}

    use: dict[Any, Counter[str]] = defaultdict(Counter)
    sent: Counter[Any] = Counter()
    fields = ("part_of", "scope", "key__maker", "created_at", "tokens", "kind", "event", "command_changed")
    receipts = rows("Receipt").order_by("part_of", "created_at").values_list(*fields, "shared", named=True)
    for run_id, steps in groupby(receipts.iterator(), lambda receipt: receipt.part_of):
        had: set[str] = set()
        for place, step in enumerate(steps):
            day = step.created_at.date()
            counts = use[step.scope, day, step.key__maker or 0]
            counts.update(runs=int(place == 0), tokens=step.tokens, guards=int(step.kind == "guard"))
            if (step.kind, step.event) == ("guard", "command"):
                counts.update(commands_stopped=1, commands_changed=int(bool(step.command_changed)))
            sent.update((step.scope, day, pk) for pk in memories_in(step.shared) - had)
            had |= memories_in(step.shared)
        rows("Run").filter(pk=run_id).update(counted=bytes.fromhex("".join(pk[:8] for pk in had)))
    daily_use, daily_sent = rows("DailyUse"), rows("DailySent")
    daily_use.bulk_create(
        (daily_use.model(scope_id=s, day=d, person=p, **counts) for (s, d, p), counts in use.items()), 1_000
    )
    daily_sent.bulk_create(
        (daily_sent.model(scope_id=s, day=d, memory_id=m, runs=runs) for (s, d, m), runs in sent.items()),
        1_000,
    )
    # PostgreSQL refuses to add an index to a table that still has deferred constraints to check.
    schema_editor.connection.check_constraints(["memory_dailyuse", "memory_dailysent", "memory_run"])


def _id() -> Any:
    return models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")


def _cascade(to: str, **options: Any) -> Any:
    return models.ForeignKey(to, models.CASCADE, related_name="+", db_index=False, **options)


class Migration(migrations.Migration):
    dependencies = [("memory", "0020_runs")]

    operations = [
        migrations.CreateModel(
            "DailySent",
            [
                ("id", _id()),
                ("day", models.DateField()),
                ("runs", models.BigIntegerField()),
                ("memory", _cascade("memory.memory", db_constraint=False)),
                ("scope", _cascade("memory.scope")),
            ],
            {
                "indexes": [models.Index(fields=["scope", "day"], name="sent_by_day")],
                "constraints": [
                    models.UniqueConstraint(fields=("memory", "scope", "day"), name="one_daily_sent")
                ],
            },
        ),
        migrations.CreateModel(
            "DailyUse",
            [
                ("id", _id()),
                ("day", models.DateField()),
                ("person", models.BigIntegerField()),
                ("runs", models.BigIntegerField(default=0)),
                ("tokens", models.BigIntegerField(default=0)),
                ("guards", models.BigIntegerField(default=0)),
                ("commands_stopped", models.BigIntegerField(default=0)),
                ("commands_changed", models.BigIntegerField(default=0)),
                ("hook_runs", models.BigIntegerField(default=0)),
                ("hook_tokens", models.BigIntegerField(default=0)),
                ("covering_bytes", models.BigIntegerField(default=0)),
                ("scope", _cascade("memory.scope")),
            ],
            {
                "constraints": [
                    models.UniqueConstraint(fields=("scope", "day", "person"), name="one_daily_use")
                ]
            },
        ),
        migrations.CreateModel(
            "PastSent",
            [
                ("id", _id()),
                ("last_day", models.DateField()),
                ("packed", models.BinaryField()),
                ("scope", models.ForeignKey("memory.scope", models.CASCADE, related_name="+")),
            ],
        ),
        migrations.RunPython(count_receipts, migrations.RunPython.noop),
    ]
