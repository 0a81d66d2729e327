from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from accounts import keys, members
from accounts.actor import Door
from accounts.models import ApiKey, DeviceLogin
from accounts.oauth.endpoints import DEVICE_GRANT
from config import housekeeping
from memory.common.refusals import Invalid, Unauthorized
from memory.common.rights import Right
from tests.accounts.helpers import member_id
from tests.factories import ProjectFactory, make_token


def start(**more):
    return Client().post("/oauth/device", {"client_id": "carryover-cli", **more})


def poll(started):
    asked = {"grant_type": DEVICE_GRANT, "client_id": "carryover-cli", "device_code": started["device_code"]}
    return Client().post("/oauth/token", asked).json()


@pytest.fixture
def started(project):
    return start(name="laptop", project="shop").json()


@pytest.fixture
def answer(client_of, member, project, started):
    given = {"code": started["user_code"], "project": project.pk, "action": "grant"}
    return lambda **changed: client_of(member).post("/device/", given | changed)


def test_an_approved_login_collects_an_ordinary_key_once(client, member, started, answer):
    assert poll(started)["error"] == "authorization_pending"
    assert answer().status_code == 200
    assert answer().status_code == 400
    reply = poll(started)
    assert (reply["project"], reply["token_type"]) == ("shop", "Bearer")
    headers = {"Authorization": f"Bearer {reply['access_token']}"}
    assert client.get("/api/v1/projects/shop", headers=headers).status_code == 200
    key = ApiKey.objects.get()
    assert (key.name, key.access, key.maker) == ("laptop", "agent", member.user)
    assert reply["access_token"].startswith(key.prefix)
    assert poll(started)["error"] == "invalid_grant"


def test_the_page_shows_who_asked_and_preselects_the_project(organization, project, started, answer):
    ProjectFactory(organization=organization)
    page = answer(action="", code=started["user_code"].lower().replace("-", " ")).text
    assert "127.0.0.1" in page
    assert f'value="{project.pk}" selected' in page
    assert not ApiKey.objects.exists()


def test_a_denied_login_gets_nothing(started, answer):
    answer(action="deny")
    assert answer().status_code == 400
    assert poll(started)["error"] == "access_denied"
    assert not ApiKey.objects.exists()


@pytest.mark.parametrize("how", ["revoked", "left"])
def test_a_key_that_stopped_before_it_was_collected_is_not_handed_out(admin, member, started, answer, how):
    answer()
    if how == "revoked":
        keys.revoke_key(member, ApiKey.objects.get().pk)
    else:
        members.remove_member(admin, member_id(member))
    assert poll(started)["error"] == "access_denied"


def test_guessing_codes_is_refused_and_then_limited(answer):
    assert poll({"device_code": "guessed"})["error"] == "invalid_grant"
    assert [answer(code="AAAA-AAAA").status_code for _ in range(11)] == [400] * 10 + [429]
    assert answer().status_code == 429


def test_an_expired_login_is_refused_and_swept_with_its_key(started, answer):
    answer()
    start()
    DeviceLogin.objects.update(expires_at=timezone.now() - timedelta(hours=1))
    assert poll(started)["error"] == "expired_token"
    housekeeping.sweep()
    assert not DeviceLogin.objects.exists()
    assert not ApiKey.objects.exists()


def test_bad_starts_are_refused_and_too_many_are_limited(db):
    assert start(client_id="other").json()["error"] == "invalid_client"
    assert "limit is 100" in start(name="x" * 101).json()["error_description"]
    assert [start().status_code for _ in range(30)] == [200] * 29 + [429]


def approve(client, project, started, **more):
    client.post("/device/", {"code": started["user_code"], "project": project.pk, "action": "grant", **more})
    return poll(started)


def rights_of(token, most_access=""):
    return keys.authenticate(f"Bearer {token}", Door.REST, most_access).rights


def revoke(token):
    return Client().post("/oauth/revoke", {"client_id": "carryover-cli", "token": token})


@pytest.mark.parametrize(("asked", "given"), [({}, "agent"), ({"access": "write"}, "write")])
def test_the_request_fixes_a_logins_access(client_of, admin, project, asked, given):
    approve(client_of(admin), project, start(**asked).json(), access="read")
    assert ApiKey.objects.get().access == given
    assert "access" in start(access="admin").json()["error_description"].lower()


def test_a_command_gets_its_persons_rights_for_minutes(client_of, admin, member, project):
    for person, may_raise_the_limit in ((member, False), (admin, True)):
        started = start(command="carryover import", project=project.pk).json()
        page = client_of(person).post("/device/", {"code": started["user_code"]})
        assert "<code>carryover import</code>" in page.text
        rights = rights_of(approve(client_of(person), project, started)["command_token"])
        assert (Right.WRITE in rights, Right.MANAGE_PROJECTS in rights) == (True, may_raise_the_limit)
    assert ApiKey.objects.filter(expires_at__lte=timezone.now() + timedelta(minutes=15)).count() == 2
    assert ApiKey.objects.count() == 2


def test_a_command_is_approved_only_for_its_own_project(client_of, admin, project):
    other = ProjectFactory(organization=project.organization)
    started = start(command="carryover map", project=project.pk).json()
    assert approve(client_of(admin), other, started)["error"] == "authorization_pending"


@pytest.mark.parametrize("ticked", [{}, {"with_command": "on"}])
def test_connect_gets_an_agent_login_and_the_import_only_if_it_is_ticked(client_of, admin, project, ticked):
    started = start(access="agent", command="carryover connect").json()
    reply = approve(client_of(admin), project, started, **ticked)
    assert Right.WRITE not in rights_of(reply["access_token"])
    assert ("command_token" in reply, ApiKey.objects.count()) == (bool(ticked), 1 + len(ticked))


def test_an_admin_with_no_project_is_shown_where_to_make_one(client_of, admin, member):
    asked = {"code": start().json()["user_code"]}
    assert "/projects/new/" in client_of(admin).post("/device/", asked).text
    assert "Ask an admin" in client_of(member).post("/device/", asked).text


def test_the_holder_revokes_a_persons_key_but_no_service_key(admin):
    own, shared = make_token(admin), keys.create_key(admin, name="CI", project=None, service=True)[1]
    assert [revoke(token).status_code for token in (own, own, "unknown", shared, "")] == [200] * 3 + [400] * 2
    with pytest.raises(Unauthorized, match="revoked"):
        rights_of(own)
    assert Right.READ in rights_of(shared)


def test_a_request_can_lower_its_access_and_never_raise_it(admin):
    assert rights_of(make_token(admin, "write"), "agent") == {Right.READ, Right.REPORT}
    assert rights_of(make_token(admin, "read"), "write") == {Right.READ}
    with pytest.raises(Invalid):
        rights_of(make_token(admin, "write"), "agnet")
