"""A first read finds its scope there, so it never waits for SQLite's writer."""

from importlib import import_module

from django.apps import apps
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.projects import create_project
from memory.core.access import organization_scope, project_scope
from memory.models import Scope


def test_the_first_read_of_a_project_or_an_organization_writes_nothing(admin):
    project = create_project(admin, name="New")
    with CaptureQueriesContext(connection) as queries:
        assert project_scope(admin, "new").project == project
        assert organization_scope(admin).is_organization
    assert {query["sql"].split()[0] for query in queries} == {"SELECT"}


def test_an_upgrade_gives_a_scope_to_what_was_never_used(admin, scope):
    unused = create_project(admin, name="Unused")
    Scope.objects.exclude(pk=scope.pk).delete()
    import_module("memory.migrations.0014_every_scope").make_scopes(apps, None)
    assert set(Scope.objects.values_list("project", flat=True)) == {None, scope.project_id, unused.pk}
    assert project_scope(admin, "shop").pk == scope.pk
