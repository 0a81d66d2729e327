from tests.api.client import Api, ok, refused
from tests.factories import make_token


def test_a_file_is_written_extended_and_listed(api, place):
    url = f"{place}/files/rules.md"
    assert ok(api.get(url))["file"].items() >= {"content": "", "version": 0, "updatedAt": None}.items()
    assert ok(api.put(url, {"content": "Be brief.", "version": 0}))["warnings"] == []
    file = ok(api.post(url, {"content": "Test first."}))["file"]
    assert file.pop("content") == "Be brief.\n\nTest first."
    assert file.items() >= {"size": 22, "version": 2, "alwaysLoaded": True, "rulesSource": True}.items()
    assert ok(api.get(f"{place}/files")) == {"files": [file]}

    stale = ok(api.put(url, {"content": "Late", "version": 1}), 409)
    assert (stale["error"], stale["version"], stale["content"][:9]) == ("stale_edit", 2, "Be brief.")


def test_a_write_warns_of_a_budget(api):
    ok(api.put("/projects/shop/files/rules.md", {"content": "word " * 1500}))
    [warning] = ok(api.put("/projects/shop/files/business.md", {"content": "word " * 1500}))["warnings"]
    assert "hook budget" in warning


def test_refusals(api, admin, project):
    url = "/projects/shop/files/rules.md"
    assert "8,000" in refused(api.put(url, {"content": "x" * 8001}), 400, "invalid")
    assert "rules.md" in refused(api.get("/organization/files/a/../b%00.md"), 404, "not_found")
    refused(Api(make_token(admin, "agent")).put(url, {"content": "x"}), 403, "forbidden")
    narrow = Api(make_token(admin, "write", project))
    refused(narrow.put("/organization/files/rules.md", {"content": "x"}), 403, "forbidden")
