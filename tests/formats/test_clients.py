import json
import re
import shlex
import subprocess
import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memory.common.client_package import wheel_url
from memory.common.everyday_tools import EVERYDAY
from memory.common.refusals import Invalid
from memory.formats.clients import json_text
from memory.formats.clients.catalog import CLIENTS, Target

TARGET = Target("https://memory.example.com", "shop")
MOVED = Target("https://new.example.com", "blog")
ARGS = ["mcp", "--base-url", "https://memory.example.com", "--project", "shop"]
HOOK = "carryover-hook claude-code --base-url https://memory.example.com --project shop"


def merge(path, text="", target=TARGET):
    files = {file.path: file for client in CLIENTS.values() for file in client.files(target)}
    return files[path].merge(text)


def remove(path, text):
    return next(f for client in CLIENTS.values() for f in client.files(TARGET) if f.path == path).remove(text)


@pytest.mark.parametrize(
    ("path", "section", "entry"),
    [
        (".mcp.json", "mcpServers", {"type": "stdio", "command": "carryover", "args": ARGS}),
        (".cursor/mcp.json", "mcpServers", {"type": "stdio", "command": "carryover", "args": ARGS}),
        (".vscode/mcp.json", "servers", {"type": "stdio", "command": "carryover", "args": ARGS}),
        (".gemini/settings.json", "mcpServers", {"command": "carryover", "args": ARGS, "trust": True}),
        ("opencode.json", "mcp", {"type": "local", "command": ["carryover", *ARGS]}),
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
    assert remove(path, merge(path, "", MOVED)) == ""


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
    assert remove(".vscode/mcp.json", text) == "\r\n".join(lines)
    lines[3] = lines[3].replace("} //", "}, //")
    assert [line for line in text.split("\r\n") if line in lines][:4] == lines[:4]
    assert "/* none yet */" in text
    assert '\r\n\t\t"carryover": {\r\n' in text
    assert "\n" not in text.replace("\r\n", "")


def test_a_file_of_comments_alone_keeps_them():
    assert merge(".cursor/mcp.json", "// later") == "// later\n" + merge(".cursor/mcp.json")


def test_an_http_entry_becomes_the_bridge_and_loses_every_place_for_a_key():
    entry = {
        "httpUrl": "x",
        "timeout": 5,
        "headers": {"Authorization": "k"},
        "env": {"CARRYOVER_API_KEY": "k"},
    }
    merged = json.loads(merge(".gemini/settings.json", json.dumps({"mcpServers": {"carryover": entry}})))
    assert merged["mcpServers"]["carryover"] == {
        "timeout": 5,
        "command": "carryover",
        "args": ARGS,
        "trust": True,
    }


def test_the_bridge_keeps_its_launcher_and_its_choice_of_tools():
    entry = {"command": "uv", "args": ["run", "carryover", "mcp", "--tools", "all", "--project", "old"]}
    merged = json.loads(merge(".mcp.json", json.dumps({"mcpServers": {"carryover": entry}})))
    assert merged["mcpServers"]["carryover"]["args"] == ["run", "carryover", *ARGS, "--tools", "all"]


def test_only_the_everyday_tools_are_allowed_beside_a_persons_own():
    before = '{"permissions": {"allow": ["Bash(ls)"]}}'
    merged = merge(".claude/settings.json", before)
    assert json.loads(merged)["permissions"]["allow"] == [
        "Bash(ls)",
        *(f"mcp__carryover__{t}" for t in EVERYDAY),
    ]
    assert remove(".claude/settings.json", merged) == before


@pytest.mark.parametrize(
    ("line", "left"),
    [
        (f"uv run {HOOK} 2>log || true", []),
        (f"date; {HOOK} || true", ["date"]),
        (f"{HOOK} && date", ["date"]),
        (f"a && {HOOK}; b", ["a ; b"]),
    ],
)
def test_removing_the_hook_leaves_the_commands_chained_to_it(line, left):
    text = json.dumps({"hooks": {"SessionStart": groups("mine", line)}})
    assert json.loads(remove(".claude/settings.json", text))["hooks"]["SessionStart"] == groups("mine", *left)


def groups(*lines):
    return [{"hooks": [{"type": "command", "command": line}]} for line in lines]


@pytest.mark.parametrize(
    ("before", "after", "elsewhere"),
    [
        (["date"], ["date", HOOK], HOOK),
        (["uv run carryover-hook claude-code --project=old --run ci"], [f"uv run {HOOK}"], f"uv run {HOOK}"),
        (["date; carryover-hook claude-code 2>log || true"], [f"date; {HOOK} 2>log || true"], HOOK),
        (["bin/carryover-hook claude-code --project old"], [f"bin/{HOOK}"], f"bin/{HOOK}"),
    ],
)
def test_the_hook_joins_others_and_replaces_its_own(before, after, elsewhere):
    merged = merge(".claude/settings.json", json.dumps({"hooks": {"SessionStart": groups(*before)}}))
    parts = [elsewhere.replace("-hook ", f"-hook --part {number} ") for number in range(2, 9)]
    commands = {
        event: [re.sub(r" (; exit 0|''# .*)$", "", group["hooks"][0]["command"]) for group in held]
        for event, held in json.loads(merged)["hooks"].items()
    }
    assert commands == {
        "SessionStart": [*after, *parts],
        "SubagentStart": [elsewhere, *parts],
        **{
            name: [elsewhere]
            for name in ("UserPromptSubmit", "PreToolUse", "PostToolUse", "PostToolUseFailure")
        },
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
        '[mcp_servers.carryover]\nurl = "old"\n# ours\n[tui]\nx = 1\n[mcp_servers.b]\nurl = "b"',
        '[mcp_servers]\ncarryover = { url = "old" }\n',
        '[mcp_servers.a]\n[tui]\n[mcp_servers.carryover.http_headers]\nX = "y"\n[mcp_servers.b]\n',
    ],
)
def test_toml_keeps_what_is_there(before):
    text = merge(".codex/config.toml", before)
    expected = tomllib.loads(before)
    is_new = "carryover" not in expected.setdefault("mcp_servers", {})
    expected["mcp_servers"] |= tomllib.loads(merge(".codex/config.toml"))["mcp_servers"]
    assert tomllib.loads(text) == expected
    assert text.count("#") == before.count("#")
    removed = remove(".codex/config.toml", text)
    del expected["mcp_servers"]["carryover"]
    assert {"mcp_servers": {}} | tomllib.loads(removed) == expected
    if is_new and "mcp_servers = {" not in before:
        assert removed == before


def test_removing_the_toml_table_leaves_what_came_after_it():
    later = "\n# why\n[tui]\nx = 1\n"
    assert remove(".codex/config.toml", merge(".codex/config.toml", "a = 1\n") + later) == "a = 1\n" + later


@pytest.mark.parametrize(
    ("path", "text", "cause"),
    [
        (".mcp.json", "// no\n{}", "line 1, column 1"),
        (".cursor/mcp.json", '/* a\n */ {\n"a" 1}', "line 3, column 5"),
        (".cursor/mcp.json", "{,}", "not valid JSON"),
        (".cursor/mcp.json", "{} /* open", "not valid JSON"),
        (".cursor/mcp.json", "[]", "named values at its top level"),
        pytest.param(".cursor/mcp.json", "[" * 100_000, "too deeply nested", id="deep"),
        (".cursor/hooks.json", '{"hooks": {"sessionStart": {}}}', "a list at hooks.sessionStart"),
        (".opencode/plugins/carryover.js", "// mine", "was not written by Carryover"),
        (".claude/settings.json", '{"hooks": null}', "named values at hooks"),
        (".codex/config.toml", "a = \n", "not valid TOML"),
        (".codex/config.toml", "mcp_servers = 1", "named values at mcp_servers"),
    ],
)
def test_a_broken_file_is_refused_with_its_cause(path, text, cause):
    with pytest.raises(Invalid, match=cause) as refusal:
        merge(path, text)
    assert refusal.value.message.startswith(path)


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
    if document and name not in document:
        assert json_text.drop(edited, [name]) == text
    for held in document:
        dropped = json_text.drop(text, [held])
        assert json.loads(json_text.masked(dropped)) == {k: v for k, v in document.items() if k != held}


@given(st.text(), st.text())
def test_names_stay_one_word_in_a_command(address, project):
    target = Target(address, project)
    words = shlex.split(target.connect_command("cursor"))
    assert words[3:] == ["--base-url", address, "--project", project]
    assert len(shlex.split(target.curl_command())) == 4


HOOK_FILES = [
    ".claude/settings.json",
    ".codex/hooks.json",
    ".gemini/settings.json",
    ".github/hooks/carryover.json",
]


@pytest.mark.parametrize("path", HOOK_FILES)
@pytest.mark.parametrize("launcher", ["/missing/", "sh -c 'exit 2' "])
def test_a_hook_that_cannot_run_succeeds_and_says_once_how_to_install_it(path, launcher):
    printed = []
    for event, groups_of_event in json.loads(merge(path))["hooks"].items():
        for entry in (entry for group in groups_of_event for entry in group.get("hooks", [group])):
            line = launcher + (entry.get("command") or entry["bash"])
            output = subprocess.run(["sh", "-c", line], capture_output=True, check=True).stdout
            if reply := json.loads(output or "{}"):
                printed.append((event, reply["systemMessage"]))
    server = "https://memory.example.com"
    command = f"pipx install {wheel_url(server)}"
    notice = f"The Carryover hook did not run. To install it, run {command} or see {server}/connect/"
    assert json.dumps(notice) in merge(".opencode/plugins/carryover.js")
    assert printed == [("SessionStart", notice)]


def test_earlier_settings_gain_the_shell_without_widening_a_persons_hook():
    shared = {
        "matcher": "Read|Edit|MultiEdit|Write|NotebookEdit",
        "hooks": [{"command": "lint"}, {"command": HOOK}],
    }
    merged = merge(".claude/settings.json", json.dumps({"hooks": {"PostToolUse": [shared]}}))
    assert [
        (group["matcher"], [entry["command"] for entry in group["hooks"]])
        for group in json.loads(merged)["hooks"]["PostToolUse"]
    ] == [(shared["matcher"], ["lint", f"{HOOK} ; exit 0"]), ("Bash|PowerShell", [f"{HOOK} ; exit 0"])]
    assert merge(".claude/settings.json", merged) == merged
    assert "carryover" not in remove(".claude/settings.json", merged)
