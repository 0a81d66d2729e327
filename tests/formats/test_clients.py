import json
import shlex
import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from accounts.refusals import Invalid
from memory.formats.clients import commands, json_text
from memory.formats.clients.catalog import CLIENTS, CODEX_READ_BYTES, RULE, Target
from memory.formats.clients.files import RULE_MARKER
from memory.formats.synced_block import BEGIN, END

TARGET = Target("https://memory.example.com", "shop")
MOVED = Target("https://new.example.com", "blog")
URL = "https://memory.example.com/mcp?project=shop"
HOOK = "carryover-hook claude-code --base-url https://memory.example.com --project shop"


def merge(path, text="", target=TARGET):
    files = {file.path: file for client in CLIENTS.values() for file in client.files(target)}
    return files[path].merge(text)


def bearer(key):
    return {"headers": {"Authorization": f"Bearer ${{{key}}}"}}


@pytest.mark.parametrize(
    ("path", "section", "entry"),
    [
        (".mcp.json", "mcpServers", {"type": "http", "url": URL, **bearer("CARRYOVER_API_KEY")}),
        (".cursor/mcp.json", "mcpServers", {"url": URL, **bearer("env:CARRYOVER_API_KEY")}),
        (".vscode/mcp.json", "servers", {"type": "http", "url": URL, **bearer("input:carryover-api-key")}),
        (".gemini/settings.json", "mcpServers", {"httpUrl": URL, **bearer("CARRYOVER_API_KEY")}),
    ],
)
def test_a_new_json_config(path, section, entry):
    text = merge(path)
    assert json.loads(text)[section] == {"carryover": entry}
    assert text == json.dumps(json.loads(text), indent=2) + "\n"


@pytest.mark.parametrize("path", [file.path for client in CLIENTS.values() for file in client.files(TARGET)])
def test_a_second_merge_changes_only_the_target(path):
    assert merge(path, merge(path)) == merge(path)
    assert merge(path, merge(path), MOVED) == merge(path, "", MOVED)


def test_comments_tabs_line_ends_and_trailing_commas_stay():
    lines = [
        '// "servers": {',
        "{",
        '\t"servers": {',
        '\t\t"docs": {"url": "https://example.com/*é*/",} // ours, }',
        "\t},",
        '\t"inputs": [ /* none yet */',
        "\t],",
        "}",
    ]
    text = merge(".vscode/mcp.json", "\r\n".join(lines))
    config = json.loads(json_text.masked(text))
    assert config["servers"]["docs"] == {"url": "https://example.com/*é*/"}
    assert [(entry["id"], entry["password"]) for entry in config["inputs"]] == [("carryover-api-key", True)]
    lines[3] = lines[3].replace("} //", "}, //")
    assert [line for line in text.split("\r\n") if line in lines][:4] == lines[:4]
    assert "/* none yet */" in text
    assert '\r\n\t\t"carryover": {\r\n' in text
    assert "\n" not in text.replace("\r\n", "")


def test_a_file_of_comments_alone_keeps_them():
    assert merge(".cursor/mcp.json", "// later") == "// later\n" + merge(".cursor/mcp.json")


def test_extra_settings_of_our_own_entry_stay():
    before = {"mcpServers": {"carryover": {"timeout": 5, "headers": {"X-Team": "a"}}}}
    entry = json.loads(merge(".gemini/settings.json", json.dumps(before)))["mcpServers"]["carryover"]
    assert (entry["timeout"], entry["headers"]["X-Team"], entry["httpUrl"]) == (5, "a", URL)


def groups(*lines):
    return [{"hooks": [{"type": "command", "command": line}]} for line in lines]


@pytest.mark.parametrize(
    ("before", "after", "elsewhere"),
    [
        (["date"], ["date", HOOK], HOOK),
        (["uv run carryover briefing --hook --project=old --run ci"], [f"uv run {HOOK}"], f"uv run {HOOK}"),
        (["date; carryover briefing --hook 2>log || true"], [f"date; {HOOK} 2>log || true"], HOOK),
        (["bin/carryover-hook claude-code --project old"], [f"bin/{HOOK}"], f"bin/{HOOK}"),
    ],
)
def test_the_hook_joins_others_and_replaces_its_own(before, after, elsewhere):
    merged = merge(".claude/settings.json", json.dumps({"hooks": {"SessionStart": groups(*before)}}))
    assert json.loads(merged)["hooks"] == {
        "SessionStart": groups(*after),
        "UserPromptSubmit": groups(elsewhere),
        "PostToolUse": [{"matcher": "Read|Edit|MultiEdit|Write|NotebookEdit", **groups(elsewhere)[0]}],
        "SubagentStart": groups(elsewhere),
    }
    assert merge(".claude/settings.json", merged) == merged


