from tests.api.client import Api, ok, refused
from tests.factories import make_token

URL = "/projects/shop/findings"
RULE = "Every invoice shows VAT"
FINDING = {"title": "No VAT", "detail": "Invoice 7 has none", "rule": RULE}


def test_the_life_of_a_finding(api):
    finding = ok(api.post(URL, FINDING | {"run": "nightly"}), 201)["finding"]
    assert finding.items() >= {**FINDING, "status": "question", "source": None, "run": "nightly"}.items()
    memory = api.add(content=RULE)
    source = ok(api.post(URL, FINDING), 201)["finding"]["source"]
    assert source == {"type": "memory", "scope": "project", "id": memory["id"], "title": "Deploys"}
    ok(api.put("/projects/shop/files/rules.md", {"content": f"Be brief.\n{RULE}."}))
    [opened] = ok(api.get(f"{URL}?status=open"))["findings"]
    assert opened["source"] == {"type": "file", "scope": "project", "path": "rules.md", "line": 2}
    resolved = ok(api.patch(f"{URL}/{finding['id'][:8]}", {"status": "resolved"}))["finding"]
    assert (resolved["status"], resolved["decidedBy"]) == ("resolved", "Test (key)")
    assert [ok(api.get(URL + query))["count"] for query in ("", "?status=live")] == [1, 0]


def test_a_page_is_newest_first_at_a_fixed_number_of_queries(api, django_assert_num_queries):
    ok(api.put("/projects/shop/files/rules.md", {"content": RULE}))
    for number in range(6):
        ok(api.post(URL, FINDING | {"title": str(number)}), 201)
    # The first read after a write also counts the open findings.
    ok(api.get(f"{URL}?status=open"))
    for limit, titles in [(1, "4"), (9, "43210")]:
        with django_assert_num_queries(5):
            page = ok(api.get(f"{URL}?status=open&offset=1&limit={limit}"))
        assert ("".join(finding["title"] for finding in page["findings"]), page["count"]) == (titles, 6)


def test_refusals(api, admin):
    agent = Api(make_token(admin, "agent"))
    url = f"{URL}/{ok(agent.post(URL, FINDING | {'rule': None}), 201)['finding']['id']}"
    refused(agent.patch(url, {"status": "resolved"}), 403, "forbidden")
    assert "quotes a rule" in refused(api.patch(url, {"status": "question"}), 400, "invalid")
    assert "dismissed" in refused(api.patch(url, {"status": "done"}), 400, "invalid")
    assert "live" in refused(api.get(f"{URL}?status=done"), 400, "invalid")
    assert "detail" in refused(api.post(URL, {"title": "No VAT"}), 400, "invalid")
    refused(api.patch(f"{URL}/nothing", {"status": "open"}), 404, "not_found")
