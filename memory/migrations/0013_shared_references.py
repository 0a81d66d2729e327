import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0005_digests"),
        ("memory", "0012_lost_names"),
    ]

    operations = [
        migrations.CreateModel(
            name="SharedReferences",
            fields=[
                ("id", models.UUIDField(primary_key=True, serialize=False)),
                ("used_at", models.DateTimeField()),
                ("references", models.JSONField()),
            ],
        ),
        migrations.RemoveIndex(
            model_name="receipt",
            name="receipt_retention",
        ),
        migrations.RemoveIndex(
            model_name="receipt",
            name="run_listing",
        ),
        migrations.RemoveIndex(
            model_name="receipt",
            name="run_retention",
        ),
        migrations.AlterField(
            model_name="receipt",
            name="references",
            field=models.JSONField(db_column="references"),
        ),
        migrations.RenameField(
            model_name="receipt",
            old_name="references",
            new_name="own_references",
        ),
        migrations.AddField(
            model_name="sharedreferences",
            name="scope",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="memory.scope",
            ),
        ),
        migrations.AddField(
            model_name="receipt",
            name="shared",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="memory.sharedreferences",
            ),
        ),
        migrations.AddIndex(
            model_name="receipt",
            index=models.Index(
                condition=models.Q(("shared__isnull", False)), fields=["shared"], name="receipt_shared"
            ),
        ),
        migrations.AddIndex(
            model_name="receipt",
            index=models.Index(
                condition=models.Q(("first", None)),
                fields=["scope", "run_active_at", "run_size"],
                name="run_listing",
            ),
        ),
        migrations.AddIndex(
            model_name="receipt",
            index=models.Index(
                fields=["key", "scope", "first", "run_active_at", "run_size"], name="run_retention"
            ),
        ),
        migrations.AddIndex(
            model_name="receipt",
            index=models.Index(
                condition=models.Q(("first", None), ("parent__gt", "")),
                fields=["key", "scope", "parent", "created_at"],
                name="run_of_subagent",
            ),
        ),
        migrations.AddIndex(
            model_name="sharedreferences",
            index=models.Index(fields=["scope", "used_at"], name="shared_retention"),
        ),
    ]
