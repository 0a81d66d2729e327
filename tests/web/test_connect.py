import re

import pytest

from accounts import keys
from accounts.actor import Door
from accounts.models import ApiKey
from memory.web.connect import LABELS

URL = "/o/acme/p/shop/connect/"
HTMX = {"HX-Request": "true"}


@pytest.fixture
def client(client, member, scope):
    client.force_login(member.user)
    return client


@pytest.mark.parametrize("name", [*LABELS, "unknown"])
def test_each_client_gets_the_public_address_and_looking_makes_no_key(client, settings, name):
    settings.PUBLIC_URL = "https://memory.example.com"
    page = client.get(URL, {"client": name}).text
    path = "/api/v1/projects/shop/briefing" if name == "curl" else " --project shop"
    assert f"https://memory.example.com{path}" in page
    assert not ApiKey.objects.exists()


def test_a_new_key_is_an_agents_for_this_project_and_shown_once(client, member, project):
    reply = client.post(URL, {"client": "cursor"}, headers=HTMX)
    token = re.search(r"cok_[\w-]+", reply.text)[0]
    key = keys.authenticate(f"Bearer {token}", Door.MCP).key
    assert (key.name, key.access, key.project, key.maker) == ("Cursor", "agent", project, member.user)
    assert f"export CARRYOVER_API_KEY={token}" in reply.text
    assert "no-store" in reply["Cache-Control"]
    assert token not in client.get(URL).text + client.get(f"{URL}{key.pk}/").text


def test_a_name_stays_text_and_a_long_one_stays_in_the_form(client):
    assert "&lt;b&gt;Mine" in client.post(URL, {"name": "<b>Mine"}, headers=HTMX).text
    reply = client.post(URL, {"name": "n" * 500}, headers=HTMX)
    assert reply.status_code == 400
    assert f'value="{"n" * 500}"' in reply.text
    assert ApiKey.objects.count() == 1


def test_the_status_waits_and_then_stops_asking(client, member, project, django_assert_max_num_queries):
    key, token = keys.create_key(member, name="Mine", project=project)
    status = f"{URL}{key.pk}/"
    with django_assert_max_num_queries(6):
        assert client.get(status).status_code == 204
    keys.authenticate(f"Bearer {token}", Door.MCP)
    connected = client.get(status).text
    keys.revoke_key(member, key.pk)
    revoked = client.get(status).text
    assert "Connected" in connected
    assert "revoked" in revoked
    assert "hx-trigger" not in connected + revoked


def test_others_keys_and_projects_are_not_found(client, admin, outsider, project):
    key, _ = keys.create_key(admin, name="Theirs", project=project)
    assert client.get(f"{URL}{key.pk}/").status_code == 404
    client.force_login(outsider.user)
    assert [client.get(URL).status_code, client.post(URL).status_code] == [404, 404]
    assert ApiKey.objects.count() == 1
