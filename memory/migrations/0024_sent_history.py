"""Replaces the weekly blocks of older counts with one row for each memory."""

import json
import struct
import zlib
from collections import Counter, defaultdict
from datetime import date, timedelta
from typing import Any

from django.db import migrations, models


def move_counts(apps: Any, schema_editor: Any) -> None:
    def rows(name: str) -> Any:
        return apps.get_model("memory", name).objects.using(schema_editor.connection.alias)

    def history(scope_id: Any, memory_id: str, runs: Counter[date]) -> Any:
        last_day = max(runs)
        counts = [runs[last_day - timedelta(age)] for age in range((last_day - min(runs)).days + 1)]
        packed = struct.pack(f"<{len(counts)}I", *counts)
        return histories.model(scope_id=scope_id, memory_id=memory_id, last_day=last_day, runs=packed)

    histories = rows("SentHistory")
    # The blocks still name memories that have been erased, whose counts no page shows.
    existing = set(map(str, rows("Memory").values_list("pk", flat=True)))
    for scope_id in set(rows("PastSent").values_list("scope", flat=True)):
        runs: dict[str, Counter[date]] = defaultdict(Counter)
        for packed in rows("PastSent").filter(scope=scope_id).values_list("packed", flat=True):
            for pk, by_day in json.loads(zlib.decompress(packed)).items():
                runs[pk].update({date.fromisoformat(day): count for day, count in by_day.items()})
        histories.bulk_create((history(scope_id, pk, runs[pk]) for pk in runs.keys() & existing), 1_000)
    # PostgreSQL refuses to add an index to a table that still has deferred constraints to check.
    schema_editor.connection.check_constraints(["memory_senthistory"])


class Migration(migrations.Migration):
    dependencies = [("memory", "0023_references_base")]

    operations = [
        migrations.CreateModel(
            "SentHistory",
            [
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("last_day", models.DateField()),
                ("runs", models.BinaryField()),
                (
                    "memory",
                    models.ForeignKey(
                        "memory.memory", models.CASCADE, related_name="+", db_constraint=False, db_index=False
                    ),
                ),
                ("scope", models.ForeignKey("memory.scope", models.CASCADE, related_name="+")),
            ],
            {"constraints": [models.UniqueConstraint(fields=("memory", "scope"), name="one_sent_history")]},
        ),
        migrations.RunPython(move_counts, migrations.RunPython.noop),
        migrations.DeleteModel("PastSent"),
    ]
