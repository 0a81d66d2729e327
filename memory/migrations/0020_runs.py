"""Runs get a table, and the references of all receipts move to the shared table, compressed.

Before, a run's first receipt held its totals, and recalls and older briefings held their own references.
"""

import hashlib
import zlib
from itertools import islice
from typing import Any
from uuid import UUID

from django.db import migrations, models
from django.db.models.functions import Coalesce
from pydantic_core import to_json

EVENTS = [(name, name.title()) for name in ("start", "compact", "subagent", "prompt", "file", "command")]
KINDS = [(name, name.title()) for name in ("briefing", "recall", "guard")]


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


def pack_references(apps: Any, schema_editor: Any) -> None:
    alias = schema_editor.connection.alias
    shared = apps.get_model("memory", "SharedReferences").objects.using(alias)
    receipts = apps.get_model("memory", "Receipt").objects.using(alias)
    while rows := list(shared.filter(packed=None)[:200]):
        for row in rows:
            shared.filter(pk=row.pk).update(packed=zlib.compress(to_json(row.references)))
    while rows := list(receipts.filter(shared=None)[:2_000]):
        for row in rows:
            text = to_json(row.own_references)
            pk = UUID(bytes=hashlib.sha256(row.scope_id.bytes + text).digest()[:16])
            new = shared.model(id=pk, scope_id=row.scope_id, used_at=row.created_at, references={})
            new.packed = zlib.compress(text)
            shared.bulk_create([new], ignore_conflicts=True)
            receipts.filter(pk=row.pk).update(shared=pk)
    # PostgreSQL refuses to alter a table that still has deferred constraints to check.
    schema_editor.connection.check_constraints(["memory_sharedreferences", "memory_receipt"])


def _cascade(to: str, related_name: str, **options: Any) -> Any:
    return models.ForeignKey(to, models.CASCADE, related_name=related_name, **options)


class Migration(migrations.Migration):
    dependencies = [("accounts", "0006_service_key_maker"), ("memory", "0019_one_trash")]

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
                ("branch", models.TextField(blank=True, db_default="", default="")),
                ("counted", models.BinaryField(default=b"")),
                ("repository", models.TextField(blank=True, db_default="", default="")),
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
        migrations.AlterField("receipt", "key", _cascade("accounts.apikey", "+", db_index=False)),
        migrations.AddIndex(
            "run", models.Index(fields=["scope", "active_at", "receipt_count"], name="run_by_activity")
        ),
        migrations.AddIndex("run", models.Index(fields=["label", "started_at"], name="run_by_label")),
        migrations.AddField("sharedreferences", "packed", models.BinaryField(null=True)),
        migrations.RunPython(pack_references),
        migrations.AlterField("sharedreferences", "packed", models.BinaryField()),
        migrations.RemoveField("sharedreferences", "references"),
        migrations.RemoveField("receipt", "own_references"),
        migrations.RemoveIndex("receipt", "receipt_shared"),
        migrations.AlterField(
            "receipt",
            "shared",
            models.ForeignKey(
                "memory.sharedreferences", models.DO_NOTHING, related_name="+", db_constraint=False
            ),
        ),
        migrations.AddField("receipt", "command_changed", models.BooleanField(null=True)),
        migrations.AlterField(
            "receipt", "event", models.CharField(blank=True, choices=EVENTS, max_length=16)
        ),
        migrations.AlterField(
            "receipt", "kind", models.CharField(choices=KINDS, default="briefing", max_length=16)
        ),
    ]
