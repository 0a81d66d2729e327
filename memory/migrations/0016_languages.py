"""Adds a project's language, and folds texts again: `ł` is now `l`, and vowel signs stay."""

from typing import Any

from django.db import migrations, models

from memory.rules.text import fold

_BATCH = 500


def fold_again(apps: Any, schema_editor: Any) -> None:
    memories = apps.get_model("memory", "Memory").objects
    ids = list(memories.values_list("pk", flat=True))
    for start in range(0, len(ids), _BATCH):
        rows = memories.filter(pk__in=ids[start : start + _BATCH])
        for pk, title, content, old in list(rows.values_list("pk", "title", "content", "folded")):
            if (new := fold(f"{title}\n{content}")) != old:
                memories.filter(pk=pk, folded=old).update(folded=new)


class Migration(migrations.Migration):
    dependencies = [("memory", "0015_deleted")]

    operations = [
        migrations.AddField(
            model_name="scope", name="language", field=models.CharField(default="english", max_length=16)
        ),
        migrations.RunPython(fold_again, migrations.RunPython.noop),
    ]
