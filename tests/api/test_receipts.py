from django.db import connection
from django.test.utils import CaptureQueriesContext

from memory.core.files.knowledge import write_file
from memory.core.runs.receipts import serve_briefing
from memory.core.settings import configure
from memory.models import DailySent, DailyUse, LastSent, Receipt, Run
from tests.api.client import Api, ok, refused
from tests.factories import ProjectFactory, add_many, add_memory, make_key_actor, make_token, new_scope

SHOP = "/projects/shop"


def brief(api, query=""):
    return ok(api.get(f"{SHOP}/briefing?{query}"))


def receipt_of(api, briefing):
    return ok(api.get(f"{SHOP}/receipts/{briefing['receiptId'][:8]}"))["receipt"]


def test_receipts_are_listed_newest_first_by_run_and_page(api):
    for run in "aba":
        last = brief(api, f"run={run}&task=Pay")

    def runs(query):
        reply = ok(api.get(f"{SHOP}/receipts?{query}"))
        return "".join(receipt["run"] for receipt in reply["receipts"]), reply["count"]

    assert [runs(q) for q in ("", "run=a", "run=c", "limit=1&offset=1")] == [
        ("aba", 3),
        ("aa", 2),
        ("", 0),
        ("b", 3),
    ]
    first = ok(api.get(f"{SHOP}/receipts"))["receipts"][0]
    assert (first["id"], first["key"], first["task"]) == (last["receiptId"], "Test", "Pay")
    assert "limit" in refused(api.get(f"{SHOP}/receipts?limit=-1"), 400, "invalid")


def test_a_head_request_leaves_no_receipt_and_counts_no_run(client, admin, scope):
    add_memory(admin, scope)
    key, records = (
        {"Authorization": f"Bearer {make_token(admin)}"},
        (Receipt, Run, DailyUse, DailySent, LastSent),
    )
    assert client.head(f"/api/v1{SHOP}/briefing?run=a", headers=key).status_code == 200
    assert client.head(f"/api/v1{SHOP}/recall?run=a", headers=key).status_code == 405
    assert [model.objects.count() for model in records] == [0] * 5
    assert client.get(f"/api/v1{SHOP}/briefing?run=a", headers=key).status_code == 200
    assert [model.objects.count() for model in records] == [1] * 5


def test_a_first_briefing_takes_as_many_writes_for_any_number_of_memories(admin):
    def writes(count):
        scope = new_scope(admin, max_memories=2000)
        add_many(admin, scope, count)
        agent = make_key_actor(admin, "agent", scope.project)
        with CaptureQueriesContext(connection) as captured:
            sent = len(serve_briefing(agent, scope, budget=100_000).plan.entries)
        assert sent == count == LastSent.objects.filter(memory__scope=scope).count()
        assert DailySent.objects.filter(scope=scope, memory__scope=scope, runs=1).count() == count
        return sum("INSERT" in query["sql"] for query in captured)

    assert writes(1200) == writes(2)


def test_a_receipt_keeps_the_versions_sent(api, admin, scope, org_scope):
    write_file(admin, org_scope, "rules.md", content="Ask first.")
    memory = api.add()
    briefing = brief(api)
    write_file(admin, org_scope, "rules.md", content="Never ask.")
    ok(api.patch(f"{SHOP}/memories/{memory['id']}", {"title": "Releases", "status": "archived"}))

    receipt = receipt_of(api, briefing)
    assert receipt["text"] == briefing["text"]
    briefed = {"mark": None, "marks": [], "conflictsWith": []}
    briefed["why"] = {"reason": "briefing", "words": [], "pattern": None}
    assert receipt["memories"] == [
        {"id": memory["id"], "version": 1, "title": "Deploys", "scope": "project", "source": "manual"}
        | {"part": False, **briefed}
    ]
    assert receipt["files"] == [
        {"path": "rules.md", "scope": "organization", "version": 1, "cut": False, **briefed}
    ]


