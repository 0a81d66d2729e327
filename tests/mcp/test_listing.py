import re

import jsonschema
import pytest

from memory.mcp.registry import TOOLS
from tests.factories import make_token
from tests.mcp.client import Agent

HELLO = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
KEYWORDS = {"type", "description", "enum", "minimum", "maximum", "minLength", "maxLength", "items"}


def test_schemas_are_flat_and_described(writer):
    tools = writer.ask("tools/list")["tools"]
    assert [tool["name"] for tool in tools] == list(TOOLS)
    for tool in tools:
        schema = tool["inputSchema"]
        jsonschema.Draft202012Validator.check_schema(schema)
        assert schema["type"] == "object"
        assert set(schema) <= {"type", "properties", "required"}
        assert 80 < len(tool["description"]) <= 1024
        assert ("project_id" in schema["properties"]) == (tool["name"] != "list_projects")
        assert "project_id" not in schema.get("required", [])
        for name, argument in schema["properties"].items():
            assert re.fullmatch("[a-z_]+", name)
            assert set(argument) <= KEYWORDS, (tool["name"], name)
            assert argument["type"] in ("string", "integer", "boolean") or argument["items"] == {
                "type": "string"
            }
            assert argument["description"]
            if "maxLength" in argument:
                assert f"{argument['maxLength']:,}" in argument["description"]


def test_hints_tell_reading_from_adding_and_overwriting(writer):
    for tool in writer.ask("tools/list")["tools"]:
        verb, hints = tool["name"].partition("_")[0], tool["annotations"]
        assert hints["readOnlyHint"] == (verb in ("get", "list", "read", "search"))
        assert hints["destructiveHint"] == (verb in ("delete", "update", "set", "write"))


@pytest.mark.parametrize("access", ["read", "agent", "write"])
def test_a_key_hears_only_of_what_it_may_call(admin, project, access):
    agent = Agent(make_token(admin, access, project))
    listed = {tool["name"] for tool in agent.ask("tools/list")["tools"]}
    assert "get_briefing" in listed
    assert ("remember" in listed) == (access != "read")
    assert ("create_project_memory" in listed) == (access == "write")
    instructions = agent.ask("initialize", **HELLO)["instructions"]
    assert len(instructions.encode()) < 2000
    assert "get_briefing first" in instructions
    for hidden in set(TOOLS) - listed:
        assert hidden not in instructions
        assert agent.refusal(hidden).startswith("forbidden: This needs")
