"""Gives each project of an organization a name of its own. The oldest keeps a name that was shared."""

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


class Migration(migrations.Migration):
    dependencies = [("accounts", "0007_command_approvals")]

    operations = [
        migrations.RunPython(number_shared_names, migrations.RunPython.noop),
        migrations.AddConstraint(
            "project", models.UniqueConstraint(fields=["organization", "name"], name="one_project_name")
        ),
    ]
