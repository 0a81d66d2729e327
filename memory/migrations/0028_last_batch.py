from django.db import migrations, models


def fill(apps, schema_editor):
    latest = apps.get_model("memory", "Event").objects.filter(
        scope=models.OuterRef("pk"), scope_version=models.OuterRef("version")
    )
    apps.get_model("memory", "Scope").objects.update(last_batch=models.Subquery(latest.values("batch")[:1]))


class Migration(migrations.Migration):
    dependencies = [("memory", "0027_insights")]

    operations = [
        migrations.AddField(model_name="scope", name="last_batch", field=models.UUIDField(null=True)),
        migrations.RunPython(fill, migrations.RunPython.noop),
    ]
