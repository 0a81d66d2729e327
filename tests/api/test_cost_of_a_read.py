"""What many agents ask alike is worked out once, and never outlives a change."""

from unittest import mock

import pytest
from django.test import Client

from memory.core import settings
from memory.core.access import organization_scope, project_scope, with_inherited
from memory.core.briefing import composing
from memory.core.memories.editing import create_memory
from memory.core.memories.notes import remember
from tests.api.client import ok

SHOP = "/projects/shop"


def test_an_unchanged_briefing_is_packed_once_and_each_run_gets_a_receipt(api):
    api.add()
    with mock.patch.object(composing, "pack", wraps=composing.pack) as pack:
        replies = [ok(api.call("GET", f"{SHOP}/briefing?run={run}")) for run in "abc"]
    assert pack.call_count == 1
    assert len({reply["text"] for reply in replies}) == 1
    assert len({reply["receiptId"] for reply in replies}) == 3


def test_a_kept_briefing_follows_each_thing_that_it_is_made_from(api, admin, agent, scope):
    def text(query=""):
        return ok(api.call("GET", f"{SHOP}/briefing?{query}"))["text"]

    text()
    api.add(content="Carts expire", paths=["web/"])
    assert "Carts expire" in text()
    assert "Carts expire" not in text("recall=true")
    api.add("/organization", content="Invoices are in euros")
    assert "in euros" in text()
    remember(agent, scope, content="The cache is Redis")
    assert "Redis" in text()
    assert "Redis" not in text("stable=true")
    settings.configure(admin, scope, hold_learned=True)
    assert "Redis" not in text()
    settings.configure(admin, scope, name="Store")
    assert text().startswith("# Briefing: Store")


def test_a_kept_page_of_memories_takes_no_query_and_follows_a_change(api, django_assert_num_queries):
    def titles(query="limit=5"):
        return [memory["title"] for memory in ok(api.call("GET", f"{SHOP}/memories?{query}"))["memories"]]

    api.add(title="First")
    assert titles() == ["First"]
    # The key, then the project with its scope and the organization's.
    with django_assert_num_queries(2):
        assert titles() == ["First"]
    api.add(title="Second", content="Something else")
    assert (titles(), titles("limit=1"), titles("limit=5&offset=1")) == (
        ["Second", "First"],
        ["Second"],
        ["First"],
    )


def test_a_kept_page_of_memories_follows_its_marks(api):
    def marks():
        return [each["marks"] for each in ok(api.call("GET", f"{SHOP}/memories?limit=5"))["memories"]]

    memory = api.add()
    assert marks() == [[]]
    api.call("POST", f"{SHOP}/memories/{memory['id']}/flags", {"reason": "It moved"})
    assert marks() == [["disputed"]]


def test_the_organizations_scope_is_read_along_only_once(admin, scope, django_assert_num_queries):
    with django_assert_num_queries(1):
        read = project_scope(admin, "shop", to_read=True)
        before, _ = with_inherited(admin, read)
    create_memory(admin, organization_scope(admin), category="project", title="Money", content="In euros")
    assert with_inherited(admin, read)[0].version == before.version + 1


@pytest.mark.parametrize("path", ["/api/v1/projects", "/mcp"])
def test_an_agents_request_skips_the_session_but_not_the_guards(db, path):
    reply = Client().get(path)
    assert (reply.status_code, hasattr(reply.wsgi_request, "session")) == (401, False)
    assert int(reply["Content-Length"]) == len(reply.content)
    assert "default-src 'self'" in reply["Content-Security-Policy"]
    assert Client().get(path, headers={"Host": "other.example"}).status_code == 400
