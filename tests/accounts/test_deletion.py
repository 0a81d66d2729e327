import pytest
from django.apps import apps

from memory.core.access import organization_scope
from tests.factories import add_many, add_memory, make_key_actor, new_scope

PROJECT = "/o/acme/p/shop/delete-project/"
ORGANIZATION = "/o/acme/delete/"


def row_counts():
    models = [model for app in ("accounts", "memory") for model in apps.get_app_config(app).get_models()]
    return {model.__name__: model.objects.count() for model in models}


@pytest.mark.parametrize(("path", "exports"), [(PROJECT, 1), (ORGANIZATION, 2)])
def test_it_takes_an_admin_and_the_name(admin, reviewer, outsider, scope, client_of, path, exports):
    before = row_counts()
    assert client_of(admin).get(path).text.count("/export/?format=json") == exports
    for actor, status in ((outsider, 404), (reviewer, 403), (admin, 400)):
        assert client_of(actor).post(path, {"name": "Other"}).status_code == status
    assert row_counts() == before


def test_a_project_leaves_nothing_and_takes_nothing_else(admin, org_scope, client_of):
    add_memory(admin, org_scope)
    add_memory(admin, new_scope(admin))
    before = row_counts()
    scope = new_scope(admin)
    add_many(admin, scope, 5)
    add_memory(make_key_actor(admin, project=scope.project), scope)
    path = PROJECT.replace("shop", scope.project.short_id)
    assert "was deleted" in client_of(admin).post(path, {"name": scope.project.name}, follow=True).text
    # But for two lines in the organization's Activity: the key, and the deletion.
    assert row_counts() == {**before, "Event": before["Event"] + 2}


def test_an_organization_leaves_only_its_people(request, outsider, client_of):
    add_memory(outsider, new_scope(outsider))
    before = row_counts()
    admin = request.getfixturevalue("admin")
    add_memory(make_key_actor(admin), organization_scope(admin))
    add_many(admin, new_scope(admin), 5)
    assert "was deleted" in client_of(admin).post(ORGANIZATION, {"name": " Acme "}, follow=True).text
    assert row_counts() == {**before, "User": 2}
