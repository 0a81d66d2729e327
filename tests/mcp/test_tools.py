import pytest
from django import db

from memory.core import settings
from memory.core.memories import notes
from memory.models import Memory, Receipt
from tests.api.client import Api
from tests.factories import ProjectFactory, add_many, add_memory, fake_token, make_token
from tests.mcp.client import FACT, Agent

NOTE = {"kind": "infra", "title": "Region", "body": "Everything runs in one region."}


def test_the_briefing_is_a_tool_a_resource_and_a_prompt(writer, admin, scope):
    add_memory(admin, scope, **FACT)
    text = writer.text("get_briefing", run="nightly")
    assert FACT["content"] in text
    [resource] = writer.ask("resources/list")["resources"]
    [template] = writer.ask("resources/templates/list")["resourceTemplates"]
    assert resource["uri"] == template["uriTemplate"].format(project_id="shop")
    assert writer.ask("resources/read", uri=resource["uri"])["contents"][0]["text"] == text
    [prompt] = writer.ask("prompts/list")["prompts"]
    assert writer.ask("prompts/get", name=prompt["name"])["messages"][0]["content"]["text"] == text
    assert list(Receipt.objects.values_list("door", "budget")) == [("mcp", 9000)] * 3
    assert Receipt.objects.filter(run="nightly").count() == 1


@pytest.mark.parametrize(
    ("method", "params", "cause"),
    [
        ("tools/call", {"name": "forget"}, "may call: get_briefing"),
        ("resources/read", {"uri": "carryover://projects/blog/briefing"}, "no such project"),
        ("resources/read", {"uri": "carryover://other"}, "no such resource"),
        ("prompts/get", {"name": "other"}, "no such prompt"),
    ],
)
def test_an_unknown_name_is_a_protocol_error(writer, method, params, cause):
    assert cause in writer.send(method, params).json()["error"]["message"]


def test_arguments_are_taken_as_clients_send_them(writer, admin, scope):
    add_many(admin, scope, 6)
    page = writer.json("list_project_memories", limit="5", offset=None, category="", status="", project_id="")
    assert (len(page["memories"]), page["count"], page["nextOffset"]) == (5, 6, 5)
    settings.configure(admin, scope, briefing_budget=500)
    writer.text("get_briefing", budget="", run=17)
    assert list(Receipt.objects.values_list("budget", "run")) == [(500, "17")]


@pytest.mark.parametrize(
    ("tool", "arguments", "says"),
    [
        ("remember", {"content": None}, "content is required. Correct that"),
        ("remember", {"text": "x"}, "no argument 'text'. It takes: content,"),
        ("remember", {"content": ["x"]}, "content must be a string"),
        ("remember", {"content": "x", "paths": ["a", ["b"]]}, "paths.1 must be a string"),
        ("remember", {"content": "x" * 4001}, "the limit is 4,000"),
        ("remember", {"content": "a\x00"}, "NUL"),
        ("remember", {"content": "x", "project_id": "blog"}, "List the projects"),
        ("get_briefing", {"budget": "lots"}, "budget must be a whole number"),
        ("get_briefing", {"budget": 0}, "from 200"),
        ("list_projects", {"offset": 10**30}, "offset must be at most"),
        ("create_agent_memory", NOTE | {"kind": "other"}, "kind must be one of"),
        ("create_agent_memory", NOTE | {"body": ""}, "body must not be blank"),
        ("create_agent_memory", NOTE | {"scope": "world"}, "scope must be one of"),
        ("create_agent_memory", NOTE | {"project_id": "blog"}, "List the projects"),
        ("create_agent_memory", NOTE | {"scope": "organization", "project_id": "shop"}, "Leave out scope"),
        ("update_agent_memory", {"id": "0" * 8}, "nothing to change"),
        ("delete_agent_memory", {"id": "0" * 8 + "-" * 50_000}, "[Cut here.]"),
    ],
)
def test_bad_arguments_are_named_and_store_nothing(writer, tool, arguments, says):
    assert says in writer.refusal(tool, **arguments)
    assert not Memory.objects.exists()


def test_a_secret_is_neither_echoed_nor_logged(writer, caplog):
    caplog.set_level("INFO")
    said = writer.refusal("remember", content=fake_token()) + writer.text("get_briefing", task=fake_token())
    writer.send("tools/call", {"name": "remember", "arguments": fake_token()})
    assert "where the value is kept" in said
    assert "Redacted from the task" in said
    assert fake_token() not in said + caplog.text


@pytest.mark.parametrize(("failure", "code"), [(db.OperationalError, "unavailable"), (KeyError, "internal")])
def test_a_failure_is_a_tool_error_without_its_details(writer, monkeypatch, failure, code):
    def fail(*args, **kwargs):
        raise failure("private detail")

    monkeypatch.setattr(notes, "remember", fail)
    text = writer.refusal("remember", content="x")
    assert text.startswith(code)
    assert "private detail" not in text


