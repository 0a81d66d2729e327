import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from memory.core.memories.fields import EDITABLE
from memory.core.runs import storing
from memory.core.settings import configure
from memory.wire.inputs import NewMemory
from memory.wire.memories import MemoryFields
from tests.api.client import FACT, Api, ok, refused
from tests.factories import ProjectFactory, add_many, fake_token, make_token

SHOP = "/projects/shop"


def test_a_memory_is_added_read_edited_and_deleted(api, place):
    memory = api.add(place, title=" École ", importance=None, unknown=1)
    url = f"{place}/memories/{memory['id']}"
    assert (memory["title"], memory["importance"], memory["author"]) == ("École", "medium", "Test (key)")
    assert memory["scope"] == ("project" if place == SHOP else "organization")
    assert memory["createdAt"].endswith("Z")
    assert "École".encode() in api.get(url).content
    assert ok(api.get(f"{place}/memories/{memory['id'][:8]}")) == {
        "memory": memory,
        "marks": [],
        "conflictsWith": [],
    }

    edited = ok(api.patch(url, {"content": "New", "title": None, "version": 1}))
    assert edited["memory"].items() >= {"title": "École", "content": "New", "version": 2}.items()
    [revision] = ok(api.get(f"{url}/revisions"))["revisions"]
    assert (revision["version"], revision["content"], revision["door"]) == (1, FACT["content"], "rest")

    assert ok(api.delete(url)) == {"deleted": True, "id": memory["id"]}
    refused(api.get(url), 404, "not_found")


def test_a_stale_edit_carries_the_current_text(api):
    url = f"{SHOP}/memories/{api.add()['id']}"
    ok(api.patch(url, {"content": "First"}))
    error = ok(api.patch(url, {"content": "Second", "version": 1}), 409)
    assert (
        error.items() >= {"error": "stale_edit", "version": 2, "title": "Deploys", "content": "First"}.items()
    )


@pytest.mark.parametrize("body", [{}, {"titel": "x"}, {"version": 1}, {"title": None}])
def test_a_patch_must_change_something(api, body):
    assert "title, content" in refused(api.patch(f"{SHOP}/memories/{api.add()['id']}", body), 400, "invalid")


def test_lists_filter_and_page(api):
    api.add("/organization")
    api.add(title="One", importance="high")
    api.add(title="Two 100%", category="project")
    archived = api.add(title="Three")
    ok(api.patch(f"{SHOP}/memories/{archived['id']}", {"status": "archived"}))

    def listed(query):
        reply = ok(api.get(f"{SHOP}/memories?{query}"))
        return [memory["title"] for memory in reply["memories"]], reply["count"]

    assert listed("") == (["Two 100%", "One"], 2)
    assert listed("q=%25") == listed("category=project") == (["Two 100%"], 1)
    assert listed("importance=high") == listed("q=ONE") == (["One"], 1)
    assert listed("status=archived") == (["Three"], 1)
    assert listed("status=all&limit=1&offset=1") == (["Two 100%"], 3)
    assert listed("offset=9") == listed("limit=0") == ([], 2)


def test_a_reply_names_repeats_look_alikes_and_what_was_pruned(api, admin, scope):
    configure(admin, scope, max_memories=10)
    first = api.add(importance="low")
    repeat = ok(api.post(f"{SHOP}/memories", FACT | {"importance": "low"}), 201)
    assert (repeat["duplicate"], repeat["memory"]["id"]) == (True, first["id"])
    alike = ok(api.post(f"{SHOP}/memories", FACT | {"title": "Releases"}), 201)
    assert alike["similar"] == [{"id": first["id"], "title": "Deploys"}]
    add_many(admin, scope, 8)
    full = ok(api.post(f"{SHOP}/memories", FACT | {"content": "Other"}), 201)
    assert (full["pruned"], full["prunedIds"]) == (1, [first["id"]])
    refused(api.patch(f"{SHOP}/memories/{first['id']}", {"status": "active"}), 409, "memory_full")


def test_a_secret_is_refused_and_never_echoed(api):
    reply = api.post(f"{SHOP}/memories", FACT | {"content": fake_token()})
    assert "line 1 of the content" in refused(reply, 400, "secret_found")
    others = [
        api.post(f"{SHOP}/memories", FACT | {"category": fake_token()}),
        api.post(f"{SHOP}/memories", FACT | {"title": [fake_token()]}),
        api.get(f"{SHOP}/memories/{fake_token()}"),
        api.get(f"{SHOP}/briefing?format={fake_token()}"),
        api.get(f"/{fake_token()}"),
        Api(fake_token()).get("/projects"),
    ]
    assert [other.text for other in [reply, *others] if fake_token() in other.text] == []


