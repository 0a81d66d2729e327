from typing import Any

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models
from django.db.models import F, OuterRef, Subquery


def name_who_flagged(apps: Any, schema_editor: Any) -> None:
    flags, keys = apps.get_model("memory", "Flag").objects, apps.get_model("accounts", "ApiKey").objects
    raised = apps.get_model("memory", "Event").objects.filter(subject_id=OuterRef("pk"))
    flags.filter(key=None).update(user=Subquery(raised.values("user")[:1]))
    flags.exclude(key=None).update(user=Subquery(keys.filter(pk=OuterRef("key")).values("maker")))


def bring_along_what_moves_left_behind(apps: Any, schema_editor: Any) -> None:
    home = Subquery(apps.get_model("memory", "Memory").objects.filter(pk=OuterRef("memory")).values("scope"))
    flags, decisions = (apps.get_model("memory", name).objects for name in ("Flag", "Decision"))
    for rows in (
        flags.filter(memory__scope__project__isnull=False),
        decisions.filter(reason="flagged", memory__scope__project__isnull=False),
        decisions.filter(reason="stale", memory__isnull=False),
    ):
        rows.exclude(scope=F("memory__scope")).update(scope=home)


class Migration(migrations.Migration):
    dependencies = [
        ("memory", "0006_listing_indexes"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="flag",
            name="user",
            field=models.ForeignKey(
                null=True,
                db_index=False,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.RunPython(name_who_flagged, migrations.RunPython.noop),
        migrations.RunPython(bring_along_what_moves_left_behind, migrations.RunPython.noop),
    ]
