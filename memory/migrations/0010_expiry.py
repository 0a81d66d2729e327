from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("memory", "0009_runs"),
    ]

    operations = [
        migrations.AddField(
            model_name="memory",
            name="expires_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="revision",
            name="expires_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="scope",
            name="next_expiry",
            field=models.DateTimeField(null=True),
        ),
        migrations.AlterField(
            model_name="memory",
            name="archive_reason",
            field=models.CharField(
                blank=True,
                choices=[
                    ("person", "Person"),
                    ("pruned", "Pruned"),
                    ("trimmed", "Trimmed"),
                    ("superseded", "Superseded"),
                    ("expired", "Expired"),
                ],
                max_length=16,
            ),
        ),
    ]
