import pytest
from django.utils.html import escape, strip_tags

from memory.core import settings
from memory.core.files.code_maps import delete_map
from memory.core.files.documents import upload_document
from memory.core.files.knowledge import write_file
from memory.core.findings.reports import report_finding
from memory.core.memories import erasing
from memory.core.memories.editing import edit_memory
from memory.core.review.decisions import confirm, decide
from memory.core.review.flags import flag_memory
from memory.core.review.items import Verdict
from memory.core.review.queue import review_queue
from memory.core.runs.receipts import serve_briefing
from memory.core.undo import undo
from memory.models import Action, Memory
from memory.web.activity import VERBS
from tests.factories import add_many, add_memory, fake_token, new_scope
from tests.review_items import upload_routes

SHOP = "/o/acme/p/shop/"
HTMX = {"HX-Request": "true"}


@pytest.fixture
def memory(client, admin, scope):
    client.force_login(admin.user)
    return add_memory(admin, scope, title="<b>Login", content="It is at /login")


@pytest.fixture
def url(memory):
    return f"{SHOP}memories/{memory.pk.hex}/"


def test_every_version_is_on_one_of_the_pages_with_its_diff(client, admin, memory, url):
    for number in range(2, 14):
        edit_memory(admin, memory, content=f"It is at v{number}")
    first, second = client.get(url).text, client.get(f"{url}?page=2").text
    assert "&lt;b&gt;Login" in first
    assert [page.count("<h3>Version") for page in (first, second)] == [11, 2]
    assert '<mark class="diff-mark">v2</mark>' in first
    stale = client.post(f"{url}restore-version/1/over/12/", headers=HTMX)
    assert stale.status_code == 409
    assert "as version 14" in client.post(f"{url}restore-version/1/over/13/", headers=HTMX).text


def test_a_refused_flag_keeps_what_was_typed(client, url):
    reply = client.post(url, {"reason": "It moved", "correction": fake_token()})
    assert reply.status_code == 400
    assert "It moved" in reply.text
    assert "This is not a secret" in reply.text
    assert "Flagged in Shop" in client.post(url, {"reason": "It moved"}, follow=True).text


def test_the_address_outlasts_a_move(client, admin, member, outsider, url):
    other = new_scope(admin).project
    client.force_login(member.user)
    assert "(organization)" not in client.get(url).text
    assert client.post(f"{url}move/", {"project": ""}).status_code == 403
    moved = client.post(f"{url}move/", {"project": other.pk}, headers=HTMX)["HX-Redirect"]
    assert client.get(url).url == moved == url.replace("shop", other.short_id)
    client.force_login(outsider.user)
    for path in (url, f"{SHOP}activity/", "/o/acme/"):
        assert client.get(path).status_code == 404


def test_activity_names_things_until_they_are_erased(client, admin, agent, scope, memory):
    flag_memory(agent, scope, memory.short_id, reason="Moved")
    confirm(admin, [memory])
    write_file(admin, scope, "api.md", content="Text")
    report_finding(agent, scope, title="No VAT", detail="None")
    settings.configure(admin, scope, hold_learned=True)
    add_many(admin, scope, 30)
    page = strip_tags(client.get(f"{SHOP}activity/").text)
    for words in (
        "Flagged &lt;b&gt;Login",
        "Confirmed &lt;b&gt;Login",
        "api.md",
        "Reported the finding No VAT",
        "hold learned memories for review from off to on",
        "Imported 30 memories",
    ):
        assert words in page
    erasing.erase(admin, [memory])
    page = client.get("/o/acme/activity/").text
    assert "Login" not in page
    assert "Erased a memory" in page
    assert VERBS.keys() == set(Action)


@pytest.mark.parametrize(
    ("verdict", "words"),
    [
        ("accept", "Accepted a correction to"),
        ("keep", "Dismissed the flags on"),
        ("archive", "Closed the flags on"),
    ],
)
def test_activity_says_what_a_reviewer_decided(client, admin, agent, scope, memory, verdict, words):
    flag_memory(agent, scope, memory.short_id, reason="Moved", correction="It is at /signin")
    decide(admin, [(scope, item) for item in review_queue(admin, scope, reason="flagged")], Verdict(verdict))
    page = strip_tags(client.get(f"{SHOP}activity/").text)
    assert f"{words} {escape(Memory.objects.get(pk=memory.pk).title)}" in page


def test_activity_says_what_an_undo_did(client, admin, scope, memory, url):
    undo(admin, str(edit_memory(admin, memory, content="It is at /signin").batch))
    undo(admin, str(scope.events.filter(action=Action.CREATE).get().batch))
    upload_routes(admin, scope, "/cart")
    undo(admin, str(delete_map(admin, scope, "web")))
    page = strip_tags(client.get(f"{SHOP}activity/").text)
    for words in (
        "Reverted &lt;b&gt;Login (to an earlier version)",
        "Reverted &lt;b&gt;Login (now in the trash)",
        "Uploaded the code map of web",
        "Wrote 4 files",
        "Deleted the code map of web",
        "Reverted the code map of web (brought back)",
    ):
        assert words in page
    assert "Undo: now in the trash" in client.get(url).text


def test_activity_says_which_way_a_source_of_rules_was_switched(client, admin, scope, memory):
    upload_document(admin, scope, "spec.md", b"Prices include VAT")
    for sent in ("true", "false"):
        client.post(f"{SHOP}knowledge/rules-source/imported/spec.md", {"on": sent})
    page = strip_tags(client.get(f"{SHOP}activity/").text)
    assert page.index("spec.md (no longer a source of rules)") < page.index("spec.md (now a source of rules)")


def test_a_move_from_a_deleted_project_offers_no_undo(client, scope, url):
    client.post(f"{url}move/", {"project": ""})
    address = f"undo/{scope.events.get(action=Action.MOVE).batch}/"
    assert address in client.get("/o/acme/activity/").text
    client.post(f"{SHOP}delete-project/", {"name": "Shop"})
    page = client.get("/o/acme/activity/").text
    assert "Moved" in page
    assert address not in page


@pytest.mark.parametrize("query", ["door=x", "action=x", "start=x", "who=%00"])
def test_a_bad_filter_is_refused(client, memory, query):
    assert client.get(f"{SHOP}activity/?{query}").status_code == 400


@pytest.mark.parametrize("more", [0, 8])
def test_more_changes_take_no_more_queries(client, django_assert_num_queries, admin, scope, memory, more):
    for _ in range(more):
        add_memory(admin, new_scope(admin))
        add_many(admin, scope, 3)
    with django_assert_num_queries(17):
        client.get("/o/acme/activity/")


def test_the_overview_shows_how_each_project_stands(client, agent, scope, memory):
    assert "never" in client.get("/o/acme/").text
    flag_memory(agent, scope, memory.short_id, reason="Moved")
    serve_briefing(agent, scope)
    page = client.get("/o/acme/").text
    assert "1 of 100" in page
    assert "1 waiting" in client.get("/o/acme/projects/waiting/", headers=HTMX).text
    assert "never" not in page


def test_activity_says_what_was_decided_of_several_items(client, admin, agent, scope, memory):
    for flagged in (memory, add_memory(admin, scope, title="Ferries")):
        flag_memory(agent, scope, flagged.short_id, reason="Moved")
    decide(admin, [(scope, item) for item in review_queue(admin, scope, reason="flagged")], Verdict.KEEP)
    assert "Dismissed the flags on 2 items" in client.get(f"{SHOP}activity/").text
