"""Memories and their earlier versions get `commands`."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("memory", "0022_one_trash")]

    operations = [
        migrations.AddField("memory", "commands", models.JSONField(default=list)),
        migrations.AddField("revision", "commands", models.JSONField(default=list)),
    ]
