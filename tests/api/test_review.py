from memory.core import settings
from memory.core.memories import notes
from memory.core.review.evidence import cases
from memory.core.review.queue import organization_queue
from memory.models import Memory
from tests.api.client import FACT, Api, ok, refused
from tests.factories import ProjectFactory, add_many, fake_token, make_token

SHOP = "/projects/shop"


def flag(api, memory_id, **fields):
    return api.post(f"{SHOP}/memories/{memory_id[:8]}/flags", {"reason": "Gives 404", **fields})


def put_map(api, path, **fields):
    return ok(api.put(f"{SHOP}/code/web", {"routes": [{"path": path}], **fields}))


def test_an_agent_flags_an_organization_memory_from_its_project(api, admin, project):
    memory, agent = api.add("/organization"), Api(make_token(admin, "agent", project))
    raised = ok(flag(agent, memory["id"], correction="From trunk", run="r1"), 201)
    assert (raised["flag"]["memoryId"], raised["flag"]["correction"]) == (memory["id"], "From trunk")
    assert ok(flag(agent, memory["id"], correction="From trunk"), 201)["duplicate"]
    for place in (SHOP, "/organization"):
        [item] = ok(agent.get(f"{place}/review"))["items"]
        assert (item["reason"], item["memory"], item["project"]) == ("flagged", memory, "shop")
        assert (item["flags"], item["detail"]) == ([raised["flag"]], "Test (key) in run r1: Gives 404")
    elsewhere = Api(make_token(admin, "read", ProjectFactory(organization=admin.organization)))
    assert ok(elsewhere.get("/organization/review")) == {"items": [], "count": 0}


def test_a_pair_names_both_memories(api):
    first = api.add(content="Deploys go out from the main branch at 9 every weekday")
    second = api.add(content="Deploys go out from the main branch at 11 every weekday")
    [item] = ok(api.get(f"{SHOP}/review?reason=conflict"))["items"]
    assert (item["memory"], item["related"]) == (first, second)
    assert ok(api.get(f"{SHOP}/review?reason=stale"))["count"] == 0


def test_no_item_shows_a_key_the_text_of_a_flagged_or_held_note(api, admin, agent, scope):
    put_map(api, "/login")
    note = notes.remember(agent, scope, content="Zebras enter at /login").memory
    assert "Zebras" in api.get(f"{SHOP}/review").text
    ok(flag(api, str(note.pk)), 201)
    drift = put_map(api, "/log-in")["drift"]
    items = drift + ok(api.get("/organization/review"))["items"]
    assert [item["reason"] for item in items] == ["drift", "flagged", "drift"]
    assert {item["memory"][field] for item in items for field in ("title", "content")} == {"[withheld]"}
    settings.configure(admin, scope, hold_learned=True)
    assert ok(api.get(f"{SHOP}/review")) == {"items": [], "count": 0}


def test_a_flags_words_are_held_with_the_notes(api, admin, scope):
    for place in (SHOP, "/organization"):
        ok(flag(api, api.add(place)["id"], reason="Zebra a", correction="Zebra b", run="Zebra c"), 201)
    reads = [f"{SHOP}/review", "/organization/review", f"{SHOP}/export"]

    def showing():
        return [path for path in reads if b"Zebra" in api.client.get(f"/api/v1{path}").getvalue()]

    assert showing() == reads
    settings.configure(admin, scope, hold_learned=True)
    # A write key's export holds everything.
    assert showing() == [f"{SHOP}/export"]
    flags = [flag for item in ok(api.get(reads[0]))["items"] for flag in item["flags"]]
    assert [(flag["reason"], flag["correction"]) for flag in flags] == [("[withheld]", "[withheld]")] * 2
    for_people = cases(admin, organization_queue(admin, reason="flagged"))
    assert [case.flags[0].reason for case in for_people] == ["Zebra a"] * 2


def test_a_dry_run_gives_the_drift_that_the_upload_then_queues(api, admin):
    ok(api.put(f"{SHOP}/files/rules.md", {"content": "Start at /login."}))
    assert put_map(api, "/login")["drift"] == []
    [item] = put_map(Api(make_token(admin, "read")), "/log-in", dryRun=True)["drift"]
    assert (item["memory"], item["path"]) == (None, "rules.md")
    assert item["vanished"] == [{"kind": "route", "name": "/login", "repo": "web", "resembles": "/log-in"}]
    assert ok(api.get(f"{SHOP}/review"))["items"] == []
    assert put_map(api, "/log-in")["drift"] == ok(api.get(f"{SHOP}/review"))["items"] == [item]


def test_a_page_takes_a_fixed_number_of_queries(api, agent, scope, django_assert_num_queries):
    for number in range(6):
        notes.remember(agent, scope, content=str(number))
    api.get(f"{SHOP}/review")
    for limit, size in [(1, 1), (9, 5)]:
        with django_assert_num_queries(7):
            page = ok(api.get(f"{SHOP}/review?offset=1&limit={limit}"))
        assert (len(page["items"]), page["count"]) == (size, 6)


def test_refusals(api, admin):
    memory_id = api.add()["id"]
    refused(flag(Api(make_token(admin, "read")), memory_id), 403, "forbidden")
    refused(flag(api, "00000000"), 404, "not_found")
    refused(flag(api, memory_id, correction=fake_token()), 400, "secret_found")
    assert "reason" in refused(flag(api, memory_id, reason=" "), 400, "invalid").lower()
    assert "stale" in refused(api.get(f"{SHOP}/review?reason=old"), 400, "invalid")


def test_with_99_held_one_fact_sent_50_times_is_stored_once_and_prunes_nothing(api, admin, scope):
    add_many(admin, scope, 99, "low")
    replies = [ok(api.post(f"{SHOP}/memories", FACT), 201) for _ in range(50)]
    assert len({reply["memory"]["id"] for reply in replies}) == 1
    assert {reply["pruned"] for reply in replies} == {0}
    assert Memory.objects.count() == Memory.objects.filter(status="active").count() == 100
