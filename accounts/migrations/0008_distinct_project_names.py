"""Adds the approval of commands, and makes project names distinct. The oldest project keeps a shared name."""

from typing import Any

from django.db import migrations, models


def number_shared_names(apps: Any, schema_editor: Any) -> None:
    projects = list(apps.get_model("accounts", "Project").objects.order_by("created_at", "short_id"))

    def key(project: Any) -> tuple[object, ...]:
        return project.organization_id, *project.name.casefold().split()

    owners = {key(project): project for project in reversed(projects)}
    for project in projects:
        name, number = project.name, 1
        while owners.setdefault(key(project), project) != project:
            number += 1
            project.name = f"{name[: 97 - len(str(number))]} ({number})"
        if number > 1:
            project.save(update_fields=["name"])


def _text(max_length: int, default: str = "") -> Any:
    return models.CharField(blank=True, db_default=default, default=default, max_length=max_length)


class Migration(migrations.Migration):
    dependencies = [("accounts", "0006_service_key_maker")]

    operations = [
        migrations.RunPython(number_shared_names, migrations.RunPython.noop),
        migrations.AddConstraint(
            "project", models.UniqueConstraint(fields=["organization", "name"], name="one_project_name")
        ),
        migrations.AddField("apikey", "command", _text(200)),
        migrations.AddField("devicelogin", "access", _text(16, "agent")),
        migrations.AddField("devicelogin", "command", _text(200)),
        migrations.AddField(
            "devicelogin",
            "command_key",
            models.OneToOneField("accounts.apikey", models.CASCADE, null=True, related_name="device_command"),
        ),
    ]
