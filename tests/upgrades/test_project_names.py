import pytest
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from accounts.models import Project
from tests.factories import OrganizationFactory, ProjectFactory


@pytest.mark.django_db(transaction=True)
def test_projects_that_shared_a_name_open_under_different_names():
    newest = MigrationExecutor(connection).loader.graph.leaf_nodes()
    organization = OrganizationFactory()
    made = ProjectFactory.create_batch(2, organization=organization)
    try:
        MigrationExecutor(connection).migrate([("accounts", "0006_service_key_maker")])
        Project.objects.update(name="Shop")
    finally:
        MigrationExecutor(connection).migrate(newest)
    assert [Project.objects.get(short_id=each.short_id).name for each in made] == ["Shop", "Shop (2)"]