def test_a_missing_right_is_403_and_an_outsider_gets_404(api, admin, project, outsider):
    url = f"/projects/{project.pk}/memories"
    memory_url = f"{url}/{api.add()['id']}"
    writes = [("POST", url), ("PATCH", memory_url), ("DELETE", memory_url)]
    for access in ("read", "agent"):
        for method, path in writes:
            refused(Api(make_token(admin, access)).call(method, path, FACT), 403, "forbidden")
    refused(Api(make_token(admin, "write", project)).post("/organization/memories", FACT), 403, "forbidden")
    neighbour = ProjectFactory(organization=project.organization)
    for token in (make_token(outsider), make_token(admin, "write", neighbour)):
        for method, path in [*writes, ("GET", url), ("GET", f"{memory_url}/revisions")]:
            refused(Api(token).call(method, path, FACT), 404, "not_found")


def test_a_note_is_remembered_but_not_listed(api, admin, project):
    agent = Api(make_token(admin, "agent", project))
    reply = ok(agent.post(f"{SHOP}/learned", {"content": "Login is slow", "title": None, "run": "7"}), 201)
    assert reply["memory"].items() >= {"source": "learned", "title": "Login is slow"}.items()
    assert (reply["held"], reply["duplicate"], reply["trimmed"]) == (False, False, 0)
    assert reply["message"].startswith("Stored")
    assert ok(api.get(f"{SHOP}/memories"))["count"] == 0
    for number in range(7):
        last = ok(agent.post(f"{SHOP}/learned", {"content": str(number) * 4000}), 201)
    assert (last["trimmed"], last["trimmedIds"][0]) == (2, reply["memory"]["id"])
    assert last["warnings"] == []


def test_a_note_that_repeats_an_organization_memory_names_it(api):
    known = api.add("/organization")
    reply = ok(api.post(f"{SHOP}/learned", {"content": FACT["content"]}), 201)
    assert (reply["duplicate"], reply["memory"]) == (True, known)


def test_the_briefing_as_json_and_markdown(api, admin, scope):
    memory = api.add(importance="high")
    note = ok(api.post(f"{SHOP}/learned", {"content": "Login is slow"}), 201)["memory"]
    briefing = ok(api.get(f"{SHOP}/briefing"))
    assert (briefing["included"], briefing["budget"]) == ([memory["id"], note["id"]], 16_000)
    assert api.get(f"{SHOP}/briefing?format=markdown").text == briefing["text"]
    assert ok(api.get(f"{SHOP}/briefing?stable=true"))["included"] == [memory["id"]]
    configure(admin, scope, max_memories=400)
    add_many(admin, scope, 300)
    cut = ok(api.get(f"{SHOP}/briefing?budget=200"))
    assert cut["tokens"] <= 200
    assert (len(cut["omitted"]), cut["omittedCount"]) == (200, 302 - len(cut["included"]))


@pytest.mark.parametrize("count", [10, 1000])
def test_query_counts_do_not_grow(api, admin, scope, count, monkeypatch):
    # Keeps the test inside one minute, in which a memory is marked as sent only once.
    noted = set()
    monkeypatch.setattr(storing, "_written_in", lambda minute: noted)
    # A test's transaction is never committed.
    monkeypatch.setattr(storing.transaction, "on_commit", lambda then, **_: then())
    configure(admin, scope, max_memories=2000)
    add_many(admin, scope, count)
    api.add(title="Warms the key and the index")
    ok(api.get(f"{SHOP}/briefing"))

    def queries(call, *args):
        with CaptureQueriesContext(connection) as captured:
            assert call(*args).status_code < 300
        return len(captured)

    assert {
        "repeated briefing": queries(api.get, f"{SHOP}/briefing"),
        "add a look-alike": queries(api.post, f"{SHOP}/memories", FACT | {"importance": "high"}),
        "add": queries(api.post, f"{SHOP}/memories", FACT | {"title": "Other", "content": "Unlike any"}),
        "list": queries(api.get, f"{SHOP}/memories"),
        "briefing with a new memory": queries(api.get, f"{SHOP}/briefing"),
    } == {
        "repeated briefing": 8,
        "add a look-alike": 13,
        "add": 13,
        "list": 7,
        "briefing with a new memory": 11,
    }


def test_rest_and_mcp_take_and_give_every_field_that_the_core_has():
    assert set(NewMemory.model_fields) == set(MemoryFields.model_fields) == set(EDITABLE)
