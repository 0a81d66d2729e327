import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from memory.core import settings
from memory.core.files import knowledge
from memory.core.memories import editing
from memory.core.memories.notes import remember
from memory.core.review.flags import flag_memory
from memory.core.review.queue import review_queue
from memory.models import Memory
from tests.factories import add_many, add_memory, fake_token, new_scope
from tests.review_items import raise_one_of_each, upload_routes

TAB = "/o/acme/p/shop/review/"
EVERYWHERE = "/o/acme/review/"


@pytest.fixture
def client(client, reviewer, scope):
    client.force_login(reviewer.user)
    return client


@pytest.fixture
def items(client, admin, agent, scope):
    """The reference of each reason's item."""
    raise_one_of_each(admin, agent, scope)
    return {row.case.item.reason.value: row.reference for row in client.get(TAB).context["rows"]}


def references(client, tab=TAB):
    return [row.reference for row in client.get(tab).context["rows"]]


def decide(client, verdict, item, tab=TAB, **typed):
    data = {"item": item, **typed} | ({"answered": "yes"} if typed else {})
    return client.post(f"{tab}decide/{verdict}/", data, headers={"HX-Request": "true"})


def test_each_reason_shows_its_evidence(client, items):
    assert list(items) == ["flagged", "conflict", "drift", "duplicate", "learned", "stale"]
    page = client.get(TAB).text
    assert "<strong>Night run" in page
    assert '<a href="/o/acme/p/shop/briefing/runs/?run=ci-7">' in page
    assert "&lt;b&gt;Refused" in page
    for word in ("443", "signin", "/cart"):
        assert f'<mark class="diff-mark">{word}</mark>' in page
    assert "<code>/shop/cart</code> appeared in its place" in page
    assert references(client, f"{TAB}?reason=drift") == [items["drift"]]
    assert client.get(f"{TAB}?reason=odd").status_code == 400


def test_a_drifted_file_links_to_its_editor_and_can_be_kept(client, admin, scope, org_scope):
    knowledge.write_file(admin, org_scope, "rules.md", content="Be brief.\nNever empty /cart")
    upload_routes(admin, scope, "/cart")
    upload_routes(admin, scope, "/other")
    page = client.get(TAB).text
    assert 'href="/o/acme/instructions/" aria-keyshortcuts="e"' in page
    assert "Be brief" not in page
    assert decide(client, "edit", references(client)).status_code == 400
    assert "Kept the file" in decide(client, "keep", references(client)).text


@pytest.mark.parametrize(
    ("verdict", "reason"), [("edit", "stale"), ("merge", "duplicate"), ("edit", "learned")]
)
def test_a_refused_form_keeps_what_was_typed(client, items, verdict, reason):
    typed = {"title": "My title", "content": f"Use {fake_token()}", "importance": "high"}
    reply = decide(client, verdict, items[reason], **typed)
    assert reply.status_code == 400
    assert all(text in reply.text for text in ("My title", typed["content"], "This is not a secret"))
    assert "“My title”" in decide(client, verdict, items[reason], not_secret="on", **typed).text
    assert items[reason] not in references(client)


def test_approving_names_what_it_would_prune_and_undo_brings_that_back(client, admin, agent, scope):
    settings.configure(admin, scope, max_memories=10)
    add_many(admin, scope, 8, importance="high")
    for title in ("Old", "Older"):
        add_memory(admin, scope, title=title, importance="low")
        remember(agent, scope, content=f"{title} news")
    both = references(client, notes := f"{TAB}?reason=learned")
    assert "High: prunes “Old” and “Older”" in decide(client, "approve", both).text
    assert references(client, notes) == both
    reply = decide(client, "approve", both, importance="high")
    assert "Pruned to make room" in reply.text
    client.post(reply.context["undo_url"])
    assert references(client, notes) == both
    assert scope.memories.filter(status="active").count() == 12


def test_one_of_several_corrections_can_be_chosen(client, admin, agent, scope):
    memory = add_memory(admin, scope)
    older = flag_memory(agent, scope, memory.short_id, reason="No", correction="One").flag
    flag_memory(agent, scope, memory.short_id, reason="No", correction="Two")
    assert client.get(TAB).text.count("Accept this one") == 2
    decide(client, "accept", references(client), flag=older.pk)
    assert Memory.objects.get().content == "One"


def test_the_organization_decides_across_projects(client, admin, agent, scope, org_scope):
    for place in (org_scope, scope, new_scope(admin)):
        flag_memory(admin, place, add_memory(admin, place).short_id, reason="Wrong")
    assert ">3<" in client.get(f"{EVERYWHERE}count/").text
    assert 'badge-warning">1<' in client.get("/o/acme/p/shop/settings/").text
    reply = decide(client, "archive", references(client, EVERYWHERE), EVERYWHERE, every_project="yes")
    assert client.get(f"{EVERYWHERE}count/").text == ""
    client.post(reply.context["undo_url"])
    assert len(references(client, EVERYWHERE)) == 3


