"""What a person needs next is on the page that they reach."""

import re

import pytest

from accounts import invitations, keys
from accounts.models import ApiKey, Invitation, User
from tests.accounts.helpers import member_id
from tests.factories import PASSWORD, ProjectFactory, UserFactory, make_person


def log_in(client, user):
    return client.post("/login/", {"login": user.email, "password": PASSWORD}, follow=True)


def test_a_login_returns_to_the_invitation_that_was_open(admin, member, client):
    user = UserFactory()
    link = f"/join/{invitations.invite(admin, email=user.email, role='member')[1]}/"
    client.get(link)
    assert "/o/acme/" in log_in(client, member.user).request["PATH_INFO"]
    client.post("/logout/")
    assert "Accept invitation" in log_in(client, user).text
    client.post(link)
    client.post("/logout/")
    assert "/o/acme/" in log_in(client, user).request["PATH_INFO"]


@pytest.mark.parametrize("confirmed", [True, False])
def test_only_a_confirmed_address_accepts_without_the_link(admin, client, confirmed):
    user = UserFactory(email_confirmed=confirmed)
    accept = f"/invitations/{invitations.invite(admin, email=user.email, role='reviewer')[0].pk}/accept/"
    page = log_in(client, user).text
    assert "not in an organization" not in page
    assert (accept in page, "Acme" in page, "Open its link" in page) == (confirmed, confirmed, not confirmed)
    assert client.post(accept).status_code == (302 if confirmed else 404)
    assert [each.role for each in user.memberships.all()] == ["reviewer"] * confirmed
    assert Invitation.objects.exists() != confirmed


def test_a_confirmed_address_cannot_accept_for_another(admin, client):
    invitation, _ = invitations.invite(admin, email="other@example.com", role="admin")
    assert "invited you" not in log_in(client, UserFactory(email_confirmed=True)).text
    assert client.post(f"/invitations/{invitation.pk}/accept/").status_code == 404


def test_a_key_made_from_a_project_starts_with_that_project(member, project, client_of):
    ProjectFactory(organization=member.organization, name="Zoo", short_id="zoo")
    client = client_of(member)
    link = re.search(
        r'href="(/o/acme/keys/new/[^"]*)"', client.get("/o/acme/p/zoo/connect/", follow=True).text
    )[1]
    assert '<option value="zoo" selected>' in client.get(link).text


def test_a_person_changes_their_own_name(member, client_of):
    client = client_of(member)
    assert 'href="/profile/"' in client.get("/o/acme/members/").text
    assert "the limit is 100" in client.post("/profile/", {"name": "n" * 101}).text
    assert "You now appear as New name" in client.post("/profile/", {"name": " New name "}, follow=True).text
    client.post("/profile/", {"name": ""})
    assert str(User.objects.get(pk=member.user.pk)) == member.user.email


@pytest.mark.parametrize("action", ["remove", "role"])
def test_an_admin_who_goes_has_their_service_keys_listed(admin, organization, client_of, action):
    def service_key(maker, name):
        return keys.create_key(maker, name=name, project=None, service=True)[0]

    leaver, client = make_person(organization, "admin"), client_of(admin)
    theirs = service_key(leaver, "Their key")
    service_key(admin, "Another key")
    keys.revoke_key(admin, service_key(leaver, "Revoked key").pk)
    ApiKey.objects.filter(pk=service_key(admin, "Older key").pk).update(service_maker=None)

    page = client.get(f"/o/acme/members/{member_id(leaver)}/{action}/").text
    assert re.findall(r'row-title">(\w+) key', page) == ["Older", "Their"]
    assert "2 service keys will keep working" in page
    assert f"/keys/{theirs.pk}/revoke/" in page
    client.post(f"/o/acme/members/{member_id(leaver)}/remove/")
    assert f"service key, made by {leaver.user}" in client.get("/o/acme/keys/").text


def test_the_only_admin_is_told_how_to_leave_instead_of_being_offered_it(client, admin, member):
    client.force_login(admin.user)
    page = client.get("/o/acme/settings/").text
    assert "You are the only admin" in page
    assert "Leave organization" not in page
    client.force_login(member.user)
    assert "Leave organization" in client.get("/o/acme/settings/").text
