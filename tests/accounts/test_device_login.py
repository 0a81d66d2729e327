from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from accounts import keys, members
from accounts.models import ApiKey, DeviceLogin
from accounts.oauth.endpoints import DEVICE_GRANT
from config import housekeeping
from tests.accounts.helpers import member_id
from tests.factories import ProjectFactory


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
    given = {"code": started["user_code"], "project": project.pk, "access": "agent", "action": "grant"}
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