def test_what_cannot_be_decided_changes_nothing(client, items, admin, member, outsider, scope):
    stale = items["stale"]
    for verdict, item, status in [
        ("archive", [stale, items["conflict"]], 400),
        ("edit", [stale, items["drift"]], 400),
        ("burn", stale, 400),
        ("keep", [], 400),
        ("keep", [stale, "shop:gone"], 404),
        ("keep", "elsewhere:", 404),
    ]:
        assert decide(client, verdict, item).status_code == status, (verdict, item)
    editing.edit_memory(admin, scope.memories.get(title="Basket"), content="See /cart")
    assert "has changed" in decide(client, "keep", items["drift"]).text
    client.force_login(member.user)
    assert len(references(client)) == 6
    assert {decide(client, verdict, stale).status_code for verdict in ("keep", "edit")} == {403}
    client.force_login(outsider.user)
    assert {client.get(path).status_code for path in (TAB, EVERYWHERE, f"{TAB}count/")} == {404}
    assert decide(client, "keep", stale).status_code == 404
    assert len(review_queue(admin, scope)) == 6


@pytest.mark.parametrize("tab", [TAB, EVERYWHERE])
def test_more_items_take_no_more_queries(client, items, admin, agent, scope, tab):
    def queries():
        client.get(tab)
        with CaptureQueriesContext(connection) as captured:
            client.get(tab)
        return len(captured)

    few = queries()
    for _ in range(22):
        flag_memory(agent, scope, add_memory(admin, scope).short_id, reason="No", correction="Yes", run="r")
    assert queries() <= few
    assert len(references(client, tab)) == 25
    assert references(client, f"{tab}?page=999")[-1] == items["stale"]


def test_merging_three_names_only_the_one_that_stays(client, admin, scope):
    for title in ("Deploys", "Deploy days", "On deploys"):
        add_memory(admin, scope, title=title, content="They go out from main every weekday morning")
    references = [row.reference for row in client.get(TAB).context["rows"]]
    assert len(references) == 3
    for order in (references, references[::-1]):
        reply = decide(client, "merge", order)
        assert f"Merged into “{Memory.objects.get(status='active').title}”." in reply.text
        client.post(reply.context["undo_url"])


def offered(client):
    return [offer.verdict for offer in client.get(TAB).context["rows"][0].offers]


def test_a_reviewer_is_not_offered_to_rewrite_for_every_project(
    client, admin, reviewer, agent, scope, org_scope
):
    shared = add_memory(admin, org_scope)
    flag_memory(reviewer, scope, shared.short_id, reason="Wrong", correction="My own words")
    assert offered(client) == ["archive", "keep"]
    assert decide(client, "edit", references(client)).status_code == 403
    flag_memory(agent, scope, shared.short_id, reason="Wrong", correction="The agent's words")
    assert offered(client) == ["accept", "archive", "keep"]
    assert "Accept this one" not in client.get(TAB).text
    client.force_login(admin.user)
    assert offered(client) == ["accept", "edit", "archive", "keep"]
    assert "Accept this one" in client.get(TAB).text


def test_a_reviewer_merges_into_an_organization_memory_as_it_is(client, admin, scope, org_scope):
    for home, title in [(org_scope, "Deploys"), (scope, "On deploys")]:
        add_memory(admin, home, title=title, content="They go out from main every weekday morning")
    assert "Merged into “Deploys”." in decide(client, "merge", references(client)).text


@pytest.mark.parametrize("verdict", ["keep_second", "archive"])
def test_taking_a_memory_from_every_project_asks_first(client, admin, agent, scope, org_scope, verdict):
    shared = add_memory(admin, org_scope, title="Node", content="The build runs on Node 20 in every pipeline")
    if verdict == "archive":
        flag_memory(agent, scope, shared.short_id, reason="Not here")
    else:
        add_memory(admin, scope, title="Node", content="The build runs on Node 18 in every pipeline")
    question = decide(client, verdict, references(client))
    assert "Archive this memory for every project?" in question.text
    assert Memory.objects.get(pk=shared.pk).status == "active"
    decide(client, verdict, references(client), every_project="yes")
    assert Memory.objects.get(pk=shared.pk).status == "archived"


def test_each_replaced_title_is_shown_and_can_be_changed(client, admin, agent, scope):
    for tool, old, new in [("Node", 18, 20), ("PostgreSQL", 15, 17)]:
        add_memory(admin, scope, title=f"Old {tool}", content=f"Production runs {tool} {old}")
        remember(agent, scope, content=f"Production runs {tool} {new}")
    question = decide(client, "use_note", references(client))
    assert "Old Node" in question.text
    fields = {field.initial: field.name for field, _ in question.context["form"].titles}
    assert fields.keys() == {"Production runs Node 20", "Production runs PostgreSQL 17"}

    node = fields["Production runs Node 20"]
    assert decide(client, "use_note", references(client), **{node: "x" * 999}).status_code == 400
    decide(client, "use_note", references(client), **{node: "Runtime"})
    titles = Memory.objects.filter(status="active").values_list("title", flat=True)
    assert set(titles) == {"Runtime", "Production runs PostgreSQL 17"}
