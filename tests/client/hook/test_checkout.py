"""What the server is told about the checkout's files."""

import json

import pytest

from memory.common.origins import file_hash
from tests.client.hook.running import commit, git


@pytest.fixture
def named(stubbed, stub):
    def paths(path, folder=None):
        stubbed.folder = folder or stubbed.folder
        stubbed.open(path)
        return stub.posted[-1]["paths"]

    return paths


def test_paths_run_from_the_root(named, checkout, tmp_path):
    commit(checkout, {"web/a.vue": ""})
    (tmp_path / "link").symlink_to(checkout)
    assert named(checkout / "web/a.vue", checkout / "web") == ["web/a.vue"]
    assert named("../api/new é.py") == ["api/new é.py"]
    assert named(tmp_path / "link/web/a.vue") == ["web/a.vue"]


@pytest.mark.parametrize("place", [".claude/worktrees/fix", "../fix"])
def test_a_worktree_is_the_same_checkout(named, checkout, place):
    commit(checkout, {"web/a.vue": ""})
    git(checkout, "worktree", "add", place)
    assert named(checkout / place / "web/a.vue") == ["web/a.vue"]
    assert named("a.vue", checkout / place / "web") == ["web/a.vue"]


def test_files_outside_are_not_named(named, checkout, tmp_path, monkeypatch):
    git(tmp_path, "init", "shop-other")
    for path in (tmp_path / "shop-other/a.py", "../a.py", checkout, "C:\\a.py", "a\nb", "a\0b", "a" * 1_001):
        assert named(path) == []
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(checkout))
    assert named("a.py", tmp_path / "shop-other") == []


def test_windows_paths(named):
    assert named("c:\\work\\Shop\\web\\a.vue", "C:\\work\\shop") == ["web/a.vue"]
    assert named("C:\\work\\other\\a.vue") + named("D:\\work\\shop\\a.vue") == []


@pytest.fixture
def loaded(stubbed, stub, checkout):
    def names(files, folder=".", opened=(), tool="Read", **subagent):
        texts = {name: f"{text}\n\nThis is {name}" for name, text in files.items()}
        commit(checkout, texts | dict.fromkeys(opened, ""))
        stubbed.folder = checkout / folder
        stubbed.send("SubagentStart" if subagent else "SessionStart", **subagent)
        for name in opened:
            stubbed.send("PostToolUse", tool_name=tool, tool_input={"file_path": name}, **subagent)
        return {name for name, text in texts.items() if file_hash(text.encode()) in stub.posted[-1]["loaded"]}

    return names


def test_loaded_files_are_those_that_claude_code_loads(loaded):
    own = {
        "CLAUDE.md": "See @n1.md",
        "web/CLAUDE.md": "",
        ".claude/rules/a/b.md": "",
        "web/.claude/rules/c.md": "",
    }
    own |= {f"n{n}.md": f"@n{n + 1}.md @CLAUDE.md" for n in range(1, 5)}
    others = dict.fromkeys(["n5.md", "AGENTS.md", "api/AGENTS.md", "GEMINI.md", ".claude/rules/d.mdc"], "")
    assert loaded(own | others, opened=["web/a.py", "api/a.py"]) == own.keys()


def test_agents_md_is_loaded_where_there_is_no_claude_md(loaded):
    own = dict.fromkeys(["AGENTS.md", "api/AGENTS.md", "web/CLAUDE.md"], "")
    assert loaded({**own, "web/AGENTS.md": ""}, opened=["web/a.py", "api/a.py"]) == own.keys()


def test_a_folders_file_counts_only_after_a_tool_that_loads_it(loaded):
    files = dict.fromkeys(["api/AGENTS.md", "web/CLAUDE.md"], "")
    assert loaded(files) == set()
    assert loaded(files, opened=["web/a.py", "api/a.py"], tool="Write") == {"web/CLAUDE.md"}


def test_the_users_hook_acts_only_below_a_connected_folder(stubbed, stub, checkout):
    hook = {"command": f"carryover-hook claude-code {' '.join(stubbed.flags)} ; exit 0"}
    settings = json.dumps({"hooks": {"SessionStart": [{"hooks": [hook]}]}})
    commit(checkout, {"app/.claude/settings.json": settings, "app/web/a.py": "", "other/a.py": ""})
    git(checkout / "app", "init", "vendored")
    stubbed.flags = ["--user"]
    for folder in (".", "app", "other", "app/vendored"):
        stubbed.folder = checkout / folder
        assert (stubbed.start(), stub.posted) == ("", [])
    stubbed.folder = checkout / "app/web"
    stubbed.start()
    assert len(stub.posted) == 1


def test_from_a_subfolder_its_neighbours_and_outside_includes_are_not_loaded(loaded):
    files = {"CLAUDE.md": "@style.md", "style.md": "", "web/CLAUDE.md": "", "api/CLAUDE.md": ""}
    assert loaded(files, "web") == {"CLAUDE.md", "web/CLAUDE.md"}


def test_an_exploring_subagent_loads_only_what_files_bring(loaded):
    own = {"web/CLAUDE.md": "", ".claude/rules/vue.md": "---\npaths: ['*.vue']\n---"}
    files = {**own, "CLAUDE.md": "", ".claude/rules/all.md": ""}
    assert loaded(files, opened=["web/a.vue"], agent_id="a", agent_type="Explore") == own.keys()
    assert loaded(files, opened=["web/a.vue"], agent_id="b", agent_type="general-purpose") == files.keys()
