from typing import Any

import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


def date_runs(apps: Any, schema_editor: Any) -> None:
    """Each earlier receipt is a run of its own."""
    receipts = apps.get_model("memory", "Receipt").objects.using(schema_editor.connection.alias)
    receipts.update(run_active_at=models.F("created_at"))


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0003_confirmed_addresses"),
        ("memory", "0008_paths_and_recall"),
    ]

    operations = [
        migrations.AddField(
            model_name="receipt",
            name="first",
            field=models.ForeignKey(
                db_constraint=False,
                null=True,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="memory.receipt",
            ),
        ),
        migrations.AddField(
            model_name="receipt",
            name="run_active_at",
            field=models.DateTimeField(default=django.utils.timezone.now),
        ),
        migrations.AddField(
            model_name="receipt",
            name="run_size",
            field=models.PositiveIntegerField(default=1),
        ),
        migrations.AddIndex(
            model_name="receipt",
            index=models.Index(
                condition=models.Q(("first", None)), fields=["scope", "run_active_at"], name="run_listing"
            ),
        ),
        migrations.AddIndex(
            model_name="receipt",
            index=models.Index(
                condition=models.Q(("first", None)),
                fields=["key", "scope", "run_active_at", "run_size"],
                name="run_retention",
            ),
        ),
        migrations.RunPython(date_runs, migrations.RunPython.noop),
    ]