def test_with_several_projects_one_must_be_named(writer, admin, organization, project):
    ProjectFactory(organization=organization, name="Blog", short_id="blog")
    assert [found["shortId"] for found in writer.json("list_projects")["projects"]] == ["blog", "shop"]
    assert "project_id is required: blog, shop." in writer.refusal("get_briefing")
    assert "Blog" in writer.text("get_briefing", project_id="blog")
    pinned = Agent(make_token(admin), "/mcp?project=blog")
    assert "Blog" in pinned.text("get_briefing")
    assert "Shop" in pinned.text("get_briefing", project_id=str(project.pk))
    narrow = Agent(make_token(admin, "write", project))
    assert "Shop" in narrow.text("get_briefing")
    assert narrow.refusal("get_briefing", project_id="blog").startswith("not_found")
    other = writer.json("create_project_memory", project_id="blog", **FACT)["memory"]["id"]
    assert narrow.refusal("delete_agent_memory", id=other).startswith("not_found")


def test_project_memories_read_as_over_rest(writer, admin):
    memory = writer.json("create_project_memory", **FACT)["memory"]
    over_rest = Api(make_token(admin)).get("/projects/shop/memories").json()
    assert writer.json("list_project_memories", q="MAIN") == over_rest | {"nextOffset": None}
    assert writer.json("delete_project_memory", id=memory["id"][:8]) == {"deleted": True, "id": memory["id"]}
    assert writer.json("list_project_memories", status="all")["memories"] == []


def test_agent_memories_go_where_the_key_reaches(writer, admin, project):
    narrow = Agent(make_token(admin, "write", project))
    shared = writer.json("create_agent_memory", **NOTE)["memory"]
    own = narrow.json("create_agent_memory", **NOTE | {"title": "Own"})["memory"]
    assert (shared["projectId"], own["projectId"], own["source"]) == (None, str(project.pk), "user")
    assert narrow.refusal("update_agent_memory", id=shared["id"], body="Mine").startswith("forbidden")
    archived = writer.json("update_agent_memory", id=shared["id"], status="archived", title="")["memory"]
    assert (archived["status"], archived["title"]) == ("archived", "Region")
    assert narrow.json("list_agent_memories")["memories"] == [archived, own]
    assert writer.json("delete_agent_memory", id=shared["id"], project_id="shop") == {"ok": True}
    assert narrow.json("list_agent_memories")["memories"] == [own]


@pytest.mark.parametrize(
    ("path", "arguments", "shared"),
    [
        ("/mcp", {"project_id": "shop"}, False),
        ("/mcp", {"project_id": "shop", "scope": "project"}, False),
        ("/mcp", {}, True),
        ("/mcp?project=shop", {}, False),
        ("/mcp?project=shop", {"scope": "organization"}, True),
    ],
)
def test_a_memory_goes_to_the_project_that_was_named(admin, project, path, arguments, shared):
    agent = Agent(make_token(admin), path)
    for _ in range(2):
        reply = agent.json("create_agent_memory", **NOTE, **arguments)
        assert (reply["memory"]["projectId"], reply["warnings"]) == (None if shared else str(project.pk), [])


def test_a_stale_edit_shows_what_is_stored(writer, admin, scope):
    ref = add_memory(admin, scope).short_id
    writer.json("update_agent_memory", id=ref, body="Newer text", version="1")
    refusal = writer.refusal("update_agent_memory", id=ref, body="Older text", version=1)
    assert "send version 2" in refusal
    assert "Newer text" in refusal


def test_memory_tools_do_not_reach_notes(writer):
    ref = writer.json("remember", content="Login is at /login")["memory"]["id"]
    assert writer.json("list_agent_memories")["memories"] == []
    assert writer.refusal("update_agent_memory", id=ref, body="x").startswith("not_found")
    for tool in ("delete_agent_memory", "delete_project_memory"):
        assert writer.refusal(tool, id=ref).startswith("not_found")


def test_the_context_is_replaced_and_cleared(writer):
    assert writer.json("set_project_context", context="We sell tea.")["projectContext"] == "We sell tea."
    assert "We sell tea." in writer.text("get_briefing")
    assert "context has 8,001" in writer.refusal("set_project_context", context="x" * 8001)
    writer.json("set_project_context", context="")
    assert writer.json("get_project_context")["projectContext"] == ""


@pytest.mark.parametrize(("tool", "queries"), [("list_project_memories", 5), ("list_agent_memories", 5)])
def test_more_rows_take_no_more_queries(
    writer, admin, scope, org_scope, django_assert_num_queries, tool, queries
):
    for _ in range(2):
        add_many(admin, scope, 10)
        writer.json(tool)
        with django_assert_num_queries(queries):
            writer.json(tool)


@pytest.mark.parametrize("name", ["expires_at", "expiresAt"])
def test_a_note_takes_an_expiry_in_either_spelling(writer, name):
    accepted, text = writer.call("remember", content="The mirror is down.", **{name: "2999-01-01"})
    assert accepted
    assert "until 2999-01-01" in text
