"""Gives a scope to each project and organization that was never used."""

from typing import Any

from django.db import migrations


def make_scopes(apps: Any, schema_editor: Any) -> None:
    scope = apps.get_model("memory", "Scope")
    had = set(scope.objects.values_list("organization", "project"))
    wanted = {
        (pk, None) for pk in apps.get_model("accounts", "Organization").objects.values_list("pk", flat=True)
    }
    wanted |= set(apps.get_model("accounts", "Project").objects.values_list("organization", "pk"))
    scope.objects.bulk_create(
        (scope(organization_id=organization, project_id=project) for organization, project in wanted - had),
        batch_size=500,
        # A server that is still running may make one meanwhile.
        ignore_conflicts=True,
    )


class Migration(migrations.Migration):
    dependencies = [("memory", "0013_shared_references")]

    operations = [migrations.RunPython(make_scopes, migrations.RunPython.noop)]