def test_a_receipt_says_what_was_left_out_and_why(api, admin, scope):
    configure(admin, scope, hold_learned=True)
    write_file(admin, scope, "business.md", content="A shop. " * 500)
    large = api.add(content="word " * 700)
    ok(api.post(f"{SHOP}/learned", {"content": "Unchecked"}), 201)

    receipt = receipt_of(api, brief(api, "budget=400"))
    assert [(left["id"], left["reason"]) for left in receipt["omitted"]] == [(large["id"], "budget")]
    assert (receipt["omittedCount"], receipt["heldCount"], receipt["files"][0]["cut"]) == (1, 1, True)


def test_a_recall_is_listed_and_says_why_each_entry_was_sent(api, admin, scope):
    memory = add_memory(
        admin, scope, title="Couriers", content="Pick the cheapest rate.", paths=["*.md", "ship/"]
    )
    write_file(admin, scope, "notes/rates.md", content="The courier rate is picked by weight.")
    labels = {"run": "s/1", "parent": "s", "client": "claude-code", "event": "file"}
    briefing = ok(api.post(f"{SHOP}/briefing", {"run": "s", "recall": True}))
    assert (briefing["included"], briefing["leftToRecall"]) == ([], 1)
    assert receipt_of(api, briefing)["text"] == briefing["text"]
    recall = ok(
        api.post(f"{SHOP}/recall", {**labels, "prompt": "courier rate zebra", "paths": ["ship/a.py"]})
    )

    for query in ("kind=recall", "parent=s"):
        [listed] = ok(api.get(f"{SHOP}/receipts?{query}"))["receipts"]
        assert listed.items() >= {**labels, "kind": "recall"}.items()
    assert "kind" in refused(api.get(f"{SHOP}/receipts?kind=x"), 400, "invalid")
    receipt = receipt_of(api, recall)
    assert receipt["text"] == recall["text"]
    assert receipt["memories"][0]["why"] == {
        "reason": "match",
        "words": ["Couriers", "rate"],
        "pattern": "ship/",
    }
    assert [file["path"] for file in receipt["files"]] == ["notes/rates.md"]
    assert "zebra" not in str(receipt)

    ok(api.delete(f"{SHOP}/memories/{memory.pk}"))
    assert receipt_of(api, recall)["memories"][0]["why"] == {"reason": "match", "words": [], "pattern": None}
    notice = ok(api.post(f"{SHOP}/recall", labels))
    assert receipt_of(api, notice)["notices"] == [{"id": str(memory.pk), "change": "deleted"}]


def test_a_trashed_memory_is_withheld(api):
    memory = api.add()
    briefing = brief(api)
    ok(api.delete(f"{SHOP}/memories/{memory['id']}"))
    receipt = receipt_of(api, briefing)
    assert receipt["memories"][0]["title"] == "[withheld]"
    assert "Deploys" not in str(receipt)


def test_a_receipt_is_reached_only_through_its_project(api, admin, outsider):
    briefing = brief(api)
    path = f"receipts/{briefing['receiptId']}"
    blog = ProjectFactory(organization=admin.organization, short_id="blog")
    assert receipt_of(Api(make_token(admin, "read")), briefing)["text"] == briefing["text"]
    refused(api.get(f"/projects/blog/{path}"), 404, "not_found")
    for token in (make_token(outsider), make_token(admin, project=blog)):
        refused(Api(token).get(f"{SHOP}/receipts"), 404, "not_found")
        refused(Api(token).get(f"{SHOP}/{path}"), 404, "not_found")


def test_more_receipts_and_memories_take_no_more_queries(api, admin, scope):
    counts = []
    for more in (1, 30):
        add_many(admin, scope, more)
        briefings = [brief(api) for _ in range(more)]
        with CaptureQueriesContext(connection) as queries:
            ok(api.get(f"{SHOP}/receipts"))
            receipt_of(api, briefings[0])
        counts.append(len(queries))
    assert counts[0] == counts[1]
