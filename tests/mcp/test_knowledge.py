import pytest

from memory.core.files import knowledge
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
