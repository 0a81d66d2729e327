"""Adds what an import records about a checkout's files, so that the next one can skip those that are unchanged."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("memory", "0024_sent_history"),
    ]

    operations = [
        migrations.AddField(
            model_name="mirror",
            name="files",
            field=models.JSONField(default=dict),
        ),
    ]
