from django.utils.html import strip_tags

from accounts import deletion, invitations, keys, members, organizations
from memory.core import settings
from memory.core.activity import list_activity
from tests.factories import UserFactory


def activity(client, actor, place="/o/acme/"):
    client.force_login(actor.user)
    return " ".join(strip_tags(client.get(f"{place}activity/").text).split())


def test_a_projects_life_is_listed(client, admin):
    scope = settings.create_project(admin, name="Till")
    for _ in range(2):
        settings.configure(admin, scope, name="Checkout", description="")
    assert activity(client, admin, "/o/acme/p/till/").count("the project Checkout (renamed from Till)") == 1
    deletion.delete_project(admin, "till", name="Checkout")
    organizations.rename_organization(admin, name="Apex")
    page = activity(client, admin)
    for line in ("Created the project Till", "Deleted the project Checkout", "to Apex (it was Acme)"):
        assert line in page


def test_members_and_keys_are_listed_for_those_who_may_see_them(client, admin, member, project, org_scope):
    _, token = invitations.invite(admin, email="new@example.com", role="member")
    joined = invitations.accept(UserFactory(email="new@example.com"), token)
    members.change_role(admin, joined.pk, role="reviewer")
    members.remove_member(admin, joined.pk)
    key, _ = keys.create_key(admin, name="Nightly", project=project)
    for _ in range(2):
        keys.revoke_key(admin, key.pk)
    keys.create_key(member, name="Laptop", project=project)
    for_all = [
        "Added the member new@example.com (as member)",
        "Changed the role of new@example.com (from member to reviewer)",
        "Removed the member new@example.com",
        "Made the key Laptop (agent access to Shop)",
    ]
    for_admins = ["Invited new@example.com", "Made the key Nightly", "Revoked the key Nightly"]
    page = activity(client, admin)
    assert [page.count(line) for line in for_all + for_admins] == [1] * 7
    page = activity(client, member)
    assert [line for line in for_all + for_admins if line in page] == for_all
    assert not any(line.can_undo for line in list_activity(admin, org_scope).lines)
