"""An agent's draft of a file, through the doors."""

import re

import pytest

from memory.core.files import knowledge
from memory.core.files.diffs import SHOWN_LINES
from memory.core.findings.reports import report_finding
from tests.factories import make_key_actor, make_token

SHOP = "/api/v1/projects/shop"
PAGES = "/o/acme/p/shop"


@pytest.fixture(autouse=True)
def _drafts(member, agent, scope):
    knowledge.write_file(member, scope, "api.md", content="GET /cart needs a session.")
    knowledge.write_file(agent, scope, "api.md", content="The walrus cart needs <b>tusks</b>.", append=True)
    knowledge.write_file(agent, scope, "notes/walrus.md", content="Tusks.")


def calling(client, token):
    def call(method, route, body=None):
        headers = {"Authorization": f"Bearer {token}"}
        reply = getattr(client, method)(SHOP + route, body, content_type="application/json", headers=headers)
        assert reply.status_code in (200, 409), reply.content
        return reply

    return call


def test_no_door_shows_a_draft_to_another_author(client, admin, member, project):
    author = calling(client, make_token(admin, "agent", project))
    other = calling(client, make_token(member, "agent", project))
    recall = {"prompt": "Does the cart need a session or tusks?", "run": "night"}
    assert b"notes/walrus.md" in author("get", "/briefing?run=night").getvalue()
    assert b"walrus cart" in author("post", "/recall", recall).getvalue()
    receipts = [f"/receipts/{each['id']}" for each in other("get", "/receipts").json()["receipts"]]
    assert len(receipts) == 2
    routes = ["/briefing", "/files", "/files/api.md", "/search?q=cart", "/review", "/export", *receipts]
    replies = [
        *(other("get", route) for route in routes),
        other("post", "/recall", recall),
        other("put", "/files/api.md", {"content": "Mine.", "version": 99}),
        other("post", "/files/api.md", {"content": "Mine."}),
    ]
    assert [reply.request["PATH_INFO"] for reply in replies if b"walrus" in reply.getvalue()] == []


def test_a_run_is_told_that_a_draft_was_approved(client, admin, project):
    author = calling(client, make_token(admin, "agent", project))
    author("post", "/recall", {"prompt": "Does the walrus cart need tusks?", "run": "night"})
    client.force_login(admin.user)
    client.post(f"{PAGES}/review/decide/approve/", {"item": queued_items(client)})
    told = author("post", "/recall", {"prompt": "ok", "run": "night"}).content.decode()
    assert "Approved by the team" in told
    assert "Deleted" not in told


def queued_items(client, pages=PAGES):
    return re.findall(r'name="item" value="([^"]+)"', client.get(f"{pages}/review/").text)


@pytest.mark.parametrize("pages", [PAGES, "/o/acme"])
@pytest.mark.parametrize(("verdict", "said"), [("approve", "Approved"), ("archive", "Reverted")])
def test_review_shows_the_difference_and_says_what_was_decided(client, reviewer, scope, pages, verdict, said):
    client.force_login(reviewer.user)
    page = client.get(f"{pages}/review/").text
    assert "The walrus cart needs &lt;b&gt;tusks" in page
    assert "Revert" in page
    item = queued_items(client, pages)[0]
    reply = client.post(f"{pages}/review/decide/{verdict}/", {"item": item}, follow=True)
    assert f"{said} the changes to api.md." in reply.text
    assert ("walrus" in knowledge.get_file(reviewer, scope, "api.md").content) == (verdict == "approve")
    assert client.post(f"{pages}/review/decide/{verdict}/", {"item": item}).status_code == 404


def test_a_person_edits_the_teams_text_and_can_open_each_draft(client, member, scope):
    client.force_login(member.user)
    editor = client.get(f"{PAGES}/knowledge/edit/api.md").text
    assert "walrus" not in editor
    assert "neither approves nor discards" in editor
    links = re.findall(r'href="([^"]+\?draft=[^"]+)"', client.get(f"{PAGES}/knowledge/").text)
    assert ["tusks" in client.get(link).text.lower() for link in links] == [True, True]
    assert "an agent’s draft" in client.get(f"{PAGES}/knowledge/file/notes/walrus.md").text


def test_a_reverted_new_file_can_still_be_erased(client, admin, scope):
    client.force_login(admin.user)
    client.post(f"{PAGES}/review/decide/archive/", {"item": queued_items(client)})
    page = client.get(f"{PAGES}/knowledge/file/notes/walrus.md").text
    assert "was reverted" in page
    erase = f"{PAGES}/knowledge/erase/notes/walrus.md"
    assert erase in page
    client.post(erase)
    assert not scope.files.filter(path="notes/walrus.md").exists()


def test_review_shows_every_line_that_approving_would_change(client, agent, reviewer, scope):
    text = "\n".join([*map(str, range(SHOWN_LINES + 50)), "Send <keys> away."])
    knowledge.write_file(agent, scope, "ui.md", content=text)
    client.force_login(reviewer.user)
    page = client.get(f"{PAGES}/review/").text
    assert f"+ {SHOWN_LINES}\n" in page
    assert "+ Send &lt;keys&gt; away." in page
    assert "Only the start" not in page


@pytest.mark.parametrize("route", ["/briefing", "/recall"])
def test_a_receipt_withholds_deleted_text_after_its_path_is_written_again(
    client, member, project, scope, route
):
    other = calling(client, make_token(member, "agent", project))
    path = "rules.md" if route == "/briefing" else "ui.md"
    knowledge.write_file(member, scope, path, content="The otter button needs a whisker.")
    asked = {"prompt": "Does the otter button need a whisker?", "run": "night"}
    other("get", route) if route == "/briefing" else other("post", route, asked)
    receipt = f"/receipts/{other('get', '/receipts').json()['receipts'][0]['id']}"
    knowledge.write_file(member, scope, path, content="An ordinary edit.")
    assert b"otter button" in other("get", receipt).content
    knowledge.delete_file(member, scope, path)
    knowledge.write_file(member, scope, path, content="A new start.")
    assert b"otter" not in other("get", receipt).content
    assert b"otter" not in other("get", "/export").getvalue()


def test_a_receipt_counts_open_findings_only_for_its_author(client, admin, member, project, scope):
    author, other = (calling(client, make_token(person, "agent", project)) for person in (admin, member))
    report_finding(make_key_actor(admin, "agent"), scope, title="No VAT", detail="None on 7")
    author("get", "/briefing")
    receipt = f"/receipts/{author('get', '/receipts').json()['receipts'][0]['id']}"
    assert [b"Open findings" in call("get", receipt).content for call in (author, other)] == [True, False]
