"""All references move to the shared table, compressed. Before, recalls and older briefings held their own."""

import hashlib
import zlib
from typing import Any
from uuid import UUID

from django.db import migrations, models
from pydantic_core import to_json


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


class Migration(migrations.Migration):
    dependencies = [("memory", "0023_commands")]

    operations = [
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
        migrations.AlterField(
            "receipt",
            "key",
            models.ForeignKey("accounts.apikey", models.CASCADE, related_name="+", db_index=False),
        ),
        migrations.RemoveIndex("run", "run_by_label"),
        migrations.AddIndex("run", models.Index(fields=["label", "started_at"], name="run_by_label")),
    ]
