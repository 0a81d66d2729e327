"""Puts back in the trash a deleted text that became the team's file when drafts were split from files.

That happened where a person had deleted a file and an agent had then written to the same path.
"""

from typing import Any

from django.db import migrations
from django.utils import timezone


def trash_deleted_text(apps: Any, schema_editor: Any) -> None:
    files = apps.get_model("memory", "KnowledgeFile").objects
    events = apps.get_model("memory", "Event").objects
    drafts = files.filter(trashed_at=None).exclude(author="")
    for event in list(events.filter(subject_id__in=drafts.values("pk"), before__trashed=True)):
        if event.after and event.after["version"] > event.before["version"]:
            draft = drafts.get(pk=event.subject_id)
            team_file = files.filter(scope=draft.scope_id, path=draft.path, author="", trashed_at=None)
            if team_file.filter(version__lte=event.before["version"]).update(trashed_at=timezone.now()):
                drafts.filter(pk=draft.pk).update(base="")


class Migration(migrations.Migration):
    dependencies = [("memory", "0019_agent_text_waits")]

    operations = [migrations.RunPython(trash_deleted_text, migrations.RunPython.noop)]
