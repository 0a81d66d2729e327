import pytest

from memory.common.limits import DOCUMENT_BYTES, MIB
from tests.api.client import Api, ok, refused
from tests.factories import make_token

FILES = "/projects/shop/files"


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


def test_a_write_warns_only_of_a_budget_that_the_team_has_lowered(api):
    full = {"content": "word " * 1600}
    ok(api.put("/projects/shop/files/rules.md", full))
    assert ok(api.put("/projects/shop/files/business.md", full))["warnings"] == []
    ok(api.patch("/projects/shop", {"briefingBudget": 2_000}))
    [warning] = ok(api.put("/projects/shop/files/business.md", {"content": "text " * 1600}))["warnings"]
    assert "budget of 2,000 tokens" in warning


def test_refusals(api, admin, project):
    url = "/projects/shop/files/rules.md"
    assert "8,000" in refused(api.put(url, {"content": "x" * 8001}), 400, "invalid")
    assert "rules.md" in refused(api.get("/organization/files/a/../b%00.md"), 404, "not_found")
    refused(Api(make_token(admin, "agent")).put(url, {"content": "x"}), 403, "forbidden")
    narrow = Api(make_token(admin, "write", project))
    refused(narrow.put("/organization/files/rules.md", {"content": "x"}), 403, "forbidden")


@pytest.mark.parametrize("path", ["business.md", "api.md", "ui.md", "notes/支付.md", "imported/spec.v2.md"])
def test_each_writable_kind_is_made_read_and_deleted(api, path):
    url = f"{FILES}/{path}"
    ok(api.post(url, {"content": "One."}))
    ok(api.put(url, {"content": "Two.", "version": 1}))
    assert ok(api.get(url))["file"]["content"] == "Two."
    assert ok(api.delete(url)) == {"deleted": True, "path": path}
    assert ok(api.get(FILES)) == {"files": []}


def test_an_agent_writes_only_notes_and_nobody_the_map_or_archive(api, admin):
    agent = Api(make_token(admin, "agent"))
    ok(agent.post(f"{FILES}/api.md", {"content": "x"}))
    refused(agent.delete(f"{FILES}/api.md"), 403, "forbidden")
    refused(agent.put(f"{FILES}/imported/spec.md", {"content": "x"}), 403, "forbidden")
    for path in ("code/shop/routes.md", "archive/api-2026-01-01.md"):
        refused(api.put(f"{FILES}/{path}", {"content": "x"}), 403, "forbidden")
    assert ".." in refused(api.put(f"{FILES}/notes/../x.md", {"content": "x"}), 400, "invalid")
    refused(api.delete(f"{FILES}/notes/none.md"), 404, "not_found")


def test_only_a_document_has_the_rules_switch(api):
    url = f"{FILES}/imported/spec.md"
    assert not ok(api.put(url, {"content": "Refunds take five days."}))["file"]["rulesSource"]
    assert ok(api.patch(url, {"rulesSource": True}))["file"]["rulesSource"]
    assert refused(api.patch(url, {}), 400, "invalid") == "rulesSource is required."
    assert "Only a document" in refused(
        api.patch(f"{FILES}/rules.md", {"rulesSource": False}), 400, "invalid"
    )


def test_a_full_document_gets_through_in_the_longest_escaping(api):
    url = f"{FILES}/imported/big.md"
    body = b'{"content": "%s"}' % (rb"\u0061\u0020\u0062\u002e" * (DOCUMENT_BYTES // 4))
    assert ok(api.put(url, body))["file"]["size"] == DOCUMENT_BYTES
    assert "2,048 KiB" in refused(api.post(url, {"content": "More"}), 413, "too_large")
    assert "13 MiB" in refused(api.put(url, b" " * (13 * MIB + 1)), 413, "too_large")
    assert "2 MiB" in refused(api.patch(url, b" " * 3 * MIB), 413, "too_large")
