import pytest

from memory.common import limits
from memory.core.search.results import search
from memory.models import CodeMap, Event, KnowledgeFile
from tests.api.client import Api, ok, refused
from tests.factories import make_token

URL = "/projects/shop/code/web"
ROUTE = {"methods": ["GET"], "path": "/order/<int:pk>", "file": "urls.py", "line": 4, "auth": "is_staff"}
MAP = {
    "commit": "abc123",
    "routes": [ROUTE],
    "models": [{"name": "Order", "fields": ["id", "txn_id"], "file": "models.py", "line": 7}],
    "components": [{"name": "Cart", "file": "Cart.tsx", "line": 1}],
    "warnings": ["broken.py does not parse."],
}
MOVED = MAP | {"routes": [ROUTE | {"path": "/orders/{id}"}]}


def page(api, name):
    return ok(api.get(f"/projects/shop/files/code/web/{name}.md"))["file"]


def test_a_map_is_stored_searched_listed_and_deleted(api, admin, scope):
    written = ok(api.put(URL, MAP))
    assert (written["changed"], written["warnings"], written["vanished"]) == (True, [], [])
    assert written["map"] == ok(api.get(URL))["map"] == MAP
    assert "| `GET` | `/order/<int:pk>` | `is_staff` | `urls.py:4` |" in page(api, "routes")["content"]
    assert Event.objects.filter(action="map").values("batch").distinct().count() == 1
    scope.refresh_from_db()
    assert "code/web/models.md" in repr(search(admin, scope, "txn_id"))
    [listed] = ok(api.get("/projects/shop/code"))["maps"]
    assert set(listed["pages"]) == set(KnowledgeFile.objects.values_list("path", flat=True))

    assert ok(api.delete(URL)) == {"deleted": True, "repo": "web"}
    assert not KnowledgeFile.objects.exists()
    refused(api.get(URL), 404, "not_found")
    refused(api.delete(URL), 404, "not_found")


def test_only_what_differs_gets_a_new_version(api):
    first, events = ok(api.put(URL, MAP)), Event.objects.count()
    assert ok(api.put(URL, MAP)) == first | {"changed": False}
    assert Event.objects.count() == events

    ok(api.put(URL, MOVED | {"commit": "def456"}))
    assert (page(api, "routes")["version"], page(api, "models")["version"]) == (2, 1)
    gone = {"kind": "route", "name": ROUTE["path"], "file": "urls.py", "version": 2}
    assert ok(api.get(URL))["vanished"] == [gone | {"resembles": "/orders/{id}"}]


def test_rights_and_dry_runs(api, admin, project, outsider):
    ok(api.put(URL, MAP))
    callers = [Api(make_token(admin, access, project)) for access in ("read", "agent")]
    events = Event.objects.count()
    for lesser in callers:
        refused(lesser.put(URL, MOVED), 403, "forbidden")
        refused(lesser.delete(URL), 403, "forbidden")
        assert len(ok(lesser.put(f"{URL}?dryRun=true", MOVED))["vanished"]) == 1
        assert ok(lesser.put(f"{URL}2", MOVED | {"dryRun": True}))["changed"]
    assert (CodeMap.objects.get().data, Event.objects.count()) == (MAP, events)
    refused(Api(make_token(outsider)).get(URL), 404, "not_found")


def test_what_is_left_out_gets_a_default(api):
    routes = [{"path": "/a", "methods": ["get"], "auth": auth} for auth in (None, [], ["jwt", "admin"])]
    models = [{"name": "Order", "fields": [{"name": "id", "type": "int"}]}]
    stored = ok(api.put(URL, {"routes": routes, "models": models, "commit": None}))["map"]
    assert [route["auth"] for route in stored["routes"]] == ["none detected", "none detected", "jwt, admin"]
    assert (stored["routes"][0]["methods"], stored["models"][0]["fields"]) == (["GET"], ["id"])
    assert page(api, "components")["content"].endswith("None detected.")


def test_a_secret_is_redacted_and_reported(api):
    secret = "ghp_" + "aB3dE5gH7j" * 4
    reply = api.put(URL, MAP | {"routes": [ROUTE | {"path": f"/hook/{secret}"}]})
    assert ok(reply)["warnings"] == ["Redacted from the map: GitHub token in routes.0.path."]
    assert CodeMap.objects.get().data["routes"][0]["path"] == "/hook/[redacted]"
    assert secret not in reply.text + page(api, "routes")["content"] + page(api, "auth")["content"]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({"map": MAP}, "not a code map"),
        ({"routes": "all"}, "routes must be"),
        ({"routes": ["/a"]}, "routes.0 "),
        ({"routes": [{}]}, "routes.0.path is required"),
        ({"routes": [ROUTE | {"line": "4"}]}, "routes.0.line"),
        ({"routes": [ROUTE | {"auth": [1]}]}, "routes.0.auth"),
        ({"routes": [ROUTE, ROUTE | {"path": "/\x00"}]}, "routes.1.path contains a NUL"),
        ({"models": [{"name": " "}]}, "models.0.name must not be blank"),
        ({"components": [{"name": "x" * 2001}]}, "the limit is 2,000"),
        ({"components": [{"name": "x"}] * 10_001}, "the limit is 10,000"),
    ],
)
def test_a_bad_map_is_refused_with_its_cause(api, body, cause):
    reply = api.put(URL, body)
    assert cause in refused(reply, 400, "invalid")
    assert reply.json()["message"].startswith(reply.json().get("field", ""))
    assert not CodeMap.objects.exists()


def test_names_and_limits(api, monkeypatch):
    for name in ("a..b", "a%20b", "a%00b", "x" * 101):
        refused(api.put(f"/projects/shop/code/{name}", MAP), 400, "invalid")
        refused(api.get(f"/projects/shop/code/{name}"), 404, "not_found")
    ok(api.put(URL, MAP))
    huge = MOVED | {"components": [{"name": "x" * 2000}] * 600}
    assert "code/web/components.md" in refused(api.put(URL, huge), 413, "too_large")
    assert (ok(api.get(URL))["map"], page(api, "routes")["version"]) == (MAP, 1)
    monkeypatch.setattr(limits, "CODE_MAPS", 1)
    refused(api.put(f"{URL}2", MAP), 409, "limit_reached")
    ok(api.put(URL, MOVED))


@pytest.mark.parametrize("routes", [1, 200])
def test_queries_do_not_grow_with_the_map(api, routes, django_assert_max_num_queries):
    ok(api.put(URL, MAP))
    with django_assert_max_num_queries(28):
        ok(api.put(URL, MAP | {"routes": [ROUTE | {"path": f"/{n}"} for n in range(routes)]}))


@pytest.mark.parametrize(
    ("first", "second"),
    [({"repository": "web@1234"}, {}), ({}, {}), ({"repository": "web"}, {"repository": "web"})],
)
def test_without_first_commits_another_repository_is_known_by_its_entries(api, first, second):
    shop, blog = ([{"path": f"/{word}/{number}"} for number in range(5)] for word in ("cart", "post"))
    ok(api.put(URL, {"routes": shop, **first}))
    ok(api.put(URL, {"routes": [*shop[1:], {"path": "/pay"}], **second}))
    for routes in (blog, []):
        refused(api.put(URL, {"routes": routes, **second}), 400, "invalid")
    assert "/pay" in page(api, "routes")["content"]
    ok(api.put(URL, {"routes": blog, "replace": True, **second}))
