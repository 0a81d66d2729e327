from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("accounts", "0002_cache_table")]

    operations = [
        migrations.AddField("user", "email_confirmed", models.BooleanField(db_default=False, default=False)),
        migrations.AddField("invitation", "mailed", models.BooleanField(db_default=False, default=False)),
    ]
