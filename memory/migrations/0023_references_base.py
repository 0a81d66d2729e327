from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("memory", "0022_last_batch")]

    operations = [
        migrations.AddField("sharedreferences", "base", models.UUIDField(db_index=True, null=True)),
    ]
