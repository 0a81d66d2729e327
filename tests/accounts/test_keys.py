from datetime import timedelta

import pytest
from django.utils import timezone

from accounts import keys, members
from accounts.actor import Door
from accounts.models import ApiKey
from memory.common.refusals import Forbidden, Unauthorized
from memory.common.rights import Right
from tests.accounts.helpers import member_id
from tests.factories import make_person, make_token

NEW = "/o/acme/keys/new/"
FORM = {"name": "Nightly", "scope": "shop", "access": "agent"}


def authenticate(token):
    return keys.authenticate(f"Bearer {token}", Door.REST)


def test_a_key_is_shown_once_and_never_stored(client_of, member, project):
    client = client_of(member)
    response = client.post(NEW, {**FORM, "expires_at": "30"})
    token = response.context["token"]
    assert token in response.text
    assert "no-store" in response["Cache-Control"]
    assert token not in str(ApiKey.objects.values().get())
    listing = client.get("/o/acme/keys/").text
    assert token not in listing
    assert "never used" in listing
    key = authenticate(token).key
    assert (key.project, key.maker, (key.expires_at - timezone.now()).days) == (project, member.user, 29)
    assert "last used" in client.get("/o/acme/keys/").text


def test_only_an_admin_makes_organization_wide_and_service_keys(client_of, admin, member, project):
    assert client_of(member).post(NEW, {**FORM, "scope": "*"}).status_code == 400
    with pytest.raises(Forbidden):
        keys.create_key(member, name="CI", project=project, service=True)
    client_of(admin).post(NEW, {**FORM, "scope": "*", "service": "on"})
    assert list(ApiKey.objects.values_list("project", "maker")) == [(None, None)]


@pytest.mark.parametrize(
    ("field", "value"),
    [("name", " "), ("name", "x" * 101), ("scope", "other"), ("access", "root"), ("expires_at", "-1")],
)
def test_bad_input_is_named_and_makes_no_key(client_of, admin, project, field, value):
    response = client_of(admin).post(NEW, {**FORM, field: value})
    assert (response.status_code, list(response.context["form"].errors)) == (400, [field])
    assert not ApiKey.objects.exists()


def test_a_key_follows_its_makers_role(admin, organization):
    maker = make_person(organization, "admin")
    token = make_token(maker)
    assert Right.WRITE_ORGANIZATION in authenticate(token).rights
    members.change_role(admin, member_id(maker), role="member")
    assert Right.WRITE_ORGANIZATION not in authenticate(token).rights


def test_an_expired_key_stops(admin):
    token = make_token(admin)
    ApiKey.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    with pytest.raises(Unauthorized, match="expired"):
        authenticate(token)
