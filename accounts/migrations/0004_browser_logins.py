import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0003_confirmed_addresses"),
    ]

    operations = [
        migrations.AddField(
            model_name="apikey",
            name="granted_to",
            field=models.TextField(blank=True, db_default="", default=""),
        ),
        migrations.CreateModel(
            name="DeviceLogin",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("device_code_hash", models.CharField(max_length=64, unique=True)),
                ("user_code_hash", models.CharField(max_length=64, unique=True)),
                ("name", models.CharField(max_length=100)),
                ("wanted_project", models.CharField(blank=True, max_length=100)),
                ("address", models.TextField()),
                ("denied", models.BooleanField(default=False)),
                ("expires_at", models.DateTimeField()),
                (
                    "key",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="device_login",
                        to="accounts.apikey",
                    ),
                ),
            ],
        ),
    ]
