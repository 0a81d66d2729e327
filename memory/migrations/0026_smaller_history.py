"""Compresses each memory's history of counts, and drops a column from an index that did not need it."""

import zlib
from typing import Any

from django.db import migrations, models


def compress_histories(apps: Any, schema_editor: Any) -> None:
    histories = apps.get_model("memory", "SentHistory").objects.using(schema_editor.connection.alias)
    for pk in list(histories.values_list("pk", flat=True)):
        row = histories.filter(pk=pk)
        row.update(runs=zlib.compress(row.get().runs))


class Migration(migrations.Migration):
    dependencies = [("memory", "0025_mirror_files")]

    operations = [
        migrations.RemoveIndex("sharedreferences", "shared_retention"),
        migrations.AddIndex("sharedreferences", models.Index(fields=["scope"], name="shared_by_scope")),
        migrations.RunPython(compress_histories),
    ]
