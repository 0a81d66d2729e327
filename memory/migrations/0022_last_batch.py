"""Adds the last batch of a scope, the commands of a memory, and mirrors of repositories."""

from typing import Any

from django.db import migrations, models

REASONS = [
    (name, name.title()) for name in ("person", "pruned", "trimmed", "superseded", "expired", "removed")
]


def fill_last_batch(apps: Any, schema_editor: Any) -> None:
    latest = apps.get_model("memory", "Event").objects.filter(
        scope=models.OuterRef("pk"), scope_version=models.OuterRef("version")
    )
    apps.get_model("memory", "Scope").objects.update(last_batch=models.Subquery(latest.values("batch")[:1]))


class Migration(migrations.Migration):
    dependencies = [("memory", "0021_insights")]

    operations = [
        migrations.AddField("memory", "commands", models.JSONField(default=list)),
        migrations.AddField("revision", "commands", models.JSONField(default=list)),
        migrations.AlterField(
            "memory", "archive_reason", models.CharField(blank=True, choices=REASONS, max_length=16)
        ),
        migrations.CreateModel(
            "Mirror",
            [
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("repository", models.TextField()),
                ("branch", models.TextField(blank=True)),
                ("commit", models.CharField(blank=True, max_length=12)),
                ("committed_at", models.BigIntegerField(default=0)),
                ("deleted", models.JSONField(default=list)),
                ("scope", models.ForeignKey("memory.scope", models.CASCADE, related_name="mirrors")),
            ],
        ),
        migrations.AddField("scope", "last_batch", models.UUIDField(null=True)),
        migrations.RunPython(fill_last_batch, migrations.RunPython.noop),
    ]