@pytest.mark.parametrize(
    "before",
    [
        "",
        '# ours\r\nmodel = "o" # why\r\n',
        '[mcp_servers.a]\nurl = "a"\n[tui]\nx = 1\n[mcp_servers.b]\nurl = "b"',
        'mcp_servers = { a = { url = "a" } }\n',
        'mcp_servers.a.url = "a"\nmodel = "o"\n',
        '[mcp_servers]\na.url = "a"\nb = { url = "b" }\n',
        'mcp_servers.carryover.url = "old"\nmodel = "o"\nmcp_servers.b.url = "b"\n',
        '[mcp_servers.carryover]\nurl = "old" # ours\n[tui]\nx = 1\n[mcp_servers.b]\nurl = "b"',
        '[mcp_servers]\ncarryover = { url = "old" }\n',
        '[mcp_servers.a]\n[tui]\n[mcp_servers.carryover.http_headers]\nX = "y"\n[mcp_servers.b]\n',
    ],
)
def test_toml_keeps_what_is_there(before):
    text = merge(".codex/config.toml", before)
    expected = tomllib.loads(before)
    entry = {"url": URL, "bearer_token_env_var": "CARRYOVER_API_KEY"}
    expected.setdefault("mcp_servers", {}).setdefault("carryover", {}).update(entry)
    assert tomllib.loads(text) == expected
    assert text.count("#") == before.count("#")


@pytest.mark.parametrize(
    ("path", "text", "cause"),
    [
        (".mcp.json", "// no\n{}", "line 1, column 1"),
        (".cursor/mcp.json", '/* a\n */ {\n"a" 1}', "line 3, column 5"),
        (".cursor/mcp.json", "{,}", "not valid JSON"),
        (".cursor/mcp.json", "{} /* open", "not valid JSON"),
        (".cursor/mcp.json", "[]", "named values at its top level"),
        pytest.param(".cursor/mcp.json", "[" * 100_000, "too deeply nested", id="deep"),
        (".vscode/mcp.json", '{"inputs": {}}', "a list at inputs"),
        (".claude/settings.json", '{"hooks": null}', "named values at hooks"),
        (".codex/config.toml", "a = \n", "not valid TOML"),
        (".codex/config.toml", "mcp_servers = 1", "named values at mcp_servers"),
    ],
)
def test_a_broken_file_is_refused_with_its_cause(path, text, cause):
    with pytest.raises(Invalid, match=cause) as refusal:
        merge(path, text)
    assert refusal.value.message.startswith(path)


def test_the_rule_goes_last_unless_codex_would_not_read_that_far():
    assert merge("AGENTS.md", "# Ours\r\nBe brief").startswith(f"# Ours\r\nBe brief\r\n\r\n{RULE_MARKER}\r\n")
    long = "x" * CODEX_READ_BYTES
    assert merge("AGENTS.md", long) == f"{RULE_MARKER}\n{RULE}\n\n{long}"


def test_a_marker_in_the_synced_block_is_not_the_rule():
    block = f"{BEGIN}\n{RULE_MARKER}\nQuoted\n{END}\n"
    assert merge("AGENTS.md", block) == f"{block}\n{RULE_MARKER}\n{RULE}\n"


tricky = st.text('a/*"\\,]} \né', max_size=6)
values = st.recursive(
    st.none() | st.integers() | tricky,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(tricky, inner, max_size=3),
    max_leaves=8,
)


@given(st.dictionaries(tricky, values), tricky, values, st.sampled_from(["", ' // "a,\n', " /* }, */ "]))
def test_put_sets_one_value_and_loses_no_comment(document, name, value, comment):
    text = comment + json.dumps(document, separators=(f"{comment},", f":{comment}")) + comment
    edited = json_text.put(text, [name], value)
    assert json.loads(json_text.masked(edited)) == {**document, name: value}
    if comment and name not in document:
        assert edited.count(comment.strip()) >= text.count(comment.strip())


@given(st.text(), st.text())
def test_names_stay_one_word_in_a_command(address, project):
    target = Target(address, project)
    words = shlex.split(commands.connect(CLIENTS["cursor"], target))
    assert words[3:] == ["--base-url", address, "--project", project]
    assert shlex.split(commands.gemini_add(target))[-1] == target.mcp_url
    assert len(shlex.split(commands.curl_briefing(target))) == 4
