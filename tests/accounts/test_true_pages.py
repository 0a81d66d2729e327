"""The account pages say what is true, and name what a change will end."""

from importlib import import_module

import pytest
from django.apps import apps
from django.test import Client
from django.urls import reverse

from accounts import invitations, keys, members, ownership, projects
from accounts.models import ApiKey, Project
from memory.common.refusals import Duplicate
from memory.core import settings
from memory.core.first_steps import first_steps
from tests.accounts.helpers import member_id
from tests.accounts.oauth_client import OAuthClient, answer_in, register
from tests.accounts.test_device_login import poll, start
from tests.factories import PASSWORD, OrganizationFactory, ProjectFactory, make_person, make_token

KEYS = "/o/acme/keys/"


@pytest.fixture
def other_admin(admin):
    other = make_person(admin.organization, "admin")
    invitations.invite(other, email="theirs@example.com", role="member")
    invitations.invite(admin, email="mine@example.com", role="member")
    return other


@pytest.mark.parametrize("action", ["role", "remove"])
def test_the_invitations_that_end_with_an_admin_are_named(client_of, admin, other_admin, action):
    browser, url = client_of(admin), f"/o/acme/members/{member_id(other_admin)}/{action}/"
    page = browser.get(url).text
    assert ("theirs@example.com" in page, "mine@example.com" in page) == (True, False)
    browser.post(url, {"role": "member"})
    assert [each.email for each in invitations.pending_invitations(admin)] == ["mine@example.com"]
    assert "no longer an admin" in browser.get("/o/acme/activity/").text


def test_the_invitations_that_end_when_an_address_is_confirmed_are_named(client, other_admin):
    user = other_admin.user
    user.email_confirmed = False
    user.save()
    url = reverse("accounts:reset-password", args=[user.pk, ownership.reset_token(user)])
    assert "theirs@example.com" in client.get(url).text


@pytest.mark.parametrize("name", ["Café  Shop", "CAFÉ shop"])
def test_two_projects_cannot_have_one_name(admin, scope, name):
    own = settings.create_project(admin, name="Café Shop")
    with pytest.raises(Duplicate, match="already"):
        settings.create_project(admin, name=name)
    with pytest.raises(Duplicate, match="already"):
        settings.configure(admin, scope, name=name)
    settings.configure(admin, own, name=name)
    settings.create_project(make_person(OrganizationFactory(), "admin"), name=name)


def test_a_name_that_was_taken_after_the_check_is_refused_too(admin, project, monkeypatch):
    other = ProjectFactory(organization=admin.organization)
    monkeypatch.setattr(projects, "is_among", lambda name, others: False)
    with pytest.raises(Duplicate):
        projects.update_project(admin, other.short_id, name=project.name)


def test_stored_projects_with_one_name_are_told_apart(organization):
    names = ["Shop", "shop", "shop (2)", "SHOP", "x" * 100, "X" * 100]
    made = [ProjectFactory(organization=organization, name=name) for name in names]
    made.append(ProjectFactory(name="Shop"))
    import_module("accounts.migrations.0008_distinct_project_names").number_shared_names(apps, None)
    assert [Project.objects.get(pk=each.pk).name for each in made] == [
        *["Shop", "shop (3)", "shop (2)", "SHOP (4)"],
        *["x" * 100, "X" * 96 + " (2)", "Shop"],
    ]


@pytest.mark.parametrize("how", ["change", "reset"])
def test_a_new_password_revokes_oauth_access_at_once(client_of, member, project, how):
    member.user.email_confirmed = True
    member.user.save()
    browser, new = client_of(member), "another long passphrase"
    assert answer_in(OAuthClient(register().json()["client_id"], browser, project).consent())["code"]
    make_token(member, project=project, name="Script")
    if how == "change":
        sent = {"oldpassword": PASSWORD, "password1": new, "password2": new}
        assert browser.post(reverse("account_change_password"), sent).status_code == 302
    else:
        ownership.reset_password(member.user, new)
    assert [key.name for key in keys.working(ApiKey.objects.all())] == ["Script"]


def test_keys_shows_what_a_former_admins_key_has_lost(client_of, admin, other_admin):
    make_token(other_admin)
    assert "in projects only" not in client_of(admin).get(KEYS).text
    members.change_role(admin, member_id(other_admin), role="member")
    assert "in projects only" in client_of(admin).get(KEYS).text


def test_a_login_that_no_terminal_collected_is_not_shown_as_done(client_of, member, scope):
    browser, started = client_of(member), start(name="laptop").json()
    approval = {"code": started["user_code"], "project": scope.project_id, "action": "grant"}
    assert "<h1>The login is approved</h1>" in browser.post("/device/", approval).text
    assert "login not finished" in browser.get(KEYS).text
    assert not first_steps(member, scope).is_connected
    poll(started)
    assert "login not finished" not in browser.get(KEYS).text
    assert first_steps(member, scope).is_connected


def test_a_used_link_is_headed_as_one(member):
    token = ownership.reset_token(member.user)
    ownership.reset_by_link(member.user.pk, token, "another long passphrase")
    reset = reverse("accounts:reset-password", args=[member.user.pk, token])
    for url in (reset, reverse("accounts:join", args=["used"])):
        assert "<h1>This link no longer works</h1>" in Client().get(url).text
