from typing import Any

import django.db.models.deletion
from django.db import migrations, models


def compare_notes_too(apps: Any, schema_editor: Any) -> None:
    """The notes that are already there have never been paired."""
    notes = apps.get_model("memory", "Memory").objects.filter(source="learned", status="active")
    apps.get_model("memory", "Scope").objects.filter(pk__in=notes.values("scope")).update(compared_version=0)


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0004_browser_logins"),
        ("memory", "0010_expiry"),
    ]

    operations = [
        migrations.AddField(
            model_name="memory",
            name="confirmations",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.CreateModel(
            name="Confirmation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("run", models.CharField(max_length=64)),
                (
                    "key",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="accounts.apikey",
                    ),
                ),
                (
                    "note",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="confirmed_by",
                        to="memory.memory",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("note", "key", "run"), name="one_confirmation")
                ],
            },
        ),
        migrations.RunPython(compare_notes_too, migrations.RunPython.noop),
    ]
