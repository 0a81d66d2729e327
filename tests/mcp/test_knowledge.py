import pytest

from memory.core import settings
from memory.core.files import knowledge
from memory.core.memories import editing, notes
from memory.core.review.flags import flag_memory
from tests.factories import add_memory, make_token
from tests.mcp.client import Agent


def test_an_agent_writes_finds_and_reads_around(admin, project):
    agent = Agent(make_token(admin, "agent", project))
    agent.json("write_knowledge", path="api.md", content="# Cart\nIt is kept a week.")
    file = agent.json("write_knowledge", path="api.md", content="# Pay\nSend txn_id.")["file"]
    assert (file["version"], "content" in file) == (2, False)

    [hit] = agent.json("search_memory", query="txn_id", limit="5", type=None)["results"]
    for start in ({"line": hit["line"]}, {"offset": hit["offset"], "line": 1}):
        page = agent.json("read_knowledge", path=hit["path"], **start)
        assert (page["file"]["content"], page["line"], page["nextOffset"]) == (hit["text"], 4, None)

    assert "at most 5" in agent.refusal("read_knowledge", path="api.md", line=6)
    assert "append, replace" in agent.refusal("write_knowledge", path="api.md", content="x", mode="add")
    assert agent.refusal("write_knowledge", path="rules.md", content="x").startswith("forbidden")
    assert agent.refusal("search_memory", query="x" * 4001).startswith("invalid: query has")
    replace = {"path": "api.md", "content": "New", "mode": "replace"}
    assert "send version 2" in agent.refusal("write_knowledge", version=1, **replace)
    assert agent.json("write_knowledge", version=2, **replace)["file"]["size"] == 3


def test_a_project_key_reaches_the_organizations_rules(admin, project, scope, org_scope):
    knowledge.write_file(admin, org_scope, "rules.md", content="Never test on production.")
    knowledge.write_file(admin, scope, "rules.md", content="Be brief.")
    reader = Agent(make_token(admin, "read", project))
    assert [file["scope"] for file in reader.json("read_knowledge")["files"]] == ["organization", "project"]
    [hit] = reader.json("search_memory", query="production")["results"]
    page = reader.json("read_knowledge", path=hit["path"], scope=hit["scope"])
    assert page["file"]["content"] == "Never test on production."
    assert reader.json("read_knowledge", path="rules.md")["file"]["content"] == "Be brief."


@pytest.mark.parametrize("unit", ["word ", "退款需要五天。", "😀", '"\\\n'])
def test_a_long_file_comes_whole_in_pages(writer, admin, scope, unit):
    text = f"a{unit * (80_000 // len(unit.encode()))}z"
    knowledge.write_file(admin, scope, "imported/long.md", content=text)
    pieces = [page["file"]["content"] for page in writer.pages("read_knowledge", path="imported/long.md")]
    assert len(pieces) > 2
    assert "".join(pieces) == text


@pytest.mark.parametrize("limit", [2, 500])
def test_search_pages_give_every_result_once(writer, admin, scope, limit):
    stored = [add_memory(admin, scope, content=f"{n} {'退款' * 1900}") for n in range(7)]
    pages = list(writer.pages("search_memory", query="退款", limit=limit))
    assert len(pages) > 1
    assert sorted(hit["id"] for page in pages for hit in page["results"]) == sorted(str(m.pk) for m in stored)


def test_a_brief_result_is_opened_by_its_id(admin, project, scope, org_scope):
    reader, content = Agent(make_token(admin, "read", project)), f"{'Orders ship. ' * 60}Ask the courier."
    memory = add_memory(admin, org_scope, content=content, paths=["src/**"])
    [hit] = reader.json("search_memory", query="courier", brief=True)["results"]
    assert (hit["excerpt"], hit["paths"], "text" in hit) == ("Ask the courier.", ["src/**"], False)
    flag_memory(admin, scope, str(memory.pk), reason="Wrong")
    expected = {"content": content, "paths": ["src/**"], "marks": ["disputed"], "scope": "organization"}
    for ref in (hit["id"], hit["id"][:8].upper()):
        assert reader.json("read_knowledge", id=ref)["memory"].items() >= expected.items()
    assert "8 characters" in reader.refusal("read_knowledge", id=hit["id"][:7])
    assert "not both" in reader.refusal("read_knowledge", id=hit["id"], path="api.md")
    editing.archive(admin, [memory])
    assert reader.refusal("read_knowledge", id=hit["id"]).startswith("not_found")


def test_a_file_is_opened_by_its_id(admin, project, scope, org_scope):
    reader = Agent(make_token(admin, "read", project))
    for home, path in [(org_scope, "rules.md"), (scope, "rules.md"), (scope, "api.md")]:
        ref = str(knowledge.write_file(admin, home, path, content=f"One\n{home.kind}").file.pk)[:8]
        file = reader.json("read_knowledge", id=ref, line=2)["file"]
        assert (file["path"], file["content"], file["unreviewed"]) == (path, home.kind, False)
    knowledge.delete_file(admin, scope, "api.md")
    assert reader.refusal("read_knowledge", id=ref).startswith("not_found")


def test_an_id_opens_nothing_that_is_withheld(admin, agent, project, scope):
    reader = Agent(make_token(admin, "read", project))
    note, flagged = (str(notes.remember(agent, scope, content=text).memory.pk) for text in ("Slow", "Red"))
    file = str(knowledge.write_file(agent, scope, "api.md", content="Seen").file.pk)
    flag_memory(admin, scope, flagged, reason="Wrong")
    unknown = reader.refusal("read_knowledge", id="0" * 8)
    assert reader.json("read_knowledge", id=note)["memory"]["unreviewed"]
    assert reader.refusal("read_knowledge", id=flagged) == unknown
    settings.configure(admin, scope, hold_learned=True)
    assert {reader.refusal("read_knowledge", id=ref) for ref in (note, file)} == {unknown}
