"""Deleted findings and code maps move from a table of their own to the trash, where Undo still finds them."""

from typing import Any

from django.db import migrations, models


def move_to_trash(apps: Any, schema_editor: Any) -> None:
    keys = apps.get_model("accounts", "ApiKey").objects
    for deleted in apps.get_model("memory", "Deleted").objects.iterator(100):
        model = apps.get_model("memory", deleted.subject)
        fields = [field for field in model._meta.fields if field.attname in deleted.values]
        row = model(**{field.attname: field.to_python(deleted.values[field.attname]) for field in fields})
        row.trashed_at = deleted.deleted_at
        if deleted.subject == "finding" and not keys.filter(pk=row.key_id).exists():
            row.key_id = None
        row.save(force_insert=True)
    # PostgreSQL refuses to change a table while checks of foreign keys are pending.
    schema_editor.connection.check_constraints(["memory_finding", "memory_codemap"])


class Migration(migrations.Migration):
    dependencies = [("memory", "0018_file_drafts")]

    operations = [
        migrations.AddField("finding", "trashed_at", models.DateTimeField(null=True)),
        migrations.AddField("codemap", "trashed_at", models.DateTimeField(null=True)),
        migrations.RemoveConstraint("codemap", "one_map_a_repo"),
        migrations.AddConstraint(
            "codemap",
            models.UniqueConstraint(
                fields=("scope", "repo"), condition=models.Q(trashed_at=None), name="one_map_a_repo"
            ),
        ),
        migrations.RunPython(move_to_trash, migrations.RunPython.noop),
        migrations.DeleteModel("Deleted"),
    ]
