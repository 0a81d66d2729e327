"""Runs get a table. Before, a run's first receipt held its totals, and the others pointed to that one."""

from itertools import islice
from typing import Any

from django.db import migrations, models
from django.db.models.functions import Coalesce


def make_runs(apps: Any, schema_editor: Any) -> None:
    run_model, alias = apps.get_model("memory", "Run"), schema_editor.connection.alias
    receipts = apps.get_model("memory", "Receipt").objects.using(alias)
    # A receipt whose first receipt is gone becomes a run of its own.
    receipts.exclude(first=None).exclude(models.Exists(receipts.filter(pk=models.OuterRef("first")))).update(
        first=None, run_size=1, run_active_at=models.F("created_at")
    )
    runs = (
        run_model(
            id=first.pk,
            scope_id=first.scope_id,
            key_id=first.key_id,
            label=first.parent or first.run,
            client=first.client,
            started_at=first.created_at,
            active_at=first.run_active_at,
            receipt_count=first.run_size,
        )
        for first in receipts.filter(first=None).defer("own_references", "task").iterator()
    )
    while batch := list(islice(runs, 1_000)):
        run_model.objects.using(alias).bulk_create(batch)
    receipts.update(part_of=Coalesce("first", "pk", output_field=models.UUIDField()))
    # PostgreSQL refuses to alter a table that still has deferred constraints to check.
    schema_editor.connection.check_constraints(["memory_run", "memory_receipt"])


def _cascade(to: str, related_name: str, **options: Any) -> Any:
    return models.ForeignKey(to, models.CASCADE, related_name=related_name, **options)


class Migration(migrations.Migration):
    dependencies = [("accounts", "0007_command_approvals"), ("memory", "0020_deleted_text_stays_deleted")]

    operations = [
        migrations.CreateModel(
            "Run",
            [
                ("id", models.UUIDField(primary_key=True, serialize=False)),
                ("scope", _cascade("memory.scope", "runs", db_index=False)),
                ("key", _cascade("accounts.apikey", "+", db_index=False)),
                ("label", models.CharField(blank=True, max_length=200)),
                ("client", models.CharField(blank=True, max_length=40)),
                ("started_at", models.DateTimeField()),
                ("active_at", models.DateTimeField()),
                ("receipt_count", models.PositiveIntegerField(default=1)),
            ],
        ),
        migrations.AddField("receipt", "part_of", _cascade("memory.run", "receipts", null=True)),
        migrations.RunPython(make_runs),
        migrations.RemoveIndex("receipt", "run_listing"),
        migrations.RemoveIndex("receipt", "run_retention"),
        migrations.RemoveIndex("receipt", "run_of_subagent"),
        migrations.RemoveField("receipt", "first"),
        migrations.RemoveField("receipt", "run_size"),
        migrations.RemoveField("receipt", "run_active_at"),
        migrations.AlterField("receipt", "part_of", _cascade("memory.run", "receipts")),
        migrations.AlterField("receipt", "key", _cascade("accounts.apikey", "+")),
        migrations.AddIndex(
            "run", models.Index(fields=["scope", "active_at", "receipt_count"], name="run_by_activity")
        ),
        migrations.AddIndex(
            "run", models.Index(fields=["key", "scope", "label", "started_at"], name="run_by_label")
        ),
    ]
