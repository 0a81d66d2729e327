import pytest

from accounts.actor import Door, for_member
from memory.core.access import project_scope
from tests.admin.helpers import LIST, act, listed, stored, url
from tests.factories import MembershipFactory, ProjectFactory, add_memory


@pytest.fixture
def foreign(outsider):
    ProjectFactory(organization=outsider.organization, name="Their project", short_id="theirs")
    return add_memory(outsider, project_scope(outsider, "theirs"), title="Their fact")


def join(admin, outsider, role):
    membership = MembershipFactory(organization=outsider.organization, user=admin.user, role=role)
    return for_member(membership, Door.WEB).organization.short_id


@pytest.mark.parametrize("path", ["/admin/", "/admin/login/", LIST, f"{LIST}add/"])
def test_anonymous_goes_to_the_one_login(client, path):
    client.logout()
    assert client.get(path).url == client.post(path).url == f"/login/?next={path}"


@pytest.mark.parametrize("role", ["member", "reviewer"])
def test_other_roles_are_refused(client, request, role, admin, scope):
    memory = add_memory(admin, scope)
    client.force_login(request.getfixturevalue(role).user)
    for path in ["/admin/", LIST, f"{LIST}add/", url(memory), url(memory, "history"), url(memory, "delete")]:
        assert client.get(path).status_code == client.post(path).status_code == 403


def test_another_organization_is_out_of_sight_and_reach(client, scope, foreign):
    for path in ("/admin/", f"{LIST}add/"):
        text = client.get(path, follow=True).text
        assert "Shop" in text
        assert "Their" not in text
    for page in ("change", "history", "delete"):
        assert client.get(url(foreign, page)).status_code == 404
        assert client.post(url(foreign, page)).status_code == 404
    assert act(client, "archive", [foreign]).status_code == 404
    fields = {"title": "T", "content": "C", "category": "project", "importance": "low"}
    assert client.post(f"{LIST}add/", {"scope": foreign.scope.project_id, **fields}).status_code == 400
    assert stored(foreign).status == "active"


def test_an_admin_of_two_switches(client, admin, scope, outsider, foreign):
    ours = add_memory(admin, scope, title="Our fact")
    other = join(admin, outsider, "admin")
    assert listed(client) == ["Our fact"]
    client.get("/admin/", {"organization": other})
    assert listed(client) == ["Their fact"]
    assert client.get(url(ours)).status_code == 404
    # A page left open from before the switch.
    assert act(client, "delete", [ours], select_across="1").status_code == 404
    assert stored(foreign).status == "active"


@pytest.mark.parametrize(("role", "titles"), [("admin", ["Their fact"]), ("reviewer", [])])
def test_the_last_place_counts_only_where_one_is_admin(client, admin, outsider, foreign, role, titles):
    other = join(admin, outsider, role)
    client.get(f"/o/{other}/members/")
    assert listed(client) == titles
    assert client.get("/admin/", {"organization": other}).status_code == (302 if titles else 404)
