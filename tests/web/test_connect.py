import html
import re

import pytest
from django.utils.html import strip_tags

from accounts import keys
from accounts.actor import Door
from accounts.models import ApiKey
from memory.core.runs.receipts import serve_briefing
from memory.formats.clients.catalog import CLIENTS
from memory.models import Receipt
from memory.web.connect import MOST_LISTED
from tests.factories import make_key_actor, make_token

URL = "/o/acme/p/shop/connect/"
HTMX = {"HX-Request": "true"}


@pytest.fixture
def client(client, member, scope):
    client.force_login(member.user)
    return client


def rows(reply):
    """Each client's label, state and link."""
    return re.findall(
        r'row-title">(.*?)\s*<span class="badge.*?>(.*?)<.*?href="(.*?)"', reply.text, re.DOTALL
    )


def poll_address(reply):
    return html.unescape(re.search(r'id="connected" hx-get="(.*?)"', reply.text)[1])


def test_the_steps_have_the_public_address_and_looking_makes_no_key(client, settings):
    settings.PUBLIC_URL = "https://memory.example.com"
    page = client.get(URL).text
    assert "carryover connect --base-url https://memory.example.com --project shop" in strip_tags(page)
    assert ">https://memory.example.com/mcp<" in page
    assert re.findall("<dt>(.*?)</dt>", page) == [each.label for each in CLIENTS.values()]
    assert not ApiKey.objects.exists()


def test_the_install_command_names_a_wheel_of_this_server(client):
    address = re.search(r">pipx install (http://testserver/client/\S+\.whl)<", client.get(URL).text)[1]
    assert client.get(address, follow=True).content.startswith(b"PK")


def test_a_new_key_is_an_agents_for_this_project_and_shown_once(client, member, project):
    reply = client.post(URL, headers=HTMX)
    token = re.search(r"cok_[\w-]+", reply.text)[0]
    key = keys.authenticate(f"Bearer {token}", Door.MCP).key
    assert (key.name, key.access, key.project, key.maker) == ("CI", "agent", project, member.user)
    assert f"export CARRYOVER_API_KEY={token} CARRYOVER_URL=http://testserver\n" in reply.text
    assert "no-store" in reply["Cache-Control"]
    assert token not in client.get(URL).text


def test_a_name_stays_text_and_a_long_one_stays_in_the_form(client):
    assert "&lt;b&gt;Mine" in client.post(URL, {"name": "<b>Mine"}, headers=HTMX).text
    reply = client.post(URL, {"name": "n" * 500}, headers=HTMX)
    assert reply.status_code == 400
    assert f'value="{"n" * 500}"' in reply.text
    assert ApiKey.objects.count() == 1


def test_only_a_request_that_succeeded_connects(client, member, project, django_assert_max_num_queries):
    poll = poll_address(client.get(URL))
    headers = {"Authorization": f"Bearer {make_token(member, project=project, name='Nightly')}"}
    for refused in ("blog/briefing", "shop/briefing?budget=none"):
        assert client.get(f"/api/v1/projects/{refused}", headers=headers).status_code >= 400
    with django_assert_max_num_queries(6):
        assert client.get(poll).status_code == 204
    assert rows(client.get(URL)) == []

    client.get("/api/v1/projects/shop/briefing", headers=headers)
    news = client.get(poll)
    assert [row[:2] for row in rows(news)] == [("Nightly", "connected")]
    assert rows(client.get(URL)) == rows(news)
    assert client.get(poll_address(news)).status_code == 204


def test_each_client_of_each_key_links_to_its_last_run(client, member, scope, project):
    laptop, old = (make_key_actor(member, project=project) for _ in range(2))
    for key, name, run in ((old, "gemini", "a"), (laptop, "gemini", "b"), (laptop, "<b>bot", "c")):
        serve_briefing(key, scope, client=name, run=run)
    serve_briefing(laptop, scope, client="gemini", run="d")
    keys.revoke_key(member, old.key.pk)

    page = {run.run: f"/o/acme/p/shop/briefing/runs/{run.pk.hex}/" for run in Receipt.objects.all()}
    assert rows(client.get(URL)) == [
        ("Gemini CLI", "connected", page["d"]),
        ("&lt;b&gt;bot", "connected", page["c"]),
        ("Gemini CLI", "key revoked", page["a"]),
    ]
    assert client.get(page["d"]).status_code == 200


def test_a_long_list_is_cut_and_costs_no_more_queries(client, admin, scope, django_assert_max_num_queries):
    key = make_key_actor(admin)
    for number in range(MOST_LISTED + 1):
        serve_briefing(key, scope, client=f"bot-{number}")
    with django_assert_max_num_queries(7):
        reply = client.get(f"{URL}status/")
    assert len(rows(reply)) == MOST_LISTED
    assert "ran earlier" in reply.text
